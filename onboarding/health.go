package onboarding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/engine/launch"
	"architect-tool/internal/config"
	"architect-tool/internal/extension"
	"architect-tool/internal/home"
	"architect-tool/internal/notice"
)

// Level says how a check came out.
type Level string

// The levels. Only Failed keeps the product from working.
const (
	Fine    Level = "ok"
	Warning Level = "warning"
	Failed  Level = "failed"
)

// Check is one item of the health list that Studio and `doctor` show.
type Check struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Level   Level  `json:"level" enum:"ok,warning,failed"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
	// Repair is the id of an app for which Connect is the fix.
	Repair string `json:"repair,omitempty"`
	// HasGoodCopy says that the file has an earlier version to go back to.
	HasGoodCopy bool `json:"has_good_copy,omitempty"`
}

// Situation is what the health checks need from whoever asks.
type Situation struct {
	Home home.Dir
	// Browser is the asker's own choice, where it has any.
	Browser action.BrowserChoice
	// Afresh starts the browser on trial even if this process has seen it start.
	Afresh bool
	// Known are checks that the daemon has made. Those of the browser and of itself are its to make.
	Known []Check
	// LastStart is why the browser did not start when it was last wanted. A trial has neither its profile nor its window.
	LastStart error
	// Daemon is why the daemon cannot be reached, or nil.
	Daemon  error
	Stopped bool
	// Tied says that the daemon ends with the app that started it.
	Tied bool
	// Faults are what the daemon's features find wrong with the person's files.
	Faults []string
}

// MachineOf describes this computer, with its backups in a home.
func MachineOf(dir home.Dir) (Machine, error) { return ThisMachine(dir.Path(backupFolder)) }

// Health checks everything that the product needs.
func Health(ctx context.Context, s Situation) []Check {
	settings, badSettings := config.Load(s.Home)
	browser := s.known("browser", func() Check {
		if settings.Browser == "extension" {
			return extensionCheck(s.Home)
		}
		return browserCheck(ctx, s, settings)
	})
	if browser.Level == Fine && s.LastStart != nil {
		browser.Level, browser.Message = Warning, "It did not start when it was last needed. "+s.LastStart.Error()
		browser.Fix = "Put that right, and have your AI app try again."
	}
	service := s.known("daemon", func() Check { return serviceCheck(s) })
	checks := []Check{browser, storageCheck(s.Home), settingsCheck(s.Home, badSettings), service, displayCheck(s.Browser.Display)}
	for i, one := range notice.Read(s.Home) {
		checks = append(checks, Check{
			ID: fmt.Sprint("notice:", i+1), Title: "Damaged file", Level: Warning, Message: one.Text, Fix: "Once you have read this, press OK on its card in Studio.",
		})
	}
	if aside, _ := filepath.Glob(s.Home.Path("*.damaged-*")); len(aside) > 0 {
		checks = append(checks, Check{
			ID: "damaged", Title: "Set-aside files", Level: Warning, Message: "A damaged file was replaced. It is kept as " + aside[0] + ".",
			Fix: "Delete it once you are sure that you do not need it.",
		})
	}
	checks = append(checks, additionChecks(s, badSettings == nil)...)
	return append(checks, appChecks(s.Home)...)
}

func (s Situation) known(id string, otherwise func() Check) Check {
	if i := slices.IndexFunc(s.Known, func(check Check) bool { return check.ID == id }); i >= 0 {
		return s.Known[i]
	}
	return otherwise()
}

// BrowserOptions are those with which the asker's browser would be started.
func (s Situation) BrowserOptions(settings config.Config) launch.Options {
	asked := s.Browser
	dir := s.Home.Path("profiles", cmp.Or(asked.Profile, settings.Profile))
	if asked.Profile == "" {
		dir = cmp.Or(asked.UserDataDir, settings.UserDataDir, dir)
	}
	return launch.Options{Path: cmp.Or(asked.ChromePath, settings.ChromePath), UserDataDir: dir, Env: asked.Display}
}

func browserCheck(ctx context.Context, s Situation, settings config.Config) Check {
	check := Check{ID: "browser", Title: "Browser", Level: Fine}
	if s.Browser.Address != "" || settings.CDPURL != "" || settings.ConnectPort != 0 || cmp.Or(s.Browser.Mode, settings.Browser) == "attach" {
		check.Message = "A browser that is already running is used."
		return check
	}
	options := s.BrowserOptions(settings)
	path, err := launch.Chosen(options)
	if err == nil {
		if err = launch.Try(ctx, path, s.Afresh); err == nil {
			check.Message = "It starts, from " + path + "."
			return check
		}
		err = fmt.Errorf("%s does not start. %w", path, err)
	}
	check.Level, check.Message = Failed, err.Error()
	switch {
	case options.Path != "":
		check.Fix = "Correct or clear the browser's location in the settings."
	case path != "":
		check.Fix = "See that it opens by itself, and reinstall it if not. Or give another browser's location in the settings."
	default:
		check.Fix = "Install Google Chrome (google.com/chrome), Brave, Microsoft Edge or Chromium."
	}
	return check
}

func extensionCheck(dir home.Dir) Check {
	check := Check{ID: "extension", Title: "Browser", Level: Fine, Message: "Your own browser is used, through the extension in " + extension.Folder(dir) + "."}
	const fix = "Set it up under Sites in Studio, or run: architect-tool extension install"
	if program, _ := Program(); !extension.Installed(dir) {
		check.Level, check.Message, check.Fix = Failed, "Your own browser is chosen, but its extension has not been set up.", fix
	} else if !extension.HostedBy(dir, program) {
		check.Level, check.Message, check.Fix = Warning, "The browser extension was set up for another copy of this program.", fix
	}
	return check
}

func storageCheck(dir home.Dir) Check {
	check := Check{ID: "storage", Title: "Storage", Level: Fine, Message: "Everything is kept in " + string(dir) + "."}
	probe := dir.Path(fmt.Sprint(".probe-", os.Getpid()))
	err := dir.Ensure()
	if err == nil {
		err = errors.Join(os.WriteFile(probe, make([]byte, 1<<16), 0o600), os.Remove(probe))
	}
	if err != nil {
		check.Level, check.Message, check.Fix = Failed, "Nothing can be saved in "+string(dir)+".", "Free some disk space, and check that the folder is yours."
	}
	return check
}

func settingsCheck(dir home.Dir, err error) Check {
	if err != nil {
		const fix = "Correct that line, or delete the file to go back to the defaults."
		return Check{ID: "settings", Title: "Settings", Level: Failed, Message: err.Error(), Fix: fix, HasGoodCopy: config.HasGoodCopy(dir)}
	}
	return Check{ID: "settings", Title: "Settings", Level: Fine, Message: "They can be read."}
}

func serviceCheck(s Situation) Check {
	check := Check{ID: "daemon", Title: "Background service", Level: Fine, Message: "It is running."}
	switch {
	case s.Daemon != nil:
		check.Level, check.Message, check.Fix = Failed, s.Daemon.Error(), "Mend the other failures first. Its logs are in "+s.Home.Path("logs")+"."
	case s.Stopped:
		check.Level, check.Message, check.Fix = Warning, "Stop has been pressed, so AI apps can do nothing.", "Press Resume in Studio."
	case s.Tied:
		check.Level, check.Message = Warning, "It will end with the app that started it, and close the browser for every other app too."
		check.Fix = "Switch on “Start when I log in” in the settings, and log in again."
	}
	return check
}

func displayCheck(env []string) Check {
	if !launch.HasDisplay(env) {
		return Check{ID: "display", Title: "Screen", Level: Warning, Message: "There is no screen, so the browser works unseen.", Fix: "To sign in to sites, run this on a desktop."}
	}
	return Check{ID: "display", Title: "Screen", Level: Fine, Message: "Windows can be shown."}
}

func appChecks(dir home.Dir) (checks []Check) {
	summary := Check{ID: "apps", Title: "AI apps", Level: Warning, Message: "No AI app is connected.", Fix: "Switch one on under AI apps in Studio, or run: architect-tool connect"}
	machine, err := MachineOf(dir)
	if err != nil {
		summary.Message = err.Error()
		return []Check{summary}
	}
	var connected []string
	for _, app := range machine.Apps() {
		problem := Check{ID: "app:" + app.ID, Title: app.Name, Level: Warning, Message: app.Problem, Fix: app.Fix}
		switch app.State {
		case Connected:
			connected = append(connected, app.Name)
		case NeedsRepair:
			problem.Repair = app.ID
			checks = append(checks, problem)
		case Unreadable:
			checks = append(checks, problem)
		}
	}
	if len(connected) > 0 {
		summary.Level, summary.Message, summary.Fix = Fine, "Set up for "+strings.Join(connected, ", ")+".", ""
	}
	return append([]Check{summary}, checks...)
}

// Program is the path of the lean build of this program, which runs the daemon.
func Program() (string, error) {
	self, err := os.Executable()
	return Machine{}.programFor(self), err
}
