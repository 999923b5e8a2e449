package run

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/internal/home"
)

const (
	loginPoll = 400 * time.Millisecond
	// personWait is how long a paused run watches for the person. After that it takes resume_run.
	personWait = 30 * time.Minute
)

// photograph keeps a picture of the page on which a run could not go on.
func (p *replay) photograph(ctx context.Context, call *action.Call, step workflow.Step) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	path := p.picturePath(p.ID)
	err := p.Browse.Look(ctx, call, p.tabID(step.Tab), func(ctx context.Context, page *engine.Page) error {
		if now, err := page.Survey(ctx, nil); err != nil || now.Exposed {
			return os.ErrPermission
		}
		_, picture, err := page.Screenshot(ctx, engine.Shot{JPEG: true})
		if err == nil {
			err = os.MkdirAll(filepath.Dir(path), 0o700)
		}
		if err == nil {
			err = home.WriteFile(path, picture.Data)
		}
		return err
	})
	if err == nil {
		_ = p.update(p.job, func() { p.job.Screenshot = path })
	}
}

func (p *replay) current() (Run, workflow.Step) {
	run, _ := p.snapshot(p.job)
	return run, p.Flow.Steps[run.Step-1]
}

// show brings the run's tab before the person.
func (p *replay) show(ctx context.Context, call *action.Call) error {
	_, step := p.current()
	return session.Of(call).Show(ctx, p.tabID(step.Tab))
}

// goOn resumes the run, unless something else has dealt with it.
func (p *replay) goOn(ctx context.Context, told guidance) {
	_ = p.update(p.job, func() {
		if ctx.Err() == nil && p.job.Status == paused {
			p.launch(p.job, told)
		}
	})
}

// awaitLogin goes on once the wall has gone, and the page is at rest.
func (p *replay) awaitLogin(ctx context.Context) {
	if !p.outlastWall(ctx) {
		return
	}
	_ = p.update(p.job, func() {
		switch {
		case ctx.Err() != nil || p.job.Status != paused:
		case p.job.Sent && p.disturbed:
			p.job.Halt = haltOf(p.job, action.OutcomeUnknown, "The site wanted a sign-in as this step was sent, so whether it took effect is not known.")
		default:
			p.launch(p.job, guidance{})
		}
	})
}

// isOnOwnSite reports whether an address is on a site that the steps open.
func (p *replay) isOnOwnSite(address string) bool {
	var sites []string
	for _, step := range p.Flow.Steps {
		if template, opens := step.Params["url"].(string); opens {
			sites = append(sites, p.Values.Address(template))
		}
	}
	return len(sites) == 0 || slices.ContainsFunc(append(sites, p.before.URL), func(site string) bool { return workflow.IsSameSite(address, site) })
}

// outlastWall waits until the person is through, and says whether they came.
func (p *replay) outlastWall(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, personWait)
	defer cancel()
	_, step := p.current()
	for clear := 0; clear < 2; {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(loginPoll):
		}
		var now engine.Survey
		err := p.perform(ctx, "watch", true, func(ctx context.Context, call *action.Call) error {
			return p.Browse.Look(ctx, call, p.tabID(step.Tab), func(ctx context.Context, page *engine.Page) (err error) {
				now, err = page.Survey(ctx, nil)
				return err
			})
		})
		if failure := action.AsError(err); failure != nil && (failure.Code == action.TabClosed || failure.Code == action.Stopped || failure.Code == action.BrowserUnavailable) {
			return false
		}
		// On the way back the person may pass through other sites.
		if clear++; err != nil || wallOf(now, step) != nil || !p.isOnOwnSite(now.URL) {
			clear = 0
		}
	}
	return true
}

// awaitPointing lets the person click the element that the step means, and goes on with it.
func (p *replay) awaitPointing(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, personWait)
	defer cancel()
	run, step := p.current()
	banner := engine.Banner{Text: "Click the right thing for " + describeStep(run) + ": " + run.Sentence, Buttons: [][2]string{{"cancel", "Cancel"}}, Picking: "control"}
	if step.Target != nil && (step.Target.Kind == "value" || step.Target.Kind == "list") {
		banner.Picking = step.Target.Kind
	}
	answers := make(chan engine.Observed, 1)
	var recording *engine.Recording
	err := p.perform(ctx, "point", false, func(ctx context.Context, call *action.Call) error {
		if err := p.show(ctx, call); err != nil {
			return err
		}
		return p.Browse.Look(ctx, call, p.tabID(step.Tab), func(ctx context.Context, page *engine.Page) (err error) {
			recording, err = page.Record(ctx, banner, func(seen engine.Observed) {
				if (seen.Type == "point" || seen.Type == "banner" || seen.Type == "closed") && !seen.Driven && len(answers) == 0 {
					answers <- seen
				}
			})
			return err
		})
	})
	ref := ""
	if err == nil {
		select {
		case seen := <-answers:
			if seen.Type == "point" {
				ref, _ = seen.Ref(ctx) // Without one the run stays paused.
			}
		case <-ctx.Done():
		}
		recording.Stop()
	}
	if ref != "" {
		p.goOn(ctx, guidance{selector: ref, teacher: action.Caller{Role: action.Owner}})
	} else if ctx.Err() != context.Canceled {
		_ = p.update(p.job, func() { p.job.Pointing = false })
	}
}
