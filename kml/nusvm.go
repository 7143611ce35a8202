package kml

import (
	"context"
	"maps"
	"slices"
)

// NuSVM returns the support vector classifier in which ν replaces C: at most that
// share of the rows are inside the margin, and at least that share are support
// vectors. It is scikit-learn's NuSVC. By default ν = 0.5 and Tol = 0.001. The
// model is that of an [SVM] with the matching C.
func NuSVM[T any](k Kernel[T]) NuSVMLearner[T] {
	return NuSVMLearner[T]{recipe{method: &nuSVMMethod, kernel: k.kernel, opt: solverDefaults(0.5)}}
}

// NuSVMLearner is made by [NuSVM]. Each option returns a copy.
type NuSVMLearner[T any] struct{ recipe }

func (l NuSVMLearner[T]) plan(T, int) recipe { return l.recipe }

// Nu sets ν, above 0 and at most 1.
func (l NuSVMLearner[T]) Nu(ν float64) NuSVMLearner[T] {
	l.opt.Regularizer = ν
	return l
}

// Tol sets the solver's tolerance.
func (l NuSVMLearner[T]) Tol(ε float64) NuSVMLearner[T] {
	l.opt.Tol = ε
	return l
}

// MaxIterations makes Fit fail if the solver needs more steps. With 0 it picks a limit.
func (l NuSVMLearner[T]) MaxIterations(n int) NuSVMLearner[T] {
	l.opt.MaxIterations = n
	return l
}

// CacheSize bounds the memory for kernel values, but for some 50 MiB a core that
// the solver works in. The default is 512 MiB.
func (l NuSVMLearner[T]) CacheSize(mebibytes int) NuSVMLearner[T] {
	l.opt.CacheMiB = mebibytes
	return l
}

// Weights multiplies each row's loss by its weight. A row of weight 0 is left out.
func (l NuSVMLearner[T]) Weights(w []float64) NuSVMLearner[T] {
	l.opt.Weights = slices.Clone(w)
	return l
}

// ClassWeights multiplies the weights of the rows that have each label.
func (l NuSVMLearner[T]) ClassWeights(w map[int]float64) NuSVMLearner[T] {
	l.opt.ClassWeights = maps.Clone(w)
	return l
}

// Balanced weighs the rows so that every class has the same total weight.
func (l NuSVMLearner[T]) Balanced() NuSVMLearner[T] {
	l.opt.Balanced = true
	return l
}

// Calibrated has Fit also learn probabilities, from five more fits on parts of the data.
func (l NuSVMLearner[T]) Calibrated() NuSVMLearner[T] {
	l.opt.Calibrated = true
	return l
}

// Seed sets the seed of the learner's random choices. The default is 0.
func (l NuSVMLearner[T]) Seed(seed int64) NuSVMLearner[T] {
	l.opt.Seed = seed
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l NuSVMLearner[T]) Preprocess(s Scaler[T]) NuSVMLearner[T] {
	l.opt.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l NuSVMLearner[T]) Context(ctx context.Context) NuSVMLearner[T] {
	l.watch.ctx = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l NuSVMLearner[T]) Progress(report func(done float64)) NuSVMLearner[T] {
	l.watch.progress = report
	return l
}

// Fit trains on the points X with the labels y.
func (l NuSVMLearner[T]) Fit(X []T, y []int) *SVMModel[T] {
	return &SVMModel[T]{newClassifier[T](l.fit(sample{X}, y))}
}
