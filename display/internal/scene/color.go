package scene

import (
	"image/color"
	"math"
)

// Color is a colour for light paper and its counterpart for dark themes.
// The zero Color paints nothing.
type Color struct{ Light, Dark color.NRGBA }

// RGB returns the opaque colour with the given 0xRRGGBB values.
func RGB(light, dark uint32) Color {
	split := func(v uint32) color.NRGBA {
		return color.NRGBA{R: uint8(v >> 16), G: uint8(v >> 8), B: uint8(v), A: 255}
	}
	return Color{split(light), split(dark)}
}

// The colours of everything but data.
var (
	Paper = RGB(0xffffff, 0x111111)
	Ink   = RGB(0x1f2328, 0xe8eaed)
	Muted = RGB(0x59616b, 0xa9b0b8)
	Frame = RGB(0x9aa1a9, 0x6b727a)
	Rule  = RGB(0xe6e8eb, 0x303438)
)

// Visible reports whether c paints anything.
func (c Color) Visible() bool { return c.Light.A > 0 }

// Fade returns c with the given opacity.
func (c Color) Fade(opacity float64) Color {
	c.Light.A = uint8(255 * opacity)
	c.Dark.A = c.Light.A
	return c
}

// Mix returns the colour that lies the share t of the way from c to d.
func (c Color) Mix(d Color, t float64) Color {
	mix := func(a, b color.NRGBA) color.NRGBA {
		at := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + t*(float64(b)-float64(a)))) }
		return color.NRGBA{R: at(a.R, b.R), G: at(a.G, b.G), B: at(a.B, b.B), A: at(a.A, b.A)}
	}
	return Color{mix(c.Light, d.Light), mix(c.Dark, d.Dark)}
}

// Contrast returns black or white, whichever is more legible on c.
func (c Color) Contrast() Color {
	pick := func(c color.NRGBA) uint32 {
		linear := func(v uint8) float64 { return math.Pow(float64(v)/255, 2.2) }
		if 0.2126*linear(c.R)+0.7152*linear(c.G)+0.0722*linear(c.B) > 0.19 {
			return 0x111111
		}
		return 0xffffff
	}
	return RGB(pick(c.Light), pick(c.Dark))
}

// Ramp is a gradient through evenly spaced colours.
type Ramp []Color

// At returns the colour at t, which is clamped to [0, 1].
func (r Ramp) At(t float64) Color {
	t = min(max(t, 0), 1) * float64(len(r)-1)
	i := min(int(t), len(r)-2)
	return r[i].Mix(r[i+1], t-float64(i))
}

// Scale colours the numbers from Lo to Hi.
type Scale struct {
	Lo, Hi float64
	Ramp   Ramp
}

// At returns the colour of v, or none if v is not finite.
func (s Scale) At(v float64) Color {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return Color{}
	}
	return s.Ramp.At((v/2 - s.Lo/2) / (s.Hi/2 - s.Lo/2)) // halves cannot overflow
}
