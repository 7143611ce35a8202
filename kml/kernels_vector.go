package kml

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// Linear returns k(x, z) = ⟨x, z⟩.
func Linear() Kernel[Vec] { return newKernel[Vec](kernel.Linear) }

// Poly returns k(x, z) = (⟨x, z⟩ + c)ᵈ, for d ≥ 1 and c ≥ 0; with c < 0 it would
// not be positive semidefinite. In scikit-learn it is degree=d, coef0=c, gamma=1.
// Its parameter c is called "offset".
func Poly(d int, c float64) Kernel[Vec] {
	return newKernel[Vec](func() *kernel.Kernel { return kernel.Poly(d, c) })
}

// Sigmoid returns k(x, z) = tanh(β0⟨x, z⟩ + β1), scikit-learn's gamma=β0,
// coef0=β1. Unless it is constant it is not positive semidefinite on all of ℝⁿ,
// though it is on some samples. Only the support vector machines accept it on
// a sample where it is not. Its parameters are "beta0" and "beta1", both fixed.
func Sigmoid(β0, β1 float64) Kernel[Vec] {
	return newKernel[Vec](func() *kernel.Kernel { return kernel.Sigmoid(β0, β1) })
}

// RBF returns the Gaussian kernel k(x, z) = exp(−‖x − z‖² / 2σ²), for σ > 0.
// scikit-learn's and LIBSVM's gamma is 1/(2σ²): see [RBFGamma]. Its parameter is "sigma".
func RBF(σ float64) Kernel[Vec] {
	return newKernel[Vec](func() *kernel.Kernel { return kernel.RBF(σ) })
}

// RBFGamma returns k(x, z) = exp(−γ‖x − z‖²), for γ > 0: [RBF] as scikit-learn
// and LIBSVM write it. Its parameter is "gamma".
func RBFGamma(γ float64) Kernel[Vec] {
	return newKernel[Vec](func() *kernel.Kernel { return kernel.RBFGamma(γ) })
}

// Laplacian returns k(x, z) = exp(−‖x − z‖₁ / σ), with the Manhattan norm, as
// scikit-learn's laplacian_kernel with gamma=1/σ. For the Euclidean norm, use
// Matern(0.5, σ). Its parameter is "sigma".
func Laplacian(σ float64) Kernel[Vec] {
	return newKernel[Vec](func() *kernel.Kernel { return kernel.Laplacian(σ) })
}

// Matern returns the Matérn kernel of smoothness ν and length scale ℓ,
//
//	k(x, z) = 2¹⁻ᵛ/Γ(ν) · sᵛ Kᵥ(s),  s = √(2ν)‖x − z‖/ℓ,
//
// as in scikit-learn, for ν from 0.1 to 1000; the limit of large ν is RBF(ℓ).
// The usual ν = 0.5, 1.5 and 2.5 have closed forms. Any other is computed by
// quadrature, to about 1e-13, and is up to a hundred times slower.
// Its parameters are "nu", which is fixed, and "length".
func Matern(ν, ℓ float64) Kernel[Vec] {
	return newKernel[Vec](func() *kernel.Kernel { return kernel.Matern(ν, ℓ) })
}

// RationalQuadratic returns k(x, z) = (1 + ‖x − z‖² / 2αℓ²)^−α, for α > 0 and
// ℓ > 0, as in scikit-learn: a mixture of RBF kernels of many widths. Its parameters are
// "alpha" and "length".
func RationalQuadratic(α, ℓ float64) Kernel[Vec] {
	return newKernel[Vec](func() *kernel.Kernel { return kernel.RationalQuadratic(α, ℓ) })
}

// Periodic returns k(x, z) = exp(−2 Σᵢ sin²(π(xᵢ − zᵢ)/period) / ℓ²). In one
// dimension it is scikit-learn's ExpSineSquared. In more it is a product over
// the coordinates, because the sine of a Euclidean distance is not a kernel.
// Its parameters are "period" and "length".
func Periodic(period, ℓ float64) Kernel[Vec] {
	return newKernel[Vec](func() *kernel.Kernel { return kernel.Periodic(period, ℓ) })
}

// ChiSquared returns k(x, z) = exp(−γ Σᵢ (xᵢ − zᵢ)² / (xᵢ + zᵢ)) on histograms,
// whose entries are not negative. It is scikit-learn's chi2_kernel. Its parameter is "gamma".
func ChiSquared(γ float64) Kernel[Vec] {
	return newKernel[Vec](func() *kernel.Kernel { return kernel.ChiSquared(γ) })
}

// Intersection returns k(x, z) = Σᵢ min(xᵢ, zᵢ) on histograms, whose entries
// are not negative.
func Intersection() Kernel[Vec] { return newKernel[Vec](kernel.Intersection) }

// LengthScales returns k(x/ℓ, z/ℓ), each feature being divided by its own
// length scale. LengthScales(RBF(1), ℓ...) is scikit-learn's RBF(length_scale=ℓ).
// Its parameters are "length[0]", "length[1]" and so on.
func LengthScales(k Kernel[Vec], ℓ ...float64) Kernel[Vec] {
	return newKernel[Vec](func() *kernel.Kernel { return kernel.LengthScales(k.core(), slices.Clone(ℓ)) })
}

// Sparse returns k on sparse vectors, with the values that it has on the same
// vectors written out. k must be built from kernels that depend on dot products
// or Euclidean distances alone: [Linear], [Poly], [Sigmoid], [RBF], [RBFGamma],
// [Matern], [RationalQuadratic] and [Constant].
func Sparse(k Kernel[Vec]) Kernel[SparseVec] {
	return newKernel[SparseVec](func() *kernel.Kernel { return kernel.Sparse(k.core()) })
}

// MedianHeuristic returns the median distance between points that differ, a
// first guess at σ for [RBF]. Of more than 1,000 points it takes that many, at
// random with a fixed seed. If all the points are equal it returns 1. It panics
// if a point is invalid, or there is none.
func MedianHeuristic(X []Vec) float64 {
	require.Points("MedianHeuristic", len(X))
	sample.Of(X).CheckIfDense()
	return sample.MedianDistance(X)
}
