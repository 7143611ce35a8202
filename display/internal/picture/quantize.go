package picture

import (
	"encoding/binary"
	"image"
	"image/color"
	"slices"

	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// encodeSmall returns img, the picture of f, as a PNG file of 256 colours. A figure with a
// user's image keeps all its colours if that makes a file of moderate size.
func encodeSmall(img *image.RGBA, f scene.Figure) ([]byte, error) {
	const moderate = 150_000
	var ramps []scene.Ramp
	hasImage := false
	for _, panel := range slices.Concat(f.Rows...) {
		if panel.Plot != nil {
			if t, ok := panel.Plot.TextHandler.(theme); ok {
				panel = t.panel
			}
		}
		hasImage = hasImage || panel.Image != nil
		if panel.Colors != nil {
			ramps = append(ramps, panel.Colors.Ramp)
		}
	}
	if hasImage {
		file, err := encode(img)
		if err != nil || len(file) <= moderate {
			return file, err
		}
	}
	return encode(quantize(img, rampColors(ramps)))
}

// rampColors returns colours along the ramps, as close together as a part of a palette
// allows. A colour bar has too few pixels to win enough colours by their number.
func rampColors(ramps []scene.Ramp) []color.RGBA {
	const most, samples = 176, 512
	for spacing := 2; ; spacing++ {
		var colors []color.RGBA
		for _, ramp := range ramps {
			for i := range samples {
				next := color.RGBA(ramp.At(float64(i) / (samples - 1)).Light)
				isNear := func(c color.RGBA) bool { return difference(c, next) < 2*spacing*spacing }
				if !slices.ContainsFunc(colors, isNear) {
					colors = append(colors, next)
				}
			}
		}
		if len(colors) <= most {
			return colors
		}
	}
}

// difference returns a squared distance between colours, weighted as the eye weights them.
func difference(a, b color.RGBA) int {
	red := int(a.R) - int(b.R)
	green := int(a.G) - int(b.G)
	blue := int(a.B) - int(b.B)
	return 2*red*red + 4*green*green + blue*blue
}

// shade is one of an image's colours.
type shade struct {
	color    color.RGBA
	count    int
	nearest  uint8 // the index of the nearest colour in the palette so far
	distance int   // the difference from that colour
}

// quantize reduces an opaque image to 256 colours. The palette starts with the paper and the
// given colours. Each next one is that whose pixels are worst served, so flat areas stay exact.
func quantize(src *image.RGBA, given []color.RGBA) *image.Paletted {
	shades, shadeOfPixel := countShades(src)
	dst := image.NewPaletted(src.Rect, nil)

	// add puts a colour in the palette, and returns the shade that is then worst served, if any.
	add := func(chosen color.RGBA) (worst *shade) {
		var worstLoss int64
		for i := range shades {
			s := &shades[i]
			if d := difference(s.color, chosen); d < s.distance {
				s.nearest = uint8(len(dst.Palette))
				s.distance = d
			}
			if loss := int64(s.count) * int64(s.distance); loss > worstLoss {
				worst = s
				worstLoss = loss
			}
		}
		dst.Palette = append(dst.Palette, chosen)
		return worst
	}
	worst := add(color.RGBA(scene.Paper.Light))
	for _, c := range given {
		worst = add(c)
	}
	for worst != nil && len(dst.Palette) < 256 {
		worst = add(worst.color)
	}
	for i, at := range shadeOfPixel {
		dst.Pix[i] = shades[at].nearest
	}
	return dst
}

// countShades returns the distinct colours of an opaque image, and the index of each pixel's.
func countShades(src *image.RGBA) (shades []shade, shadeOfPixel []int32) {
	const farthest = 1 << 20
	indexOf := map[uint32]int32{}
	shadeOfPixel = make([]int32, len(src.Pix)/4)
	var lastKey uint32
	var index int32
	for i := range shadeOfPixel {
		p := src.Pix[4*i : 4*i+4]
		key := binary.LittleEndian.Uint32(p)
		// Most pixels repeat the one before, and need no look-up.
		if i == 0 || key != lastKey {
			var known bool
			index, known = indexOf[key]
			if !known {
				index = int32(len(shades))
				indexOf[key] = index
				opaque := color.RGBA{R: p[0], G: p[1], B: p[2], A: 255}
				shades = append(shades, shade{color: opaque, distance: farthest})
			}
			lastKey = key
		}
		shades[index].count++
		shadeOfPixel[i] = index
	}
	return shades, shadeOfPixel
}
