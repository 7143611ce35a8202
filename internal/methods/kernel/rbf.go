package kernel

import (
	"math/big"
	"math/rand/v2"

	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// rbf is the Gaussian kernel exp(−‖x − z‖² / 2σ²).
type rbf struct{ σ float64 }

func init() { register(rbf{}) }

// RBF returns the Gaussian kernel of width σ.
func RBF(σ float64) *Kernel {
	requireLength("RBF's width σ", σ)
	return newKernel(rbf{σ: σ})
}

func (rbf) kind() kind {
	return kind{
		name:    "rbf",
		build:   func(s Spec) *Kernel { return RBF(s.Numbers[0]) },
		accepts: sample.IsDense,
		numbers: []number{widthParam("sigma")},
		psd:     true,
		bounded: true,
		sparse:  true,
	}
}

func (k rbf) spec() Spec   { return Spec{Numbers: []float64{k.σ}} }
func (k rbf) name() string { return words.Call("RBF", k.σ) }

func (k rbf) formula() formula.Formula {
	return formula.Write(formula.Atom,
		"exp(−‖$x − $z‖² / (2·%[1]v²))",
		`\exp\left(-\frac{\lVert $x - $z\rVert^2}{2\cdot %[2]v}\right)`,
		k.σ, formula.Squared(k.σ))
}

func (k rbf) prepare(X sample.Sample) points { return mapped(squaredDistances(X), k.profile) }

func (k rbf) profile(row []float64) { simd.Exp(row, row, -k.gamma()) }

func (k rbf) gamma() float64 { return 1 / (2 * k.σ * k.σ) }

// The methods below are optional: see abilities.go. So is profile, above.

func (k rbf) backward(t tile, g *gradient) {
	g.own[0] -= 2 / k.σ * t.throughDistances(rbfGamma{γ: k.gamma()}.slope)
}

func (k rbf) drawFrequency(ω []float64, random *rand.Rand) { drawNormal(ω, 1/k.σ, random) }

func (rbf) vcDimension(int) *big.Int { return nil }

func (k rbf) libsvmForm([]LIBSVMForm) (LIBSVMForm, bool) { return rbfForm(k.gamma()), true }

// RBFRate returns 1/2σ² for a width that is called name, and fails if that is out of range.
func RBFRate(name string, σ float64) float64 {
	requireLength(name, σ)
	return rbf{σ: σ}.gamma()
}
