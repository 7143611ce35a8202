package picture

import (
	"encoding/binary"
	"image"
	"image/color"
)

// shade is one of an image's colours.
type shade struct {
	color    color.RGBA
	count    int
	nearest  uint8 // in the palette so far
	distance int   // to it, squared
}

// quantize reduces an opaque image to 256 colours. Each next colour of the
// palette is the one whose pixels are worst served, so flat areas stay exact.
func quantize(src *image.RGBA) *image.Paletted {
	var shades []shade
	index := map[uint32]int32{}
	pixels := make([]int32, len(src.Pix)/4)
	var last uint32 // transparent, so unlike any pixel
	var at int32
	for i := range pixels {
		p := src.Pix[4*i : 4*i+4]
		if key := binary.LittleEndian.Uint32(p); key != last || i == 0 {
			var known bool
			if at, known = index[key]; !known {
				at = int32(len(shades))
				index[key] = at
				shades = append(shades, shade{color: color.RGBA{R: p[0], G: p[1], B: p[2], A: 255}, distance: 1 << 20})
			}
			last = key
		}
		shades[at].count++
		pixels[i] = at
	}

	dst := image.NewPaletted(src.Rect, nil)
	for next := 0; next >= 0 && len(dst.Palette) < 256; {
		chosen := shades[next].color
		next = -1
		var worst int64
		for i := range shades {
			s := &shades[i]
			r, g, b := int(s.color.R)-int(chosen.R), int(s.color.G)-int(chosen.G), int(s.color.B)-int(chosen.B)
			if d := 2*r*r + 4*g*g + b*b; d < s.distance {
				s.nearest, s.distance = uint8(len(dst.Palette)), d
			}
			if loss := int64(s.count) * int64(s.distance); loss > worst {
				next, worst = i, loss
			}
		}
		dst.Palette = append(dst.Palette, chosen)
	}
	for i, at := range pixels {
		dst.Pix[i] = shades[at].nearest
	}
	return dst
}
