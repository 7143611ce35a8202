package kernel

import (
	"reflect"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// tensor is a(x₁, z₁) · b(x₂, z₂), on pairs.
type tensor struct{ a, b *Kernel }

func init() { register(tensor{}) }

// Tensor returns the tensor product of two kernels.
func Tensor(a, b *Kernel) *Kernel { return newKernel(tensor{a: a, b: b}) }

func (tensor) kind() kind {
	return kind{
		name:    "tensor",
		build:   func(s Spec) *Kernel { return Tensor(s.Parts[0], s.Parts[1]) },
		accepts: sample.IsPair,
		parts:   2,
		psd:     true,
	}
}

func (k tensor) spec() Spec   { return Spec{Parts: []*Kernel{k.a, k.b}} }
func (k tensor) name() string { return words.Call("Tensor", k.a.name, k.b.name) }

func (k tensor) formula() formula.Formula {
	first := formula.Write(formula.Atom, "$x₁", "{$x}^{(1)}")
	second := formula.Write(formula.Atom, "$x₂", "{$x}^{(2)}")
	return k.a.formula.Through(first).Times(k.b.formula.Through(second))
}

func (k tensor) prepare(X sample.Sample) points {
	return &joinedPoints{a: k.a.def.prepare(X.Field(0)), b: k.b.def.prepare(X.Field(1)), join: floats.Mul}
}

func (tensor) partTypes(_ Spec, pair reflect.Type) []reflect.Type {
	return []reflect.Type{pair.Field(0).Type, pair.Field(1).Type}
}

func (k tensor) backward(t tile, g *gradient) {
	first := t.through(func(X sample.Sample) sample.Sample { return X.Field(0) })
	second := t.through(func(X sample.Sample) sample.Sample { return X.Field(1) })
	g.parts[0].add(first.times(second.values(k.b)))
	g.parts[1].add(second.times(first.values(k.a)))
}
