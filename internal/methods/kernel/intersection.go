package kernel

import (
	"math"

	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// intersection is Σᵢ min(xᵢ, zᵢ), on histograms.
type intersection struct{}

func init() { register(intersection{}) }

// Intersection returns the histogram intersection kernel.
func Intersection() *Kernel { return newKernel(intersection{}) }

func (intersection) kind() kind {
	return kind{
		name:    "intersection",
		build:   func(Spec) *Kernel { return Intersection() },
		accepts: sample.IsDense,
		psd:     true,
	}
}

func (intersection) spec() Spec   { return Spec{} }
func (intersection) name() string { return "Intersection()" }

func (intersection) formula() formula.Formula {
	return formula.Write(formula.Sum, "Σᵢ min($xᵢ, $zᵢ)", `\sum_i \min({$x}_i, {$z}_i)`)
}

func (intersection) prepare(X sample.Sample) points {
	return histograms("Intersection", X, eachPair(X, func(x, z sample.Vec) (sum float64) {
		for i, v := range x {
			sum += min(v, z[i])
		}
		return sum
	}))
}

func (intersection) backward(t tile, _ *gradient) { t.stretchTerms(1, math.Min) }
