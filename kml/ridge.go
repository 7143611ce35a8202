package kml

import (
	"context"
	"reflect"

	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// Ridge returns kernel ridge regression, which minimises
//
//	λ‖f‖² + Σ wᵢ(tᵢ − f(xᵢ) − b)².
//
// By default λ = 1. scikit-learn's KernelRidge calls λ alpha, and has no b.
func Ridge[T any](k Kernel[T]) RidgeLearner[T] {
	options := learn.Ridge{Lambda: 1}
	return RidgeLearner[T]{setup: setupFor(k.anyKernel), options: options}
}

// RidgeLearner is made by [Ridge]. Each option returns a copy.
type RidgeLearner[T any] struct {
	setup   learn.Setup
	options learn.Ridge
}

func (l RidgeLearner[T]) plan(T, float64) learn.Learner { return l.setup.With(l.options) }

// Name returns a short description, with the kernel's name.
func (l RidgeLearner[T]) Name() string { return l.setup.With(l.options).Name() }

// String returns the learner's name.
func (l RidgeLearner[T]) String() string { return l.Name() }

// Lambda sets λ, the weight of the penalty.
func (l RidgeLearner[T]) Lambda(λ float64) RidgeLearner[T] {
	l.options.Lambda = λ
	return l
}

// Landmarks restricts the model to the span of m training rows drawn at random
// (Nyström's method). Time then grows linearly in the rows, and memory as m².
func (l RidgeLearner[T]) Landmarks(m int) RidgeLearner[T] {
	l.options.Landmarks.Use = true
	l.options.Landmarks.Count = m
	return l
}

// Seed sets the seed of the learner's random choices. The default is 0.
func (l RidgeLearner[T]) Seed(seed int64) RidgeLearner[T] {
	l.options.Landmarks.Seed = seed
	return l
}

// Weights multiplies each row's loss by its weight. A row of weight 0 is left out.
func (l RidgeLearner[T]) Weights(w []float64) RidgeLearner[T] {
	l.setup.Weights.Rows = cloneVec(w)
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l RidgeLearner[T]) Preprocess(s Scaler[T]) RidgeLearner[T] {
	l.setup.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l RidgeLearner[T]) Context(ctx context.Context) RidgeLearner[T] {
	l.setup.Watcher.Context = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l RidgeLearner[T]) Progress(report func(done float64)) RidgeLearner[T] {
	l.setup.Watcher.Report = report
	return l
}

// Fit trains on the points X with the targets t.
func (l RidgeLearner[T]) Fit(X []T, t []float64) *RidgeModel[T] {
	m := &RidgeModel[T]{}
	m.outcome = fit(l.setup.With(l.options), X, t)
	return m
}

// FitMany trains on the points X with several targets each: row i of targets belongs to X[i].
// It gives what a Fit for each target would, from one factorisation.
func (l RidgeLearner[T]) FitMany(X []T, targets []Vec) *MultiRidgeModel[T] {
	m := &MultiRidgeModel[T]{}
	m.outcome = fit(l.setup.With(l.options), X, targets)
	return m
}

// LeaveOneOut returns each row's prediction by the model of all the other rows,
// in closed form, for about twice the cost of one fit. A scaling is learnt once,
// from all the rows. It panics if Fit would fail, and with Landmarks.
func (l RidgeLearner[T]) LeaveOneOut(X []T, t []float64) Vec {
	return l.options.LeaveOneOut(l.setup, sample.Of(X), t)
}

// RidgeModel is a fitted [Ridge].
type RidgeModel[T any] struct{ regressor[T] }

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *RidgeModel[T]) UnmarshalBinary(data []byte) error { return m.slot().unmarshal(data) }

func (m *RidgeModel[T]) slot() slot {
	return slot{outcome: &m.outcome, point: reflect.TypeFor[T](), like: (*learn.RidgeResult)(nil)}
}

// MultiRidgeModel is a [Ridge] that is fitted to several targets.
type MultiRidgeModel[T any] struct{ model[T] }

// Predict returns a row for each point, with a value for each target.
func (m *MultiRidgeModel[T]) Predict(X []T) []Vec { return m.core().Outputs(sample.Of(X)) }

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *MultiRidgeModel[T]) UnmarshalBinary(data []byte) error { return m.slot().unmarshal(data) }

func (m *MultiRidgeModel[T]) slot() slot {
	return slot{outcome: &m.outcome, point: reflect.TypeFor[T](), like: (*learn.MultiRidgeResult)(nil)}
}
