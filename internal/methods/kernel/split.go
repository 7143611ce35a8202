package kernel

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// A column of dates lies far from 0, so its dot products are huge and rounding
// hides how the rows differ. But moving the origin turns ⟨x, z⟩ into
// ⟨x, z⟩ − g(x) − g(z), for some function g, and that changes neither distances
// in feature space nor any model with a free bias. This file finds a kernel's linear
// summands, and moves their origin into the data.

// LinearPart is a summand Factor·⟨F(x), F(z)⟩ of a kernel.
type LinearPart struct {
	Factor   float64
	Features func(X sample.Sample) sample.Sample // F, which gives dense or sparse vectors
}

// Split is a kernel written as the sum of linear parts, a constant, and the rest.
type Split struct {
	Linear   []LinearPart
	Constant float64
	Rest     *Kernel // nil if nothing else is left
}

// SplitLinear finds the kernel's linear and constant summands.
func (k *Kernel) SplitLinear() Split {
	def, ok := k.def.(splittable)
	if !ok {
		return Split{Rest: k}
	}
	return def.splitLinear(k)
}

// plainDots returns the Split of ⟨x, z⟩ + c.
func plainDots(c float64) Split {
	identity := func(X sample.Sample) sample.Sample { return X }
	return Split{Linear: []LinearPart{{Factor: 1, Features: identity}}, Constant: c}
}

// IsLinear reports whether the kernel is one linear part and a constant.
func (s Split) IsLinear() bool { return len(s.Linear) == 1 && s.Rest == nil && s.Linear[0].Factor > 0 }

// times returns the Split of factor times the kernel.
func (s Split) times(factor float64) Split {
	for i := range s.Linear {
		s.Linear[i].Factor *= factor
	}
	s.Constant *= factor
	if s.Rest != nil {
		s.Rest = Scale(s.Rest, factor)
	}
	return s
}

// through returns the Split of the kernel on mapped points.
func (s Split) through(mapping func(X sample.Sample) sample.Sample) Split {
	for i, p := range s.Linear {
		s.Linear[i].Features = func(X sample.Sample) sample.Sample { return p.Features(mapping(X)) }
	}
	rest := s.Rest
	if rest != nil {
		s.Rest = rest.standIn(func(X sample.Sample) points { return rest.def.prepare(mapping(X)) })
	}
	return s
}

// SumOf returns a + b, where nil stands for 0.
func SumOf(a, b *Kernel) *Kernel {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return Plus(a, b)
}

// OriginsFor returns an origin near X for each of the kernel's linear summands,
// or nil if none of them would gain by it.
func (k *Kernel) OriginsFor(X sample.Sample) []sample.SparseVec {
	var origins []sample.SparseVec
	gains := false
	for _, p := range k.SplitLinear().Linear {
		near := originNear(p.Features(X).AsSparse())
		origins = append(origins, near)
		gains = gains || len(near.Index) > 0
	}
	if !gains {
		return nil
	}
	return origins
}

// originNear returns the middle of each column whose values all have one sign.
// Other columns stay, so sparse vectors stay sparse. It returns the zero vector
// unless the move makes the points at least eight times shorter.
func originNear(rows []sample.SparseVec) (near sample.SparseVec) {
	columns := rows[0].Index // only these can be non-zero in every row
	lo := slices.Clone(rows[0].Value)
	hi := slices.Clone(rows[0].Value)
	values := make([]float64, len(columns))
	for _, x := range rows {
		keepsSign := false
		for k, v := range x.Gather(values, columns) {
			lo[k] = min(lo[k], v)
			hi[k] = max(hi[k], v)
			keepsSign = keepsSign || lo[k] > 0 || hi[k] < 0
		}
		if !keepsSign {
			return near
		}
	}
	for k, j := range columns {
		if lo[k] > 0 || hi[k] < 0 {
			near.Index = append(near.Index, j)
			near.Value = append(near.Value, lo[k]/2+hi[k]/2)
		}
	}
	distance := floats.Norm(near.Value, 2)
	for _, x := range rows {
		if 8*floats.Norm(x.Minus(near).Value, 2) > distance {
			return sample.SparseVec{}
		}
	}
	return near
}

// DenseWidth reports whether the features of X are dense vectors, and how long. It maps only the first point.
func (p LinearPart) DenseWidth(X sample.Sample) (width int, isDense bool) {
	first, isDense := p.Features(X.Pick([]int{0})).List.([]sample.Vec)
	if !isDense {
		return 0, false
	}
	return len(first[0]), true
}

// Moved returns F(x) − from for each point of X.
func (p LinearPart) Moved(X sample.Sample, from sample.SparseVec) sample.Sample {
	F := p.Features(X)
	rows, isDense := F.List.([]sample.Vec)
	if !isDense {
		out := make([]sample.SparseVec, F.Len())
		for i, x := range F.AsSparse() {
			out[i] = x.Minus(from)
		}
		return sample.Of(out)
	}
	width := sample.Width(rows)
	shift := from.Gather(make([]float64, width), seq.UpTo(width))
	return sample.Of(sample.MapRows(rows, width, func(dst, x sample.Vec) { floats.SubTo(dst, x, shift) }))
}

// about prepares points for ⟨F(x) − from, F(z) − from⟩, without the part's factor.
func (p LinearPart) about(from sample.SparseVec) computed {
	return func(X sample.Sample) points { return dots(p.Moved(X, from)) }
}

// Shifted returns the kernel with its linear summands measured from the origins, and without
// its constant. The result is for computing only, and cannot be saved. If origins is nil it is k.
func (k *Kernel) Shifted(origins []sample.SparseVec) *Kernel {
	if origins == nil {
		return k
	}
	s := k.SplitLinear()
	sum := s.Rest
	for i, p := range s.Linear {
		sum = SumOf(sum, Scale(k.standIn(p.about(origins[i])), p.Factor))
	}
	return k.standIn(sum.def.prepare)
}

// WeightBasis returns a basis of weight vectors, for a kernel that has one linear summand.
// Its kernel's value at weight vector w and a user's point x is ⟨w, F(x) − from⟩.
func (k *Kernel) WeightBasis(weights []sample.Vec, from sample.SparseVec) Prepared {
	aboutOrigin := k.standIn(k.SplitLinear().Linear[0].about(from))
	return Prepared{Kernel: aboutOrigin, N: len(weights), points: dots(sample.Of(weights))}
}

// Collapse turns terms over X into terms of one weight vector each. The kernel must be linear.
func (k *Kernel) Collapse(X sample.Sample, terms []Term) (Prepared, []Term) {
	split := k.SplitLinear()
	part := split.Linear[0]
	F := part.Features(X)
	var dense []sample.Vec
	var sparse []sample.SparseVec
	var collapsed []Term
	for n, t := range terms {
		at := t.At
		if at == nil {
			at = seq.UpTo(len(t.Coef))
		}
		if rows, isDense := F.List.([]sample.Vec); isDense {
			w := make(sample.Vec, len(rows[0]))
			linalg.AddRows(w, seq.Pick(rows, at), t.Coef)
			dense = append(dense, w)
		} else {
			sparse = append(sparse, sample.Combination(seq.Pick(F.Sparse(), at), t.Coef))
		}
		bias := t.Bias + split.Constant*floats.Sum(t.Coef)
		collapsed = append(collapsed, Term{At: []int{n}, Coef: []float64{part.Factor}, Bias: bias})
	}
	weights := sample.Of(dense)
	if dense == nil {
		weights = sample.Of(sparse)
	}
	onFeatures := k.standIn(func(X sample.Sample) points { return dots(part.Features(X)) })
	return Prepared{Kernel: onFeatures, N: len(terms), points: dots(weights)}, collapsed
}

// WeightsOf returns, for each linear summand, the weight vector of Σ αᵢ k(xᵢ, ·). Origins,
// unless nil, are subtracted from the features first, which changes nothing if Σ αᵢ = 0.
func (s Split) WeightsOf(X sample.Sample, α []float64, origins []sample.SparseVec) []sample.SparseVec {
	var weights []sample.SparseVec
	for n, p := range s.Linear {
		var from sample.SparseVec
		if origins != nil {
			from = origins[n]
		}
		w := sample.Combination(p.Moved(X, from).AsSparse(), α)
		floats.Scale(p.Factor, w.Value)
		weights = append(weights, w)
	}
	return weights
}
