package action

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"
	"time"
)

// maxDepth bounds steps within steps and forwarded requests together. Each level reads all those inside it again.
const maxDepth = 8

// Turns gives a call its session and, for a page action, its tab's turn.
type Turns interface {
	Take(ctx context.Context, call *Call) (release func(), err error)
}

// Policy decides what a call may do.
type Policy interface {
	// Admit checks what needs no page, before the browser is touched. The context that it returns
	// ends, with the reason as its cause, when everything must stop.
	Admit(ctx context.Context, call *Call) (context.Context, context.CancelFunc, error)
	// Check decides once the page is known.
	Check(call *Call) error
	// Redact removes passwords and card numbers from a reply.
	Redact(call *Call, reply *Reply)
}

// Journal records calls, and remembers the outcomes of those with a request id.
type Journal interface {
	// Claim returns the first outcome of a repeated request, waiting for it if need be. Otherwise
	// it returns nil, and the request id is this call's until End.
	Claim(ctx context.Context, call *Call) (*Reply, error)
	// Begin records that the call is about to run. If it fails, the call does not run.
	Begin(call *Call) error
	// End records the outcome, also of a call that was refused before Begin.
	End(call *Call, reply Reply)
}

// Dispatcher is the one way in. Set its fields and register the actions before the first call.
type Dispatcher struct {
	Turns   Turns
	Policy  Policy
	Journal Journal
	Log     *slog.Logger
	// Dynamic lists the actions that are known only at run time. It may be nil.
	Dynamic func() []Action
	// Namespaced gives the action for a name that starts like an MCP server's tools, or nil. It may be nil.
	Namespaced func(name string) *Action

	actions map[string]Action
	specs   []Spec
	// taken are the folded names and aliases. [Lookup] would seek a near name for each, at every start.
	taken map[string]bool
}

// Register adds actions. Two that answer to one name are a programming error.
func (d *Dispatcher) Register(actions ...Action) {
	if d.actions == nil {
		d.actions, d.taken = map[string]Action{}, map[string]bool{}
	}
	for _, added := range actions {
		names := append([]string{added.Name}, added.Aliases...)
		for _, name := range names {
			if folded := Fold(name); d.taken[folded] || d.taken[withoutBrowser(folded)] {
				panic("action: two actions answer to " + name)
			}
		}
		for _, name := range names {
			d.taken[Fold(name)] = true
		}
		d.actions[added.Name] = added
		d.specs = append(d.specs, added.Spec)
	}
}

// Specs lists the registered actions in order.
func (d *Dispatcher) Specs() []Spec { return d.specs }

// Execute runs a request to its end.
func (d *Dispatcher) Execute(ctx context.Context, caller Caller, request Request) Reply {
	return d.execute(ctx, caller, request, nil, nil)
}

// Perform is Execute for an action that is in no list, such as a feature's work in the background.
func (d *Dispatcher) Perform(ctx context.Context, caller Caller, request Request, unlisted Action) Reply {
	return d.execute(ctx, caller, request, nil, &unlisted)
}

func (d *Dispatcher) lookup(name string) (*Action, error) {
	spec, err := Lookup(d.specs, name)
	if err == nil {
		return new(d.actions[spec.Name]), nil
	}
	if d.Dynamic != nil {
		for _, found := range d.Dynamic() {
			if Fold(found.Name) == Fold(name) {
				return &found, nil
			}
		}
	}
	if d.Namespaced != nil {
		if found := d.Namespaced(name); found != nil {
			return found, nil
		}
	}
	return nil, err
}

// job is a call's handler, bound to its input.
type job struct {
	run   runner
	waits time.Duration
}

func (d *Dispatcher) execute(ctx context.Context, caller Caller, request Request, parent *Call, unlisted *Action) Reply {
	call, work, err := d.resolve(caller, request, parent, unlisted)
	if call == nil {
		return Failure(request.ID, err)
	}
	deadline := cmp.Or(call.Timeout, DefaultTimeout) + work.waits
	if err == nil && call.RequestID != "" {
		if first := d.claim(ctx, call, deadline); first != nil {
			first.ID = request.ID
			return *first
		}
	}
	var result any
	if err == nil {
		result, err = d.run(ctx, call, work.run, deadline)
	} else {
		call.RequestID = "" // never claimed, so this is not its outcome
	}
	reply := replyOf(call, result, err)
	reply.ID, reply.Target, reply.Refused = request.ID, call.Target, call.Refused
	d.Policy.Redact(call, &reply)
	if !call.Spec.Quiet {
		d.Journal.End(call, reply)
	}
	return reply
}

func (d *Dispatcher) claim(ctx context.Context, call *Call, deadline time.Duration) *Reply {
	if call.Spec.Quiet {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	first, err := d.Journal.Claim(ctx, call)
	if err != nil {
		return new(Failure(nil, err))
	}
	return first
}

// resolve prepares the call that a request means, through any actions that only forward it.
func (d *Dispatcher) resolve(caller Caller, request Request, parent *Call, unlisted *Action) (*Call, job, error) {
	depth := 0
	if parent != nil {
		depth = parent.depth
	}
	for {
		depth++
		call, work, err := d.prepare(caller, request, parent, unlisted)
		if err != nil {
			return call, work, err
		}
		if depth > maxDepth {
			return call, work, Errorf(BadRequest, "Actions are nested more than %d deep.", maxDepth).
				WithHint("Call the innermost one directly, or put the steps in one list.")
		}
		call.depth = depth
		if !call.Spec.Forwards {
			return call, work, nil
		}
		request, unlisted = call.forwarded(), nil
	}
}

// prepare looks the action up and decodes its input. It returns a call as soon as the action is known.
func (d *Dispatcher) prepare(caller Caller, request Request, parent *Call, meant *Action) (call *Call, _ job, err error) {
	if meant == nil {
		if meant, err = d.lookup(request.Action); err != nil {
			return nil, job{}, err
		}
	}
	spec := &meant.Spec
	call = &Call{Spec: spec, Caller: caller, Session: caller.Session, Parent: parent, Started: time.Now(), dispatcher: d}
	params, err := paramsOf(&request, spec)
	if err != nil {
		return call, job{}, err
	}
	if request.Session != "" && !caller.Reaches(request.Session) {
		return call, job{}, Errorf(Forbidden, "This connection has a session of its own, and cannot choose another.").WithHint("Leave session out.")
	}
	call.Session, call.RequestID = cmp.Or(request.Session, caller.Session), request.RequestID
	if request.Timeout != "" {
		if call.Timeout, err = ParseTimeout(request.Timeout); err != nil {
			return call, job{}, err
		}
	} else if parent != nil {
		call.Timeout = parent.Timeout
	}
	call.Params, err = spec.Check(params)
	if err != nil || spec.Forwards {
		return call, job{}, err
	}
	input, run, err := meant.bind(call.Params)
	work := job{run: run}
	if waiter, ok := input.(interface{ Waits() time.Duration }); ok {
		work.waits = min(max(waiter.Waits(), 0), MaxTimeout)
	}
	return call, work, err
}

func (d *Dispatcher) run(ctx context.Context, call *Call, run runner, deadline time.Duration) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			d.Log.Error("action panicked", "action", call.Spec.Name, "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
			result, err = nil, panicked(call)
		}
	}()
	if err := call.allowed(); err != nil {
		return nil, err
	}
	// Input that has begun is seen through when its caller hangs up, so that the journal can say
	// how it ended. Likewise for a caller that will come back with the same request id.
	caller := ctx
	if call.Parent == nil && (call.RequestID != "" || call.Spec.Effect == ChangesPage && !call.Spec.Steps) {
		var release func()
		ctx, release = outlastHangUp(ctx)
		defer release()
	}
	ctx, done, err := d.Policy.Admit(ctx, call)
	if err != nil {
		return nil, err
	}
	defer done()
	bounded, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()

	release, err := d.Turns.Take(bounded, call)
	if err != nil {
		return nil, reasonFor(ctx, call, err)
	}
	defer release()
	if caller.Err() != nil && call.RequestID == "" {
		return nil, reasonFor(caller, call, caller.Err())
	}
	if err := d.Policy.Check(call); err != nil {
		return nil, err
	}
	if !call.Spec.Quiet {
		if err := d.Journal.Begin(call); err != nil {
			return nil, err
		}
	}
	if !call.Spec.Steps {
		ctx = bounded
	}
	result, err = run(ctx, call)
	return result, reasonFor(ctx, call, err)
}

// outlastHangUp gives a context that ends with its caller's only if that was ended for a reason, as by a Stop button.
func outlastHangUp(caller context.Context) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(caller))
	unwatch := context.AfterFunc(caller, func() {
		if reason, ok := errors.AsType[*Error](context.Cause(caller)); ok {
			cancel(reason)
		}
	})
	return ctx, func() {
		unwatch()
		cancel(nil)
	}
}

// reasonFor prefers the reason for which ctx was ended to whatever that made the handler return.
// What had been sent by then stays of unknown outcome, while a run around it counts as stopped.
func reasonFor(ctx context.Context, call *Call, err error) error {
	reason, ended := errors.AsType[*Error](context.Cause(ctx))
	if err == nil || !ended {
		return err
	}
	failure := *AsError(err)
	if failure.Code != OutcomeUnknown {
		return reason
	}
	if !strings.Contains(failure.Message, reason.Message) { // A step has said it already.
		failure.Message = reason.Message + " " + failure.Message
		failure.Hint = strings.TrimSpace(failure.Hint + " " + reason.Hint)
	}
	if call.Parent == nil && call.InBackground() {
		failure.Code, failure.Hint = reason.Code, reason.Hint
	}
	return &failure
}

func panicked(call *Call) error {
	code := Internal
	if call.Spec.Effect == ChangesPage {
		code = OutcomeUnknown
	}
	return Errorf(code, "%s failed on a fault in architect-tool, which is in its log.", call.Spec.Name).
		WithHint("Look at the page with read_page before you repeat it.")
}

func replyOf(call *Call, result any, err error) Reply {
	reply := Reply{Status: StatusOK}
	if err != nil {
		reply = Failure(nil, err)
	}
	text := ""
	if result != nil {
		var encoded bytes.Buffer
		encoder := json.NewEncoder(&encoded)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(result); err != nil {
			return Failure(nil, err)
		}
		reply.Result = bytes.TrimSpace(encoded.Bytes())
		text = string(reply.Result)
		if worded, ok := result.(interface{ Text() string }); ok {
			text = worded.Text()
		}
		if pictured, ok := result.(interface{ Images() []Image }); ok {
			reply.Images = pictured.Images()
		}
	}
	reply.Text = joinLines(append(call.notes, reply.Text, text)...)
	return reply
}
