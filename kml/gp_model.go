package kml

import (
	"reflect"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
)

// GPModel is a fitted [GP]. Predict gives the posterior mean. With ScaleTargets, its Kernel is that of
// the standardised targets; everything else, and the summary's kernel, is in the targets' own units.
type GPModel[T any] struct{ regressor[T] }

func gpResult(m *learn.Model) *learn.GPResult { return m.Result.(*learn.GPResult) }

func posteriorOf(m *learn.Model) learn.Posterior { return gpResult(m).Posterior(m) }

// Variance returns the posterior variance of f at each point. Add Noise for that
// of a new observation.
func (m *GPModel[T]) Variance(X []T) Vec { return posteriorOf(m.core()).Variance(sample.Of(X)) }

// Covariance returns the posterior covariance matrix of f at the points.
func (m *GPModel[T]) Covariance(X []T) *mat.Dense {
	return linalg.Dense(posteriorOf(m.core()).Covariance(sample.Of(X)).Dense())
}

// Sample returns n draws of f from the posterior, each with a value for every point.
func (m *GPModel[T]) Sample(X []T, n int, seed int64) []Vec {
	return posteriorOf(m.core()).Sample(sample.Of(X), n, seed)
}

// Noise returns the variance of the noise, in the targets' units. With RowNoise it is their mean.
func (m *GPModel[T]) Noise() float64 {
	result := gpResult(m.core())
	return result.Noise * num.Square(result.Scales[0])
}

// RowNoise returns the variance of each training row's noise, or nil if they all have the same.
func (m *GPModel[T]) RowNoise() Vec { return gpResult(m.core()).RowVariances() }

// LogLikelihood returns the log marginal likelihood of the training targets, standardised if the
// learner scaled them. With Landmarks it is a lower bound on that.
func (m *GPModel[T]) LogLikelihood() float64 { return gpResult(m.core()).LogLikelihood }

// Warnings says if tuning ended on a flat model, on a limit or unconverged. The summary shows them too.
func (m *GPModel[T]) Warnings() []string { return cloneStrings(gpResult(m.core()).Warnings) }

// Learner returns the learner that has the tuned values and does not tune. On the same data it gives
// this model again. Any scaling of the features is now a part of its kernel.
func (m *GPModel[T]) Learner() GPLearner[T] {
	setup, options := untuned(m.outcome)
	return GPLearner[T]{setup: setup, options: options}
}

func untuned(o outcome) (setup learn.Setup, options learn.GP) {
	setup.KernelErr = Try(func() { setup, options = gpResult(o.core()).Learner(o.core()) })
	return setup, options
}

// Terms splits f by the [Kernel.Terms] of its kernel, such as a trend and a season. Their
// predictions and the model's Bias add up to its own.
func (m *GPModel[T]) Terms() []GPTerm[T] {
	posteriors := gpResult(m.core()).Terms(m.core())
	terms := make([]GPTerm[T], len(posteriors))
	for i := range terms {
		terms[i].posterior = &posteriors[i]
	}
	return terms
}

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *GPModel[T]) UnmarshalBinary(data []byte) error { return m.slot().unmarshal(data) }

func (m *GPModel[T]) slot() slot {
	return slot{outcome: &m.outcome, point: reflect.TypeFor[T](), like: (*learn.GPResult)(nil)}
}

// GPTerm is the part of a GP's f that one summand of its kernel stands for. It is in the targets' units.
type GPTerm[T any] struct {
	_         [0]func()
	posterior *learn.Posterior
}

func termOf(p *learn.Posterior) *learn.Posterior {
	if p == nil {
		fail.Now("the term is a zero value; get one from a GP's Terms")
	}
	return p
}

// Name returns that of the summand.
func (g GPTerm[T]) Name() string { return termOf(g.posterior).Name() }

// Predict returns the part's posterior mean at each point.
func (g GPTerm[T]) Predict(X []T) Vec { return termOf(g.posterior).Mean(sample.Of(X)) }

// Variance returns the part's posterior variance at each point. Where two parts could each
// explain the data, both are less certain than their sum.
func (g GPTerm[T]) Variance(X []T) Vec { return termOf(g.posterior).Variance(sample.Of(X)) }

// MultiGPModel is a [GP] that is fitted to several targets.
type MultiGPModel[T any] struct{ model[T] }

func multiGPResult(m *learn.Model) *learn.MultiGPResult { return m.Result.(*learn.MultiGPResult) }

// Predict returns a row for each point, with each target's posterior mean.
func (m *MultiGPModel[T]) Predict(X []T) []Vec { return m.core().Outputs(sample.Of(X)) }

// Variance returns a row for each point, with the posterior variance of each target's f.
func (m *MultiGPModel[T]) Variance(X []T) []Vec {
	return multiGPResult(m.core()).Variances(m.core(), sample.Of(X))
}

// Noise returns the variance of the noise, in each target's units.
func (m *MultiGPModel[T]) Noise() Vec {
	return multiGPResult(m.core()).InUnits(multiGPResult(m.core()).Noise)
}

// LogLikelihood returns the sum over the targets of [GPModel.LogLikelihood].
func (m *MultiGPModel[T]) LogLikelihood() float64 { return multiGPResult(m.core()).LogLikelihood }

// Warnings says if tuning ended on a flat model, on a limit or unconverged.
func (m *MultiGPModel[T]) Warnings() []string { return cloneStrings(multiGPResult(m.core()).Warnings) }

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *MultiGPModel[T]) UnmarshalBinary(data []byte) error { return m.slot().unmarshal(data) }

func (m *MultiGPModel[T]) slot() slot {
	return slot{outcome: &m.outcome, point: reflect.TypeFor[T](), like: (*learn.MultiGPResult)(nil)}
}

func cloneStrings(s []string) []string { return slices.Clone(s) }
