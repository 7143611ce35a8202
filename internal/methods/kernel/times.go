package kernel

import (
	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// times is a(x, z) · b(x, z).
type times struct{ a, b *Kernel }

func init() { register(times{}) }

// Times returns the product of two kernels.
func Times(a, b *Kernel) *Kernel { return newKernel(times{a: a, b: b}) }

func (times) kind() kind {
	return kind{
		name:   "times",
		build:  func(s Spec) *Kernel { return Times(s.Parts[0], s.Parts[1]) },
		parts:  2,
		psd:    true,
		sparse: true,
	}
}

func (k times) spec() Spec { return Spec{Parts: []*Kernel{k.a, k.b}} }

func (k times) name() string {
	return k.a.nameWithin(formula.Product) + " × " + k.b.nameWithin(formula.Product)
}

func (k times) formula() formula.Formula { return k.a.formula.Times(k.b.formula) }

func (k times) prepare(X sample.Sample) points {
	return &joinedPoints{a: k.a.def.prepare(X), b: k.b.def.prepare(X), join: floats.Mul}
}

func (times) level() formula.Level { return formula.Product }

func (k times) splitLinear(self *Kernel) Split {
	factor, isConstant := k.a.def.(constant)
	if isConstant {
		return k.b.SplitLinear().times(factor.c)
	}
	factor, isConstant = k.b.def.(constant)
	if isConstant {
		return k.a.SplitLinear().times(factor.c)
	}
	return Split{Rest: self}
}

func (times) libsvmForm(parts []LIBSVMForm) (LIBSVMForm, bool) { return parts[0].times(parts[1]) }

func (k times) backward(t tile, g *gradient) {
	if g.parts[0].isNeeded(t) {
		g.parts[0].add(t.times(t.values(k.b)))
	}
	if g.parts[1].isNeeded(t) {
		g.parts[1].add(t.times(t.values(k.a)))
	}
}
