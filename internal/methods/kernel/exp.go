package kernel

import (
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// exp is exp(k(x, z)).
type exp struct{ k *Kernel }

func init() { register(exp{}) }

// Exp returns the exponential of a kernel.
func Exp(k *Kernel) *Kernel { return newKernel(exp{k: k}) }

func (exp) kind() kind {
	return kind{
		name:   "exp",
		build:  func(s Spec) *Kernel { return Exp(s.Parts[0]) },
		parts:  1,
		psd:    true,
		sparse: true,
	}
}

func (e exp) spec() Spec   { return Spec{Parts: []*Kernel{e.k}} }
func (e exp) name() string { return e.k.method("Exp") }

func (e exp) formula() formula.Formula {
	return formula.Write(formula.Atom, "exp(%[1]v)", `\exp\left(%[1]v\right)`, e.k.formula)
}

func (e exp) prepare(X sample.Sample) points {
	return mapped(e.k.def.prepare(X), func(row []float64) { simd.Exp(row, row, 1) })
}

func (exp) backward(t tile, g *gradient) { g.parts[0].add(t.times(t.values(g.kernel))) }
