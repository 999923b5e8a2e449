package engine

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/draw"
	"math"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/page"

	"architect-tool/engine/outline"
)

const (
	// Models refuse larger pictures. One that goes to a file may be as large as the browser can draw.
	mostSide, mostSavedSide = 1990, 16000
	mostImageBytes          = 900 << 10
)

// Shot says what to capture. The zero value is the viewport.
type Shot struct {
	Selector *Selector
	FullPage bool
	// Refs draws each control's ref on it.
	Refs bool
	// Numbered draws 1, 2 and so on at the controls that have these refs.
	Numbered []string
	// Large lifts the limits that a model needs. JPEG asks for that format.
	Large, JPEG bool
}

// Picture is a capture. Scale is its pixels for each CSS pixel.
type Picture struct {
	Data          []byte
	MIMEType      string
	Width, Height int
	Scale         float64
}

// Screenshot captures the viewport, the page or an element.
func (p *Page) Screenshot(ctx context.Context, shot Shot) (r *Report, picture Picture, err error) {
	r, err = p.look(ctx, func() (*outline.Body, error) {
		area, view, err := p.areaOf(ctx, shot)
		if err != nil {
			return nil, err
		}
		side := float64(mostSide)
		if shot.Large {
			side = mostSavedSide
		}
		picture.Scale = min(1, side/max(area.Width, area.Height))
		data, err := p.capture(ctx, area, view.Zoom, picture.Scale, shot.FullPage || shot.Selector != nil)
		if err != nil {
			return nil, err
		}
		marked, err := p.marked(ctx, shot)
		if err != nil {
			return nil, err
		}
		body := &outline.Body{Flat: true, Entries: slices.Concat(p.leftOut(ctx, shot), marked)}
		return body, picture.encode(data, shot, func(canvas draw.Image) {
			corner := func(x, y int) image.Point {
				return image.Pt(int((float64(x)+view.PageX-area.X)*picture.Scale), int((float64(y)+view.PageY-area.Y)*picture.Scale))
			}
			for _, e := range marked {
				box := e.Line.Bounds
				mark(canvas, image.Rectangle{corner(box[0], box[1]), corner(box[0]+box[2], box[1]+box[3])}, shot.labelOf(e))
			}
		})
	})
	return r, picture, err
}

// marked are the controls that get a label in the picture.
func (p *Page) marked(ctx context.Context, shot Shot) ([]outline.Entry, error) {
	if !shot.Refs && len(shot.Numbered) == 0 {
		return nil, nil
	}
	all, err := p.inspect(ctx, map[bool]string{true: "page", false: "viewport"}[shot.FullPage])
	return slices.DeleteFunc(all, func(e outline.Entry) bool { return shot.labelOf(e) == "" }), err
}

func (s Shot) labelOf(e outline.Entry) string {
	ref := e.Document.Ref(e.Line.ID)
	if at := slices.Index(s.Numbered, ref); at >= 0 {
		return fmt.Sprintf(" %d ", at+1)
	} else if s.Refs {
		return ref
	}
	return ""
}

// capture gives a PNG of an area in CSS pixels, with scale pixels for each of those.
func (p *Page) capture(ctx context.Context, area page.Viewport, zoom, scale float64, beyondViewport bool) ([]byte, error) {
	var ratio float64
	err := p.inTop(ctx, func(w *world) (err error) { ratio, err = ask[float64](ctx, p, w, "pixelRatio", nil); return err })
	if err != nil {
		return nil, err
	}
	// The browser measures the clip in pixels that its zoom has already enlarged.
	zoom = cmp.Or(zoom, 1)
	clip := page.Viewport{X: area.X * zoom, Y: area.Y * zoom, Width: area.Width * zoom, Height: area.Height * zoom, Scale: scale / ratio}
	params := page.CaptureScreenshotParams{Clip: &clip, CaptureBeyondViewport: &beyondViewport, OptimizeForSpeed: new(true)}
	return p.masked(ctx, func() ([]byte, error) {
		captured, err := call(ctx, p.Tab, p.session, page.CaptureScreenshot, params)
		return captured.Data, err
	})
}

// masked runs render while sensitive fields, and texts that hold a secret, show dots.
func (p *Page) masked(ctx context.Context, render func() ([]byte, error)) ([]byte, error) {
	// The secrets stay here, and the page is told only which of its own texts hold one.
	documents, err := askShown[[]string](ctx, p, "printedTexts", nil)
	for _, one := range documents {
		_, failure := ask[any](ctx, p, one.world, "mask", arguments{"texts": p.secretsAmong(one.value, 0)})
		err = cmp.Or(err, failure)
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), frameWait)
		defer cancel()
		for _, one := range documents {
			_, _ = ask[any](ctx, p, one.world, "unmask", nil) // A page that does not answer unmasks itself later.
		}
	}()
	if err != nil {
		return nil, err
	}
	return render()
}

// secretsAmong gives the places of the texts that hold a secret, counted from first.
func (p *Page) secretsAmong(texts []string, first int) []int {
	if len(texts) == 0 || !p.rules.Hides(strings.Join(texts, "\n")) {
		return []int{}
	}
	if len(texts) == 1 {
		return []int{first}
	}
	half := len(texts) / 2
	return append(p.secretsAmong(texts[:half], first), p.secretsAmong(texts[half:], first+half)...)
}

// leftOut names the panes whose content a picture of the whole page, or of an element, does not hold.
func (p *Page) leftOut(ctx context.Context, shot Shot) (entries []outline.Entry) {
	type panes []struct {
		Line   Line
		Pixels int
	}
	var found []answered[panes]
	switch {
	case shot.Selector != nil:
		if target, err := p.locate(ctx, *shot.Selector); err == nil {
			inside, _ := ask[panes](ctx, p, target.world, "clippedPanes", arguments{"id": target.id})
			found = []answered[panes]{{target.world, inside}}
		}
	case shot.FullPage:
		found, _ = askShown[panes](ctx, p, "clippedPanes", nil) // A page that has gone since has no panes to scroll.
	}
	for _, one := range found {
		for _, pane := range one.value {
			note := fmt.Sprintf(" has %d px more, which are not in the picture. scroll it, or read it with get_page_text.", pane.Pixels)
			entries = append(entries, outline.Entry{Document: one.world, Line: &pane.Line, Text: note})
		}
	}
	return entries
}

// cornersOf brings an element into view, and gives its box in the tab's viewport.
func (p *Page) cornersOf(ctx context.Context, target element) ([2]Point, error) {
	corners, err := ask[[2]Point](ctx, p, target.world, "corners", arguments{"id": target.id})
	for i := 0; i < len(corners) && err == nil; i++ {
		corners[i], err = p.outward(ctx, target.world.frame, corners[i], nil)
	}
	return corners, err
}

// areaOf is the part of the page to capture, and the part that is in view.
func (p *Page) areaOf(ctx context.Context, shot Shot) (area page.Viewport, view *page.VisualViewport, err error) {
	var corners [2]Point
	if shot.Selector != nil {
		err = p.withElement(ctx, *shot.Selector, func(found element) (err error) {
			corners, err = p.cornersOf(ctx, found)
			return err
		})
	}
	var layout page.GetLayoutMetricsResult
	if err == nil {
		err = p.await(ctx, p.session.Send(page.GetLayoutMetrics.Method, nil), &layout)
	}
	if err != nil {
		return area, nil, err
	}
	view = layout.CSSVisualViewport
	scroll := Point{X: view.PageX, Y: view.PageY}
	switch {
	case shot.Selector != nil:
		area = page.Viewport{X: corners[0].X + scroll.X, Y: corners[0].Y + scroll.Y, Width: corners[1].X - corners[0].X, Height: corners[1].Y - corners[0].Y}
	case shot.FullPage:
		area = page.Viewport{Width: layout.CSSContentSize.Width, Height: layout.CSSContentSize.Height}
	default:
		area = page.Viewport{X: scroll.X, Y: scroll.Y, Width: view.ClientWidth, Height: view.ClientHeight}
	}
	area.Width, area.Height = max(math.Ceil(area.Width), 1), max(math.Ceil(area.Height), 1)
	// Scaled to fit, a thinner strip would be less than a pixel wide.
	area.Height = min(area.Height, area.Width*mostSide/2)
	return area, view, nil
}

// Glimpse is a JPEG of the viewport for a person who is watching. It takes no turn and changes nothing.
func (t *Tab) Glimpse(ctx context.Context) ([]byte, error) {
	if err := t.awaitAttached(ctx); err != nil {
		return nil, err
	}
	t.keepDrawing()
	captured, err := call(ctx, t, t.session, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: "jpeg", Quality: new(int64(55)), OptimizeForSpeed: new(true)})
	return captured.Data, err
}

// PDF prints the page. Where that is a PDF, or the selector means a frame with one, it gives the file itself.
func (p *Page) PDF(ctx context.Context, selector *Selector, landscape bool) ([]byte, error) {
	var shown *frame
	if err := p.withScope(ctx, selector, func(w *world, scope arguments) (err error) {
		if w, _, err = p.intoFrame(ctx, w, scope); err == nil {
			shown = w.frame
		}
		return err
	}); err != nil {
		return nil, p.explain(err)
	}
	if locked(p.Tab, shown.isPDF) {
		data, err := p.pdfFile(ctx, shown)
		return data, p.explain(err)
	}
	if selector != nil {
		return nil, fail(BadRequest, "Leave selector out to print the page.", "%s shows no PDF.", p.subject)
	}
	data, err := p.masked(ctx, func() ([]byte, error) {
		printed, err := call(ctx, p.Tab, p.session, page.PrintToPDF, page.PrintToPDFParams{Landscape: &landscape, PrintBackground: new(true)})
		return printed.Data, err
	})
	return data, p.explain(err)
}
