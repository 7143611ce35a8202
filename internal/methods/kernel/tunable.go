package kernel

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// This file says what tuning may change in a kernel, and where it may start.

// ValuesOf returns the value of each parameter.
func ValuesOf(params []Param) []float64 {
	values := make([]float64, len(params))
	for i, p := range params {
		values[i] = p.Value
	}
	return values
}

// Tunable returns the places in Params of the parameters that tuning may change. Tuning
// works on logarithms, so it leaves out those that are not above 0. It also leaves out a
// width whose job the length scales round it already do.
func (k *Kernel) Tunable() []int {
	params := k.Params()
	redundant := make([]bool, len(params))
	k.eachNode(0, func(node *Kernel, first int) {
		width := node.redundantWidth()
		if width >= 0 {
			redundant[first+width] = true
		}
	})
	return seq.Where(len(params), func(i int) bool {
		p := params[i]
		return !p.Fixed && p.Value > 0 && p.Min < p.Max && !redundant[i]
	})
}

// redundantWidth takes length scales that are all free, round a basic kernel with a width. It returns
// that width's place in Params. For any other kernel it returns −1.
func (k *Kernel) redundantWidth() int {
	def, isLengthScales := k.def.(lengthScales)
	if !isLengthScales || len(def.k.spec.Parts) > 0 || len(k.spec.Constraints) > 0 {
		return -1
	}
	return slices.IndexFunc(def.k.ownParams(), func(p Param) bool { return p.unit() != 0 })
}

// unit returns the power of the points' unit in which the parameter is measured.
func (p Param) unit() float64 { return p.node.def.kind().meaning(p.number).unit }

// eachNode calls visit for each node, with the place in Params of the first parameter of it or its parts.
func (k *Kernel) eachNode(first int, visit func(node *Kernel, first int)) {
	visit(k, first)
	for i, part := range k.spec.Parts {
		part.eachNode(first+k.placeOfPart(i), visit)
	}
}

// placeOfPart returns the place in the kernel's Params at which those of part i start.
func (k *Kernel) placeOfPart(i int) (place int) {
	if k.numbersLead() {
		place = len(k.ownParams())
	}
	for _, part := range k.spec.Parts[:i] {
		place += len(part.appendParams(nil))
	}
	return place
}

// Factors returns the places in Params of a factor of each summand: multiplying them all by c
// multiplies the kernel by c. It is nil if some summand has none.
func (k *Kernel) Factors() []int {
	ofPart := func(i int) []int {
		places := k.spec.Parts[i].Factors()
		for n := range places {
			places[n] += k.placeOfPart(i)
		}
		return places
	}
	switch k.def.(type) {
	case scale, constant:
		return []int{0}
	case plus:
		a, b := ofPart(0), ofPart(1)
		if a != nil && b != nil {
			return append(a, b...)
		}
	case times, tensor:
		a := ofPart(0)
		if a != nil {
			return a
		}
		return ofPart(1)
	case distributive:
		return ofPart(0)
	}
	return nil
}

// WithFactors returns the kernel with a factor of 1 on each summand that has none.
func (k *Kernel) WithFactors() *Kernel {
	if k.Factors() != nil {
		return k
	}
	if len(k.Summands()) == 1 {
		return Scale(k, 1)
	}
	s := k.spec
	s.Parts = nil
	for _, part := range k.spec.Parts {
		s.Parts = append(s.Parts, part.WithFactors())
	}
	return Build(s)
}

// ValuesFor returns a value for each of Params that suits the points X. Each width is the given share
// of the points' typical distance, and length scales follow each feature's spread. Later widths
// are shorter, so that equal summands start apart. Other parameters keep their values.
func (k *Kernel) ValuesFor(X sample.Sample, share float64) []float64 {
	values := ValuesOf(k.Params())
	sizer := &sizer{share: share}
	sizer.size(k, X.Pick(seq.Evenly(X.Len(), 200)), values)
	return values
}

type sizer struct{ share float64 }

// size changes the values of k's Params to suit X.
func (s *sizer) size(k *Kernel, X sample.Sample, values []float64) {
	switch def := k.def.(type) {
	case lengthScales:
		s.sizeLengthScales(k, X, values)
		return
	case tensor:
		s.size(def.a, X.Field(0), values)
		s.size(def.b, X.Field(1), values[k.placeOfPart(1):])
		return
	case pointMapper:
		X = def.mapPoints(X)
	}
	for i, part := range k.spec.Parts {
		s.size(part, X, values[k.placeOfPart(i):])
	}
	isVectors := sample.IsDense(X.PointType()) || sample.IsSparse(X.PointType())
	for i, p := range k.ownParams() {
		if p.unit() != 0 && isVectors && len(k.spec.Parts) == 0 {
			values[i] = math.Pow(s.share*typicalDistance(X), p.unit())
			s.share /= 3
		}
	}
}

func (s *sizer) sizeLengthScales(k *Kernel, X sample.Sample, values []float64) {
	def := k.def.(lengthScales)
	spreads := values[k.placeOfPart(1):][:len(def.ℓ)]
	for d, feature := range linalg.Columns(sample.Matrix(X.Dense())) {
		spreads[d] = cmp.Or(num.Spread(feature)/math.Sqrt(float64(len(feature))), def.ℓ[d])
	}
	s.size(def.k, lengthScales{ℓ: spreads}.mapPoints(X), values)
	width := k.redundantWidth()
	if width >= 0 { // it stays as it is, and the length scales take its change
		p := def.k.ownParams()[width]
		floats.Scale(math.Pow(values[width]/p.Value, 1/p.unit()), spreads)
		values[width] = p.Value
	}
}

// typicalDistance returns the median distance between vectors that differ, or 1 if none do.
func typicalDistance(X sample.Sample) float64 {
	D := SquaredDistances(X, progress.Ignore)
	var squares []float64
	for i := range D.N {
		squares = append(squares, D.Row(i)[:i]...)
	}
	squares = slices.DeleteFunc(squares, func(v float64) bool { return v == 0 })
	if len(squares) == 0 {
		return 1
	}
	slices.Sort(squares)
	return math.Sqrt(squares[len(squares)/2])
}

// Magnified returns c times the kernel, to be shown. Where it can, it multiplies each summand's factor.
func (k *Kernel) Magnified(c float64) *Kernel {
	k = k.WithFactors()
	factors := k.Factors()
	if factors == nil {
		return Scale(k, min(c, math.MaxFloat64))
	}
	values := ValuesOf(k.Params())
	for _, i := range factors {
		values[i] = min(c*values[i], math.MaxFloat64)
	}
	return k.withoutConstraints().WithValues(values)
}
