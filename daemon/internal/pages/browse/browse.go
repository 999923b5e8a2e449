// Package browse declares the actions on a page, and hands each to the engine under the caller's rules.
package browse

import (
	"context"
	"errors"
	"slices"
	"sync"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/secret"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/engine"
	"architect-tool/internal/home"
	"architect-tool/internal/sitedata"
)

const selectorDoc = `@e12, CSS, //xpath, text=…, label=… or role=button[name="Edit"][row="Weight"].`

// Browse is what the page actions work with.
type Browse struct {
	Home   home.Dir
	Policy *policy.Policy
	Vault  *secret.Vault
	Memory Memory
	Sites  *sitedata.Library
	// Arrived adds to the reply of navigate what is known of the page.
	Arrived func(context.Context, *action.Call, *engine.Page, *engine.Report)

	// recordings are those of the sessions that are being filmed, by name.
	recordings sync.Map
}

// Actions are all the page actions.
func (b *Browse) Actions() []action.Action {
	return slices.Concat(b.navigation(), b.reading(), b.pointing(), b.typing(), b.capturing(), b.debugging(), b.editing(),
		[]action.Action{b.emulation()}, b.recordingActions())
}

// onPage is part of every page action's input.
type onPage struct {
	Tab       string `json:"tab,omitempty" doc:"The tab's id; the current one by default." alias:"tab_id" is:"rare"`
	MaxTokens int    `json:"max_tokens,omitempty" doc:"The size of the reply; about 3,000 by default." is:"rare"`
}

func (o onPage) budget() int { return o.MaxTokens }

type targeted struct {
	Selector string `json:"selector" alias:"ref" is:"positional"`
}

type scoped struct {
	Selector string `json:"selector,omitempty" alias:"ref" is:"positional"`
}

func (s scoped) parse() (*engine.Selector, error) {
	if s.Selector == "" {
		return nil, nil
	}
	selector, err := engine.ParseSelector(s.Selector)
	return &selector, err
}

// visit is one call's time on a page. It implements [engine.Rules].
type visit struct {
	*engine.Page
	browse *Browse
	call   *action.Call
	// secrets says which stored secrets the call may type.
	secrets secret.Scope
}

// Input applies the interaction mode of the frame that is acted on.
func (v *visit) Input(url string) error {
	v.call.URL = url
	if err := v.browse.Policy.MayChange(v.call.Caller); err != nil {
		return err
	}
	return v.require(url, policy.Input)
}

// Scripts is for whatever acts with a site's own rights.
func (v *visit) Scripts(url string) error {
	if err := v.browse.Policy.MayChange(v.call.Caller); err != nil {
		return err
	}
	return v.require(url, policy.Scripts)
}

func (v *visit) Open(url string) error {
	_, err := v.browse.Policy.Address(v.call.Caller, url)
	return err
}

func (v *visit) require(url string, mode policy.Mode) error {
	return v.browse.Policy.Require(v.call.Caller, url, mode)
}

func (v *visit) seesSecrets(url string) bool {
	return v.browse.Policy.ModeFor(v.call.Caller, url) == policy.Scripts
}

func (v *visit) Blocked() []engine.Selector { return v.browse.Policy.Blocked() }
func (v *visit) Resolve(text, url string) (string, error) {
	return v.browse.Vault.Resolve(text, url, v.secrets)
}

func (v *visit) Hides(text string) bool { return v.hide(text) != text }

// hide does for a text that goes elsewhere what the dispatcher does for a reply.
func (v *visit) hide(text string) string {
	reply := action.Reply{Text: text}
	v.browse.Policy.Redact(v.call, &reply)
	return reply.Text
}

func (v *visit) Sensitive(values ...string) { v.browse.Policy.LearnInTab(v.call, values...) }

// page declares an action on a tab.
func page[In interface{ budget() int }, Out any](b *Browse, spec action.Spec, handle func(context.Context, *visit, In) (*Out, error)) action.Action {
	if spec.Page = true; spec.Group == "" {
		spec.Group = "browse"
	}
	declared := action.New(spec, func(ctx context.Context, call *action.Call, in In) (*Out, error) {
		v := &visit{browse: b, call: call, secrets: secret.ScopeOf(ctx)}
		v.Page = session.Of(call).Tab.Use(v, in.budget())
		v.Join(ctx, !call.InBackground())
		// Where the page has no frames its own site decides, and there is no need to look first.
		if spec.Effect == action.ChangesPage && !spec.Urgent && !v.HasFrames() {
			if err := v.Input(v.Site()); err != nil {
				return nil, err
			}
		}
		from := v.Info().URL
		v.film()
		out, err := guarded(v, spec, func() (*Out, error) { return handle(ctx, v, in) })
		if err == nil && !spec.Quiet && !call.Reveals {
			v.TakeStill(ctx)
		}
		if spec.Effect == action.ChangesPage {
			err = v.Interrupted(ctx, err)
		}
		b.Memory.Saw(call, v.Page, from, err)
		if call.Target = v.Target; spec.Effect == action.Navigates && err == nil {
			call.URL = v.Site()
		}
		if url := v.Refused(); url != "" && v.Open(url) != nil {
			call.Refused = url
		}
		return out, coded(err)
	})
	for i, param := range declared.Params {
		if param.Name == "selector" && param.Description == "" && (spec.Name == "click" || !spec.Listed) {
			declared.Params[i].Description = selectorDoc
		}
	}
	return declared
}

// guarded keeps an agent from a site whose stored secrets could not be hidden from it. It may still leave that site.
func guarded[Out any](v *visit, spec action.Spec, handle func() (*Out, error)) (*Out, error) {
	if v.call.Caller.Role == action.Owner {
		return handle()
	}
	if err := v.browse.Vault.Guard(v.Site()); err != nil && spec.Effect != action.Navigates {
		return nil, err
	}
	out, err := handle()
	if withheld := v.browse.Vault.Guard(v.Site()); withheld != nil && spec.Effect == action.ChangesPage {
		return nil, action.Errorf(action.OutcomeUnknown, "The input was sent. %v", withheld).WithHint("%s", action.AsError(withheld).Hint)
	} else if withheld != nil {
		return nil, withheld
	}
	return out, err
}

// coded turns a failure of the engine's into an action's.
func coded(err error) error {
	if failure, ok := errors.AsType[*engine.Error](err); ok {
		told := action.Errorf(action.Code(failure.Kind), failure.Format, failure.Args...)
		told.Message, told.Hint = failure.Message, failure.Hint
		return told
	}
	return err
}

// Look lends a tab's page to a call that runs steps, to read between them. An empty tab is the current one.
func (b *Browse) Look(ctx context.Context, call *action.Call, tab string, use func(context.Context, *engine.Page) error) error {
	look := page(b, action.Spec{Name: "look", Effect: action.Reads, Quiet: true}, func(ctx context.Context, v *visit, _ onPage) (*action.None, error) {
		return nil, use(ctx, v.Page)
	})
	return call.Perform(ctx, look, onPage{Tab: tab}).Err()
}

// on parses a selector, and then acts on it.
func on(text string, act func(engine.Selector) (*engine.Report, error)) (*engine.Report, error) {
	selector, err := engine.ParseSelector(text)
	if err != nil {
		return nil, err
	}
	return act(selector)
}
