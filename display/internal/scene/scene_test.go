package scene

import (
	"math"
	"testing"

	"github.com/kernelbook/kernelbook/display/internal/geom"
)

func TestAScaleRunsThroughItsRamp(t *testing.T) {
	low, middle, high := RGB(0x000000, 0xc8c8c8), RGB(0x6400c8, 0x000000), RGB(0xffffff, 0x102030)
	scale := Scale{Lo: 10, Hi: 50, Ramp: Ramp{low, middle, high}}
	for v, want := range map[float64]Color{
		-5:          low,
		10:          low,
		20:          RGB(0x320064, 0x646464),
		30:          middle,
		50:          high,
		99:          high,
		math.Inf(1): {},
		math.NaN():  {},
	} {
		if got := scale.At(v); got != want {
			t.Errorf("the colour of %v is %v, want %v", v, got, want)
		}
	}
	scale.Lo, scale.Hi = -math.MaxFloat64, math.MaxFloat64
	if got := scale.At(0); got != middle {
		t.Errorf("the middle of the widest scale is %v, want %v", got, middle)
	}
}

func TestContrastIsChosenForEachTheme(t *testing.T) {
	yellowOrBlue := RGB(0xffff00, 0x0000ff)
	blackOrWhite := RGB(0x111111, 0xffffff)
	if got := yellowOrBlue.Contrast(); got != blackOrWhite {
		t.Errorf("got %v, want %v", got, blackOrWhite)
	}
}

func TestFadeSetsTheOpacityInBothThemes(t *testing.T) {
	faded := Ink.Fade(0.5)
	if faded.Light.A != 127 || faded.Dark.A != 127 || !faded.Visible() {
		t.Errorf("half-faded ink is %v", faded)
	}
	if Ink.Fade(0).Visible() {
		t.Error("a colour without opacity counts as visible")
	}
}

func TestRoundStep(t *testing.T) {
	for step, want := range map[float64]float64{1: 1, 1.4: 1, 1.5: 2, 0.03: 0.05, 270: 200, 8000: 10000} {
		if got := RoundStep(step); math.Abs(got-want) > 1e-12*want {
			t.Errorf("RoundStep(%v) = %v, want %v", step, got, want)
		}
	}
}

func TestACubeIsSeenFromItsAngles(t *testing.T) {
	p := geom.Point{X: 1, Y: 2, Z: 3}
	for name, c := range map[string]struct {
		cube Cube
		want geom.Point
	}{
		"from the front":       {Cube{}, geom.Point{X: 1, Y: 3, Z: -2}},
		"from above":           {Cube{Pitch: math.Pi / 2}, p},
		"after a quarter turn": {Cube{Yaw: math.Pi / 2}, geom.Point{X: -2, Y: 3, Z: -1}},
	} {
		if got := c.cube.Project(p); got.Sub(c.want).Norm() > 1e-12 {
			t.Errorf("%s, the point appears at %v, want %v", name, got, c.want)
		}
	}
}
