package kml

import (
	"context"
	"reflect"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// GPClassifier returns Gaussian process classification by Laplace's method: the log-odds f has the
// prior mean 0 and the covariance k. With more than two classes, each has an f against the rest. It is
// scikit-learn's GaussianProcessClassifier, but tunes only with Tune, and then one kernel for all classes.
//
// The kernel's height matters: under RBF(σ) alone, log-odds beyond ±2 are unlikely. Scale it, or Tune.
func GPClassifier[T any](k Kernel[T]) GPClassifierLearner[T] {
	options := learn.GPClassifier{Tuning: learn.DefaultTuning}
	return GPClassifierLearner[T]{setup: setupFor(k.anyKernel), options: options}
}

// GPClassifierLearner is made by [GPClassifier]. Each option returns a copy.
type GPClassifierLearner[T any] struct {
	setup   learn.Setup
	options learn.GPClassifier
}

func (l GPClassifierLearner[T]) plan(T, int) learn.Learner { return l.setup.With(l.options) }

// Name returns a short description, with the kernel's name.
func (l GPClassifierLearner[T]) Name() string { return l.setup.With(l.options).Name() }

// String returns the learner's name.
func (l GPClassifierLearner[T]) String() string { return l.Name() }

// Tune has Fit maximise the approximate marginal likelihood over the kernel's Params, as [GPLearner.Tune] does.
func (l GPClassifierLearner[T]) Tune() GPClassifierLearner[T] {
	l.options.Tune = true
	return l
}

// Starts sets the number of searches that Tune runs; it keeps the best. The first starts from the given
// values, the second from scales that it takes from the data, and the others at random. The default is 2.
func (l GPClassifierLearner[T]) Starts(n int) GPClassifierLearner[T] {
	l.options.Starts = n
	return l
}

// MaxIterations bounds the steps of each of Tune's searches. One that reaches the bound still gives
// a model, with a warning. With 0, the default, it is 1,000.
func (l GPClassifierLearner[T]) MaxIterations(n int) GPClassifierLearner[T] {
	l.options.MaxIterations = n
	return l
}

// Seed sets the seed of the learner's random choices. The default is 0.
func (l GPClassifierLearner[T]) Seed(seed int64) GPClassifierLearner[T] {
	l.options.Seed = seed
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l GPClassifierLearner[T]) Preprocess(s Scaler[T]) GPClassifierLearner[T] {
	l.setup.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l GPClassifierLearner[T]) Context(ctx context.Context) GPClassifierLearner[T] {
	l.setup.Watcher.Context = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l GPClassifierLearner[T]) Progress(report func(done float64)) GPClassifierLearner[T] {
	l.setup.Watcher.Report = report
	return l
}

// Fit trains on the points X with the labels y.
func (l GPClassifierLearner[T]) Fit(X []T, y []int) *GPClassifierModel[T] {
	m := &GPClassifierModel[T]{}
	m.outcome = fit(l.setup.With(l.options), X, y)
	return m
}

// GPClassifierModel is a fitted [GPClassifier]. For two classes, Decision is the posterior mean of the log-odds.
type GPClassifierModel[T any] struct{ classifier[T] }

func laplaceResult(m *learn.Model) *learn.GPClassifierResult {
	return m.Result.(*learn.GPClassifierResult)
}

// Proba returns a row of probabilities for each point, in the order of Classes. They are averaged
// over the posterior, so far from the data they tend to be equal.
func (m *GPClassifierModel[T]) Proba(X []T) []Vec { return m.core().Proba(sample.Of(X)) }

// Variance returns the posterior variance of the log-odds at each point, for two classes.
func (m *GPClassifierModel[T]) Variance(X []T) Vec {
	return logOddsVariance(m.core(), sample.Of(X))
}

func logOddsVariance(m *learn.Model, X sample.Sample) Vec {
	if len(m.Classes) != 2 {
		fail.Now("Variance is for two classes, but the model has %d; Proba takes each class's variance into account",
			len(m.Classes))
	}
	return Column(laplaceResult(m).Variances(m, X), 0)
}

// LogLikelihood returns Laplace's approximation to the log marginal likelihood. With more than two
// classes it is the sum over them.
func (m *GPClassifierModel[T]) LogLikelihood() float64 { return laplaceResult(m.core()).LogLikelihood }

// Warnings says if tuning ended on a flat model, on a limit or unconverged. The summary shows them too.
func (m *GPClassifierModel[T]) Warnings() []string {
	return cloneStrings(laplaceResult(m.core()).Warnings)
}

// Learner returns the learner that has the tuned kernel and does not tune. On the same data it gives
// this model again.
func (m *GPClassifierModel[T]) Learner() GPClassifierLearner[T] { return GPClassifier(m.Kernel()) }

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *GPClassifierModel[T]) UnmarshalBinary(data []byte) error { return m.slot().unmarshal(data) }

func (m *GPClassifierModel[T]) slot() slot {
	return slot{outcome: &m.outcome, point: reflect.TypeFor[T](), like: (*learn.GPClassifierResult)(nil)}
}
