package kml

import (
	"math"
	"strconv"
)

// number writes v for a reader, to six significant digits.
func number(v float64) string { return strconv.FormatFloat(v, 'g', 6, 64) }

// count writes a number of things.
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func square(v float64) float64 { return v * v }

// epsilon is the spacing of float64 values at 1.
const epsilon = 0x1p-52

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
