package kernel

import (
	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// plus is a(x, z) + b(x, z).
type plus struct{ a, b *Kernel }

func init() { register(plus{}) }

// Plus returns the sum of two kernels.
func Plus(a, b *Kernel) *Kernel { return newKernel(plus{a: a, b: b}) }

func (plus) kind() kind {
	return kind{
		name:   "plus",
		build:  func(s Spec) *Kernel { return Plus(s.Parts[0], s.Parts[1]) },
		parts:  2,
		psd:    true,
		sparse: true,
	}
}

func (k plus) spec() Spec               { return Spec{Parts: []*Kernel{k.a, k.b}} }
func (k plus) name() string             { return k.a.name + " + " + k.b.name }
func (k plus) formula() formula.Formula { return k.a.formula.Plus(k.b.formula) }

func (k plus) prepare(X sample.Sample) points {
	return &joinedPoints{a: k.a.def.prepare(X), b: k.b.def.prepare(X), join: floats.Add}
}

func (plus) level() formula.Level { return formula.Sum }

func (k plus) splitLinear(*Kernel) Split {
	a := k.a.SplitLinear()
	b := k.b.SplitLinear()
	return Split{Linear: append(a.Linear, b.Linear...), Constant: a.Constant + b.Constant, Rest: SumOf(a.Rest, b.Rest)}
}

func (plus) libsvmForm(parts []LIBSVMForm) (LIBSVMForm, bool) { return parts[0].plus(parts[1]) }

func (plus) backward(t tile, g *gradient) {
	g.parts[0].add(t)
	g.parts[1].add(t)
}
