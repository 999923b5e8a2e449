package film

import (
	"cmp"
	"image"
	"image/color"
	"maps"
	"slices"
)

const mostColours = 256

// shade is a colour with five bits for each channel.
func shade(c color.RGBA) int { return int(c.R>>3)<<10 | int(c.G>>3)<<5 | int(c.B>>3) }

// paletted draws a part of a picture in its commonest colours. A page has few, so flat areas stay flat and text stays sharp.
func paletted(picture *image.RGBA, part image.Rectangle) *image.Paletted {
	counts, examples := make([]int, 1<<15), map[int]color.RGBA{}
	eachPixel(picture, part, func(c color.RGBA) {
		// Taken ever more seldom, the example is likely to be the colour of a flat area.
		counts[shade(c)]++
		if count := counts[shade(c)]; count&(count-1) == 0 {
			examples[shade(c)] = c
		}
	})
	shades := slices.SortedFunc(maps.Keys(examples), func(a, b int) int { return cmp.Or(counts[b]-counts[a], a-b) })
	var palette color.Palette
	for _, common := range shades[:min(len(shades), mostColours)] {
		palette = append(palette, examples[common])
	}
	nearest := make([]uint8, len(counts))
	for _, one := range shades {
		nearest[one] = uint8(palette.Index(examples[one]))
	}
	drawn := image.NewPaletted(part, palette)
	drawn.Pix = drawn.Pix[:0]
	eachPixel(picture, part, func(c color.RGBA) { drawn.Pix = append(drawn.Pix, nearest[shade(c)]) })
	return drawn
}

func eachPixel(picture *image.RGBA, part image.Rectangle, visit func(color.RGBA)) {
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			visit(picture.RGBAAt(x, y))
		}
	}
}
