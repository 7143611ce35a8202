package kml

import (
	"math"
	"math/big"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/metrics"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/rkhs"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// The bounds in this file are for the class of functions f, without a bias, that
// have ‖f‖ ≤ Λ. They hold only if Λ and ρ are fixed before the sample is drawn.

// Estimate is a number and its standard error, which is 0 if it is exact.
type Estimate struct {
	_             [0]func()
	Value, StdErr float64
}

// String writes the estimate as "value ± error", or an exact one as its value.
func (e Estimate) String() string {
	if e.StdErr == 0 {
		return words.Number(e.Value)
	}
	return words.PlusMinus(e.Value, e.StdErr)
}

// Rademacher returns the empirical Rademacher complexity of {f : ‖f‖ ≤ Λ} on K's m
// points, (Λ/m)·E√(σᵀKσ) over random signs σ. Up to m = 20 it is exact, by going through
// all the signs; beyond, it is [Gram.RademacherMonteCarlo] of 2,000 draws with seed 0.
func (K *Gram) Rademacher(Λ float64) Estimate {
	if K.SymmetricDim() > rkhs.MostForExactRademacher {
		return K.RademacherMonteCarlo(Λ, 2000, 0)
	}
	return Estimate{Value: K.core().ExactRademacher(Λ)}
}

// RademacherMonteCarlo estimates [Gram.Rademacher] from at least two draws of the signs.
func (K *Gram) RademacherMonteCarlo(Λ float64, draws int, seed int64) Estimate {
	mean, stdErr := K.core().SampledRademacher(Λ, draws, seed)
	return Estimate{Value: mean, StdErr: stdErr}
}

// TraceBound returns Λ√(Tr K)/m, which is at least [Gram.Rademacher].
func (K *Gram) TraceBound(Λ float64) float64 { return K.core().TraceBound(Λ) }

// RadiusBound returns √(r²Λ²/m), where r² is the largest K[i, i]. It is at least
// [Gram.TraceBound].
func (K *Gram) RadiusBound(Λ float64) float64 { return K.core().RadiusBound(Λ) }

// MarginLoss returns the empirical margin loss: the mean over the margins yᵢf(xᵢ) of
// the ramp that is 1 up to 0 and falls to 0 at ρ.
func MarginLoss(margins []float64, ρ float64) float64 { return metrics.MarginLoss(margins, ρ) }

// Bound is a bound on the chance that sign f misclassifies a new point, term by term.
type Bound struct {
	_          [0]func()
	Loss       float64 // the empirical margin loss
	Complexity float64 // the price of the class's richness
	Confidence float64 // the price of holding with probability 1 − δ
}

// Total returns the bound. At 1 or more it says nothing.
func (b Bound) Total() float64 { return b.Loss + b.Complexity + b.Confidence }

// Summary lists the terms.
func (b Bound) Summary() Summary {
	return Summary{Title: "Margin bound", Rows: [][]string{
		{"margin loss", words.Number(b.Loss)},
		{"complexity", words.Number(b.Complexity)},
		{"confidence", words.Number(b.Confidence)},
		{"total", words.Number(b.Total())},
	}}
}

// String lays the summary out for a terminal.
func (b Bound) String() string { return b.Summary().String() }

func requireBound(size, Λ, δ float64) {
	require.NonNegative("the radius or trace", size)
	require.NonNegative("Λ", Λ)
	if !(δ > 0 && δ < 1) {
		fail.Now("δ is %v; give a probability between 0 and 1, such as 0.05", δ)
	}
}

// RadiusMarginBound returns, for m margins yᵢf(xᵢ),
//
//	MarginLoss + 2√(r²Λ²/ρ²/m) + √(log(1/δ)/2m),
//
// where r² bounds k(x, x) over the whole domain. If the points are drawn independently from one
// distribution, then with probability at least 1 − δ it holds for every f without a bias that has
// ‖f‖ ≤ Λ, provided that Λ and ρ were fixed beforehand.
func RadiusMarginBound(margins []float64, r, Λ, ρ, δ float64) Bound {
	requireBound(r, Λ, δ)
	m := float64(len(margins))
	return Bound{
		Loss:       MarginLoss(margins, ρ),
		Complexity: 2 * r * Λ / ρ / math.Sqrt(m),
		Confidence: math.Sqrt(math.Log(1/δ) / (2 * m)),
	}
}

// TraceMarginBound is [RadiusMarginBound] with the trace of the sample's Gram matrix
// in place of a radius:
//
//	MarginLoss + 2√(trace·Λ²/ρ²)/m + 3√(log(2/δ)/2m).
func TraceMarginBound(margins []float64, trace, Λ, ρ, δ float64) Bound {
	requireBound(trace, Λ, δ)
	m := float64(len(margins))
	return Bound{
		Loss:       MarginLoss(margins, ρ),
		Complexity: 2 * math.Sqrt(trace) * Λ / ρ / m,
		Confidence: 3 * math.Sqrt(math.Log(2/δ)/(2*m)),
	}
}

// Shatters reports whether sign(Σ αᵢk(xᵢ, ·) + b), the sum being over X, can give X
// every labelling. That is so exactly if the matrix [K 1] has full row rank, which is
// judged in floating point: points too close for the kernel to tell apart fail.
func (k Kernel[T]) Shatters(X []T) bool { return rkhs.Shatters(k.core(), sample.Of(X)) }

// VCDimension returns the VC dimension of the classifiers sign(Σ αᵢk(xᵢ, ·) + b) on ℝⁿ,
// or nil and true if it is infinite. It is C(n+d, d) for Poly(d, c) with c > 0,
// C(n+d−1, d) + 1 with c = 0, n + 1 for Linear, and infinite for Sigmoid with β0 ≠ 0 and
// for RBF and its kin. It panics for a kernel whose dimension it does not know.
func VCDimension(k Kernel[Vec], n int) (dimension *big.Int, infinite bool) {
	require.AtLeast("the points' dimension", n, 1)
	dimension = k.core().VCDimension(n)
	return dimension, dimension == nil
}
