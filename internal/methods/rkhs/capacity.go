package rkhs

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// This file measures the class of functions f, without a bias, that have ‖f‖ ≤ Λ.

// MostForExactRademacher is the largest sample whose signs are all gone through.
const MostForExactRademacher = 20

// ExactRademacher returns the empirical Rademacher complexity (Λ/m)·E√(σᵀKσ), over all signs σ.
func (K *Gram) ExactRademacher(Λ float64) float64 {
	// σ and −σ give the same, so the last sign stays. The bits of a draw's number give the others.
	lengths := K.signedLengths(Λ, 1<<(K.Sym.N-1), func(draw, i int) bool { return draw>>i&1 == 1 })
	return stat.Mean(lengths, nil)
}

// SampledRademacher estimates it from random signs.
func (K *Gram) SampledRademacher(Λ float64, draws int, seed int64) (mean, stdErr float64) {
	require.AtLeast("the number of draws", draws, 2)
	random := num.NewRand(seed)
	lengths := K.signedLengths(Λ, draws, func(_, _ int) bool { return random.Uint64()&1 == 1 })
	mean, deviation := stat.MeanStdDev(lengths, nil)
	return mean, stat.StdErr(deviation, float64(draws))
}

// signedLengths returns (Λ/m)‖Σ σᵢφ(xᵢ)‖ for each draw of the signs.
func (K *Gram) signedLengths(Λ float64, draws int, isNegative func(draw, i int) bool) []float64 {
	require.NonNegative("Λ", Λ)
	require.Memory(words.Count(draws, "draw"), 8*float64(draws), "ask for fewer")
	m := K.Sym.N
	lengths := make([]float64, 0, draws)
	for len(lengths) < draws {
		signs := linalg.NewMatrix(min(kernel.BlockRows, draws-len(lengths)), m)
		for n := range signs.Data {
			signs.Data[n] = 1
			if isNegative(len(lengths)+n/m, n%m) {
				signs.Data[n] = -1
			}
		}
		for r, image := range linalg.Rows(K.Sym.Mul(signs)) {
			squared := K.nonNegative("σᵀKσ", simd.Dot(image, linalg.Row(signs, r)))
			lengths = append(lengths, Λ/float64(m)*math.Sqrt(squared))
		}
	}
	return lengths
}

// TraceBound returns Λ√(Tr K)/m.
func (K *Gram) TraceBound(Λ float64) float64 {
	require.NonNegative("Λ", Λ)
	return Λ * math.Sqrt(K.nonNegative("the trace", K.Trace())) / float64(K.Sym.N)
}

// RadiusBound returns √(r²Λ²/m), where r² is the largest K[i, i].
func (K *Gram) RadiusBound(Λ float64) float64 {
	require.NonNegative("Λ", Λ)
	squaredRadius := K.nonNegative("the largest squared norm", slices.Max(K.Sym.Diagonal()))
	return Λ * math.Sqrt(squaredRadius/float64(K.Sym.N))
}

// Shatters reports whether the matrix [K 1] of k on X has full row rank.
func Shatters(k *kernel.Kernel, X sample.Sample) bool {
	n := X.Len()
	K := NewGram(k, X)
	// Full rank on the vectors that sum to 0 is enough, and for a PSD kernel it is also needed.
	if K.Center().Rank() == n-1 {
		return true
	}
	if k.IsPSD() {
		return false
	}
	constant := num.Repeat(max(K.Sym.MaxAbs(), 0x1p-500), n) // of K's size, so that neither drowns the other
	var wide mat.Dense
	wide.Augment(linalg.Dense(K.Dense()), mat.NewVecDense(n, constant))
	var svd mat.SVD
	return svd.Factorize(&wide, mat.SVDNone) && svd.Rank(8*num.Epsilon*float64(n)) == n
}
