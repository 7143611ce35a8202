package kml

import (
	"context"
	"reflect"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
)

// GP returns Gaussian process regression: the targets are f(x) plus Gaussian
// noise, and f has the prior mean 0 and the covariance k. By default the noise's
// variance is 0.01. It is scikit-learn's GaussianProcessRegressor.
func GP[T any](k Kernel[T]) GPLearner[T] {
	options := learn.GP{Noise: 0.01}
	return GPLearner[T]{setup: setupFor(k.anyKernel), options: options}
}

// GPLearner is made by [GP]. Each option returns a copy.
type GPLearner[T any] struct {
	setup   learn.Setup
	options learn.GP
}

func (l GPLearner[T]) plan(T, float64) learn.Learner { return l.setup.With(l.options) }

// Name returns a short description, with the kernel's name.
func (l GPLearner[T]) Name() string { return l.setup.With(l.options).Name() }

// String returns the learner's name.
func (l GPLearner[T]) String() string { return l.Name() }

// Noise sets the variance of the noise, scikit-learn's alpha.
func (l GPLearner[T]) Noise(variance float64) GPLearner[T] {
	l.options.Noise = variance
	return l
}

// ScaleTargets puts the prior and the noise on standardised targets, as
// scikit-learn's normalize_y does. The model still answers in the targets' units.
func (l GPLearner[T]) ScaleTargets() GPLearner[T] {
	l.options.ScaleTargets = true
	return l
}

// Tune has Fit maximise the marginal likelihood over the noise, an overall factor, and those of
// the kernel's Params that are not fixed, within their limits. The search is local,
// starting from the given values. The model's Kernel and Noise say what it found.
// The noise stays above 1e-10 of the targets' mean square, so use ScaleTargets for
// targets that lie far from 0.
func (l GPLearner[T]) Tune() GPLearner[T] {
	l.options.Tune = true
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l GPLearner[T]) Preprocess(s Scaler[T]) GPLearner[T] {
	l.setup.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l GPLearner[T]) Context(ctx context.Context) GPLearner[T] {
	l.setup.Watcher.Context = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l GPLearner[T]) Progress(report func(done float64)) GPLearner[T] {
	l.setup.Watcher.Report = report
	return l
}

// Fit conditions the process on the points X with the targets t.
func (l GPLearner[T]) Fit(X []T, t []float64) *GPModel[T] {
	m := &GPModel[T]{}
	m.outcome = fit(l.setup.With(l.options), X, t)
	return m
}

// GPModel is a fitted [GP]. Predict gives the posterior mean.
type GPModel[T any] struct{ regressor[T] }

func gpResult(m *learn.Model) *learn.GPResult { return m.Result.(*learn.GPResult) }

// Variance returns the posterior variance of f at each point. Add Noise for that
// of a new observation.
func (m *GPModel[T]) Variance(X []T) Vec { return gpResult(m.core()).Variance(m.core(), sample.Of(X)) }

// Covariance returns the posterior covariance matrix of f at the points.
func (m *GPModel[T]) Covariance(X []T) *mat.Dense {
	return linalg.Dense(gpResult(m.core()).Covariance(m.core(), sample.Of(X)).Dense())
}

// Sample returns n draws of f from the posterior, each with a value for every point.
func (m *GPModel[T]) Sample(X []T, n int, seed int64) []Vec {
	return gpResult(m.core()).Sample(m.core(), sample.Of(X), n, seed)
}

// Noise returns the variance of the noise, in the targets' units.
func (m *GPModel[T]) Noise() float64 {
	result := gpResult(m.core())
	return result.Noise * num.Square(result.Scale)
}

// LogLikelihood returns the log marginal likelihood of the training targets,
// standardised if the learner scaled them.
func (m *GPModel[T]) LogLikelihood() float64 { return gpResult(m.core()).LogLikelihood }

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *GPModel[T]) UnmarshalBinary(data []byte) error { return m.slot().unmarshal(data) }

func (m *GPModel[T]) slot() slot {
	return slot{outcome: &m.outcome, point: reflect.TypeFor[T](), like: (*learn.GPResult)(nil)}
}
