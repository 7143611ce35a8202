package rkhs

import (
	"math"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/bfgs"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Minimize returns the f in the span of X, which it keeps, that minimises Ω(‖f‖²) + L(f(x₁), …, f(xₙ)).
// It runs BFGS on derivatives that it takes by central differences.
func Minimize(k *kernel.Kernel, X sample.Sample, L func([]float64) float64, Ω func(float64) float64) *Function {
	n := X.Len()
	require.Points("Minimize", n)
	require.Function("Minimize", L == nil || Ω == nil)
	f := Span(k, X, make([]float64, n))
	factor := Factorize("Minimize", f.Basis, seq.UpTo(n), progress.Ignore)
	start := Ω(0) + L(make([]float64, n))
	if !num.Finite(start) {
		fail.Now("the objective is %v at f = 0, where the search starts; L and Ω must be finite there", start)
	}

	// In orthonormal coordinates w of the span, f's values are Φᵀw and ‖f‖ = ‖w‖.
	Φ := factor.Factor
	objective := func(gradient, w []float64) float64 {
		values := linalg.Mul(linalg.AsRow(w), Φ, false).Data
		squaredNorm := simd.Dot(w, w)
		slopes := partialDerivatives(L, values)
		copy(gradient, linalg.Mul(linalg.AsRow(slopes), Φ, true).Data)
		if squaredNorm > 0 {
			simd.Axpy(2*derivative(Ω, squaredNorm, squaredNorm), w, gradient)
		}
		return Ω(squaredNorm) + L(values)
	}
	var found bfgs.Result
	progress.Run("Minimising", func(linalg.Poll) {
		found = bfgs.Minimize(make([]float64, Φ.Rows), objective, 2000+100*Φ.Rows, 1e-14)
	})
	if found.Unbounded || !simd.Finite(found.X) {
		fail.Now("the objective has no minimum: it falls without end as ‖f‖ grows; make Ω grow faster")
	}
	if !found.Converged {
		fail.Now("Minimize did not converge in %s; use fewer points or a smoother L",
			words.Count(found.Iterations, "iteration"))
	}
	factor.Triangle().Backward(found.X)
	num.Scatter(f.Coef, factor.Pivots, found.X)
	return f
}

// partialDerivatives hands L a fresh copy of the values each time, in case it changes them.
func partialDerivatives(L func([]float64) float64, values []float64) []float64 {
	slopes := make([]float64, len(values))
	moved := make([]float64, len(values))
	for i, at := range values {
		along := func(v float64) float64 {
			copy(moved, values)
			moved[i] = v
			return L(moved)
		}
		slopes[i] = derivative(along, at, max(math.Abs(at), 1))
	}
	return slopes
}

// derivative takes a central difference. Its step is short, so as rarely to straddle a kink.
func derivative(f func(float64) float64, at, size float64) float64 {
	above := at + 2e-8*size
	below := at - 2e-8*size
	return (f(above) - f(below)) / (above - below)
}
