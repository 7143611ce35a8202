// Package num holds small operations on numbers that math and gonum's floats lack.
package num

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Epsilon is the spacing of float64 values at 1.
const Epsilon = 0x1p-52

// Finite reports whether v is neither NaN nor infinite.
func Finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// Square returns v².
func Square(v float64) float64 { return v * v }

// Power returns vⁿ for n ≥ 0, by squaring and multiplying.
func Power(v float64, n int) float64 {
	product := 1.0
	for ; n > 0; n >>= 1 {
		if n&1 == 1 {
			product *= v
		}
		v *= v
	}
	return product
}

// MaxAbs returns the largest magnitude among the values, or 0 if there are none.
func MaxAbs(values []float64) float64 { return floats.Norm(values, math.Inf(1)) }

// Repeat returns n copies of v.
func Repeat(v float64, n int) []float64 { return slices.Repeat([]float64{v}, n) }

// Scaled returns c times the values, in a new slice.
func Scaled(c float64, values []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(values)), c, values)
}

// Products returns a[i]·b[i] for each i, in a new slice.
func Products(a, b []float64) []float64 { return floats.MulTo(make([]float64, len(a)), a, b) }

// Apply replaces each value v by f(v).
func Apply(values []float64, f func(v float64) float64) {
	for i, v := range values {
		values[i] = f(v)
	}
}

// SquareRoots returns the square root of each value, in a new slice.
func SquareRoots(values []float64) []float64 {
	roots := slices.Clone(values)
	Apply(roots, math.Sqrt)
	return roots
}

// Scatter sets dst[at[k]] = values[k] for each k, and returns dst.
func Scatter(dst []float64, at []int, values []float64) []float64 {
	for k, i := range at {
		dst[i] = values[k]
	}
	return dst
}

// Spread returns √Σ(vᵢ − mean v)². It is exactly 0 if the values are equal.
func Spread(values []float64) float64 {
	deviations := slices.Clone(values)
	// Shifting by the first value turns equal values into exact zeros. Their rounded mean might not.
	floats.AddConst(-values[0], deviations)
	floats.AddConst(-stat.Mean(deviations, nil), deviations)
	return floats.Norm(deviations, 2)
}

// Orientation returns the sign of v's largest entry, which fixes the arbitrary sign of an
// eigenvector. Of several entries that are as large but for rounding, the first counts.
func Orientation(v []float64) float64 {
	const tie = 1e-7 // magnitudes within this share of the largest count as equal to it
	threshold := MaxAbs(v) * (1 - tie)
	at := slices.IndexFunc(v, func(x float64) bool { return math.Abs(x) >= threshold })
	return math.Copysign(1, v[max(at, 0)])
}

// Logistic returns 1/(1 + e⁻ᶻ).
func Logistic(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

// Softplus returns log(1 + eᶻ), without overflow.
func Softplus(z float64) float64 { return max(z, 0) + math.Log1p(math.Exp(-math.Abs(z))) }

// Softmax replaces the scores sᵢ by exp(sᵢ) / Σ exp(sⱼ), without overflow.
func Softmax(scores []float64) {
	top := floats.Max(scores)
	total := 0.0
	for c, s := range scores {
		scores[c] = math.Exp(s - top)
		total += scores[c]
	}
	for c := range scores {
		scores[c] /= total
	}
}

// NewRand returns the random numbers of a user's seed. It seeds one generator from
// another, so that neighbouring seeds give unrelated streams.
func NewRand(seed int64) *rand.Rand {
	const goldenRatio = 0x9e3779b97f4a7c15 // 2⁶⁴/φ, a customary constant with well-mixed bits
	seeder := rand.New(rand.NewPCG(uint64(seed), goldenRatio))
	high := seeder.Uint64()
	low := seeder.Uint64()
	return rand.New(rand.NewPCG(high, low))
}
