// Package action declares what the daemon can do, and is the one way to have it done.
//
// An action is declared once, beside its handler, with [New]. The [Dispatcher] runs it. The
// [Catalogue] is the generated list of all of them, from which every front end is made.
package action

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
)

// Effect says what an action may do, which decides who may call it and when.
type Effect string

const (
	// Reads only looks, at a page or at the daemon.
	Reads Effect = "reads"
	// Navigates opens, leaves or closes pages without acting on them.
	Navigates Effect = "navigates"
	// ChangesPage sends input to a page, so it needs the site's interaction mode.
	ChangesPage Effect = "changes_page"
	// Manages changes the daemon's own state in a way that is open to agents.
	Manages Effect = "manages"
	// OwnerOnly is refused to agents.
	OwnerOnly Effect = "owner_only"
)

// Spec is everything that is known about an action short of running it.
type Spec struct {
	Name  string `json:"name"`
	Group string `json:"group"`
	// Summary is what an agent pays for in every conversation; Detail is read on demand.
	Summary string   `json:"summary"`
	Detail  string   `json:"detail,omitempty"`
	Aliases []string `json:"aliases,omitempty"`
	Effect  Effect   `json:"effect"`
	// Listed actions are MCP tools by default.
	Listed bool `json:"listed,omitempty"`
	// Page actions work on one tab, and take its turn.
	Page bool `json:"page,omitempty"`
	// Urgent page actions do not wait for the turn.
	Urgent bool `json:"urgent,omitempty"`
	// Steps marks an action that only runs other actions, each under its own deadline and checks.
	Steps bool `json:"steps,omitempty"`
	// Forwards marks the action whose `action` and `params` are the request that is really meant.
	Forwards bool `json:"forwards,omitempty"`
	// Open actions check their own parameters, since these are known only once they run.
	Open bool `json:"open,omitempty"`
	// Quiet actions are what a front end polls. They stay out of the journal.
	Quiet bool `json:"quiet,omitempty"`
	// WhileStopped actions touch no page and stay available during an emergency stop.
	WhileStopped bool `json:"while_stopped,omitempty"`
	// WhileReadOnly actions are open to a read-only caller though their effect is neither Reads nor
	// Navigates: whatever they change, they change through steps or checks that refuse such a caller.
	WhileReadOnly bool `json:"while_read_only,omitempty"`
	// Verbatim actions give a text that a script takes whole, so no news is put before it.
	Verbatim bool `json:"verbatim,omitempty"`
	// Command is the CLI path, such as "profile list", where it is not the name with dashes.
	Command string `json:"command,omitempty"`
	// PresetOf names the action of which this is a [Preset].
	PresetOf string `json:"preset_of,omitempty"`

	// Params and Result come from the handler's types.
	Params []Field `json:"params"`
	Result []Field `json:"result"`
}

// StudioGroup holds the actions that only Studio calls.
const StudioGroup = "studio"

// Public leaves out Studio's own actions, which work for the owner but are in no help or reference.
func Public(specs []Spec) []Spec {
	return slices.DeleteFunc(slices.Clone(specs), func(s Spec) bool { return s.Group == StudioGroup })
}

// Action is a Spec with its handler.
type Action struct {
	Spec
	// bind turns checked parameters into the handler's input, and a function that runs it.
	bind func(params map[string]any) (input any, run runner, err error)
}

type runner func(context.Context, *Call) (any, error)

// None is the input of an action without parameters.
type None struct{}

// New declares an action. In and Out are structs, described by their tags (see [Field]).
//
// Out may have a method Text() string, which is what an agent reads (the default is its JSON), and
// Images() []Image. A handler that fails may return a result as well, to show how far it got.
// In may have a method Waits() time.Duration, which is added to the call's deadline.
func New[In, Out any](spec Spec, handle func(context.Context, *Call, In) (*Out, error)) Action {
	spec.Params = fieldsOf(reflect.TypeFor[In](), nil)
	spec.Result = resultOf(reflect.TypeFor[Out]())
	return Action{Spec: spec, bind: func(params map[string]any) (any, runner, error) {
		var in In
		raw, err := json.Marshal(params)
		if err == nil {
			err = decodeExact(raw, &in)
		}
		if err != nil {
			return nil, nil, Errorf(BadRequest, "The parameters of %s are out of range.", spec.Name).WithHint("%s", spec.Usage())
		}
		return in, func(ctx context.Context, call *Call) (any, error) {
			out, err := handle(ctx, call, in)
			if out == nil {
				return nil, err
			}
			return out, err
		}, nil
	}}
}

// Done is the result of an action that has nothing to report but a sentence.
type Done struct {
	Message string `json:"message"`
}

// Text is the sentence.
func (d *Done) Text() string { return d.Message }
