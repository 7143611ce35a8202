package kml

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// shiftedForm is a second way to evaluate a model's terms, for data on which the
// plain sum Σ αᵢ k(xᵢ, x) + b would cancel. See shift.go and explicit.go.
type shiftedForm struct {
	Origins []SparseVec // one for each linear summand of the kernel
	Biases  []float64   // each term's bias, under the shifted kernel
	Weights []Vec       `json:",omitempty"` // if given, term t is ⟨Weights[t], F(x) − origin⟩ + Biases[t]
}

// predictor is the terms, and their basis, that a model's answers are computed from.
type predictor struct {
	basis frame
	terms []term
}

// values returns the terms' values at each point of X, one row a term.
func (p predictor) values(X sample, poll linalg.Poll) linalg.Matrix {
	return p.basis.values(p.terms, p.basis.kernel.frame(X), poll)
}

// newPredictor returns the most accurate form that the model has.
func newPredictor(m *fitted) predictor {
	form, e := m.Shifted, m.basis.kernel
	if form == nil {
		return predictor{basis: m.basis, terms: m.Terms}
	}
	parts := e.summands().parts
	form.validate(len(parts), len(m.Terms))
	terms := slices.Clone(m.Terms)
	for t, bias := range form.Biases {
		terms[t].Bias = bias
	}
	if form.Weights == nil {
		return predictor{basis: e.shifted(form.Origins).frame(m.points), terms: terms}
	}

	// The weight vectors take the place of the basis points.
	dots := parts[0].about(form.Origins[0])
	dots.label = e.label
	_, isDense := parts[0].features(m.points).list.([]Vec)
	requireIntact(isDense, "it has weights for sparse points")
	for t := range terms {
		terms[t].At = []int{t}
		terms[t].Coef = []float64{1}
	}
	basis := frame{kernel: dots, points: geometry(sample{form.Weights}, false), n: len(terms)}
	return predictor{basis: basis, terms: terms}
}

// validate checks a form that may have come from a file.
func (f *shiftedForm) validate(linearParts, terms int) {
	const fault = "its shifted form does not fit its kernel and terms"
	requireIntact(linearParts > 0 && len(f.Origins) == linearParts && len(f.Biases) == terms, fault)
	requireIntact(f.Weights == nil || len(f.Weights) == terms && linearParts == 1, fault)
	geometry(sample{f.Origins}, false) // checks the indices
}

// unshift takes a fit that was made with a shifted kernel. It keeps that form for
// predicting, and gives the terms the biases that go with the user's kernel.
func (s *state) unshift(e *expr, origins []SparseVec, X sample) {
	s.Shifted = &shiftedForm{Origins: origins}
	parts := e.summands()
	for n, t := range s.Terms {
		rows := make([]int, len(t.Coef))
		for k := range rows {
			rows[k] = t.place(k)
		}
		s.Shifted.Biases = append(s.Shifted.Biases, t.Bias)
		s.Terms[n].Bias -= offsetOf(parts.weightsOf(X.pick(rows), t.Coef, origins), origins)
	}
}

// weightForm returns that of a shifted model's term n, whose coefficients on the whole basis are α.
func (m *fitted) weightForm(n int, α []float64) *weightForm {
	form := m.Shifted
	if form.Weights == nil {
		return &weightForm{weights: m.basis.kernel.summands().weightsOf(m.points, α, form.Origins)}
	}
	weights := listed(sample{form.Weights[n : n+1]})
	level := form.Biases[n] - offsetOf(weights, form.Origins) - m.Terms[n].Bias
	return &weightForm{weights: weights, level: level}
}
