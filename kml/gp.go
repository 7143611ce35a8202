package kml

import (
	"context"

	"github.com/kernelbook/kernelbook/internal/methods/learn"
)

// GP returns Gaussian process regression: the targets are f(x) plus Gaussian
// noise, and f has the prior mean 0 and the covariance k. By default the noise's
// variance is 0.01. It is scikit-learn's GaussianProcessRegressor.
func GP[T any](k Kernel[T]) GPLearner[T] {
	options := learn.GP{Noise: 0.01, Tuning: learn.DefaultTuning}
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

// Noise sets the variance of the noise, scikit-learn's alpha, and undoes RowNoise.
func (l GPLearner[T]) Noise(variance float64) GPLearner[T] {
	l.options.Noise = variance
	l.options.RowNoise = false
	l.setup.Weights = learn.Weights{}
	return l
}

// RowNoise gives each row's noise a known variance, above 0, in place of Noise. The variances are in
// the targets' own units, even with ScaleTargets, and Tune leaves them as they are.
func (l GPLearner[T]) RowNoise(variances []float64) GPLearner[T] {
	l.options.RowNoise = true
	l.options.Noise = 0
	l.setup.Weights = learn.Weights{Rows: cloneVec(variances), AreVariances: true}
	return l
}

// FixNoise has Tune leave the noise as it is.
func (l GPLearner[T]) FixNoise() GPLearner[T] {
	l.options.FixNoise = true
	return l
}

// ScaleTargets puts the prior and the noise on standardised targets, as
// scikit-learn's normalize_y does. The model still answers in the targets' units.
func (l GPLearner[T]) ScaleTargets() GPLearner[T] {
	l.options.ScaleTargets = true
	return l
}

// Tune has Fit maximise the marginal likelihood over the noise and those of the kernel's Params that
// are not fixed, within their limits. Each summand of the kernel that has no factor is given one.
// The model's Kernel, Noise and Learner say what it found, and its Warnings whether it ended on
// a flat model, on a limit or unconverged. The noise stays above 1e-10 of the targets' mean square,
// so use ScaleTargets for targets that lie far from 0.
func (l GPLearner[T]) Tune() GPLearner[T] {
	l.options.Tune = true
	return l
}

// Starts sets the number of searches that Tune runs; it keeps the best. The first starts from the given
// values, the second from scales that it takes from the data, and the others at random. The default is 2.
func (l GPLearner[T]) Starts(n int) GPLearner[T] {
	l.options.Starts = n
	return l
}

// MaxIterations bounds the steps of each of Tune's searches. One that reaches the bound still gives
// a model, with a warning. With 0, the default, it is 1,000.
func (l GPLearner[T]) MaxIterations(n int) GPLearner[T] {
	l.options.MaxIterations = n
	return l
}

// Landmarks makes it the variational sparse GP of Titsias (2009), whose inducing points are m training
// rows drawn at random. Time then grows linearly in the rows, and memory as m². It has variances
// and tuning too, and its LogLikelihood is a lower bound on the exact one.
func (l GPLearner[T]) Landmarks(m int) GPLearner[T] {
	l.options.Landmarks.Use = true
	l.options.Landmarks.Count = m
	return l
}

// Seed sets the seed that draws the landmarks and the random starts. The default is 0.
func (l GPLearner[T]) Seed(seed int64) GPLearner[T] {
	l.options.Landmarks.Seed = seed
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

// FitMany is Fit for several targets: row i of targets belongs to X[i]. They are independent, but share
// the kernel and the noise, and so one factorisation. ScaleTargets scales each on its own.
func (l GPLearner[T]) FitMany(X []T, targets []Vec) *MultiGPModel[T] {
	m := &MultiGPModel[T]{}
	m.outcome = fit(l.setup.With(l.options), X, targets)
	return m
}
