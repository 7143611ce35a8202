package kernel

import (
	"math"

	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// chiSquared is exp(−γ Σᵢ (xᵢ − zᵢ)² / (xᵢ + zᵢ)), on histograms.
type chiSquared struct{ γ float64 }

func init() { register(chiSquared{}) }

// ChiSquared returns the exponential χ² kernel of rate γ.
func ChiSquared(γ float64) *Kernel {
	require.Positive("ChiSquared's γ", γ)
	return newKernel(chiSquared{γ: γ})
}

func (chiSquared) kind() kind {
	return kind{
		name:    "chi-squared",
		build:   func(s Spec) *Kernel { return ChiSquared(s.Numbers[0]) },
		accepts: sample.IsDense,
		numbers: []number{{name: "gamma", max: math.Inf(1), unit: -1}},
		psd:     true,
	}
}

func (k chiSquared) spec() Spec   { return Spec{Numbers: []float64{k.γ}} }
func (k chiSquared) name() string { return words.Call("ChiSquared", k.γ) }

func (k chiSquared) formula() formula.Formula {
	return formula.Write(formula.Atom,
		"exp(−%[1]v·Σᵢ ($xᵢ − $zᵢ)² / ($xᵢ + $zᵢ))",
		`\exp\left(-%[1]v\sum_i \frac{({$x}_i - {$z}_i)^2}{{$x}_i + {$z}_i}\right)`, k.γ)
}

func (k chiSquared) prepare(X sample.Sample) points {
	return mapped(chiSquaredDistances(X), decay(k.γ))
}

func chiSquaredDistances(X sample.Sample) points {
	return histograms("ChiSquared", X, termSums(X, simd.ChiSquared))
}

func (k chiSquared) backward(t tile, g *gradient) {
	t = t.times(t.values(g.kernel))
	g.own[0] -= t.sum(t.fill(chiSquaredDistances))
	t.stretchTerms(-k.γ, simd.ChiSquared.Term)
}
