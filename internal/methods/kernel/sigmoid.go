package kernel

import (
	"math"
	"math/big"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/libsvm"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// sigmoid is tanh(β0⟨x, z⟩ + β1). It is not positive semidefinite on every sample.
type sigmoid struct{ β0, β1 float64 }

func init() { register(sigmoid{}) }

// Sigmoid returns the sigmoid kernel of slope β0 and offset β1.
func Sigmoid(β0, β1 float64) *Kernel {
	require.Finite("Sigmoid's β0", β0)
	require.Finite("Sigmoid's β1", β1)
	return newKernel(sigmoid{β0: β0, β1: β1})
}

func (sigmoid) kind() kind {
	return kind{
		name:    "sigmoid",
		build:   func(s Spec) *Kernel { return Sigmoid(s.Numbers[0], s.Numbers[1]) },
		accepts: sample.IsDense,
		numbers: []number{
			{name: "beta0", min: math.Inf(-1), max: math.Inf(1), fixed: true},
			{name: "beta1", min: math.Inf(-1), max: math.Inf(1), fixed: true},
		},
		sparse: true,
	}
}

func (k sigmoid) spec() Spec   { return Spec{Numbers: []float64{k.β0, k.β1}} }
func (k sigmoid) name() string { return words.Call("Sigmoid", k.β0, k.β1) }

func (k sigmoid) formula() formula.Formula {
	sign := formula.Literal("+", "+")
	if k.β1 < 0 {
		sign = formula.Literal("−", "-")
	}
	return formula.Write(formula.Atom,
		"tanh(%[1]v·⟨$x, $z⟩ %[2]v %[3]v)", `\tanh\left(%[1]v\,\langle $x, $z\rangle %[2]v %[3]v\right)`,
		k.β0, sign, math.Abs(k.β1))
}

func (k sigmoid) prepare(X sample.Sample) points {
	return mapped(dots(X), func(row []float64) {
		for i, v := range row {
			row[i] = math.Tanh(k.β0*v + k.β1)
		}
	})
}

func (k sigmoid) vcDimension(int) *big.Int {
	if k.β0 == 0 { // the kernel is constant
		return big.NewInt(1)
	}
	return nil
}

func (k sigmoid) libsvmForm([]LIBSVMForm) (LIBSVMForm, bool) {
	return LIBSVMForm{Factor: 1, Kernel: libsvm.Kernel{Type: libsvm.Sigmoid, Gamma: k.β0, Coef0: k.β1}}, true
}

func (k sigmoid) backward(t tile, g *gradient) {
	slopes := t.values(g.kernel)
	num.Apply(slopes, func(tanh float64) float64 { return 1 - tanh*tanh })
	t = t.times(slopes)
	g.own[0] += t.sum(t.fill(dots))
	g.own[1] += simd.Sum(t.W.Data)
	floats.Scale(k.β0, t.W.Data)
	t.stretchDots()
}
