package engine

import (
	"bytes"
	"cmp"
	"context"
	"image/jpeg"
	"slices"
	"time"
	"unicode/utf8"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"architect-tool/engine/cdp"
	"architect-tool/engine/input"
)

// What a person needs who watches a tab from elsewhere, or takes it over from there. None of it takes the tab's turn.

const mostLandings = 8

// landing is where input went.
type landing struct {
	at          Point
	time        time.Time
	target, url string
	document    protocol.LoaderID
	// layout says how far the page was scrolled. Nobody waits for it unless the tab is watched.
	layout *cdp.Pending
}

func (p *Page) land(at Point) {
	layout := p.session.Send(page.GetLayoutMetrics.Method, nil)
	p.browser.update(func() {
		recent := p.landings[max(0, len(p.landings)+1-mostLandings):]
		p.landings = append(slices.Clone(recent), landing{at, time.Now(), p.Target, p.main.url, p.main.loader, layout})
	})
}

// Mark is where input landed, in the viewport as it is now.
type Mark struct {
	Point
	Time   time.Time `json:"time"`
	Target string    `json:"target,omitempty"`
	URL    string    `json:"url"`
	Gone   bool      `json:"gone,omitempty" doc:"It was on a page that the tab has left since."`
}

// Scene is a tab as a person who watches sees it.
type Scene struct {
	JPEG   []byte  `json:"jpeg,omitempty" doc:"Absent when there is nothing to see."`
	Width  float64 `json:"width,omitempty" doc:"In the page's own pixels, as the marks are."`
	Height float64 `json:"height,omitempty"`
	Marks  []Mark  `json:"marks,omitempty" doc:"The latest places that got input, oldest first."`
}

type layoutMetrics struct {
	InPage struct {
		X     float64 `json:"pageX"`
		Y     float64 `json:"pageY"`
		Width float64 `json:"clientWidth"`
	} `json:"cssLayoutViewport"`
	OnScreen struct {
		Width float64 `json:"clientWidth"`
	} `json:"layoutViewport"`
}

// Scene is a glimpse with its marks.
func (t *Tab) Scene(ctx context.Context) (Scene, error) {
	picture, err := t.Glimpse(ctx)
	var now layoutMetrics
	if err == nil {
		err = t.await(ctx, t.session.Send(page.GetLayoutMetrics.Method, nil), &now)
	}
	size, unreadable := jpeg.DecodeConfig(bytes.NewReader(picture))
	if err = cmp.Or(err, unreadable); err != nil {
		return Scene{}, err
	}
	scale := 1.0
	if now.OnScreen.Width > 0 {
		scale = now.InPage.Width / now.OnScreen.Width
	}
	scene := Scene{JPEG: picture, Width: float64(size.Width) * scale, Height: float64(size.Height) * scale}
	document := locked(t, func() protocol.LoaderID { return t.main.loader })
	for _, one := range locked(t, func() []landing { return t.landings }) {
		mark := Mark{one.at, one.time, one.target, one.url, one.document != document}
		if then := now; !mark.Gone && one.layout.Wait(ctx, &then) == nil {
			mark.X, mark.Y = mark.X+then.InPage.X-now.InPage.X, mark.Y+then.InPage.Y-now.InPage.Y
		}
		scene.Marks = append(scene.Marks, mark)
	}
	return scene, nil
}

// Gesture is one thing that a person does with the mouse or the keyboard.
type Gesture struct {
	Kind string `json:"kind" enum:"click,wheel,key,text"`
	// X and Y are where the pointer is.
	X      float64 `json:"x,omitempty"`
	Y      float64 `json:"y,omitempty"`
	Across float64 `json:"across,omitempty" doc:"How far the wheel moves the page."`
	Down   float64 `json:"down,omitempty"`
	Text   string  `json:"text,omitempty" doc:"What is typed, or the name of a key." is:"secret"`
}

// Steer passes a gesture of the person's on to the tab.
func (t *Tab) Steer(ctx context.Context, gesture Gesture) error {
	if err := t.awaitAttached(ctx); err != nil {
		return err
	}
	t.keepDrawing()
	t.browser.update(func() { t.wasSteered = true })
	device := t.device()
	var last *cdp.Pending
	switch gesture.Kind {
	case "click":
		last = device.Click(Point{X: gesture.X, Y: gesture.Y}, Click{})
	case "wheel": // The typed event drops a delta of 0, which the browser requires.
		wheel := arguments{"type": "mouseWheel", "x": gesture.X, "y": gesture.Y, "deltaX": gesture.Across, "deltaY": gesture.Down}
		last = t.session.Send("Input.dispatchMouseEvent", wheel)
	case "text":
		strokes := input.Whole(gesture.Text)
		if utf8.RuneCountInString(gesture.Text) == 1 { // Some fields listen for keys.
			strokes = input.KeyByKey(gesture.Text)
		}
		last = device.Type(strokes...)
	default:
		key, err := input.ParseKey(gesture.Text)
		if err != nil {
			return nil // A key that the browser does not know does nothing there either.
		}
		last = device.Press(key)
	}
	return t.await(ctx, last, nil)
}

// HasPersonsInput reports whether the page, or a frame of it, holds something that was entered outside any action.
func (p *Page) HasPersonsInput(ctx context.Context) (bool, error) {
	if locked(p.Tab, func() bool { return isBlank(p.main.url) || p.browser.options.Headless && !p.wasSteered }) {
		return false, nil
	}
	found, err := askShown[bool](ctx, p, "hasPersonsInput", nil)
	return slices.ContainsFunc(found, func(one answered[bool]) bool { return one.value }), p.explain(err)
}
