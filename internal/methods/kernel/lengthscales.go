package kernel

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// lengthScales is k(x/ℓ, z/ℓ), with a length scale for each feature.
type lengthScales struct {
	k *Kernel
	ℓ []float64
}

func init() { register(lengthScales{}) }

// LengthScales returns k on points whose features are divided by ℓ, which it keeps.
func LengthScales(k *Kernel, ℓ []float64) *Kernel {
	require.AtLeast("the number of length scales", len(ℓ), 1)
	for _, v := range ℓ {
		require.Positive("a length scale", v)
	}
	return newKernel(lengthScales{k: k, ℓ: ℓ})
}

func (lengthScales) kind() kind {
	return kind{
		name:    "length-scales",
		build:   func(s Spec) *Kernel { return LengthScales(s.Parts[0], s.Numbers) },
		accepts: sample.IsDense,
		numbers: []number{tunable("length")},
		isList:  true,
		parts:   1,
		psd:     true,
		bounded: true,
	}
}

func (l lengthScales) spec() Spec { return Spec{Numbers: l.ℓ, Parts: []*Kernel{l.k}} }

func (l lengthScales) name() string {
	arguments := []any{l.k.name}
	for _, v := range l.ℓ {
		arguments = append(arguments, v)
	}
	return words.Call("LengthScales", arguments...)
}

func (l lengthScales) formula() formula.Formula {
	return l.k.formula.Through(formula.Write(formula.Atom, "$x/ℓ", `$x/\ell`))
}

func (l lengthScales) mapPoints(X sample.Sample) sample.Sample {
	return Affine{Shift: make([]float64, len(l.ℓ)), Divisor: l.ℓ}.mapPoints(X)
}

func (l lengthScales) prepare(X sample.Sample) points { return l.k.def.prepare(l.mapPoints(X)) }

func (l lengthScales) splitLinear(*Kernel) Split { return l.k.SplitLinear().through(l.mapPoints) }

func (lengthScales) distributes() {}

// backward uses that a longer length scale shrinks its feature.
func (l lengthScales) backward(t tile, g *gradient) {
	inner := t.through(l.mapPoints)
	if t.stretch != nil || slices.Contains(g.wanted, true) {
		inner.stretch = make([]float64, len(l.ℓ))
	}
	g.parts[0].add(inner)
	for d, stretch := range inner.stretch {
		g.own[d] -= stretch / l.ℓ[d]
	}
	if t.stretch != nil {
		floats.Add(t.stretch, inner.stretch)
	}
}
