package rkhs

import (
	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// WeightForm is a function's part in the linear and constant summands of its kernel:
// Σ ⟨w, F(x)⟩ + Level, with one w for each linear summand. A model of data far from the
// origin gives its Function this form, because the sum over its centres would cancel.
type WeightForm struct {
	Weights []sample.SparseVec
	Level   float64
}

// inWeights returns f's weight form, which it computes unless f has one.
func (f *Function) inWeights() *WeightForm {
	if f.Linear != nil {
		return f.Linear
	}
	split := f.Basis.Kernel.SplitLinear()
	return &WeightForm{Weights: split.WeightsOf(f.Centres, f.Coef, nil), Level: split.Constant * floats.Sum(f.Coef)}
}

// restValues returns f's part in the other summands of its kernel, at each point.
func (f *Function) restValues(X sample.Sample) []float64 {
	rest := f.Basis.Kernel.SplitLinear().Rest
	if rest == nil {
		return make([]float64, X.Len())
	}
	return rest.Prepare(f.Centres).ValuesOf(kernel.Term{Coef: f.Coef}, rest.Prepare(X), progress.Ignore)
}

// valuesByWeights is Values for a function that has a weight form.
func (f *Function) valuesByWeights(X sample.Sample) []float64 {
	if X.Len() > 0 {
		f.Basis.At(0, f.Basis.Kernel.Prepare(X), 0) // checks the points against the centres
	}
	values := f.restValues(X)
	floats.AddConst(f.Linear.Level, values)
	for n, part := range f.Basis.Kernel.SplitLinear().Linear {
		for i, x := range part.Features(X).AsSparse() {
			values[i] += f.Linear.Weights[n].Dot(x)
		}
	}
	return values
}

// innerByWeights is Inner where either function has a weight form. The inner product of a
// sum of kernels is the sum of theirs, and a factor of a kernel divides its inner product.
func (f *Function) innerByWeights(g *Function) float64 {
	split := f.Basis.Kernel.SplitLinear()
	a := f.inWeights()
	b := g.inWeights()
	sum := floats.Dot(f.restValues(g.Centres), g.Coef)
	if split.Constant > 0 {
		sum += a.Level * b.Level / split.Constant
	}
	for n, part := range split.Linear {
		if part.Factor > 0 {
			sum += a.Weights[n].Dot(b.Weights[n]) / part.Factor
		}
	}
	return sum
}

// combineForms returns Σ coef[k]·forms[k].
func combineForms(forms []*WeightForm, coef []float64) *WeightForm {
	sum := &WeightForm{}
	for k, form := range forms {
		sum.Level += coef[k] * form.Level
	}
	for n := range forms[0].Weights {
		var rows []sample.SparseVec
		for _, form := range forms {
			rows = append(rows, form.Weights[n])
		}
		sum.Weights = append(sum.Weights, sample.Combination(rows, coef))
	}
	return sum
}
