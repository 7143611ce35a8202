package kml

import (
	"math"

	"github.com/kernelbook/kernelbook/internal/numerics/bfgs"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Minimize returns the f in the span of the k(·, xᵢ) that minimises
//
//	Ω(‖f‖²) + L(f(x₁), …, f(xₙ)).
//
// If Ω does not decrease, the representer theorem says that no function of the whole
// space does better. L and Ω need no derivatives and may have kinks, as the hinge
// loss has; expect about six digits of the objective then, and more if they are
// smooth. The search starts from f = 0 and is local, so it is sure to find the
// minimum only of a convex objective. It suits samples of up to a few hundred points.
// The function carries an error if the objective has no minimum.
func (k Kernel[T]) Minimize(X []T, L func(values Vec) float64, Ω func(squaredNorm float64) float64) *Function[T] {
	return newFunction[T](func() function { return minimize(k.expr(), sample{X}.clone(), L, Ω) })
}

func minimize(e *expr, X sample, L func(Vec) float64, Ω func(float64) float64) function {
	requirePoints("Minimize", X.len())
	requireFunction("Minimize", L == nil || Ω == nil)
	f := e.span(X, make([]float64, X.len()))
	// In orthonormal coordinates w of the span, f's values are Φᵀw and ‖f‖ = ‖w‖.
	p := f.basis.factorize("Minimize", seq.UpTo(f.basis.n), unwatched)
	Φ := p.Factor
	if start := Ω(0) + L(make(Vec, f.basis.n)); !finite(start) {
		failf("the objective is %v at f = 0, where the search starts; L and Ω must be finite there", start)
	}
	objective := func(gradient, w []float64) float64 {
		values, norm := linalg.Mul(linalg.AsRow(w), Φ, false).Data, simd.Dot(w, w)
		slopes, moved := make([]float64, len(values)), make([]float64, len(values))
		for i, v := range values {
			slopes[i] = derivative(func(v float64) float64 {
				copy(moved, values)
				moved[i] = v
				return L(moved)
			}, v, max(math.Abs(v), 1))
		}
		copy(gradient, linalg.Mul(linalg.AsRow(slopes), Φ, true).Data)
		if norm > 0 {
			simd.Axpy(2*derivative(Ω, norm, norm), w, gradient)
		}
		return Ω(norm) + L(values)
	}
	var found bfgs.Result
	watch("Minimising", func(linalg.Poll) { found = bfgs.Minimize(make([]float64, Φ.Rows), objective, 2000+100*Φ.Rows, 1e-14) })
	if found.Unbounded || !simd.Finite(found.X) {
		failf("the objective has no minimum: it falls without end as ‖f‖ grows; make Ω grow faster")
	}
	if !found.Converged {
		failf("Minimize did not converge in %s; use fewer points or a smoother L", count(found.Iterations, "iteration"))
	}
	p.Triangle().Backward(found.X)
	scatter(f.coef, p.Pivots, found.X)
	return f
}

// derivative takes a central difference. Its step is short, so as rarely to straddle a kink.
func derivative(f func(float64) float64, at, size float64) float64 {
	above, below := at+2e-8*size, at-2e-8*size
	return (f(above) - f(below)) / (above - below)
}
