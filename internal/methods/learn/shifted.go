package learn

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/rkhs"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// ShiftedForm is a second way to evaluate a model's terms, for data on which the
// plain sum Σ αᵢ k(xᵢ, x) + b would cancel. See kernel.Split, and explicit.go.
type ShiftedForm struct {
	Origins []sample.SparseVec // one for each linear summand of the kernel
	Biases  []float64          // each term's bias, under the shifted kernel
	Weights []sample.Vec       // if given, term t is ⟨Weights[t], F(x) − origin⟩ + Biases[t]
}

// newPredictor returns the most accurate form that the model has.
func (m *Model) newPredictor() predictor {
	form := m.Shifted
	if form == nil {
		return m.plainPredictor()
	}
	k := m.Basis.Kernel
	linear := k.SplitLinear().Linear
	form.requireFits(len(linear), len(m.Terms))
	terms := slices.Clone(m.Terms)
	for t, bias := range form.Biases {
		terms[t].Bias = bias
	}
	if form.Weights == nil {
		return predictor{basis: k.Shifted(form.Origins).Prepare(m.Points), terms: terms}
	}

	// The weight vectors take the place of the basis points.
	require.Intact(sample.IsDense(linear[0].Features(m.Points).PointType()), "it has weights for sparse points")
	for t := range terms {
		terms[t].At = []int{t}
		terms[t].Coef = []float64{1}
	}
	return predictor{basis: k.WeightBasis(form.Weights, form.Origins[0]), terms: terms}
}

// plainPredictor returns the model's own terms or, if they are long and the kernel is linear, their weight vectors.
func (m *Model) plainPredictor() predictor {
	const longBasis = 256
	k := m.Basis.Kernel
	if m.Basis.N < max(longBasis, 4*len(m.Terms)) || !k.SplitLinear().IsLinear() {
		return predictor{basis: m.Basis, terms: m.Terms}
	}
	for _, t := range m.Terms { // Restore refuses a file with such a term
		if len(t.Coef) > m.Basis.N || t.At != nil && (len(t.At) != len(t.Coef) || !allBelow(t.At, m.Basis.N)) {
			return predictor{}
		}
	}
	basis, terms := k.Collapse(m.Points, m.Terms)
	return predictor{basis: basis, terms: terms}
}

// requireFits checks a form that may have come from a file.
func (f *ShiftedForm) requireFits(linearParts, terms int) {
	const fault = "its shifted form does not fit its kernel and terms"
	require.Intact(linearParts > 0 && len(f.Origins) == linearParts && len(f.Biases) == terms, fault)
	require.Intact(f.Weights == nil || len(f.Weights) == terms && linearParts == 1, fault)
	sample.CheckSparse(f.Origins)
}

// unshift takes a solution that was found with k shifted to the origins. It keeps that form for
// predicting, and gives the terms the biases that go with k itself.
func (s *Solution) unshift(k *kernel.Kernel, origins []sample.SparseVec, X sample.Sample) {
	s.Shifted = &ShiftedForm{Origins: origins}
	split := k.SplitLinear()
	for n, t := range s.Terms {
		rows := make([]int, len(t.Coef))
		for c := range rows {
			rows[c] = t.Place(c)
		}
		s.Shifted.Biases = append(s.Shifted.Biases, t.Bias)
		s.Terms[n].Bias -= offsetOf(split.WeightsOf(X.Pick(rows), t.Coef, origins), origins)
	}
}

// offsetOf returns Σ ⟨w, origin⟩, by which a shifted model's bias differs from the plain one.
func offsetOf(weights, origins []sample.SparseVec) (offset float64) {
	for n, w := range weights {
		offset += w.Dot(origins[n])
	}
	return offset
}

// weightForm returns that of a shifted model's term n, whose coefficients on the whole basis are α.
func (m *Model) weightForm(n int, α []float64) *rkhs.WeightForm {
	form := m.Shifted
	if form.Weights == nil {
		return &rkhs.WeightForm{Weights: m.Basis.Kernel.SplitLinear().WeightsOf(m.Points, α, form.Origins)}
	}
	weights := sample.Of(form.Weights[n : n+1]).AsSparse()
	level := form.Biases[n] - offsetOf(weights, form.Origins) - m.Terms[n].Bias
	return &rkhs.WeightForm{Weights: weights, Level: level}
}

// PlainSumsCancel reports whether rounding would spoil the terms without their shifted form.
func (m *Model) PlainSumsCancel() bool {
	if m.Shifted == nil {
		return false
	}
	diagonal := m.Basis.Diagonal()
	for n := range m.Terms {
		if roundingError(diagonal, m.Function(n).Coef) > worstError {
			return true
		}
	}
	return false
}
