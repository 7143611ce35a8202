package learn

import (
	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// NuSVM is the support vector classifier in which ν replaces C (Schölkopf and others, 2000).
// Its models are those of an SVM.
type NuSVM struct {
	Nu float64
	Pairwise
}

// Traits implements Method.
func (o NuSVM) Traits() Traits {
	return Traits{Name: "NuSVM", Setting: o.Regularizer().String(), ShiftInvariant: true}
}

// Regularizer implements Regularized.
func (o NuSVM) Regularizer() Regularizer { return Regularizer{Symbol: "ν", Value: o.Nu} }

// WithRegularizer implements Regularized.
func (o NuSVM) WithRegularizer(ν float64) Method {
	o.Nu = ν
	return o
}

// Check implements Method.
func (o NuSVM) Check() {
	requireShare(o.Nu)
	o.check()
}

// Fit implements Method.
func (o NuSVM) Fit(t *Training) Solution {
	s, _ := o.fitPairs(t, o.separate)
	return s
}

// separate gives each class's coefficients the total ν·Σwᵢ/2, with none above its weight.
func (o NuSVM) separate(p pairProblem, poll linalg.Poll) machine {
	dual := p.dual(1)
	negative := -floats.Sum(dual.Lower)
	positive := floats.Sum(dual.Upper)
	mass := o.Nu * (negative + positive) / 2
	if mass > min(negative, positive) {
		fail.Now("ν = %v is too large for the sizes of the classes %d and %d; give at most %.3g",
			o.Nu, p.labels[0], p.labels[1], 2*min(negative, positive)/(negative+positive))
	}
	m, separated := p.bisectHulls(dual, mass, poll)
	if !separated {
		fail.Now("ν = %v is too small: the classes %d and %d overlap more than that; raise ν%s",
			o.Nu, p.labels[0], p.labels[1], p.orScale())
	}
	return m
}
