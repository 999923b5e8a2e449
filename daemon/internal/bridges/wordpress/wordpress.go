// Package wordpress is the bridge that moves a post from ACF fields to blocks, with the login that
// the browser has. The blocks go to a draft of their own, and reach the post only through publish.
package wordpress

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"architect-tool/action"
	"architect-tool/daemon/internal/bridges/hub"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/internal/home"
)

const (
	perMinute = 60
	workName  = "migration"
)

// Parts are what the bridge works with.
type Parts struct {
	Home     home.Dir
	Store    *store.Store
	Policy   *policy.Policy
	Sessions *session.Manager
	Pages    session.Pages
	Runner   *run.Runner
}

// WordPress implements [hub.Service].
type WordPress struct {
	Parts
	Bridge *hub.Bridge

	// busy holds the keys of the posts that are being worked on.
	busy sync.Map

	mu       sync.Mutex
	health   hub.Health
	requests map[string]*request
}

// New makes the bridge.
func New(bridges *hub.Hub, parts Parts) *WordPress {
	w := &WordPress{Parts: parts, requests: map[string]*request{}, health: hub.Health{Status: hub.Idle}}
	w.Bridge = bridges.New("wordpress", "Moves a WordPress post from ACF fields to blocks, with a preview, checks and a way back.", perMinute, w)
	return w
}

// Rules say how to use it.
func (w *WordPress) Rules() []string {
	return []string{"Show the person the preview and the fields that have no home.", "Only they can approve migrate_publish and migrate_rollback."}
}

// Specs are its actions'.
func (w *WordPress) Specs() []action.Spec { return hub.SpecsOf(w.Actions()) }

// Check tells whether the last site could be reached. It opens no page for it.
func (w *WordPress) Check(context.Context) hub.Health {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.health
}

func (w *WordPress) noteConnection(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.health = (hub.Health{Status: hub.Ready}); err != nil {
		w.health = hub.Health{Status: hub.Failing, Detail: fmt.Sprintf("The last site met %s.", action.AsError(err).Code)}
	}
}

// Stop ends the caller's migrations, paused ones too.
func (w *WordPress) Stop(ctx context.Context, call *action.Call, _ bool) {
	for _, live := range w.Runner.Live() {
		if live.IsWork && live.Workflow == workName && call.Caller.Reaches(live.Session) {
			call.Step(ctx, "stop_run", object{"run_id": live.ID})
		}
	}
}

type target struct {
	Post int    `json:"post" doc:"The id of the post or page." alias:"post_id" is:"positional"`
	Site string `json:"site,omitempty" doc:"The site's address. By default that of the current tab." alias:"url" is:"url"`
}

type order struct {
	target
	run.Waiting
}

type migrateOrder struct {
	order
	Map      string `json:"map,omitempty" doc:"A JSON file that maps layouts and fields to ACF blocks." alias:"mapping" is:"path"`
	Template string `json:"template,omitempty" doc:"The template that the post is to have, or default. Left out, it keeps its own."`
}

// Actions are the migration's.
func (w *WordPress) Actions() []action.Action {
	spec := func(name string, effect action.Effect, summary, detail string) action.Spec {
		return action.Spec{Name: name, Command: strings.ReplaceAll(name, "_", " "), Group: hub.Group, Effect: effect, Steps: effect != action.OwnerOnly, Summary: summary, Detail: detail}
	}
	with := func(job job) func(context.Context, *action.Call, order) (*run.Run, error) {
		return func(ctx context.Context, call *action.Call, in order) (*run.Run, error) {
			return w.start(ctx, call, migrateOrder{order: in}, job)
		}
	}
	return []action.Action{
		action.New(spec("migrate", action.ChangesPage, "Turn a WordPress post's ACF fields into blocks, in a preview. The post does not change.",
			"It is a run of six stages, with the browser's login. It reports each field that has no home, and checks the preview."),
			func(ctx context.Context, call *action.Call, in migrateOrder) (*run.Run, error) {
				return w.start(ctx, call, in, migrating)
			}),
		action.New(spec("migrate_verify", action.Navigates, "Check a migration's preview again, or the post once it is published.", ""), with(verifying)),
		action.New(spec("migrate_publish", action.ChangesPage, "Check the preview again, and put its blocks into the post.",
			"It refuses if the post has changed since migrate. An agent needs the person's own approval. The post keeps its status and its ACF values."), with(publishing)),
		action.New(spec("migrate_rollback", action.ChangesPage, "Put back a migrated post's content and ACF values.",
			"What was edited since publishing is replaced too, and saved to a file. An agent needs the person's own approval."), with(rollingBack)),
		action.New(spec("migrate_approve", action.OwnerOnly, "Answer an agent's request to publish or roll back a migration.", "It holds once, and only for what the agent asked about."), w.approve),
	}
}

// start does what can be refused at once, and then the stages as a run.
func (w *WordPress) start(ctx context.Context, call *action.Call, in migrateOrder, job job) (*run.Run, error) {
	m := &migration{site: &site{WordPress: w, call: call}, job: job, id: in.Post, template: in.Template}
	call.Target = m.name()
	err := m.prepare(ctx, in)
	if err == nil && job.admit != nil {
		err = job.admit(m, ctx)
	}
	if err != nil {
		m.closeTab(ctx)
		return nil, err
	}
	w.Bridge.Brief(call)
	work := hub.Work{Name: workName, Steps: len(job.stages), Do: m.do, Cleared: m.isSignedIn, Ends: []action.Code{action.ValueRejected}}
	return work.Run(ctx, w.Runner, call, in.Waiting)
}

func (m *migration) prepare(ctx context.Context, in migrateOrder) error {
	call := m.call
	if in.Post < 1 {
		return action.Errorf(action.BadRequest, "A post's id is 1 or more.").WithHint("It is the number after post= in the address of its edit screen.")
	}
	address, err := m.Policy.Address(call.Caller, cmp.Or(in.Site, session.Of(call).Address(), "about:blank"))
	if err != nil {
		return err
	}
	if policy.Domain(address) == "" {
		return action.Errorf(action.BadRequest, "No site is named, and the current tab shows none.").WithHint("Give the WordPress site's address as site, or open it first.")
	}
	call.URL = address
	if err := m.readMapping(in.Map); err != nil {
		return err
	}
	// Even verify leaves a report on the disk.
	if err := cmp.Or(policy.MayStore(call.Caller), m.Bridge.Admit(call)); err != nil {
		return err
	}
	err = m.connect(ctx, address, in.Site != "")
	if m.noteConnection(err); err != nil {
		return err
	}
	// Asked now, the person's answer lets a front end simply repeat the call.
	if call.Spec.Effect == action.ChangesPage {
		if err := m.mayWrite(); err != nil {
			return err
		}
	}
	m.route, err = m.locate(ctx, m.id)
	if err == nil {
		err = m.load()
	}
	return err
}

func (m *migration) readMapping(given string) error {
	if given == "" {
		return nil
	}
	path, err := m.Policy.ExistingFile(m.call.Caller, given)
	if err == nil {
		m.mapping, err = readMapping(path)
	}
	return err
}
