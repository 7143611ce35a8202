package kernel

import (
	"math"
	"math/big"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// rbfGamma is the Gaussian kernel as LIBSVM writes it, exp(−γ‖x − z‖²).
type rbfGamma struct{ γ float64 }

func init() { register(rbfGamma{}) }

// RBFGamma returns the Gaussian kernel of rate γ.
func RBFGamma(γ float64) *Kernel {
	require.Positive("RBFGamma's γ", γ)
	return newKernel(rbfGamma{γ: γ})
}

func (rbfGamma) kind() kind {
	return kind{
		name:    "rbf-gamma",
		build:   func(s Spec) *Kernel { return RBFGamma(s.Numbers[0]) },
		accepts: sample.IsDense,
		numbers: []number{{name: "gamma", max: math.Inf(1), unit: -2}},
		psd:     true,
		bounded: true,
		sparse:  true,
	}
}

func (k rbfGamma) spec() Spec   { return Spec{Numbers: []float64{k.γ}} }
func (k rbfGamma) name() string { return words.Call("RBFGamma", k.γ) }

func (k rbfGamma) formula() formula.Formula {
	return formula.Write(formula.Atom, "exp(−%[1]v·‖$x − $z‖²)", `\exp\left(-%[1]v\,\lVert $x - $z\rVert^2\right)`, k.γ)
}

func (k rbfGamma) prepare(X sample.Sample) points { return mapped(squaredDistances(X), k.profile) }

func (k rbfGamma) profile(row []float64) { simd.Exp(row, row, -k.γ) }

func (k rbfGamma) drawFrequency(ω []float64, random *rand.Rand) {
	drawNormal(ω, math.Sqrt(2*k.γ), random)
}

func (rbfGamma) vcDimension(int) *big.Int { return nil }

func (k rbfGamma) libsvmForm([]LIBSVMForm) (LIBSVMForm, bool) { return rbfForm(k.γ), true }

// slope replaces each squared distance by the kernel's derivative by it.
func (k rbfGamma) slope(row []float64) {
	k.profile(row)
	floats.Scale(-k.γ, row)
}

func (k rbfGamma) backward(t tile, g *gradient) { g.own[0] += t.throughDistances(k.slope) / k.γ }
