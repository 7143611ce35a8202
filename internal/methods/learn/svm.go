package learn

import (
	"math"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
	"github.com/kernelbook/kernelbook/internal/numerics/smo"
)

// SVM is the support vector classifier with the cost C, or with a hard margin.
type SVM struct {
	C          float64 // +Inf is a hard margin too
	HardMargin bool
	Pairwise
}

// Traits implements Method.
func (o SVM) Traits() Traits {
	traits := Traits{Name: "SVM", Setting: o.Regularizer().String(), ShiftInvariant: true}
	if o.HardMargin {
		traits.Setting = "hard margin"
	}
	return traits
}

// Regularizer implements Regularized.
func (o SVM) Regularizer() Regularizer { return Regularizer{Symbol: "C", Value: o.C, Loosens: true} }

// WithRegularizer implements Regularized. It undoes HardMargin.
func (o SVM) WithRegularizer(c float64) Method {
	o.C = c
	o.HardMargin = false
	return o
}

func (o SVM) isHard() bool { return o.HardMargin || math.IsInf(o.C, 1) }

// Check implements Method.
func (o SVM) Check() {
	if !o.isHard() {
		require.Positive("C", o.C)
	}
	o.check()
}

// svmStart is what a fit leaves for the next.
type svmStart struct {
	c        float64
	machines []machine
}

// Fit implements Method.
func (o SVM) Fit(t *Training) Solution {
	last, isWarm := t.warm.last().(svmStart)
	s, machines := o.fitPairs(t, func(p pairProblem, poll linalg.Poll) machine {
		if o.isHard() {
			return o.hardMargin(p, poll)
		}
		dual := p.dual(o.C)
		if isWarm && p.number >= 0 && last.c <= o.C {
			dual.Start = last.machines[p.number].stretched(o.C/last.c, dual)
		}
		return machine{dual: dual, sol: p.solver.solve(p.rows, dual, 1, poll)}
	})
	t.warm.leave(svmStart{c: o.C, machines: machines})
	return s
}

func (SVM) hardMargin(p pairProblem, poll linalg.Poll) machine {
	m, separated := p.bisectHulls(p.dual(math.Inf(1)), 1, poll)
	if !separated {
		fail.Now("the classes %d and %d cannot be separated with %s; allow a soft margin with C, or use a richer kernel%s",
			p.labels[0], p.labels[1], p.solver.t.kernel.Name(), p.orScale())
	}
	return m
}

// stretched returns a starting point for a problem whose bounds are growth times m's. It
// multiplies β by that, or by less if the dual objective is best at less.
func (m machine) stretched(growth float64, next smo.Problem) []float64 {
	best := simd.Dot(m.sol.Beta, m.dual.Target) / num.Square(m.assess().Norm)
	if best < growth {
		growth = max(best, 1)
	}
	start := num.Scaled(growth, m.sol.Beta)
	for k, β := range start {
		bound := next.Lower[k] + next.Upper[k]
		if β/bound > 1-1e-14 {
			start[k] = bound
		}
	}
	return start
}
