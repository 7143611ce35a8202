package kml

import (
	"context"

	"github.com/kernelbook/kernelbook/internal/methods/learn"
)

// NuSVM returns the support vector classifier in which ν replaces C: at most that
// share of the rows are inside the margin, and at least that share are support
// vectors. It is scikit-learn's NuSVC. By default ν = 0.5 and Tol = 0.001. The
// model is that of an [SVM] with the matching C.
func NuSVM[T any](k Kernel[T]) NuSVMLearner[T] {
	options := learn.NuSVM{Nu: 0.5, Pairwise: learn.Pairwise{Solver: learn.DefaultSolver}}
	return NuSVMLearner[T]{setup: setupFor(k.anyKernel), options: options}
}

// NuSVMLearner is made by [NuSVM]. Each option returns a copy.
type NuSVMLearner[T any] struct {
	setup   learn.Setup
	options learn.NuSVM
}

func (l NuSVMLearner[T]) plan(T, int) learn.Learner { return l.setup.With(l.options) }

// Name returns a short description, with the kernel's name.
func (l NuSVMLearner[T]) Name() string { return l.setup.With(l.options).Name() }

// String returns the learner's name.
func (l NuSVMLearner[T]) String() string { return l.Name() }

// Nu sets ν, above 0 and at most 1.
func (l NuSVMLearner[T]) Nu(ν float64) NuSVMLearner[T] {
	l.options.Nu = ν
	return l
}

// Tol sets the solver's tolerance.
func (l NuSVMLearner[T]) Tol(ε float64) NuSVMLearner[T] {
	l.options.Tol = ε
	return l
}

// MaxIterations makes Fit fail if the solver needs more steps. With 0 it picks a limit.
func (l NuSVMLearner[T]) MaxIterations(n int) NuSVMLearner[T] {
	l.options.MaxIterations = n
	return l
}

// CacheSize bounds the memory for kernel values, but for some 50 MiB a core that
// the solver works in. The default is 512 MiB.
func (l NuSVMLearner[T]) CacheSize(mebibytes int) NuSVMLearner[T] {
	l.options.CacheSize = mebibytes
	return l
}

// Weights multiplies each row's loss by its weight. A row of weight 0 is left out.
func (l NuSVMLearner[T]) Weights(w []float64) NuSVMLearner[T] {
	l.setup.Weights.Rows = cloneVec(w)
	return l
}

// ClassWeights multiplies the weights of the rows that have each label.
func (l NuSVMLearner[T]) ClassWeights(w map[int]float64) NuSVMLearner[T] {
	l.setup.Weights.Classes = cloneClassWeights(w)
	return l
}

// Balanced weighs the rows so that every class has the same total weight.
func (l NuSVMLearner[T]) Balanced() NuSVMLearner[T] {
	l.setup.Weights.Balanced = true
	return l
}

// Calibrated has Fit also learn probabilities, from five more fits on parts of the data.
func (l NuSVMLearner[T]) Calibrated() NuSVMLearner[T] {
	l.options.Calibrated = true
	return l
}

// Seed sets the seed of the learner's random choices. The default is 0.
func (l NuSVMLearner[T]) Seed(seed int64) NuSVMLearner[T] {
	l.options.Seed = seed
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l NuSVMLearner[T]) Preprocess(s Scaler[T]) NuSVMLearner[T] {
	l.setup.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l NuSVMLearner[T]) Context(ctx context.Context) NuSVMLearner[T] {
	l.setup.Watcher.Context = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l NuSVMLearner[T]) Progress(report func(done float64)) NuSVMLearner[T] {
	l.setup.Watcher.Report = report
	return l
}

// Fit trains on the points X with the labels y.
func (l NuSVMLearner[T]) Fit(X []T, y []int) *SVMModel[T] {
	m := &SVMModel[T]{}
	m.outcome = fit(l.setup.With(l.options), X, y)
	return m
}
