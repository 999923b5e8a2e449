package engine

import (
	"context"
	"image"
	"time"
)

// stillWait bounds one picture, so that a page which does not draw cannot cost the action that is being filmed.
const stillWait = 3 * time.Second

// Still is a picture of the viewport for a film, with sensitive fields covered.
type Still struct {
	PNG []byte
	// Target is the box of the element that is about to get input, in the picture's pixels, and Label names it.
	Target image.Rectangle
	Label  string
}

// Film has each element that the action is about to use pictured, at a size that fits the screen.
func (p *Page) Film(screen image.Point, take func(Still)) { p.camera = &camera{screen, take} }

type camera struct {
	screen image.Point
	take   func(Still)
}

// TakeStill pictures the page as it stands, if it is being filmed and can be.
func (p *Page) TakeStill(ctx context.Context) { p.takeStill(ctx, element{}) }

func (p *Page) takeStill(ctx context.Context, target element) {
	if p.camera == nil {
		return
	}
	ctx, cancel := context.WithDeadline(ctx, within(ctx, stillWait))
	defer cancel()
	var still Still
	var corners [2]Point
	if target.world != nil {
		corners, _ = p.cornersOf(ctx, target) // One that has no box gets no mark.
		line, _ := ask[Line](ctx, p, target.world, "line", arguments{"id": target.id})
		still.Label = line.Label()
	}
	area, view, err := p.areaOf(ctx, Shot{})
	if err != nil {
		return
	}
	scale := min(1, float64(p.camera.screen.X)/area.Width, float64(p.camera.screen.Y)/area.Height)
	if still.PNG, err = p.capture(ctx, area, view.Zoom, scale, false); err == nil {
		scaled := func(point Point) image.Point { return image.Pt(int(point.X*scale), int(point.Y*scale)) }
		still.Target = image.Rectangle{scaled(corners[0]), scaled(corners[1])}
		p.camera.take(still)
	}
}
