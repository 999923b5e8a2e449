// Package film makes an animated GIF of pictures of a page, each with a caption and perhaps a marked element.
package film

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

const (
	// MostBytes is the size at which a film takes no more pictures.
	MostBytes = 30 << 20

	captionHeight = 28
	markWidth     = 3
	// headerSize is that of a GIF with no global palette, and trailer is its last byte.
	headerSize = 13
	trailer    = ';'
	// forever is the extension that has a GIF loop.
	forever = "!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
)

// Screen is the largest picture that a film holds.
var Screen = image.Pt(960, 600)

var (
	backdrop = image.NewUniform(color.RGBA{R: 28, G: 30, B: 38, A: 255})
	ink      = image.NewUniform(color.RGBA{R: 224, G: 16, B: 96, A: 255})
)

// Frame is one picture of a film.
type Frame struct {
	PNG     []byte
	Mark    image.Rectangle
	Caption string
	Lasts   time.Duration
}

// Film is encoded as it grows, so it holds only one picture whole. It is safe for several tabs at once.
type Film struct {
	mu      sync.Mutex
	encoded []byte
	last    *image.RGBA
	frames  int
	isCut   bool
}

// Add appends a frame.
func (f *Film) Add(frame Frame) error {
	canvas, err := frame.draw()
	if err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.isCut = len(f.encoded) >= MostBytes; f.isCut {
		return nil
	}
	var one bytes.Buffer
	if err := gif.EncodeAll(&one, &gif.GIF{
		Image: []*image.Paletted{paletted(canvas, changed(f.last, canvas))}, Delay: []int{int(frame.Lasts / (10 * time.Millisecond))},
		Disposal: []byte{gif.DisposalNone}, Config: image.Config{Width: canvas.Rect.Dx(), Height: canvas.Rect.Dy()},
	}); err != nil {
		return err
	}
	if f.frames == 0 {
		f.encoded = append(slices.Clone(one.Bytes()[:headerSize]), forever...)
	}
	f.encoded, f.last, f.frames = append(f.encoded, one.Bytes()[headerSize:one.Len()-1]...), canvas, f.frames+1
	return nil
}

// GIF is the film so far. isCut says that later frames were left out for their size.
func (f *Film) GIF() (data []byte, frames int, isCut bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return append(slices.Clone(f.encoded), trailer), f.frames, f.isCut
}

func (frame Frame) draw() (*image.RGBA, error) {
	picture, err := png.Decode(bytes.NewReader(frame.PNG))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(image.Rect(0, 0, Screen.X, Screen.Y+captionHeight))
	draw.Draw(canvas, canvas.Rect, backdrop, image.Point{}, draw.Src)
	corner := Screen.Sub(picture.Bounds().Size()).Div(2)
	shown := picture.Bounds().Add(corner).Intersect(image.Rectangle{Max: Screen})
	draw.Draw(canvas, shown, picture, shown.Min.Sub(corner), draw.Src)
	if !frame.Mark.Empty() {
		inner := frame.Mark.Add(corner).Inset(-2)
		draw.Draw(canvas, inner.Inset(-markWidth).Intersect(shown), ink, image.Point{}, draw.Src)
		inner = inner.Intersect(shown)
		draw.Draw(canvas, inner, picture, inner.Min.Sub(corner), draw.Src)
	}
	// The font has only ASCII.
	caption := strings.NewReplacer("“", `"`, "”", `"`, "’", "'", "…", "...").Replace(frame.Caption)
	(&font.Drawer{Dst: canvas, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(12, Screen.Y+18)}).DrawString(caption)
	return canvas, nil
}

// changed is a box around the pixels in which two pictures differ. It is never empty.
func changed(before, now *image.RGBA) image.Rectangle {
	if before == nil {
		return now.Rect
	}
	box := image.Rect(0, now.Rect.Max.Y-1, now.Rect.Max.X, now.Rect.Max.Y)
	for y := range now.Rect.Max.Y {
		if row := y * now.Stride; !bytes.Equal(before.Pix[row:row+now.Stride], now.Pix[row:row+now.Stride]) {
			box.Min.Y = y
			break
		}
	}
	return box
}
