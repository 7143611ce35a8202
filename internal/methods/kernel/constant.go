package kernel

import (
	"math/big"

	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// constant is c, on points of any type.
type constant struct{ c float64 }

func init() { register(constant{}) }

// Constant returns the kernel whose every value is c.
func Constant(c float64) *Kernel {
	requireMultiplier("Constant's value", c)
	return newKernel(constant{c: c})
}

func (constant) kind() kind {
	return kind{
		name:    "constant",
		build:   func(s Spec) *Kernel { return Constant(s.Numbers[0]) },
		numbers: []number{tunable("constant")},
		psd:     true,
		bounded: true,
		sparse:  true,
	}
}

func (k constant) spec() Spec               { return Spec{Numbers: []float64{k.c}} }
func (k constant) name() string             { return words.Call("Constant", k.c) }
func (k constant) formula() formula.Formula { return formula.Number(k.c) }

func (k constant) prepare(X sample.Sample) points {
	X.CheckIfDense()
	return constantPoints(k.c)
}

func (constant) backward(t tile, g *gradient) { g.own[0] += simd.Sum(t.W.Data) }

func (k constant) splitLinear(*Kernel) Split { return Split{Constant: k.c} }

func (constant) vcDimension(int) *big.Int { return big.NewInt(1) }

func (k constant) libsvmForm([]LIBSVMForm) (LIBSVMForm, bool) { return constantForm(k.c), true }

type constantPoints float64

func (p constantPoints) cost() int                   { return 0 }
func (p constantPoints) at(int, points, int) float64 { return float64(p) }

func (p constantPoints) bind(columns []int) block {
	row := num.Repeat(float64(p), len(columns))
	return func(dst []float64, ld int, _ points, rows []int, j0, j1 int) {
		for r := range rows {
			copy(dst[r*ld:], row[j0:j1])
		}
	}
}
