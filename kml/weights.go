package kml

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// weightForm is a function's part in the linear and constant summands of its kernel:
// Σ ⟨w, F(x)⟩ + level, with one w for each linear summand. A model of data far from the
// origin gives its Function this form, because the sum over its centres would cancel.
type weightForm struct {
	weights []SparseVec
	level   float64
}

// combination returns Σ coef[k]·rows[k].
func combination(rows []SparseVec, coef []float64) SparseVec {
	sums := map[int]float64{}
	for k, x := range rows {
		for at, j := range x.Index {
			sums[j] += coef[k] * x.Value[at]
		}
	}
	sum := SparseVec{Index: slices.Sorted(maps.Keys(sums))}
	for _, j := range sum.Index {
		sum.Value = append(sum.Value, sums[j])
	}
	return sum
}

func (x SparseVec) dot(z SparseVec) float64 {
	return floats.Dot(x.gather(make([]float64, len(z.Index)), z.Index), z.Value)
}

// weightsOf returns, for each linear summand, the w of Σ αᵢ k(xᵢ, ·). Origins, unless nil,
// are subtracted from the features first, which changes nothing if Σ αᵢ = 0.
func (s summands) weightsOf(X sample, α []float64, origins []SparseVec) (weights []SparseVec) {
	for n, p := range s.parts {
		var origin SparseVec
		if origins != nil {
			origin = origins[n]
		}
		w := combination(listed(p.moved(X, origin)), α)
		floats.Scale(p.factor, w.Value)
		weights = append(weights, w)
	}
	return weights
}

// offsetOf returns Σ ⟨w, origin⟩, by which a shifted model's bias differs from the plain one.
func offsetOf(weights, origins []SparseVec) (offset float64) {
	for n, w := range weights {
		offset += w.dot(origins[n])
	}
	return offset
}

// inWeights returns f's weight form, which it computes unless f has one.
func (f function) inWeights() *weightForm {
	if f.linear != nil {
		return f.linear
	}
	s := f.basis.kernel.summands()
	return &weightForm{weights: s.weightsOf(f.centres, f.coef, nil), level: s.constant * floats.Sum(f.coef)}
}

// restValues returns f's part in the other summands of its kernel, at each point.
func (f function) restValues(X sample) Vec {
	rest := f.basis.kernel.summands().rest
	if rest == nil {
		return make(Vec, X.len())
	}
	return linalg.Row(rest.frame(f.centres).values([]term{{Coef: f.coef}}, rest.frame(X), unwatched), 0)
}

// valuesByWeights is values for a function that has a weight form.
func (f function) valuesByWeights(X sample) Vec {
	if X.len() > 0 {
		f.basis.at(0, f.basis.kernel.frame(X), 0) // checks the points against the centres
	}
	values := f.restValues(X)
	floats.AddConst(f.linear.level, values)
	for n, p := range f.basis.kernel.summands().parts {
		for i, x := range listed(p.features(X)) {
			values[i] += f.linear.weights[n].dot(x)
		}
	}
	return values
}

// innerByWeights is inner where either function has a weight form.
func (f function) innerByWeights(g function) float64 {
	s, a, b := f.basis.kernel.summands(), f.inWeights(), g.inWeights()
	sum := floats.Dot(f.restValues(g.centres), g.coef)
	if s.constant > 0 {
		sum += a.level * b.level / s.constant
	}
	for n, p := range s.parts {
		if p.factor > 0 {
			sum += a.weights[n].dot(b.weights[n]) / p.factor
		}
	}
	return sum
}

// combineForms returns Σ coef[k]·forms[k].
func combineForms(forms []*weightForm, coef []float64) *weightForm {
	sum := &weightForm{}
	for k, form := range forms {
		sum.level += coef[k] * form.level
	}
	for n := range forms[0].weights {
		var rows []SparseVec
		for _, form := range forms {
			rows = append(rows, form.weights[n])
		}
		sum.weights = append(sum.weights, combination(rows, coef))
	}
	return sum
}
