package kml

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"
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

// maxAbs returns the largest magnitude among the values, or 0 if there are none.
func maxAbs(values []float64) float64 { return floats.Norm(values, math.Inf(1)) }
