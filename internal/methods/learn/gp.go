package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// GP is Gaussian process regression (Rasmussen and Williams, 2006, algorithm 2.1).
type GP struct {
	Noise        float64 // its variance
	ScaleTargets bool
	Tune         bool
}

// Traits implements Method.
func (o GP) Traits() Traits {
	if o.Tune {
		return Traits{Name: "GP", Setting: "tuned", NoTable: true}
	}
	return Traits{Name: "GP", Setting: o.Regularizer().String()}
}

// Regularizer implements Regularized.
func (o GP) Regularizer() Regularizer { return Regularizer{Symbol: "noise", Value: o.Noise} }

// WithRegularizer implements Regularized.
func (o GP) WithRegularizer(noise float64) Method {
	o.Noise = noise
	return o
}

// Check implements Method.
func (o GP) Check() { require.NonNegative("the noise's variance", o.Noise) }

// Fit implements Method.
func (o GP) Fit(t *Training) Solution {
	result := &GPResult{Noise: o.Noise, Scale: 1}
	s := Solution{Result: result}
	mean := 0.0
	if o.ScaleTargets {
		column := sample.Scalars(t.Targets)
		scaling := Scaler{Standardize: true}.Learn(column)
		mean = scaling.Shift[0]
		result.Scale = scaling.Divisor[0]
		t.Targets = slices.Concat(scaling.Apply(column)...)
	}
	poll := t.Poll
	if o.Tune {
		t.Gram(7, "use a subsample", t.cancelOnly())
		t.kernel, result.Noise, s.Iterations = o.tune(t, t.Part(0, 0.95))
		t.Points = t.kernel.Prepare(t.X)
		poll = t.Part(0.95, 1)
	}
	L := t.Gram(1, "use a subsample, or Ridge with Landmarks(m)", progress.Part(poll, 0, 0.1))
	L.AddDiagonal(result.Noise)
	if !factorDefinite(L, progress.Part(poll, 0.1, 1)) {
		failSingular(result.Noise)
	}
	α := L.Solve(t.Targets)
	if !(t.solveError(kernel.Term{Coef: α}, num.Repeat(result.Noise, t.N), t.Targets) <= worstError) {
		failSingular(result.Noise)
	}
	result.LogLikelihood = logLikelihood(L, α, t.Targets)
	floats.Scale(result.Scale, α)
	s.Terms = []kernel.Term{{Coef: α, Bias: mean}}
	return s
}

func failSingular(noise float64) {
	fail.Now("the GP's covariance is singular, or within rounding of it, with a noise of %v, as it is when points "+
		"repeat or lie close, or the kernel's values are huge; raise Noise, or %s", noise, require.ScaleFeatures)
}

// logLikelihood returns log N(targets | 0, LLᵀ), given α = (LLᵀ)⁻¹·targets.
func logLikelihood(L *linalg.Sym, α, targets []float64) float64 {
	total := -simd.Dot(α, targets)/2 - float64(L.N)*math.Log(2*math.Pi)/2
	for _, d := range L.Diagonal() {
		total -= math.Log(d)
	}
	return total
}
