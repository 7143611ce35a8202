package learn

import (
	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/smo"
)

// OneClass is the one-class support vector machine (Schölkopf and others, 2001), on LIBSVM's scale.
type OneClass struct {
	Nu float64
	Solver
}

// Traits implements Method.
func (o OneClass) Traits() Traits {
	return Traits{Name: "OneClass", Setting: "ν = " + words.Number(o.Nu)}
}

// Check implements Method.
func (o OneClass) Check() {
	requireShare(o.Nu)
	o.check()
}

// OneClassResult is the Result of OneClass, whose models are only their term.
type OneClassResult struct{}

// Kind implements Result.
func (*OneClassResult) Kind() string { return "OneClass" }

// Summary implements Result.
func (*OneClassResult) Summary(m *Model) [][]string { return supportSummary(m) }

// Consistent implements Result.
func (*OneClassResult) Consistent(m *Model) bool { return m.isOneFunction() }

// Inside returns 1 for each point whose decision is not negative, and −1 for the others.
func (*OneClassResult) Inside(m *Model, X sample.Sample) []int {
	sides := make([]int, X.Len())
	for i, decision := range m.Output(X) {
		sides[i] = 1
		if decision < 0 {
			sides[i] = -1
		}
	}
	return sides
}

// Fit minimises ½βᵀKβ, where 0 ≤ βᵢ ≤ wᵢ and Σβᵢ = ν·Σwᵢ.
func (o OneClass) Fit(t *Training) Solution {
	solver := o.newSolver(t, 1)
	mass := o.Nu * floats.Sum(t.Weights)
	p := smo.Problem{
		Target: make([]float64, t.N),
		Lower:  make([]float64, t.N),
		Upper:  t.Weights,
		Start:  fillUp(t.Weights, mass),
	}
	// A decision that matters is what one full coefficient adds at a typical point.
	unit := max(floats.Norm(solver.diagonal, 1)/float64(t.N)*min(mass, floats.Max(t.Weights)), 0x1p-1000)
	all := seq.UpTo(t.N)
	sol := solver.solve(all, p, unit, t.Poll)

	// The rows on the boundary scatter about it, within the solver's tolerance. Widen the
	// region to take them all in: only rows at their bound stay outside, at most the share ν.
	rounding := 64 * sol.Noise
	for i, β := range sol.Beta {
		if β < p.Upper[i] {
			sol.Bias = max(sol.Bias, sol.Residual[i]+rounding)
		}
	}
	return Solution{
		Terms:      []kernel.Term{kernel.SparseTerm(all, sol.Beta, sol.Bias)},
		Result:     &OneClassResult{},
		Iterations: sol.Iterations,
		Gap:        dualityGap(p, sol),
	}
}
