package engine

import (
	protocol "github.com/chromedp/cdproto/input"

	"architect-tool/engine/input"
)

// Until the focus has been given back, the keys that the person presses in another program come to the agent's page.
// A space or Enter would press the button again. So the tab ignores all input for that long, except while it gets ours.

// ignoreInput is called with the lock held.
func (t *Tab) ignoreInput(on bool) {
	if t.ignoresInput != on && t.session.ID != "" {
		t.ignoresInput = on
		send(t.session, protocol.SetIgnoreInputEvents, protocol.SetIgnoreInputEventsParams{Ignore: on})
	}
}

// ignoreStrayKeys follows input of ours that has arrived.
func (t *Tab) ignoreStrayKeys() { t.browser.update(func() { t.ignoreInput(t.frontTakers > 0) }) }

// takeFront notes that the tab may have a focus that is not its own, until done is called. The caller holds the lock.
func (t *Tab) takeFront() (done func()) {
	t.frontTakers++
	return func() {
		t.browser.update(func() {
			if t.frontTakers--; t.frontTakers == 0 {
				t.ignoreInput(false)
			}
		})
	}
}

func (t *Tab) device() input.Device {
	t.browser.update(func() { t.ignoreInput(false) })
	return input.Device{Sender: t.session, Mac: t.browser.isMac}
}
