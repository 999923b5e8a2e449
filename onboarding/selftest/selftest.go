// Package selftest does the main job on the practice site as an AI app would, through `architect-tool mcp`. It has a home,
// a daemon and a browser profile of its own, so it can neither change nor report anything of the person's.
package selftest

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/engine/launch"
	"architect-tool/internal/config"
	"architect-tool/internal/home"
	"architect-tool/onboarding"
)

// Patience is the longest that a test takes.
const Patience = 4 * time.Minute

// Options say what to test.
type Options struct {
	// Home is the person's. Only its choice of browser is used.
	Home    home.Dir
	Program string
	Browser action.BrowserChoice
	// Output is the report's path, by default a new one in Downloads.
	Output string
	// Progress, if set, gets each step as it ends.
	Progress func(Step)
}

// Run tests, and saves the report. A step that fails is in the report, and is no error.
func Run(ctx context.Context, o Options) (*Report, error) {
	dir, err := os.MkdirTemp("", "architect-self-test-")
	if err != nil {
		return nil, action.Errorf(action.Internal, "The test has no folder to work in: %v.", err).WithHint("Free some disk space.")
	}
	t := &test{Options: o, home: home.Dir(dir), browser: browserFor(o)}
	defer t.close()
	limited, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()

	report, hide := newReport(), privacyFilter(dir, o)
	for _, one := range steps {
		step := Step{Name: one.name, Outcome: Skipped}
		if began := time.Now(); report.Passed {
			step.Outcome = Passed
			if err := one.run(t, limited); err != nil {
				step.Outcome, step.Problem, report.Passed = Failed, hide(err.Error()), false
			}
			step.Milliseconds = time.Since(began).Milliseconds()
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if report.Steps = append(report.Steps, step); o.Progress != nil {
			o.Progress(step)
		}
	}
	report.Browser = hide(t.browserName)
	return report, report.save(o.Output)
}

// browserFor is the program that the person's own profile would get, or the running browser that they named for the test.
func browserFor(o Options) action.BrowserChoice {
	settings, _ := config.Load(o.Home) // A broken file gives the defaults.
	options := onboarding.Situation{Home: o.Home, Browser: o.Browser}.BrowserOptions(settings)
	path, _ := launch.Chosen(options) // Starting it tells what is wrong.
	return action.BrowserChoice{
		ChromePath: cmp.Or(path, options.Path), Address: o.Browser.Address, Window: o.Browser.Window, Display: o.Browser.Display,
	}
}

func (t *test) close() {
	if t.app != nil {
		_ = t.app.Close() // It has had its say.
	}
	if t.person != nil {
		t.person.Close()
	}
	if err := client.Stop(context.Background(), t.home); err != nil && !errors.Is(err, client.ErrNotRunning) {
		return // Its folder is still in use.
	}
	for _, folder := range append(launch.ConfinedCopies(t.home.Path("profiles", "default")), string(t.home)) {
		_ = robustio.RemoveAll(folder) // It is among the temporary files.
	}
}
