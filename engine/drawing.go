package engine

import (
	"time"

	"github.com/chromedp/cdproto/page"
)

const drawingLasts = 10 * time.Second

// keepDrawing has a tab in the background drawn while it is used. The browser would otherwise give it
// one frame a second, and may never finish a picture of it. A tab that is being
// filmed is drawn, so it is filmed, at one pixel.
func (t *Tab) keepDrawing() {
	t.browser.update(func() {
		isInFront := t.browser.options.Launched && t.browser.options.Headless && len(t.browser.targets) == 1
		if isInFront || t.session.ID == "" || t.drawing != nil && t.drawing.Reset(drawingLasts) {
			return
		}
		send(t.session, page.StartScreencast, page.StartScreencastParams{MaxWidth: 1, MaxHeight: 1})
		if t.drawing == nil {
			t.drawing = time.AfterFunc(drawingLasts, func() { t.session.Send(page.StopScreencast.Method, nil) })
		}
	})
}
