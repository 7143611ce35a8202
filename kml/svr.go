package kml

import (
	"context"
	"reflect"

	"github.com/kernelbook/kernelbook/internal/methods/learn"
)

// SVR returns support vector regression, which minimises
//
//	½‖f‖² + C Σ wᵢ max(0, |tᵢ − f(xᵢ) − b| − ε),
//
// as scikit-learn's SVR does. By default C = 1, ε = 0.1 and Tol = 0.001; if the
// targets span less than 1, Tol is a share of their span.
func SVR[T any](k Kernel[T]) SVRLearner[T] {
	options := learn.SVR{C: 1, Epsilon: 0.1, Solver: learn.DefaultSolver}
	return SVRLearner[T]{setup: setupFor(k.anyKernel), options: options}
}

// SVRLearner is made by [SVR]. Each option returns a copy.
type SVRLearner[T any] struct {
	setup   learn.Setup
	options learn.SVR
}

func (l SVRLearner[T]) plan(T, float64) learn.Learner { return l.setup.With(l.options) }

// Name returns a short description, with the kernel's name.
func (l SVRLearner[T]) Name() string { return l.setup.With(l.options).Name() }

// String returns the learner's name.
func (l SVRLearner[T]) String() string { return l.Name() }

// Epsilon sets ε, the half-width of the tube within which an error costs nothing.
func (l SVRLearner[T]) Epsilon(ε float64) SVRLearner[T] {
	l.options.Epsilon = ε
	return l
}

// C sets C, the price of a row's loss.
func (l SVRLearner[T]) C(c float64) SVRLearner[T] {
	l.options.C = c
	return l
}

// Tol sets the solver's tolerance.
func (l SVRLearner[T]) Tol(ε float64) SVRLearner[T] {
	l.options.Tol = ε
	return l
}

// MaxIterations makes Fit fail if the solver needs more steps. With 0 it picks a limit.
func (l SVRLearner[T]) MaxIterations(n int) SVRLearner[T] {
	l.options.MaxIterations = n
	return l
}

// CacheSize bounds the memory for kernel values, but for some 50 MiB a core that
// the solver works in. The default is 512 MiB.
func (l SVRLearner[T]) CacheSize(mebibytes int) SVRLearner[T] {
	l.options.CacheSize = mebibytes
	return l
}

// Weights multiplies each row's loss by its weight. A row of weight 0 is left out.
func (l SVRLearner[T]) Weights(w []float64) SVRLearner[T] {
	l.setup.Weights.Rows = cloneVec(w)
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l SVRLearner[T]) Preprocess(s Scaler[T]) SVRLearner[T] {
	l.setup.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l SVRLearner[T]) Context(ctx context.Context) SVRLearner[T] {
	l.setup.Watcher.Context = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l SVRLearner[T]) Progress(report func(done float64)) SVRLearner[T] {
	l.setup.Watcher.Report = report
	return l
}

// Fit trains on the points X with the targets t.
func (l SVRLearner[T]) Fit(X []T, t []float64) *SVRModel[T] {
	m := &SVRModel[T]{}
	m.outcome = fit(l.setup.With(l.options), X, t)
	return m
}

// SVRModel is a fitted [SVR].
type SVRModel[T any] struct{ regressor[T] }

// Support returns the training rows that are support vectors, ascending.
func (m *SVRModel[T]) Support() []int { return cloneInts(m.core().Support) }

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *SVRModel[T]) UnmarshalBinary(data []byte) error { return m.slot().unmarshal(data) }

func (m *SVRModel[T]) slot() slot {
	return slot{outcome: &m.outcome, point: reflect.TypeFor[T](), like: (*learn.SVRResult)(nil)}
}
