package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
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

func failIllConditioned(method string) {
	fail.Now("%s cannot be fitted accurately: λ is too small beside the kernel's values, and rounding drowns it; "+
		"raise λ, or %s", method, require.ScaleFeatures)
}

// roundingError estimates the error in Σ αᵢ k(xᵢ, x) at a training row x. Each
// kernel value is off by about ε√(k(xᵢ, xᵢ)·k(x, x)), and the errors add up at random.
func roundingError(diagonal, α []float64) float64 {
	sizes := make([]float64, len(α))
	for i, d := range diagonal {
		sizes[i] = α[i] * math.Sqrt(math.Abs(d))
	}
	return num.Epsilon * math.Sqrt(num.MaxAbs(diagonal)) * floats.Norm(sizes, 2)
}

// solveError returns the error of a solution f of the equations
// f(xᵢ) + ridge[i]·αᵢ = targets[i], as a share of the largest target. The solution
// is exact for targets that differ from the given ones by that much.
func (t *Training) solveError(f kernel.Term, ridge, targets []float64) float64 {
	size := max(num.MaxAbs(targets), math.SmallestNonzeroFloat64)
	estimate := roundingError(t.Points.Diagonal(), f.Coef) / size
	// Cholesky's method is backward stable: its residual is at most about n such errors.
	if estimate*float64(t.N) < goodError {
		return estimate
	}
	residual := t.Points.ValuesOf(f, t.Points, t.cancelOnly())
	for i, α := range f.Coef {
		residual[i] += ridge[i]*α - targets[i]
	}
	return max(estimate, num.MaxAbs(residual)/size)
}

// factorDefinite replaces A by its Cholesky factor, and reports whether A is
// clearly positive definite. A singular matrix can be factored by luck, but one of
// its pivots is then only the rounding error of its diagonal entry.
func factorDefinite(A *linalg.Sym, poll linalg.Poll) bool {
	diagonal := A.Diagonal()
	err := linalg.Cholesky(A, poll)
	if err != nil {
		return false
	}
	for i, root := range A.Diagonal() {
		if root*root <= 64*num.Epsilon*diagonal[i] {
			return false
		}
	}
	return true
}

// requireSpread fails if the points' spread in feature space, a sum of squares
// about their mean, is lost in the rounding of the kernel's values.
func (t *Training) requireSpread(spread float64) {
	diagonal := t.Points.Diagonal()
	noise := kernel.CentringNoise * floats.Norm(diagonal, 1)
	if noise <= worstError*spread {
		return
	}
	for i, d := range diagonal {
		if d != diagonal[0] || t.Points.At(i, t.Points, 0) != d {
			fail.Now("%s cannot be fitted accurately: the values of %s differ by little more than their rounding; %s",
				t.name, t.kernel.Name(), require.ScaleFeatures)
		}
	}
	// The kernel gives every point the same features, so a spread of 0 is right.
}
