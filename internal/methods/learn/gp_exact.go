package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// This file is exact regression: Rasmussen and Williams (2006), algorithm 2.1 and equation 5.9.

// conditioned is the solution of Cα = t for each target, where C = K + the noise.
type conditioned struct {
	L             *linalg.Sym // C's Cholesky factor
	α             [][]float64
	logLikelihood float64
}

// condition overwrites K.
func (d gpData) condition(K *linalg.Sym, noise float64, poll linalg.Poll) conditioned {
	for i, share := range d.shares {
		K.Row(i)[i] += noise * share
	}
	if !factorDefinite(K, poll) {
		failSingular(noise * floats.Min(d.shares))
	}
	c := conditioned{L: K, α: solveEach(K, d.targets)}
	for n, α := range c.α {
		c.logLikelihood += logDensity(K, α, d.targets[n])
	}
	return c
}

// solveEach returns (LLᵀ)⁻¹b for each b.
func solveEach(L *linalg.Sym, sides [][]float64) [][]float64 {
	solutions := make([][]float64, len(sides))
	parallel.ForSized(len(sides), L.N*L.N, func(k int) { solutions[k] = L.Solve(sides[k]) })
	return solutions
}

// logDensity returns log N(targets | 0, LLᵀ), given α = (LLᵀ)⁻¹·targets.
func logDensity(L *linalg.Sym, α, targets []float64) float64 {
	total := -simd.Dot(α, targets)/2 - float64(L.N)*math.Log(2*math.Pi)/2
	for _, d := range L.Diagonal() {
		total -= math.Log(d)
	}
	return total
}

// fitExactGP returns each target's posterior mean, and sets the result's likelihood.
func fitExactGP(t *Training, data gpData, at setting, result *GPResult, poll linalg.Poll) (terms []kernel.Term) {
	K := t.Gram(1, "use Landmarks(m)", progress.Part(poll, 0, 0.1))
	c := data.condition(K, at.noise, progress.Part(poll, 0.1, 1))
	result.LogLikelihood = c.logLikelihood
	for n, α := range c.α {
		f := kernel.Term{Coef: α}
		if !(t.solveError(f, num.Scaled(at.noise, data.shares), data.targets[n]) <= worstError) {
			failSingular(at.noise * floats.Min(data.shares))
		}
		terms = append(terms, f)
	}
	return terms
}

// exactGP is the evidence of exact regression.
type exactGP struct{ gpData }

func (e exactGP) at(s setting, poll linalg.Poll) evaluation {
	K := s.kernel.Prepare(e.X).Gram(poll)
	diagonal := K.Diagonal()
	c := e.condition(K, s.noise, poll)
	for n, α := range c.α { // stay well inside the region where the final fit passes its checks
		if !(roundingError(diagonal, α) <= worstError/100*num.MaxAbs(e.targets[n])) {
			failSingular(s.noise)
		}
	}
	gradient := func(d kernel.Derivatives) (byKernel []float64, byLogNoise float64) {
		// The derivative by C is −½W, for W = Σ (C⁻¹ − ααᵀ) over the targets.
		count := float64(len(c.α))
		W := c.L.Inverse(poll)
		W.AddOuter(-1/count, linalg.Transpose(sample.Matrix(c.α)), poll)
		byKernel = num.Scaled(-count/2, d.OfGram(e.X, W))
		return byKernel, -count / 2 * s.noise * floats.Dot(W.Diagonal(), e.shares)
	}
	return evaluation{value: c.logLikelihood, gradient: gradient}
}
