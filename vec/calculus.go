package vec

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/bfgs"
)

// Gradient estimates the gradient of f at x by central differences: entry i is
// (f(x + h·eᵢ) − f(x − h·eᵢ)) / 2h, with h = 10⁻⁶·max(1, |xᵢ|). For a smooth function of
// moderate size, about eight digits are right.
func Gradient(f func(x []float64) float64, x []float64) []float64 {
	return Build(len(x), func(i int) float64 {
		h := 1e-6 * max(1, math.Abs(x[i]))
		above, below := slices.Clone(x), slices.Clone(x)
		above[i] += h
		below[i] -= h
		return (f(above) - f(below)) / (above[i] - below[i])
	})
}

// Minimize returns a local minimiser of f, which it reaches from start by the BFGS method, with
// the estimates of [Gradient]. It knows nothing of f but its values, so it is an independent check
// on a formula or a solver. It suits a smooth function of up to some dozens of variables.
//
// It panics if f is not finite at the start, falls without end, or has not settled in 10,000 steps.
func Minimize(f func(x []float64) float64, start []float64) []float64 {
	if value := f(slices.Clone(start)); math.IsNaN(value) || math.IsInf(value, 0) {
		failf("Minimize starts where the function is not finite; give another start")
	}
	withGradient := func(gradient, x []float64) float64 {
		copy(gradient, Gradient(f, x))
		return f(slices.Clone(x))
	}
	result := bfgs.Minimize(slices.Clone(start), withGradient, 10_000, 1e-14)
	switch {
	case result.Unbounded:
		failf("Minimize finds that the function falls without end; check its signs, or add a penalty")
	case !result.Converged:
		failf("Minimize has not settled; give a smoother function, or a start nearer its minimum")
	}
	return result.X
}
