package engine

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"

	"github.com/chromedp/cdproto/page"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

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
		area, scroll, err := p.areaOf(ctx, shot)
		if err != nil {
			return nil, err
		}
		var ratio float64
		if err := p.inTop(ctx, func(w *world) (err error) { ratio, err = ask[float64](ctx, p, w, "pixelRatio", nil); return err }); err != nil {
			return nil, err
		}
		side := float64(mostSide)
		if shot.Large {
			side = mostSavedSide
		}
		picture.Scale = min(1, side/max(area.Width, area.Height))
		area.Scale = picture.Scale / ratio
		params := page.CaptureScreenshotParams{Clip: &area, CaptureBeyondViewport: new(shot.FullPage || shot.Selector != nil), OptimizeForSpeed: new(true)}
		captured, err := call(ctx, p.Tab, p.session, page.CaptureScreenshot, params)
		if err != nil {
			return nil, err
		}
		body := &outline.Body{Flat: true}
		if shot.Refs {
			if body.Entries, err = p.inspect(ctx, map[bool]string{true: "page", false: "viewport"}[shot.FullPage]); err != nil {
				return nil, err
			}
		}
		return body, picture.develop(captured.Data, shot, func(canvas draw.Image) {
			for _, e := range body.Entries {
				box := e.Line.Bounds
				corner := func(x, y int) image.Point {
					return image.Pt(int((float64(x)+scroll.X-area.X)*picture.Scale), int((float64(y)+scroll.Y-area.Y)*picture.Scale))
				}
				mark(canvas, image.Rectangle{corner(box[0], box[1]), corner(box[0]+box[2], box[1]+box[3])}, e.Document.Ref(e.Line.ID))
			}
		})
	})
	return r, picture, err
}

// areaOf is the part of the page to capture, and how far the page is scrolled.
func (p *Page) areaOf(ctx context.Context, shot Shot) (area page.Viewport, scroll Point, err error) {
	var corners [2]Point
	if shot.Selector != nil {
		err = p.withElement(ctx, *shot.Selector, func(found element) (err error) {
			corners, err = ask[[2]Point](ctx, p, found.world, "corners", arguments{"id": found.id})
			for i := 0; i < len(corners) && err == nil; i++ {
				corners[i], err = p.outward(ctx, found.world.frame, corners[i], nil)
			}
			return err
		})
	}
	var layout page.GetLayoutMetricsResult
	if err == nil {
		err = p.await(ctx, p.session.Send(page.GetLayoutMetrics.Method, nil), &layout)
	}
	if err != nil {
		return area, scroll, err
	}
	view := layout.CSSVisualViewport
	scroll = Point{X: view.PageX, Y: view.PageY}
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
	return area, scroll, nil
}

// develop turns the browser's PNG into the picture, drawing on it and compressing it if need be.
func (picture *Picture) develop(data []byte, shot Shot, annotate func(draw.Image)) error {
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return err
	}
	picture.Data, picture.MIMEType, picture.Width, picture.Height = data, "image/png", size.Width, size.Height
	fits := func() bool { return shot.Large || len(picture.Data) <= mostImageBytes }
	if fits() && !shot.Refs && !shot.JPEG {
		return nil
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return err
	}
	canvas := image.NewRGBA(decoded.Bounds())
	draw.Draw(canvas, canvas.Rect, decoded, image.Point{}, draw.Src)
	annotate(canvas)
	var encoded bytes.Buffer
	if !shot.JPEG {
		if err := png.Encode(&encoded, canvas); err != nil {
			return err
		}
		if picture.Data = encoded.Bytes(); fits() {
			return nil
		}
	}
	for _, quality := range []int{85, 60, 30, 10} {
		encoded.Reset()
		if err := jpeg.Encode(&encoded, canvas, &jpeg.Options{Quality: quality}); err != nil {
			return err
		}
		if picture.Data, picture.MIMEType = encoded.Bytes(), "image/jpeg"; fits() {
			break
		}
	}
	return nil
}

// mark outlines a box and writes a label at its corner.
func mark(canvas draw.Image, box image.Rectangle, label string) {
	if !box.Overlaps(canvas.Bounds()) {
		return
	}
	ink := image.NewUniform(color.RGBA{R: 200, G: 16, B: 96, A: 255})
	face := basicfont.Face7x13
	tag := image.Rect(0, 0, len(label)*face.Advance+2, face.Height).Add(image.Pt(max(box.Min.X, 0), max(box.Min.Y-face.Height, 0)))
	for _, part := range []image.Rectangle{
		tag,
		image.Rect(box.Min.X, box.Min.Y, box.Max.X, box.Min.Y+1), image.Rect(box.Min.X, box.Max.Y-1, box.Max.X, box.Max.Y),
		image.Rect(box.Min.X, box.Min.Y, box.Min.X+1, box.Max.Y), image.Rect(box.Max.X-1, box.Min.Y, box.Max.X, box.Max.Y),
	} {
		draw.Draw(canvas, part, ink, image.Point{}, draw.Src)
	}
	(&font.Drawer{Dst: canvas, Src: image.White, Face: face, Dot: fixed.P(tag.Min.X+1, tag.Min.Y+face.Ascent)}).DrawString(label)
}

// Glimpse is a JPEG of the viewport for a person who is watching. It takes no turn and changes nothing.
func (t *Tab) Glimpse(ctx context.Context) ([]byte, error) {
	select {
	case <-t.attached:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	t.keepDrawing()
	captured, err := call(ctx, t, t.session, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: "jpeg", Quality: new(int64(55)), OptimizeForSpeed: new(true)})
	return captured.Data, err
}

// PDF prints the page.
func (p *Page) PDF(ctx context.Context, landscape bool) ([]byte, error) {
	if err := p.awaitDocument(ctx); err != nil {
		return nil, p.explain(err)
	}
	printed, err := call(ctx, p.Tab, p.session, page.PrintToPDF, page.PrintToPDFParams{Landscape: &landscape, PrintBackground: new(true)})
	return printed.Data, p.explain(err)
}
