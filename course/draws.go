package course

import (
	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/proof"
	"github.com/kernelbook/kernelbook/vec"
)

// A checker tries its fixed cases, which teach, and then drawn ones, which an answer cannot remember.
// These draws come from Rand, so a message cites only what the checker passes to Given. That lets a
// checker draw all its cases ahead of its loop, and discard those that are unfair.

// drawInt draws one of lo, lo + 1, …, hi.
func drawInt(p *proof.Proof, lo, hi int) int { return lo + p.Rand().IntN(hi-lo+1) }

// drawFloat draws a number uniformly from [lo, hi).
func drawFloat(p *proof.Proof, lo, hi float64) float64 { return lo + (hi-lo)*p.Rand().Float64() }

// drawVec draws n numbers uniformly from [lo, hi).
func drawVec(p *proof.Proof, n int, lo, hi float64) kml.Vec {
	return vec.Build(n, func(int) float64 { return drawFloat(p, lo, hi) })
}

// drawSeed draws a seed for package datasets.
func drawSeed(p *proof.Proof) int64 { return p.Rand().Int64() }

// drawSpreadSet draws up to 8 points of the plane, in two classes. Their Gram matrix has a condition number of
// at most 50, so that an iterative solver converges quickly. The kernel must have a narrow RBF part.
func drawSpreadSet(p *proof.Proof, k kml.Kernel[kml.Vec], n int) datasets.Set[kml.Vec, int] {
	for {
		X := make([]kml.Vec, n)
		for i := range X {
			X[i] = drawVec(p, 2, -2, 2)
		}
		if λ := k.Gram(X).Eigenvalues(); λ[0] <= 50*λ[n-1] {
			labels := p.Rand().Perm(n)
			for i := range labels {
				labels[i] %= 2
			}
			return datasets.Set[kml.Vec, int]{X: X, Y: labels}
		}
	}
}
