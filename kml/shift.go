package kml

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// A column of dates lies far from 0, so its dot products are huge and rounding
// hides how the rows differ. But moving the origin turns ⟨x, z⟩ into
// ⟨x, z⟩ − g(x) − g(z), for some function g, and that changes neither distances
// in feature space nor any model with a free bias. This file moves the origin of
// a kernel's linear summands into the data.

// linearPart is a summand factor·⟨F(x), F(z)⟩ of a kernel.
type linearPart struct {
	factor   float64
	features func(X sample) sample // F, which gives []Vec or []SparseVec
}

// summands is a kernel written as linear parts, a constant, and the rest.
type summands struct {
	parts    []linearPart
	constant float64
	rest     *expr // nil if nothing else is left
}

// isLinear reports whether the kernel is one linear part and a constant.
func (s summands) isLinear() bool { return len(s.parts) == 1 && s.rest == nil && s.parts[0].factor > 0 }

func (e *expr) summands() summands {
	plain := []linearPart{{factor: 1, features: func(X sample) sample { return X }}}
	switch {
	case e.kind == kindConstant:
		return summands{constant: e.numbers[0]}
	case e.kind == kindLinear:
		return summands{parts: plain}
	case e.kind == kindPoly && e.numbers[0] == 1:
		return summands{parts: plain, constant: e.numbers[1]}
	case e.kind == kindSparse:
		return e.parts[0].summands()
	case e.kind == kindPlus:
		a, b := e.parts[0].summands(), e.parts[1].summands()
		return summands{parts: append(a.parts, b.parts...), constant: a.constant + b.constant, rest: sumOf(a.rest, b.rest)}
	case e.kind == kindScale:
		return e.parts[0].summands().times(e.numbers[0])
	case e.kind == kindTimes && e.parts[0].kind == kindConstant:
		return e.parts[1].summands().times(e.parts[0].numbers[0])
	case e.kind == kindTimes && e.parts[1].kind == kindConstant:
		return e.parts[0].summands().times(e.parts[1].numbers[0])
	case e.mapping != nil:
		return e.parts[0].summands().through(e.mapping)
	}
	return summands{rest: e}
}

func (s summands) times(factor float64) summands {
	for i := range s.parts {
		s.parts[i].factor *= factor
	}
	s.constant *= factor
	if s.rest != nil {
		s.rest = scale(s.rest, factor)
	}
	return s
}

// through returns the summands on mapped points.
func (s summands) through(mapping func(X sample) sample) summands {
	for i, p := range s.parts {
		s.parts[i].features = func(X sample) sample { return p.features(mapping(X)) }
	}
	if s.rest != nil {
		s.rest = (&expr{parts: []*expr{s.rest}}).through(mapping)
	}
	return s
}

// sumOf returns a + b, where nil stands for 0.
func sumOf(a, b *expr) *expr {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	return plus(a, b)
}

// originsFor returns an origin near X for each of the kernel's linear summands,
// or nil if none of them would gain by it.
func (e *expr) originsFor(X sample) []SparseVec {
	parts := e.summands().parts
	origins := make([]SparseVec, len(parts))
	gains := false
	for i, p := range parts {
		origins[i] = originNear(p.features(X))
		gains = gains || len(origins[i].Index) > 0
	}
	if !gains {
		return nil
	}
	return origins
}

// originNear returns the middle of each column whose values all have one sign.
// Other columns stay, so sparse vectors stay sparse. It returns the zero vector
// unless the move makes the points at least eight times shorter.
func originNear(F sample) (origin SparseVec) {
	geometry(F, false) // checks the points
	rows := listed(F)
	columns := rows[0].Index // only these can be non-zero in every row
	lo, hi := slices.Clone(rows[0].Value), slices.Clone(rows[0].Value)
	values := make([]float64, len(columns))
	for _, x := range rows {
		for k, v := range x.gather(values, columns) {
			lo[k] = min(lo[k], v)
			hi[k] = max(hi[k], v)
		}
	}
	for k, j := range columns {
		if lo[k] > 0 || hi[k] < 0 {
			origin.Index = append(origin.Index, j)
			origin.Value = append(origin.Value, lo[k]/2+hi[k]/2)
		}
	}
	if len(origin.Index) == 0 {
		return origin
	}
	distance := floats.Norm(origin.Value, 2)
	for _, x := range rows {
		if 8*floats.Norm(x.minus(origin).Value, 2) > distance {
			return SparseVec{}
		}
	}
	return origin
}

// listed returns dense or sparse vectors as sparse ones, sharing their values.
func listed(F sample) []SparseVec {
	dense, ok := F.list.([]Vec)
	if !ok {
		return F.list.([]SparseVec)
	}
	columns := seq.UpTo(widthOf(dense))
	rows := make([]SparseVec, len(dense))
	for i, x := range dense {
		rows[i] = SparseVec{Index: columns, Value: x}
	}
	return rows
}

// moved returns F(x) − origin for each point of X.
func (p linearPart) moved(X sample, origin SparseVec) sample {
	F := p.features(X)
	geometry(F, false) // checks the points
	if rows, ok := F.list.([]SparseVec); ok {
		out := make([]SparseVec, len(rows))
		for i, x := range rows {
			out[i] = x.minus(origin)
		}
		return sample{out}
	}
	rows := F.list.([]Vec)
	width := widthOf(rows)
	shift := origin.gather(make([]float64, width), seq.UpTo(width))
	return sample{mapRows(rows, width, func(dst, x Vec) { floats.SubTo(dst, x, shift) })}
}

// about returns ⟨F(x) − origin, F(z) − origin⟩, without the part's factor.
func (p linearPart) about(origin SparseVec) *expr {
	return &expr{prepare: func(X sample) points { return geometry(p.moved(X, origin), false) }}
}

// shifted returns the kernel with its linear summands measured from the origins,
// and without its constant. The result is for computing only, and cannot be saved.
func (e *expr) shifted(origins []SparseVec) *expr {
	if origins == nil {
		return e
	}
	s := e.summands()
	sum := s.rest
	for i, p := range s.parts {
		sum = sumOf(sum, scale(p.about(origins[i]), p.factor))
	}
	return &expr{label: e.label, psd: e.psd, opaque: e.opaque, prepare: sum.prepare}
}

// gather sets dst to the given coordinates of x, which ascend, and returns it.
func (x SparseVec) gather(dst []float64, columns []int) []float64 {
	at := 0
	for k, j := range columns {
		for at < len(x.Index) && x.Index[at] < j {
			at++
		}
		dst[k] = 0
		if at < len(x.Index) && x.Index[at] == j {
			dst[k] = x.Value[at]
		}
	}
	return dst
}

// minus returns x − z.
func (x SparseVec) minus(z SparseVec) SparseVec {
	columns := seq.Distinct(slices.Concat(x.Index, z.Index))
	values := x.gather(make([]float64, len(columns)), columns)
	floats.Sub(values, z.gather(make([]float64, len(columns)), columns))
	return SparseVec{Index: columns, Value: values}
}
