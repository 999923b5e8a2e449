package session

import (
	"context"

	"architect-tool/action"
	"architect-tool/engine"
	"architect-tool/engine/launch"
)

func (in *instance) state() string {
	in.mu.Lock()
	defer in.mu.Unlock()
	switch {
	case in.signingIn != nil && !isClosed(in.signingIn.Exited()):
		return "signing_in"
	case in.alive() == nil:
		return "closed"
	case in.headless:
		return "hidden"
	}
	return "visible"
}

// Running is the browser that a caller would use, if it is open.
func (m *Manager) Running(caller action.Caller) *engine.Browser {
	choice, err := m.resolve(caller.Browser)
	if err != nil {
		return nil
	}
	return m.instanceFor(choice).running()
}

// ShowBrowser brings up the browser for the person, at an address if one is given. It ends a plain sign-in.
func (m *Manager) ShowBrowser(ctx context.Context, caller action.Caller, url string) error {
	choice, err := m.resolve(caller.Browser)
	if err != nil {
		return err
	}
	in := m.instanceFor(choice)
	if in.state() == "signing_in" {
		in.stop()
	}
	browser, err := in.show(ctx, choice)
	if err != nil {
		return err
	}
	return browser.Show(ctx, url)
}

// SignInPlainly reopens the profile with no debugging at all, for sites that refuse a driven
// browser. Actions go on when that window is closed.
func (m *Manager) SignInPlainly(ctx context.Context, caller action.Caller, url string) error {
	choice, err := m.resolve(caller.Browser)
	if err != nil {
		return err
	}
	if choice.Window = action.WindowVisible; choice.Mode == "attach" || choice.Mode == extensionMode {
		return action.Errorf(action.BadRequest, "Your everyday browser is in use, and that is not reopened from here.").WithHint("Sign in there as you always do.")
	}
	if !launch.HasDisplay(choice.Display) {
		return errNoDisplay()
	}
	in := m.instanceFor(choice)
	return in.exclusively(ctx, func() error {
		m.suspend(in, "The browser was closed for the person to sign in")
		in.stop()
		plain, err := launch.StartPlain(ctx, m.launchOptions(choice), url)
		if err != nil {
			return unavailable(err)
		}
		in.mu.Lock()
		in.signingIn = plain
		in.mu.Unlock()
		m.announce()
		go func() {
			<-plain.Exited()
			m.announce()
		}()
		return nil
	})
}

func errNoDisplay() error {
	return action.Errorf(action.BrowserUnavailable, "There is no display to show a browser window on.").WithHint("Run this from a desktop.")
}
