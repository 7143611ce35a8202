package kernel

import (
	"math/big"

	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// linear is ⟨x, z⟩.
type linear struct{}

func init() { register(linear{}) }

// Linear returns the dot product.
func Linear() *Kernel { return newKernel(linear{}) }

func (linear) kind() kind {
	return kind{
		name:    "linear",
		build:   func(Spec) *Kernel { return Linear() },
		accepts: sample.IsDense,
		psd:     true,
		sparse:  true,
	}
}

func (linear) spec() Spec   { return Spec{} }
func (linear) name() string { return "Linear()" }

func (linear) formula() formula.Formula {
	return formula.Write(formula.Atom, "⟨$x, $z⟩", `\langle $x, $z\rangle`)
}

func (linear) prepare(X sample.Sample) points { return dots(X) }

func (linear) splitLinear(*Kernel) Split { return plainDots(0) }

func (linear) vcDimension(n int) *big.Int { return new(big.Int).SetUint64(uint64(n) + 1) }

func (linear) libsvmForm([]LIBSVMForm) (LIBSVMForm, bool) { return polynomialForm(1, 1, 0), true }

func (linear) backward(t tile, _ *gradient) { t.stretchDots() }
