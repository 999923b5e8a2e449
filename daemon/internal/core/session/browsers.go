package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"architect-tool/action"
	"architect-tool/engine"
	"architect-tool/engine/cdp"
	"architect-tool/engine/launch"
	"architect-tool/engine/pdf"
	"architect-tool/internal/config"
)

const (
	startWait   = time.Minute
	consentWait = 10 * time.Minute
	quitGrace   = 5 * time.Second
	// everyone is the weight at which the gate is closed to all actions.
	everyone = 1 << 20
)

// instance is the one browser of a profile or an address, whether or not it is running.
type instance struct {
	manager *Manager
	choice  action.BrowserChoice
	// gate is held by each action, so that the browser is only relaunched between them.
	gate *semaphore.Weighted

	mu       sync.Mutex
	browser  *engine.Browser
	process  *launch.Process
	headless bool
	starting *attempt
	// failure is how the latest start ended, and tried the program that had been named for it.
	failure error
	tried   string
	// signingIn is the same profile, open for the person with no debugging.
	signingIn *launch.Process
}

// attempt is a start that all callers share. It outlives them, since consent can take minutes.
type attempt struct {
	done chan struct{}
	err  error
}

// resolve fills in from the config what a front end left open.
func (m *Manager) resolve(choice action.BrowserChoice) (action.BrowserChoice, error) {
	settings, err := config.Load(m.Home)
	if err != nil {
		return choice, action.Errorf(action.BrowserUnavailable, "The settings cannot be read: %v", err).WithHint("Correct that line, then try again.")
	}
	if !namesBrowser(choice) {
		choice.Mode, choice.UserDataDir, choice.Address = settings.Browser, settings.UserDataDir, settings.CDPURL
		if choice.Address == "" && settings.ConnectPort != 0 {
			choice.Address = strconv.Itoa(settings.ConnectPort)
		}
	}
	choice.Profile = cmp.Or(choice.Profile, settings.Profile)
	if choice.Window == "" || choice.Window == action.WindowPreferred {
		choice.Window = cmp.Or(settings.Window, choice.Window)
	}
	switch {
	case choice.Address != "":
		choice.Mode = "attach"
	case choice.Mode == extensionMode:
		choice.Profile, choice.UserDataDir = "", ""
	case choice.Mode != "attach" && choice.UserDataDir == "":
		if !profilePattern.MatchString(choice.Profile) {
			return choice, errProfileName()
		}
		choice.Profile = m.profileNamed(choice.Profile)
		choice.UserDataDir = m.Home.Path("profiles", choice.Profile)
	}
	return choice, nil
}

func namesBrowser(c action.BrowserChoice) bool { return c.Mode+c.Profile+c.UserDataDir+c.Address != "" }

func keyOf(c action.BrowserChoice) string {
	if c.Pool != "" {
		return c.Pool
	}
	if c.Mode == "attach" {
		return "attach " + cmp.Or(launch.Place(c.Address), c.UserDataDir)
	}
	if c.Mode == extensionMode {
		return extensionMode
	}
	return c.UserDataDir
}

func (m *Manager) instanceFor(choice action.BrowserChoice) *instance {
	m.mu.Lock()
	defer m.mu.Unlock()
	key := keyOf(choice)
	if m.instances[key] == nil {
		m.instances[key] = &instance{manager: m, choice: choice, gate: semaphore.NewWeighted(everyone)}
	}
	return m.instances[key]
}

// running is the browser, or nil.
func (in *instance) running() *engine.Browser {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.alive()
}

func (in *instance) alive() *engine.Browser {
	if in.browser == nil || isClosed(in.browser.Done()) {
		return nil
	}
	return in.browser
}

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// ensure returns the browser, starting it if need be.
func (in *instance) ensure(ctx context.Context, choice action.BrowserChoice) (*engine.Browser, error) {
	if choice.Mode == extensionMode {
		return in.awaitExtension(ctx)
	}
	in.mu.Lock()
	if in.signingIn != nil && !isClosed(in.signingIn.Exited()) {
		in.mu.Unlock()
		return nil, action.Errorf(action.NeedsHuman, "The person is signing in, in a browser that cannot be driven.").WithHint("Try again when they have closed it, or pressed Done in Studio.")
	}
	if browser := in.alive(); browser != nil {
		in.mu.Unlock()
		return browser, nil
	}
	if in.starting == nil {
		in.starting = &attempt{done: make(chan struct{})}
		go in.start(in.starting, choice, in.process)
	}
	started := in.starting
	in.mu.Unlock()

	var consent <-chan time.Time
	if deadline, ok := ctx.Deadline(); ok && mayAskConsent(choice) {
		consent = time.After(min(time.Until(deadline)*3/4, 20*time.Second))
	}
	select {
	case <-started.done:
	case <-consent:
		return nil, action.Errorf(action.NeedsHuman, "The browser is waiting for the person to allow the connection.").WithHint("Ask them to choose Allow in the browser's window, then try again.")
	case <-ctx.Done():
		return nil, action.Errorf(action.BrowserUnavailable, "The browser has not started yet.").WithHint("Try again in a moment.")
	}
	if browser := in.running(); browser != nil {
		return browser, nil
	}
	return nil, unavailable(cmp.Or(started.err, errors.New("the browser ended as it started")))
}

func unavailable(err error) error {
	if failure, ok := errors.AsType[*launch.Error](err); ok {
		return action.Errorf(action.BrowserUnavailable, "%s", action.Loggable(failure.Message)).WithHint("%s", failure.Hint)
	}
	return action.Errorf(action.BrowserUnavailable, "The browser could not be reached: %v.", err).WithHint("Try again. If it persists, run `architect-tool doctor`.")
}

func (m *Manager) launchOptions(choice action.BrowserChoice) launch.Options {
	visible := choice.Window == action.WindowVisible || choice.Window == action.WindowPreferred && launch.HasDisplay(choice.Display)
	// The settings' program is read at each start, so that no session keeps one that the person has taken back.
	settings, _ := config.Load(m.Home) // The choice was resolved from them.
	return launch.Options{
		Path: cmp.Or(choice.ChromePath, settings.ChromePath), UserDataDir: choice.UserDataDir,
		Headless: !visible, Env: choice.Display, Log: m.BrowserLog, System: m.system,
	}
}

// dialer reaches the browser of a choice. It gives a process if it started one.
type dialer func(context.Context, action.BrowserChoice, launch.Options) (cdp.Transport, *launch.Process, error)

func dial(ctx context.Context, choice action.BrowserChoice, options launch.Options) (cdp.Transport, *launch.Process, error) {
	var transport cdp.Transport
	var process *launch.Process
	var err error
	switch {
	case choice.Pool != "":
		transport, err = launch.AttachPooled(ctx, choice.Address)
	case choice.Address != "":
		transport, err = launch.Attach(ctx, choice.Address)
	case choice.Mode == "attach":
		transport, err = launch.AttachEveryday(ctx, choice.UserDataDir)
	default:
		if process, err = launch.Start(ctx, options); err == nil {
			transport = process.Transport
		}
	}
	return transport, process, err
}

func (in *instance) start(started *attempt, choice action.BrowserChoice, last *launch.Process) {
	m := in.manager
	if last != nil {
		last.Stop(0) // What is left of a browser that broke off would keep the profile locked.
	}
	options, limit := m.launchOptions(choice), startWait
	if mayAskConsent(choice) {
		limit = consentWait
	}
	ctx, cancel := context.WithTimeout(m.life, limit)
	defer cancel()
	var browser *engine.Browser
	transport, process, err := m.dial(ctx, choice, options)
	if err == nil {
		driving := m.engineOptions(process, options.Headless)
		// A pool's port on loopback is often a tunnel's or a container's.
		driving.Elsewhere = choice.Pool != "" || launch.IsElsewhere(choice.Address)
		browser, err = engine.Connect(ctx, transport, driving)
	}
	if err != nil && process != nil {
		err = process.Failure()
		process.Stop(0)
	}
	if err != nil {
		m.Log.Warn("the browser did not start", "error", err)
	} else {
		browser.GuardPopups(m.guardsPopups())
		go func() {
			<-browser.Done()
			m.announce()
		}()
		in.adopt(browser, process, options.Headless)
	}
	in.mu.Lock()
	in.failure, in.tried = err, options.Path
	in.browser, in.process, in.headless, in.starting, started.err = browser, process, process != nil && options.Headless, nil, err
	in.mu.Unlock()
	m.applyPolicy() // It may have changed during the start.
	close(started.done)
	m.announce()
}

// LastFailure is why the browser of a choice did not start when it was last wanted, or nil.
func (m *Manager) LastFailure(choice action.BrowserChoice) error {
	choice, _ = m.resolve(choice) // Broken settings are told of by themselves.
	m.mu.Lock()
	in := m.instances[keyOf(choice)]
	m.mu.Unlock()
	if in == nil {
		return nil
	}
	named := m.launchOptions(choice).Path
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.tried != named {
		return nil
	}
	return in.failure
}

// adopt takes charge of a browser that has answered, if it was started here.
func (in *instance) adopt(browser *engine.Browser, process *launch.Process, isHidden bool) {
	if process == nil {
		return
	}
	if err := process.Pin(); err != nil {
		in.manager.Log.Warn("the profile was not tied to its browser", "error", err)
	}
	if process.TakesLinks {
		go in.tend(browser, isHidden)
	}
}

// PDFs reads the PDFs that tabs show, and any other.
func (m *Manager) PDFs() pdf.Reader { return pdf.Reader{CacheDir: m.Home.Path("cache")} }

func (m *Manager) engineOptions(process *launch.Process, headless bool) engine.Options {
	options := engine.Options{
		NextRef: m.refs.Next, NextTab: m.nextTab, DownloadDir: m.Home.Path("downloads"), Launched: process != nil, Spare: m.startSpare, Log: m.Log,
		PDFs: m.PDFs(),
	}
	if process != nil {
		options.SharedDir, options.Headless = process.SharedDir, headless
	}
	if process != nil && process.TakesLinks {
		options.Strayed = func(browser *engine.Browser, stray engine.Stray) { m.handOn(browser, process, stray) }
	}
	return options
}

func (m *Manager) nextTab() string { return fmt.Sprint("t", m.tabs.Next()) }

// stop ends a browser that we started, and only lets go of one that we did not.
func (in *instance) stop() {
	in.mu.Lock()
	started := in.starting
	in.mu.Unlock()
	if started != nil {
		<-started.done
	}
	in.mu.Lock()
	browser, process, plain := in.browser, in.process, in.signingIn
	in.mu.Unlock()
	if plain != nil {
		plain.Stop(quitGrace)
	}
	if browser == nil {
		return
	}
	if process != nil {
		browser.Quit()
		process.Stop(quitGrace)
	}
	browser.Disconnect()
}

// exclusively runs change when no action is using the browser.
func (in *instance) exclusively(ctx context.Context, change func() error) error {
	if err := in.gate.Acquire(ctx, everyone); err != nil {
		return action.Errorf(action.Timeout, "The browser is busy, so it could not be reopened with a window.").WithHint("Try again in a moment.")
	}
	defer in.gate.Release(everyone)
	return change()
}

func (in *instance) isHeadless() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.alive() != nil && in.headless
}

// show gives the browser a window. A headless one is relaunched, with its tabs.
func (in *instance) show(ctx context.Context, choice action.BrowserChoice) (*engine.Browser, error) {
	choice.Window = action.WindowVisible
	if in.isHeadless() {
		if !launch.HasDisplay(choice.Display) {
			return nil, errNoDisplay()
		}
		if err := in.exclusively(ctx, func() error { return in.relaunch(ctx, choice) }); err != nil {
			return nil, err
		}
	}
	return in.ensure(ctx, choice)
}

func (in *instance) relaunch(ctx context.Context, choice action.BrowserChoice) error {
	if !in.isHeadless() {
		return nil
	}
	open := in.manager.suspend(in, "The browser was reopened with a window")
	in.stop()
	browser, err := in.ensure(ctx, choice)
	if err != nil {
		return err
	}
	for _, slot := range open {
		_ = slot.reopen(ctx, browser, true) // One that fails is tried again when it is next used.
	}
	return nil
}
