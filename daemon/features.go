package daemon

import (
	"context"
	"log/slog"
	"slices"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/assistant/chat"
	"architect-tool/daemon/internal/assistant/model"
	"architect-tool/daemon/internal/bridges/hub"
	"architect-tool/daemon/internal/core/handover"
	"architect-tool/daemon/internal/core/journal"
	"architect-tool/daemon/internal/core/meta"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/secret"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/daemon/internal/pages/browse"
	"architect-tool/daemon/internal/pages/documents"
	"architect-tool/daemon/internal/pages/files"
	"architect-tool/daemon/internal/pages/forms"
	"architect-tool/daemon/internal/pages/sites"
	"architect-tool/daemon/internal/studio"
	"architect-tool/daemon/internal/workflows/sheet"
	"architect-tool/engine"
	"architect-tool/internal/home"
	"architect-tool/internal/notice"
)

// features are the daemon's parts. A new one is opened here, and its actions are listed in register.
type features struct {
	// store holds what cannot be made again, and log the rest.
	store, log *store.Store
	notices    *notice.Board
	policy     *policy.Policy
	journal    *journal.Journal
	sessions   *session.Manager
	vault      *secret.Vault
	models     *model.Models
	assistant  *chat.Assistant
	browse     *browse.Browse
	documents  *documents.Documents
	forms      forms.Forms
	files      files.Files
	runner     *run.Runner
	setup      *studio.Setup
	workflows  workflows
	sites      sites.Sites
	bridges    bridges
	batches    meta.Batches
	remote     remote
	dispatcher action.Dispatcher
}

func (f *features) register() {
	f.dispatcher.Register(slices.Concat(
		f.browse.Actions(), f.sessions.Actions(), meta.Actions(&f.dispatcher, f.sites.Rulebook, &f.batches),
		f.workflows.actions(), handover.Actions(f.runner), f.runner.Actions(),
		f.forms.Actions(), f.documents.Actions(), f.files.Actions(),
		f.workflows.tasks.Actions(), f.workflows.learner.Actions(),
		f.models.Actions(), f.assistant.Actions(),
		f.sites.Actions(), f.bridges.actions(),
		f.policy.Actions(), f.vault.Actions(), f.remote.actions(), f.journal.Actions(), f.setup.Actions(), f.notices.Actions(),
	)...)
}

// Specs lists the actions without running anything, for generating the catalogue.
func Specs() []action.Spec {
	var unopened features
	unopened.register()
	return unopened.dispatcher.Specs()
}

func openFeatures(ctx context.Context, dir home.Dir, hub *events.Hub, log *slog.Logger, port string) (f *features, err error) {
	of := func(subsystem string) *slog.Logger { return log.With("subsystem", subsystem) }
	f = &features{notices: notice.Open(dir, hub, of("recovery"))}
	if f.policy, err = policy.Open(dir, hub, port, f.notices.Add); err != nil {
		return nil, err
	}
	if f.store, f.log, err = store.OpenBoth(dir, f.notices.Add); err != nil {
		return nil, err
	}
	f.journal = journal.Open(f.log, hub, of("journal"), f.policy.Hide)
	f.sessions = session.Open(session.Parts{
		Home: dir, Store: f.store, Tabs: f.log, Policy: f.policy, Journal: f.journal, Events: hub,
		Log: of("browser"), BrowserLog: rotated(dir, "browser.log"), Notices: f.notices.Take,
	})
	f.vault = &secret.Vault{Home: dir, Learn: f.policy.LearnStored}
	f.policy.Recall = f.vault.Recall
	f.models = &model.Models{Home: dir, Vault: f.vault}
	f.browse = &browse.Browse{Home: dir, Policy: f.policy, Vault: f.vault, Sites: f.policy.Sites, Arrived: f.introduce}
	f.forms = forms.Forms{Home: dir, Policy: f.policy, Vault: f.vault, Browse: f.browse, Model: f.models}
	f.files = files.Files{Home: dir, Policy: f.policy, PDFs: f.sessions.PDFs(), Workbook: sheet.WorkbookText}
	f.sites.Library, f.sites.Browse = f.policy.Sites, f.browse
	f.runner = &run.Runner{
		Home: dir, Store: f.store, Policy: f.policy, Sessions: f.sessions, Dispatcher: &f.dispatcher, Events: hub, Log: of("runs"),
	}
	f.openWorkflows(dir, hub, of)
	f.setup = &studio.Setup{
		Home: dir, Store: f.store, Policy: f.policy, Journal: f.journal, Sessions: f.sessions, Runner: f.runner,
		Lessons: f.workflows.lessons, Events: hub, Log: of("studio"), Notices: f.notices,
	}
	f.batches = meta.Batches{Dispatcher: &f.dispatcher, Pages: f.browse, Play: f.workflows.replays.PlayWithin}
	f.browse.Memory = f.workflows.learner
	f.setup.PagesPort = f.openPages(ctx, dir).Port
	f.setup.Documents = f.documents.All
	f.setup.Checks = []func() error{f.forms.Check, f.documents.Check}
	f.openRemote(dir, hub)
	f.setup.Start(ctx)
	f.assistant = chat.New(chat.Parts{
		Life: ctx, Home: dir, Store: f.store, Policy: f.policy, Sessions: f.sessions, Pages: f.browse, Runner: f.runner,
		Models: f.models, Dispatcher: &f.dispatcher, Events: hub, Log: of("assistant"), Tell: f.notices.Add,
	})
	f.openBridges(ctx, dir, hub, f.notices.Add)
	f.dispatcher = action.Dispatcher{
		Turns: f.sessions, Policy: f.policy, Journal: f.journal, Log: of("dispatcher"),
		Dynamic: f.dynamic, Namespaced: f.bridges.plugins.Namespaced,
	}
	f.register()
	f.runner.Open(ctx, f.runKinds()...)
	return f, nil
}

// introduce adds to the reply of navigate what is known of the page, and what has been taught on its site.
func (f *features) introduce(ctx context.Context, call *action.Call, page *engine.Page, report *engine.Report) {
	f.sites.Introduce(ctx, call, page, report)
	if offer := f.workflows.library.Offer(call, report.URL); offer != "" {
		report.Say("%s", offer)
	}
}

// runKinds are the sorts of long work. A new one is listed here.
func (f *features) runKinds() []run.Kind {
	return []run.Kind{f.workflows.replays.Kind(), f.workflows.bulk.Kind(), f.workflows.tasks.Kind(), handover.Kind, hub.WorkKind}
}

// dynamic are the actions that are known only at run time.
func (f *features) dynamic() []action.Action {
	return append(f.workflows.triggers.Tools(), f.bridges.plugins.Tools()...)
}

func (f *features) close() {
	f.assistant.Close()
	f.bridges.close()
	f.sessions.Close()
	f.workflows.learner.Flush()
	f.remote.tokens.Close()
	_, _ = f.store.Close(), f.log.Close() // All was committed as it happened.
}
