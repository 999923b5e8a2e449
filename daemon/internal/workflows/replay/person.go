package replay

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/internal/home"
)

// What a paused run shows the person, and waits for from them. A watcher works on copies, since a resumption may change the player.

// photograph keeps a picture of the page on which a step failed, unless it shows a secret.
func (p *Player) photograph(ctx context.Context, call *action.Call, step workflow.Step, path string) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	return p.replays.Pages.Look(ctx, call, p.tabID(step.Tab), func(ctx context.Context, page *engine.Page) error {
		if now, err := page.Survey(ctx, nil); err != nil || now.Exposed {
			return os.ErrPermission
		}
		shot := engine.Shot{JPEG: true}
		for _, candidate := range p.candidates {
			shot.Numbered = append(shot.Numbered, candidate.Ref)
		}
		_, picture, err := page.Screenshot(ctx, shot)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		return home.WriteFile(path, picture.Data)
	})
}

// LoginWait gives a function that waits until the person is through the login or challenge at which the player stands,
// and says whether they came.
func (p *Player) LoginWait() func(context.Context) bool {
	actor, step, sites := p.Actor, p.current(), p.ownSites()
	tab, pages := p.tabID(step.Tab), p.replays.Pages
	isThrough := func(ctx context.Context) (bool, error) {
		var now engine.Survey
		failure := action.AsError(actor.Peek(ctx, func(ctx context.Context, call *action.Call) error {
			return pages.Look(ctx, call, tab, func(ctx context.Context, page *engine.Page) (err error) {
				now, err = page.Survey(ctx, nil)
				return err
			})
		}))
		if failure != nil && slices.Contains([]action.Code{action.TabClosed, action.Stopped, action.BrowserUnavailable}, failure.Code) {
			return false, failure
		}
		// On the way back the person may pass through other sites.
		isBack := sites == nil || slices.ContainsFunc(sites, func(site string) bool { return workflow.IsSameSite(now.URL, site) })
		return failure == nil && WallOf(now, step) == nil && isBack, nil
	}
	return func(ctx context.Context) bool { return run.AwaitPerson(ctx, isThrough) }
}

// ownSites are the addresses that the steps open and the one that the step in hand began at, or nil if they open none.
func (p *Player) ownSites() (sites []string) {
	for _, step := range p.Flow.Steps {
		if template, opens := step.Params["url"].(string); opens {
			sites = append(sites, p.Values.Address(template))
		}
	}
	if sites == nil {
		return nil
	}
	return append(sites, p.before.URL)
}

// loginWatcher goes on once the wall has gone, and the page is at rest.
func (j *job) loginWatcher(p *Player) func(context.Context) {
	wait := p.LoginWait()
	goOn := func() {
		if p.Sent && p.pageLost {
			const reason = "The site wanted a sign-in as this step was sent, so whether it took effect is not known."
			j.handle.Conclude(j.pause(action.OutcomeUnknown, reason))
		} else {
			j.launch(p, guidance{})
		}
	}
	return func(ctx context.Context) {
		if wait(ctx) {
			j.handle.IfStillPaused(ctx, goOn)
		}
	}
}

// pointingWatcher lets the person click the element that the step means, and goes on with it.
func (j *job) pointingWatcher(p *Player) func(context.Context) {
	actor, step, record := p.Actor, p.current(), j.handle.Record()
	tab := p.tabID(step.Tab)
	banner := engine.Banner{
		Text:    fmt.Sprintf("Click the right thing for step %d of “%s”: %s", record.Step, record.Workflow, record.Sentence),
		Buttons: [][2]string{{"cancel", "Cancel"}}, Picking: "control",
	}
	if step.Target != nil && (step.Target.Kind == "value" || step.Target.Kind == "list") {
		banner.Picking = step.Target.Kind
	}
	return func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, run.PersonTimeout)
		defer cancel()
		if ref := j.replays.askToPoint(ctx, actor, tab, banner); ref != "" {
			j.handle.IfStillPaused(ctx, func() { j.launch(p, guidance{selector: ref, teacher: action.Caller{Role: action.Owner}}) })
		} else if !errors.Is(ctx.Err(), context.Canceled) {
			_ = j.handle.Update(func(r *run.Record) { r.Pointing = false })
		}
	}
}

// askToPoint shows a banner in a tab, and gives the ref of what the person clicks, or "".
func (r *Replays) askToPoint(ctx context.Context, actor run.Actor, tab string, banner engine.Banner) (ref string) {
	answers := make(chan engine.Observed, 1)
	answer := func(seen engine.Observed) {
		if slices.Contains([]string{"point", "banner", "closed"}, seen.Type) && !seen.Driven && len(answers) == 0 {
			answers <- seen
		}
	}
	var recording *engine.Recording
	err := actor.Perform(ctx, "point", func(ctx context.Context, call *action.Call) error {
		if err := session.Of(call).Show(ctx, tab); err != nil {
			return err
		}
		return r.Pages.Look(ctx, call, tab, func(ctx context.Context, page *engine.Page) (err error) {
			recording, err = page.Record(ctx, banner, answer)
			return err
		})
	})
	if err != nil {
		return ""
	}
	defer recording.Stop()
	select {
	case seen := <-answers:
		if seen.Type == "point" {
			ref, _ = seen.Ref(ctx) // Without one the run stays paused.
		}
	case <-ctx.Done():
	}
	return ref
}
