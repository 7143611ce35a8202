package kml

import (
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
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
		return number(e.Value)
	}
	return plusMinus(e.Value, e.StdErr)
}

// Rademacher returns the empirical Rademacher complexity of {f : ‖f‖ ≤ Λ} on K's m
// points, (Λ/m)·E√(σᵀKσ) over random signs σ. Up to m = 20 it is exact, by going through
// all the signs; beyond, it is [Gram.RademacherMonteCarlo] of 2,000 draws with seed 0.
func (K *Gram) Rademacher(Λ float64) Estimate {
	m := K.matrix().N
	if m > 20 {
		return K.RademacherMonteCarlo(Λ, 2000, 0)
	}
	// σ and −σ give the same, so the last sign stays.
	lengths := K.signedLengths(Λ, 1<<(m-1), func(draw, i int) bool { return draw>>i&1 == 1 })
	return Estimate{Value: stat.Mean(lengths, nil)}
}

// RademacherMonteCarlo estimates [Gram.Rademacher] from at least two draws of the signs.
func (K *Gram) RademacherMonteCarlo(Λ float64, draws int, seed int64) Estimate {
	requireAtLeast("the number of draws", draws, 2)
	random := newRand(seed)
	mean, deviation := stat.MeanStdDev(K.signedLengths(Λ, draws, func(_, _ int) bool { return random.Uint64()&1 == 1 }), nil)
	return Estimate{Value: mean, StdErr: stat.StdErr(deviation, float64(draws))}
}

// signedLengths returns (Λ/m)‖Σ σᵢφ(xᵢ)‖ for each draw of the signs.
func (K *Gram) signedLengths(Λ float64, draws int, negative func(draw, i int) bool) []float64 {
	requireNonNegative("Λ", Λ)
	requireMemory(count(draws, "draw"), 8*float64(draws), "ask for fewer")
	m, lengths := K.matrix().N, make([]float64, 0, draws)
	for len(lengths) < draws {
		signs := linalg.NewMatrix(min(blockRows, draws-len(lengths)), m)
		for n := range signs.Data {
			if signs.Data[n] = 1; negative(len(lengths)+n/m, n%m) {
				signs.Data[n] = -1
			}
		}
		for r, image := range linalg.Rows(K.sym.Mul(signs)) {
			lengths = append(lengths, Λ/float64(m)*math.Sqrt(K.nonNegative("σᵀKσ", simd.Dot(image, linalg.Row(signs, r)))))
		}
	}
	return lengths
}

// TraceBound returns Λ√(Tr K)/m, which is at least [Gram.Rademacher].
func (K *Gram) TraceBound(Λ float64) float64 {
	requireNonNegative("Λ", Λ)
	return Λ * math.Sqrt(K.nonNegative("the trace", K.Trace())) / float64(K.sym.N)
}

// RadiusBound returns √(r²Λ²/m), where r² is the largest K[i, i]. It is at least
// [Gram.TraceBound].
func (K *Gram) RadiusBound(Λ float64) float64 {
	requireNonNegative("Λ", Λ)
	return Λ * math.Sqrt(K.nonNegative("the largest squared norm", slices.Max(K.Diagonal()))/float64(K.sym.N))
}

// MarginLoss returns the empirical margin loss: the mean over the margins yᵢf(xᵢ) of
// the ramp that is 1 up to 0 and falls to 0 at ρ.
func MarginLoss(margins []float64, ρ float64) float64 {
	requirePoints("MarginLoss", len(margins))
	requireNumbers("margins", margins)
	requirePositive("ρ", ρ)
	total := 0.0
	for _, v := range margins {
		total += min(1, max(0, 1-v/ρ))
	}
	return total / float64(len(margins))
}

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
		{"margin loss", number(b.Loss)}, {"complexity", number(b.Complexity)}, {"confidence", number(b.Confidence)}, {"total", number(b.Total())},
	}}
}

// String lays the summary out for a terminal.
func (b Bound) String() string { return b.Summary().String() }

func requireBound(size, Λ, δ float64) {
	requireNonNegative("the radius or trace", size)
	requireNonNegative("Λ", Λ)
	if !(δ > 0 && δ < 1) {
		failf("δ is %v; give a probability between 0 and 1, such as 0.05", δ)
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
	return Bound{Loss: MarginLoss(margins, ρ), Complexity: 2 * r * Λ / ρ / math.Sqrt(m), Confidence: math.Sqrt(math.Log(1/δ) / (2 * m))}
}

// TraceMarginBound is [RadiusMarginBound] with the trace of the sample's Gram matrix
// in place of a radius:
//
//	MarginLoss + 2√(trace·Λ²/ρ²)/m + 3√(log(2/δ)/2m).
func TraceMarginBound(margins []float64, trace, Λ, ρ, δ float64) Bound {
	requireBound(trace, Λ, δ)
	m := float64(len(margins))
	return Bound{Loss: MarginLoss(margins, ρ), Complexity: 2 * math.Sqrt(trace) * Λ / ρ / m, Confidence: 3 * math.Sqrt(math.Log(2/δ)/(2*m))}
}

// Shatters reports whether sign(Σ αᵢk(xᵢ, ·) + b), the sum being over X, can give X
// every labelling. That is so exactly if the matrix [K 1] has full row rank, which is
// judged in floating point: points too close for the kernel to tell apart fail.
func (k Kernel[T]) Shatters(X []T) bool {
	C := k.Gram(X).Center() // full rank on the vectors that sum to 0 is enough for a PSD kernel
	if C.Rank() == len(X)-1 {
		return true
	}
	if k.expr().psd {
		return false
	}
	K := k.Gram(X)
	var svd mat.SVD
	var wide mat.Dense
	wide.Augment(K.Dense(), mat.NewVecDense(len(X), repeat(max(K.sym.MaxAbs(), 0x1p-500), len(X))))
	return svd.Factorize(&wide, mat.SVDNone) && svd.Rank(8*epsilon*float64(len(X))) == len(X)
}

// VCDimension returns the VC dimension of the classifiers sign(Σ αᵢk(xᵢ, ·) + b) on ℝⁿ,
// or nil and true if it is infinite. It is C(n+d, d) for Poly(d, c) with c > 0,
// C(n+d−1, d) + 1 with c = 0, n + 1 for Linear, and infinite for Sigmoid with β0 ≠ 0 and
// for RBF and its kin. It panics for a kernel whose dimension it does not know.
func VCDimension(k Kernel[Vec], n int) (dimension *big.Int, infinite bool) {
	requireAtLeast("the points' dimension", n, 1)
	e, one := k.expr(), big.NewInt(1)
	switch {
	case e.kind == kindLinear:
		return one.Add(one, big.NewInt(int64(n))), false
	case e.kind == kindPoly && e.numbers[1] == 0:
		return one.Add(one, PolyDim(n, int(e.numbers[0]), 0)), false
	case e.kind == kindPoly:
		return PolyDim(n, int(e.numbers[0]), 1), false
	case e.kind == kindConstant || e.kind == kindSigmoid && e.numbers[0] == 0:
		return one, false
	case e.radial == nil && e.kind != kindSigmoid && e.kind != kindLaplacian && e.kind != kindPeriodic:
		failf("the VC dimension of %s is not known; try samples with Shatters", e.label)
	}
	return nil, true
}
