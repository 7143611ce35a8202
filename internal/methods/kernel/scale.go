package kernel

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// scale is c · k(x, z).
type scale struct {
	k *Kernel
	c float64
}

func init() { register(scale{}) }

// Scale returns c times a kernel.
func Scale(k *Kernel, c float64) *Kernel {
	requireMultiplier("Scale's factor", c)
	return newKernel(scale{k: k, c: c})
}

func requireMultiplier(name string, c float64) {
	if c < 0 {
		fail.Now("%s is %v; a negative multiple of a kernel is not a kernel, so give 0 or more", name, c)
	}
	require.Finite(name, c)
}

func (scale) kind() kind {
	return kind{
		name:    "scale",
		build:   func(s Spec) *Kernel { return Scale(s.Parts[0], s.Numbers[0]) },
		numbers: []number{{name: "scale", max: math.Inf(1), leads: true}},
		parts:   1,
		psd:     true,
		sparse:  true,
	}
}

func (s scale) spec() Spec               { return Spec{Numbers: []float64{s.c}, Parts: []*Kernel{s.k}} }
func (s scale) name() string             { return words.Number(s.c) + " × " + s.k.nameWithin(formula.Product) }
func (s scale) formula() formula.Formula { return formula.Number(s.c).Times(s.k.formula) }

func (s scale) prepare(X sample.Sample) points {
	return mapped(s.k.def.prepare(X), func(row []float64) { floats.Scale(s.c, row) })
}

func (scale) level() formula.Level { return formula.Product }

func (s scale) splitLinear(*Kernel) Split { return s.k.SplitLinear().times(s.c) }

func (scale) distributes() {}

func (s scale) libsvmForm(parts []LIBSVMForm) (LIBSVMForm, bool) {
	return parts[0].times(constantForm(s.c))
}

func (s scale) backward(t tile, g *gradient) {
	if g.wanted[0] {
		g.own[0] += t.sum(t.values(s.k))
	}
	t.W.Data = floats.ScaleTo(t.arena.Floats(len(t.W.Data)), s.c, t.W.Data)
	g.parts[0].add(t)
}
