package kernel

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// rationalQuadratic is (1 + ‖x − z‖² / 2αℓ²)^−α.
type rationalQuadratic struct{ α, ℓ float64 }

func init() { register(rationalQuadratic{}) }

// RationalQuadratic returns the rational quadratic kernel of shape α and length scale ℓ.
func RationalQuadratic(α, ℓ float64) *Kernel {
	require.Positive("RationalQuadratic's α", α)
	requireLength("RationalQuadratic's length scale", ℓ)
	k := rationalQuadratic{α: α, ℓ: ℓ}
	require.Positive("RationalQuadratic's 1/(2αℓ²)", k.rate())
	return newKernel(k)
}

func (rationalQuadratic) kind() kind {
	return kind{
		name:    "rational-quadratic",
		build:   func(s Spec) *Kernel { return RationalQuadratic(s.Numbers[0], s.Numbers[1]) },
		accepts: sample.IsDense,
		numbers: []number{tunable("alpha"), widthParam("length")},
		psd:     true,
		bounded: true,
		sparse:  true,
	}
}

func (k rationalQuadratic) spec() Spec   { return Spec{Numbers: []float64{k.α, k.ℓ}} }
func (k rationalQuadratic) name() string { return words.Call("RationalQuadratic", k.α, k.ℓ) }

func (k rationalQuadratic) formula() formula.Formula {
	return formula.Write(formula.Product,
		"(1 + ‖$x − $z‖² / (2·%[1]v·%[2]v))^−%[1]v",
		`\left(1 + \frac{\lVert $x - $z\rVert^2}{2\cdot %[1]v\cdot %[2]v}\right)^{-%[1]v}`,
		k.α, formula.Squared(k.ℓ))
}

// rate returns 1/(2αℓ²).
func (k rationalQuadratic) rate() float64 { return 1 / (k.ℓ * k.ℓ) / (2 * k.α) }

func (k rationalQuadratic) prepare(X sample.Sample) points {
	return mapped(squaredDistances(X), k.profile)
}

func (k rationalQuadratic) profile(row []float64) {
	rate := k.rate()
	for i, d := range row {
		row[i] = math.Log1p(rate * d)
	}
	simd.Exp(row, row, -k.α)
}

// drawFrequency uses that the kernel is a mixture of Gaussians, whose 1/σ² has a gamma distribution.
func (k rationalQuadratic) drawFrequency(ω []float64, random *rand.Rand) {
	drawNormal(ω, math.Sqrt(drawGamma(k.α, random))/k.ℓ, random)
}

func (rationalQuadratic) vcDimension(int) *big.Int { return nil }

func (k rationalQuadratic) backward(t tile, g *gradient) {
	rate := k.rate()
	byLogRate := t.throughDistances(func(row []float64) {
		logs := slices.Clone(row)
		num.Apply(logs, func(d float64) float64 { return math.Log1p(rate * d) })
		simd.Exp(row, logs, -k.α)
		g.own[0] -= t.sum(num.Products(row, logs)) // α as the exponent
		simd.Exp(row, logs, -k.α-1)
		floats.Scale(-k.α*rate, row)
	})
	g.own[0] -= byLogRate / k.α
	g.own[1] -= 2 * byLogRate / k.ℓ
}
