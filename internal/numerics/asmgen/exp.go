package asmgen

import "math"

// The constants with which exp reduces its argument.
const (
	Ln2Hi   = 0x1.62e42feep-1 // the first bits of ln 2, so that its multiples are exact
	Rounder = 0x1.8p52        // adding it leaves round(v) in the lowest bits
)

// ExpSeries returns a polynomial of degree 11 that is within 2e-17 of eʳ for
// |r| ≤ ½ ln 2. It is Taylor's series with its higher terms traded for lower
// ones, by Chebyshev's economisation; 1 + r stays as it is.
func ExpSeries() []float64 {
	const radius, degree, taylor = math.Ln2 / 2, 11, 17
	series := make([]float64, taylor+1)
	for d := range series {
		series[d] = 1 / math.Gamma(float64(d+1))
	}
	for d := taylor; d > degree; d-- {
		// Subtract the multiple of r²·Tₙ(r/radius) that has the term of degree d.
		n, term := float64(d-2), series[d]
		for k := 1.0; 2*k <= n; k++ {
			term *= -radius * radius * (n - 2*k + 2) * (n - 2*k + 1) / (4 * k * (n - k))
			series[d-2*int(k)] -= term
		}
	}
	return series[:degree+1]
}
