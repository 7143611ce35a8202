package kernel

import (
	"math"
	"math/big"
	"math/rand/v2"

	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// laplacian is exp(−‖x − z‖₁ / σ).
type laplacian struct{ σ float64 }

func init() { register(laplacian{}) }

// Laplacian returns the Laplacian kernel of width σ, with the Manhattan norm.
func Laplacian(σ float64) *Kernel {
	requireLength("Laplacian's width σ", σ)
	return newKernel(laplacian{σ: σ})
}

func (laplacian) kind() kind {
	return kind{
		name:    "laplacian",
		build:   func(s Spec) *Kernel { return Laplacian(s.Numbers[0]) },
		accepts: sample.IsDense,
		numbers: []number{widthParam("sigma")},
		psd:     true,
		bounded: true,
	}
}

func (k laplacian) spec() Spec   { return Spec{Numbers: []float64{k.σ}} }
func (k laplacian) name() string { return words.Call("Laplacian", k.σ) }

func (k laplacian) formula() formula.Formula {
	return formula.Write(formula.Atom,
		"exp(−‖$x − $z‖₁ / %[1]v)", `\exp\left(-\frac{\lVert $x - $z\rVert_1}{%[1]v}\right)`, k.σ)
}

func (k laplacian) prepare(X sample.Sample) points { return mapped(manhattan(X), decay(1/k.σ)) }

func manhattan(X sample.Sample) points { return termSums(X, simd.Manhattan) }

// The methods below are optional: see abilities.go.

func (k laplacian) backward(t tile, g *gradient) {
	t = t.times(t.values(g.kernel))
	g.own[0] += t.sum(t.fill(manhattan)) / (k.σ * k.σ)
	t.stretchTerms(-1/k.σ, func(x, z float64) float64 { return math.Abs(x - z) })
}

// drawFrequency draws each coordinate from a Cauchy distribution.
func (k laplacian) drawFrequency(ω []float64, random *rand.Rand) {
	for j := range ω {
		ω[j] = 1 / k.σ * math.Tan(math.Pi*(random.Float64()-0.5))
	}
}

func (laplacian) vcDimension(int) *big.Int { return nil }
