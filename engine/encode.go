package engine

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// encode turns the browser's PNG into the picture, drawing on it and compressing it if need be.
func (picture *Picture) encode(data []byte, shot Shot, annotate func(draw.Image)) error {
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
