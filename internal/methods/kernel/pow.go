package kernel

import (
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
)

// pow is k(x, z)ⁿ.
type pow struct {
	k *Kernel
	n int
}

func init() { register(pow{}) }

// Pow returns the nth power of a kernel.
func Pow(k *Kernel, n int) *Kernel {
	require.AtLeast("Pow's exponent", n, 0)
	return newKernel(pow{k: k, n: n})
}

func (pow) kind() kind {
	return kind{
		name:    "pow",
		build:   func(s Spec) *Kernel { return Pow(s.Parts[0], whole(s.Numbers[0])) },
		numbers: []number{{}},
		parts:   1,
		psd:     true,
		sparse:  true,
	}
}

func (p pow) spec() Spec               { return Spec{Numbers: []float64{float64(p.n)}, Parts: []*Kernel{p.k}} }
func (p pow) name() string             { return p.k.method("Pow", p.n) }
func (p pow) formula() formula.Formula { return p.k.formula.Pow(p.n) }

func (p pow) prepare(X sample.Sample) points {
	return mapped(p.k.def.prepare(X), func(row []float64) {
		for i, v := range row {
			row[i] = num.Power(v, p.n)
		}
	})
}

func (p pow) libsvmForm(parts []LIBSVMForm) (LIBSVMForm, bool) { return parts[0].pow(p.n) }

func (p pow) backward(t tile, g *gradient) {
	slopes := t.values(p.k)
	num.Apply(slopes, func(v float64) float64 { return float64(p.n) * num.Power(v, p.n-1) })
	g.parts[0].add(t.times(slopes))
}
