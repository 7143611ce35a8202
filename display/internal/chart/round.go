package chart

import (
	"math"
	"strconv"

	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// roundTo returns a number with few decimal digits that is within step of v.
func roundTo(v, step float64) float64 {
	digits := math.Floor(math.Log10(math.Abs(v))) - math.Floor(math.Log10(step)) + 1
	if digits < 1 {
		return 0
	}
	if digits > 16 || math.IsNaN(digits) {
		return v
	}
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(v, 'e', int(digits)-1, 64), 64)
	if err != nil {
		return v // it was rounded up past the largest number
	}
	return rounded
}

// roundOnAxis moves v by at most the given share of the axis's length, and never off the axis.
func roundOnAxis(v float64, a scene.Axis, share float64) float64 {
	step := share*a.Max - share*a.Min
	if a.Log {
		step = v * share * (math.Log(a.Max) - math.Log(a.Min))
	}
	return min(max(roundTo(v, step), a.Min), a.Max)
}

// roundCell keeps four significant digits, and more if it takes more to find v's colour.
// Whole numbers may be counts, so they stay as they are.
func roundCell(v float64, s *scene.Scale) float64 {
	if v == math.Trunc(v) && math.Abs(v) < 1e9 {
		return v
	}
	const share = 1e-3
	return roundTo(v, min(share*math.Abs(v), share*s.Hi-share*s.Lo))
}
