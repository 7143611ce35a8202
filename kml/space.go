package kml

import (
	"strconv"

	"gonum.org/v1/gonum/floats"
)

// LogSpace returns n numbers from lo to hi, each a fixed multiple of the last,
// rounded to 12 digits. It panics unless both are above 0 and n ≥ 2.
func LogSpace(lo, hi float64, n int) []float64 {
	requirePositive("LogSpace's first number", lo)
	requirePositive("LogSpace's last number", hi)
	values := floats.LogSpan(spaceFor("LogSpace", n), lo, hi)
	for i, v := range values {
		values[i], _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 12, 64), 64) // just written, so valid
	}
	return values
}

// LinSpace returns n evenly spaced numbers from lo to hi. It panics unless both
// are finite and n ≥ 2.
func LinSpace(lo, hi float64, n int) []float64 {
	requireNumbers("LinSpace's ends", []float64{lo, hi})
	return floats.Span(spaceFor("LinSpace", n), lo, hi)
}

func spaceFor(name string, n int) []float64 {
	requireAtLeast(name+"'s count", n, 2)
	requireMemory(name+" of "+count(n, "number"), 8*float64(n), "ask for fewer")
	return make([]float64, n)
}
