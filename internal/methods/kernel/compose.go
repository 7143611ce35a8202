package kernel

import (
	"reflect"

	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// compose is k(f(x), f(z)), for a user's function f.
type compose struct {
	k *Kernel
	f *Function
}

func init() { register(compose{}) }

// Compose returns k on the points that f.Map gives.
func Compose(k *Kernel, f *Function) *Kernel { return newKernel(compose{k: k, f: f}) }

func (compose) kind() kind {
	return kind{
		name:    "compose",
		build:   func(s Spec) *Kernel { return Compose(s.Parts[0], s.Function) },
		parts:   1,
		opaque:  true,
		psd:     true,
		bounded: true,
	}
}

func (c compose) spec() Spec   { return Spec{Parts: []*Kernel{c.k}, Function: c.f} }
func (c compose) name() string { return c.k.nameWithin(formula.Atom) + " ∘ " + c.f.Name }

func (c compose) formula() formula.Formula {
	symbol := formula.Symbol(c.f.Name, `\varphi`)
	return c.k.formula.Through(formula.Write(formula.Atom, "%[1]v($x)", "%[1]v($x)", symbol))
}

func (c compose) mapPoints(X sample.Sample) sample.Sample {
	X.CheckIfDense()
	return c.f.Map(X)
}

func (c compose) prepare(X sample.Sample) points { return c.k.def.prepare(c.mapPoints(X)) }

func (c compose) splitLinear(*Kernel) Split { return c.k.SplitLinear().through(c.mapPoints) }

func (compose) distributes() {}

func (compose) partTypes(s Spec, _ reflect.Type) []reflect.Type { return []reflect.Type{s.Function.To} }

func (c compose) backward(t tile, g *gradient) {
	g.parts[0].add(t.through(c.mapPoints))
	t.stretchByDifferences(g.kernel)
}
