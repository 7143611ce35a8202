package display

import (
	"math"

	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// hues start with Okabe and Ito's colours, which stay apart for colour-blind readers. Each
// has a lighter twin for dark themes.
var hues = []scene.Color{
	scene.RGB(0x0072b2, 0x56b4e9), scene.RGB(0xd55e00, 0xff8f45), scene.RGB(0x009e73, 0x2fd0a3),
	scene.RGB(0xc2589b, 0xe79ac6), scene.RGB(0xb88a00, 0xf0e442), scene.RGB(0x56b4e9, 0x7f8cff),
	scene.RGB(0x4d4d4d, 0xc4c4c4), scene.RGB(0x5e2ca5, 0xc77dff), scene.RGB(0x8fc01f, 0x7a9e1c),
	scene.RGB(0x8b1a1a, 0xf0484f),
}

// style is how a series or a class looks.
type style struct {
	color  scene.Color
	symbol scene.Symbol
}

// defaultStyle gives 50 styles before one repeats.
func defaultStyle(n int) style {
	symbol := (n + n/len(hues)) % int(scene.Symbols)
	return style{color: hues[n%len(hues)], symbol: scene.Symbol(symbol)}
}

// marker returns the style of a filled marker of about that size.
func (s style) marker(size float64) scene.Style {
	if s.symbol == scene.Square {
		size *= 0.85
	}
	return scene.Style{Symbol: s.symbol, Size: size, Fill: s.color, Stroke: scene.Paper.Fade(0.8), Width: 0.6}
}

// The markers of support vectors, and of negative eigenvalues.
var (
	ringStyle   = scene.Style{Size: 13, Stroke: scene.Ink.Fade(0.75), Width: 1}
	hollowStyle = scene.Style{Symbol: scene.Wedge, Size: 8, Stroke: scene.RGB(0xc00000, 0xff6b6b), Width: 1.3}
)

var neutral = style{color: scene.Muted}

var (
	// viridis is for magnitudes.
	viridis = ramp(0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725)
	// diverging is for signs: blue below, the paper's colour at zero, and orange above.
	diverging = scene.Ramp{
		scene.RGB(0x08457e, 0xb5e2ff), scene.RGB(0x5aa3d4, 0x2f7fb8), scene.RGB(0xf7f7f7, 0x202020),
		scene.RGB(0xf09a55, 0xc2601a), scene.RGB(0x9c3400, 0xffd3ad),
	}
	// wash is diverging, pale enough to draw points on.
	wash = scene.Ramp{scene.Paper.Mix(hues[0], 0.55), scene.Paper, scene.Paper.Mix(hues[1], 0.55)}
)

func ramp(colors ...uint32) (r scene.Ramp) {
	for _, c := range colors {
		r = append(r, scene.RGB(c, c))
	}
	return r
}

// extent returns the least and the greatest finite value, or +Inf and −Inf.
func extent(values []float64) (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if finite(v) {
			lo, hi = min(lo, v), max(hi, v)
		}
	}
	return lo, hi
}

// widen pads a range that is empty, flat, or too narrow to put ticks on.
func widen(lo, hi float64) (float64, float64) {
	size := max(math.Abs(lo), math.Abs(hi))
	switch {
	case lo > hi || size < 1e-300:
		return -1, 1
	case hi/2-lo/2 <= 1e-12*size:
		return max(lo-size/10, -math.MaxFloat64), min(hi+size/10, math.MaxFloat64)
	}
	return lo, hi
}

// colourScale suits the values: it diverges about zero if any is clearly negative.
func colourScale(values []float64, signed scene.Ramp) scene.Scale {
	lo, hi := widen(extent(values))
	switch size := max(-lo, hi); {
	case lo >= -1e-12*size:
		return scene.Scale{Lo: max(lo, 0), Hi: hi, Ramp: viridis}
	case hi <= 0:
		return scene.Scale{Lo: lo, Hi: 0, Ramp: signed[:len(signed)/2+1]}
	default:
		return scene.Scale{Lo: -size, Hi: size, Ramp: signed}
	}
}

// rampFor returns the ramp for exactly the range from lo to hi. If that holds 0, it is
// the part of the signed ramp that keeps 0 at the paper's colour.
func rampFor(lo, hi float64, signed scene.Ramp) scene.Ramp {
	whole := colourScale([]float64{lo, hi}, signed)
	if whole.Lo == lo && whole.Hi == hi {
		return whole.Ramp
	}
	part := make(scene.Ramp, 33)
	for i := range part {
		share := float64(i) / float64(len(part)-1)
		part[i] = whole.At(lo*(1-share) + hi*share)
	}
	return part
}
