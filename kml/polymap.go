package kml

import (
	"math"
	"math/big"

	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// largestMap is the most features that an explicit polynomial map may have.
const largestMap = 1 << 22

// PolyDim returns the dimension of the feature space of Poly(d, c) on ℝⁿ: the number
// C(n+d−1, d) of monomials of degree d if c = 0, and the number C(n+d, d) of those up
// to degree d if c > 0. It panics unless n ≥ 1, d ≥ 1 and c ≥ 0.
func PolyDim(n, d int, c float64) *big.Int {
	poly(d, c)
	requireAtLeast("the points' dimension", n, 1)
	if n > 1<<30 || d > 1<<30 || min(n, d) > 1e5 {
		failf("the dimension for n = %d and d = %d has too many digits to compute", n, d)
	}
	if c > 0 {
		n++
	}
	return new(big.Int).Binomial(int64(n)+int64(d)-1, int64(d))
}

// PolyMap returns the exact feature map of Poly(d, c) on ℝⁿ: each monomial times the
// square root of its coefficient, from the highest degree down, and in
// alphabetical order within a degree. For n = d = 2 that is
//
//	(x₁², √2·x₁x₂, x₂², √(2c)·x₁, √(2c)·x₂, c),
//
// without the last three if c = 0. More than 4,194,304 features are an error.
func PolyMap(n, d int, c float64) *FeatureMap[Vec] {
	return newMap[Vec](func() featureMap {
		name := call("PolyMap", n, d, c)
		dim := smallDim(name, PolyDim(n, d, c), d)
		var weights []monomialWeight
		for degree, binomial := d, 1.0; degree >= 0 && (c > 0 || degree == d); degree-- {
			weights = append(weights, monomialWeight{degree, math.Sqrt(binomial * power(c, d-degree))})
			binomial *= float64(degree) / float64(d-degree+1)
		}
		return monomialMap(name, n, dim, weights, func(Vec) float64 { return 1 })
	})
}

// RBFMap returns the feature map of RBF(σ) on ℝⁿ, cut off after the given degree:
// exp(−‖x‖²/2σ²) times the monomials of x/σ that the series of exp(⟨x, z⟩/σ²) has, from
// degree 0 up. Its kernel tends to RBF(σ) as the degree grows, slowest far from 0.
func RBFMap(n int, σ float64, degree int) *FeatureMap[Vec] {
	return newMap[Vec](func() featureMap {
		γ := inverseSquare("RBFMap's width σ", σ) / 2
		requireAtLeast("RBFMap's degree", degree, 0)
		name, dim := call("RBFMap", n, σ, degree), 1
		if degree > 0 {
			dim = smallDim(name, PolyDim(n, degree, 1), degree)
		}
		var weights []monomialWeight
		for j, w := 0, 1.0; j <= degree; j, w = j+1, w/(σ*math.Sqrt(float64(j+1))) {
			weights = append(weights, monomialWeight{j, w})
		}
		return monomialMap(name, n, dim, weights, func(x Vec) float64 { return math.Exp(-γ * simd.Dot(x, x)) })
	})
}

type monomialWeight struct {
	degree int
	weight float64
}

func smallDim(name string, dim *big.Int, degree int) int {
	if dim.Cmp(big.NewInt(largestMap)) > 0 || degree > 1000 {
		failf("%s would have %v features of degree up to %d, too many to write out; use the kernel, which needs none", name, dim, degree)
	}
	return int(dim.Int64())
}

// monomialMap strings together the features of ⟨x, z⟩ᵈ for each weight's degree,
// all times the envelope.
func monomialMap(name string, n, dim int, weights []monomialWeight, envelope func(Vec) float64) featureMap {
	return featureMap{name: name, dim: dim, transform: func(X sample) []Vec {
		points := X.list.([]Vec)
		requireRows(points, n)
		return mapRows(points, dim, func(dst, x Vec) {
			dst = dst[:0]
			for _, w := range weights {
				dst = appendMonomials(dst, x, envelope(x)*w.weight, w.degree, 0, 0)
			}
		})
	}}
}

// appendMonomials extends a product that has used factors so far, the last run of
// them x[0], by left more. The square root of the multinomial coefficient grows with it.
func appendMonomials(dst, x Vec, product float64, left, used, run int) Vec {
	if left == 0 {
		return append(dst, product)
	}
	for j, v := range x {
		if j > 0 {
			run = 0
		}
		dst = appendMonomials(dst, x[j:], product*v*math.Sqrt(float64(used+1)/float64(run+1)), left-1, used+1, run+1)
	}
	return dst
}
