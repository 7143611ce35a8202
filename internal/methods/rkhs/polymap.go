package rkhs

import (
	"math"
	"math/big"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// largestMap is the most features that an explicit polynomial map may have.
const largestMap = 1 << 22

// degreeWeight stands for the features of ⟨x, z⟩ to some degree, each times a weight.
type degreeWeight struct {
	degree int
	weight float64
}

// PolyMap returns the exact feature map of Poly(d, c) on ℝⁿ, by the binomial theorem.
func PolyMap(n, d int, c float64) *FeatureMap {
	name := words.Call("PolyMap", n, d, c)
	dim := smallDim(name, kernel.PolyDim(n, d, c), d)
	lowest := 0
	if c == 0 {
		lowest = d
	}
	var weights []degreeWeight
	binomial := 1.0
	for degree := d; degree >= lowest; degree-- {
		weights = append(weights, degreeWeight{degree: degree, weight: math.Sqrt(binomial * num.Power(c, d-degree))})
		binomial *= float64(degree) / float64(d-degree+1)
	}
	return monomialMap(name, n, dim, weights, func(sample.Vec) float64 { return 1 })
}

// RBFMap returns the feature map of RBF(σ) on ℝⁿ, from Taylor's series of exp(⟨x, z⟩/σ²) up to a degree.
func RBFMap(n int, σ float64, degree int) *FeatureMap {
	γ := kernel.RBFRate("RBFMap's width σ", σ)
	require.AtLeast("RBFMap's degree", degree, 0)
	name := words.Call("RBFMap", n, σ, degree)
	dim := 1
	if degree > 0 {
		dim = smallDim(name, kernel.PolyDim(n, degree, 1), degree)
	}
	var weights []degreeWeight
	weight := 1.0 // 1/(σʲ√j!)
	for j := range degree + 1 {
		weights = append(weights, degreeWeight{degree: j, weight: weight})
		weight /= σ * math.Sqrt(float64(j+1))
	}
	return monomialMap(name, n, dim, weights, func(x sample.Vec) float64 { return math.Exp(-γ * simd.Dot(x, x)) })
}

// smallDim returns dim as an int, and fails if the map is too large to write out.
func smallDim(name string, dim *big.Int, degree int) int {
	if dim.Cmp(big.NewInt(largestMap)) > 0 || degree > 1000 {
		fail.Now("%s would have %v features of degree up to %d, too many to write out; use the kernel, which needs none",
			name, dim, degree)
	}
	return int(dim.Int64())
}

// monomialMap strings together the features of each degree, all times the envelope.
func monomialMap(name string, n, dim int, weights []degreeWeight, envelope func(sample.Vec) float64) *FeatureMap {
	transform := func(X sample.Sample) []sample.Vec {
		sample.RequireRows(X.Dense(), n)
		return sample.MapRows(X.Dense(), dim, func(dst, x sample.Vec) {
			dst = dst[:0]
			for _, w := range weights {
				dst = appendMonomials(dst, x, envelope(x)*w.weight, w.degree, 0, 0)
			}
		})
	}
	return &FeatureMap{Name: name, Dim: dim, transform: transform}
}

// appendMonomials appends each way to multiply product by left more entries of x, in
// alphabetical order. The product has used factors so far, and the last run of them are x[0].
// Those two counts give the factor by which the root of the multinomial coefficient grows.
func appendMonomials(dst, x sample.Vec, product float64, left, used, run int) sample.Vec {
	if left == 0 {
		return append(dst, product)
	}
	for j, v := range x {
		if j > 0 {
			run = 0
		}
		growth := math.Sqrt(float64(used+1) / float64(run+1))
		dst = appendMonomials(dst, x[j:], product*v*growth, left-1, used+1, run+1)
	}
	return dst
}
