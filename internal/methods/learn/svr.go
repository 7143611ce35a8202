package learn

import (
	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/smo"
)

// SVR is ε-insensitive support vector regression.
type SVR struct {
	C, Epsilon float64
	Solver
}

// Traits implements Method.
func (o SVR) Traits() Traits {
	return Traits{Name: "SVR", Setting: o.Regularizer().String(), ShiftInvariant: true}
}

// Regularizer implements Regularized.
func (o SVR) Regularizer() Regularizer { return Regularizer{Symbol: "C", Value: o.C, Loosens: true} }

// WithRegularizer implements Regularized.
func (o SVR) WithRegularizer(c float64) Method {
	o.C = c
	return o
}

// Check implements Method.
func (o SVR) Check() {
	require.Positive("C", o.C)
	require.NonNegative("Epsilon", o.Epsilon)
	o.check()
}

// SVRResult is the Result of SVR, whose models are only their term.
type SVRResult struct{}

// Kind implements Result.
func (*SVRResult) Kind() string { return "SVR" }

// Summary implements Result.
func (*SVRResult) Summary(m *Model) [][]string { return supportSummary(m) }

// Consistent implements Result.
func (*SVRResult) Consistent(m *Model) bool { return m.isOneFunction() }

// svrStart is what a fit leaves for the next. Its β is feasible for any larger C.
type svrStart struct {
	c float64
	β []float64
}

// Fit implements Method.
func (o SVR) Fit(t *Training) Solution {
	lo, hi := floats.Min(t.Targets), floats.Max(t.Targets)
	middle := lo/2 + hi/2
	floats.AddConst(-middle, t.Targets) // so that targets far from 0 lose no digits
	unit := 1.0
	if hi > lo {
		unit = min(1, hi-lo)
	}
	p := smo.Problem{
		Target:  t.Targets,
		Epsilon: o.Epsilon,
		Lower:   num.Scaled(-o.C, t.Weights),
		Upper:   num.Scaled(o.C, t.Weights),
	}
	last, isWarm := t.warm.last().(svrStart)
	if isWarm && last.c <= o.C {
		p.Start = last.β
	}
	all := seq.UpTo(t.N)
	sol := o.newSolver(t, 1).solve(all, p, unit, t.Poll)
	t.warm.leave(svrStart{c: o.C, β: sol.Beta})
	return Solution{
		Terms:      []kernel.Term{kernel.SparseTerm(all, sol.Beta, sol.Bias+middle)},
		Result:     &SVRResult{},
		Iterations: sol.Iterations,
		Gap:        dualityGap(p, sol),
	}
}
