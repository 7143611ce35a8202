package kml

import (
	"context"
	"reflect"

	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// OneClass returns the one-class support vector machine, which finds a region
// that leaves out at most the share ν of the rows, by weight. Rows within the
// solver's tolerance of the boundary are inside. It is scikit-learn's OneClassSVM,
// with the same scale of decisions. By default ν = 0.5 and Tol = 0.001.
func OneClass[T any](k Kernel[T]) OneClassLearner[T] {
	options := learn.OneClass{Nu: 0.5, Solver: learn.DefaultSolver}
	return OneClassLearner[T]{setup: setupFor(k.anyKernel), options: options}
}

// OneClassLearner is made by [OneClass]. Each option returns a copy.
type OneClassLearner[T any] struct {
	setup   learn.Setup
	options learn.OneClass
}

// Name returns a short description, with the kernel's name.
func (l OneClassLearner[T]) Name() string { return l.setup.With(l.options).Name() }

// String returns the learner's name.
func (l OneClassLearner[T]) String() string { return l.Name() }

// Nu sets ν, above 0 and at most 1.
func (l OneClassLearner[T]) Nu(ν float64) OneClassLearner[T] {
	l.options.Nu = ν
	return l
}

// Tol sets the solver's tolerance.
func (l OneClassLearner[T]) Tol(ε float64) OneClassLearner[T] {
	l.options.Tol = ε
	return l
}

// MaxIterations makes Fit fail if the solver needs more steps. With 0 it picks a limit.
func (l OneClassLearner[T]) MaxIterations(n int) OneClassLearner[T] {
	l.options.MaxIterations = n
	return l
}

// CacheSize bounds the memory for kernel values, but for some 50 MiB a core that
// the solver works in. The default is 512 MiB.
func (l OneClassLearner[T]) CacheSize(mebibytes int) OneClassLearner[T] {
	l.options.CacheSize = mebibytes
	return l
}

// Weights multiplies each row's loss by its weight. A row of weight 0 is left out.
func (l OneClassLearner[T]) Weights(w []float64) OneClassLearner[T] {
	l.setup.Weights.Rows = cloneVec(w)
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l OneClassLearner[T]) Preprocess(s Scaler[T]) OneClassLearner[T] {
	l.setup.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l OneClassLearner[T]) Context(ctx context.Context) OneClassLearner[T] {
	l.setup.Watcher.Context = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l OneClassLearner[T]) Progress(report func(done float64)) OneClassLearner[T] {
	l.setup.Watcher.Report = report
	return l
}

// Fit trains on the points X.
func (l OneClassLearner[T]) Fit(X []T) *OneClassModel[T] {
	m := &OneClassModel[T]{}
	m.outcome = fit(l.setup.With(l.options), X, nil)
	return m
}

// OneClassModel is a fitted [OneClass].
type OneClassModel[T any] struct{ affine }

// Kernel returns the model's kernel, including any scaling that was learnt.
func (m OneClassModel[T]) Kernel() Kernel[T] { return Kernel[T]{anyKernel: kernelOf(m.outcome)} }

// Function returns f, in the model f(x) + b.
func (m OneClassModel[T]) Function() *Function[T] { return (*Function[T])(functionOf(m.outcome)) }

// Decision returns f(x) + b for each point, which is negative outside the region.
func (m *OneClassModel[T]) Decision(X []T) Vec { return m.core().Output(sample.Of(X)) }

// Predict returns 1 for a point inside the region and −1 for one outside.
func (m *OneClassModel[T]) Predict(X []T) []int {
	return m.core().Result.(*learn.OneClassResult).Inside(m.core(), sample.Of(X))
}

// Support returns the training rows that are support vectors, ascending.
func (m *OneClassModel[T]) Support() []int { return cloneInts(m.core().Support) }

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *OneClassModel[T]) UnmarshalBinary(data []byte) error { return m.slot().unmarshal(data) }

func (m *OneClassModel[T]) slot() slot {
	return slot{outcome: &m.outcome, point: reflect.TypeFor[T](), like: (*learn.OneClassResult)(nil)}
}
