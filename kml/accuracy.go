package kml

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// This file holds the checks that the direct solvers share.

const (
	// worstError is the share of their size by which a model's values may be
	// wrong. A fit that cannot show that it is within this returns an error.
	worstError = 1e-3

	// goodError is the share above which a fit is done again by a slower and more
	// accurate route, if it has one.
	goodError = 1e-6
)

const scaleFeatures = "scale the features, for example with Preprocess(kml.Standardize())"

func failIllConditioned(method string) {
	failf("%s cannot be fitted accurately: λ is too small beside the kernel's values, and rounding drowns it; "+
		"raise λ, or %s", method, scaleFeatures)
}

// roundingError estimates the error in Σ αᵢ k(xᵢ, x) at a training row x. Each
// kernel value is off by about ε√(k(xᵢ, xᵢ)·k(x, x)), and the errors add up at random.
func roundingError(diagonal, α []float64) float64 {
	sizes := make([]float64, len(α))
	for i, d := range diagonal {
		sizes[i] = α[i] * math.Sqrt(math.Abs(d))
	}
	return epsilon * math.Sqrt(maxAbs(diagonal)) * floats.Norm(sizes, 2)
}

// solveError returns the error of a solution f of the equations
// f(xᵢ) + ridge[i]·αᵢ = targets[i], as a share of the largest target. The solution
// is exact for targets that differ from the given ones by that much.
func (t *training) solveError(f term, ridge, targets []float64) float64 {
	size := max(maxAbs(targets), math.SmallestNonzeroFloat64)
	estimate := roundingError(t.diagonal(), f.Coef) / size
	// Cholesky's method is backward stable: its residual is at most about n such errors.
	if estimate*float64(t.n) < goodError {
		return estimate
	}
	residual := linalg.Row(t.values([]term{f}, t.frame, part(t.poll, 0, 0)), 0)
	for i, α := range f.Coef {
		residual[i] += ridge[i]*α - targets[i]
	}
	return max(estimate, maxAbs(residual)/size)
}

// factorDefinite replaces A by its Cholesky factor, and reports whether A is
// clearly positive definite. A singular matrix can be factored by luck, but one of
// its pivots is then only the rounding error of its diagonal entry.
func factorDefinite(A *linalg.Sym, poll linalg.Poll) bool {
	diagonal := A.Diagonal()
	if linalg.Cholesky(A, poll) != nil {
		return false
	}
	for i, root := range A.Diagonal() {
		if root*root <= 64*epsilon*diagonal[i] {
			return false
		}
	}
	return true
}

// requireSpread fails if the points' spread in feature space, a sum of squares
// about their mean, is lost in the rounding of the kernel's values.
func (t *training) requireSpread(spread float64) {
	diagonal := t.diagonal()
	noise := centringNoise * floats.Norm(diagonal, 1)
	if noise <= worstError*spread {
		return
	}
	for i, d := range diagonal {
		if d != diagonal[0] || t.at(i, t.frame, 0) != d {
			failf("%s cannot be fitted accurately: the values of %s differ by little more than their rounding; %s",
				t.method.name, t.kernel.label, scaleFeatures)
		}
	}
	// The kernel gives every point the same features, so a spread of 0 is right.
}
