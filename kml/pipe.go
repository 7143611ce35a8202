package kml

import (
	"reflect"

	"github.com/kernelbook/kernelbook/internal/methods/selection"
)

// Pipe returns the learner that learns the step from its training rows, and fits l to what the step makes
// of them. Under [CrossValidate] and [Search] each fold learns its own, so held-out rows never leak in:
//
//	kml.CrossValidate(kml.Pipe(kml.ImputeMean(), kml.SVM(k))).Run(X, y)
//
// It keeps l's weights, Context and Progress. For several steps, make l another Pipe. Put a Search
// round the Pipe and not inside it, where its folds would share one step.
func Pipe[T, U, Y any](step Step[T, U], l Learner[U, Y]) CustomLearner[T, Y] {
	return CustomLearner[T, Y]{learner: learnerOf(l).After(step.step)}
}

// Step turns points of type T into points of type U, in a way that is learnt from training rows. See [Pipe].
type Step[T, U any] struct{ step selection.Step }

// NewStep returns a step of your own. learn sees only training rows, and returns the function that
// transforms any rows, one point for each. Both are given copies of the points, which they may
// change. learn is called for several folds at once.
func NewStep[T, U any](name string, learn func(X []T, f Fitting) (func(X []T) []U, error)) Step[T, U] {
	step := selection.Step{Named: selection.Named{Name: name}, Retypes: reflect.TypeFor[T]() != reflect.TypeFor[U]()}
	if learn == nil {
		return Step[T, U]{step: step}
	}
	step.Learn = func(X any, f selection.Fitting) (func(X any) any, error) {
		transform, err := learn(X.([]T), fittingOf(f))
		if transform == nil {
			return nil, err
		}
		return func(X any) any { return transform(X.([]T)) }, err
	}
	return Step[T, U]{step: step}
}

// Option gives the step a number that its function reads from [Fitting], and that a search can Vary.
func (s Step[T, U]) Option(name string, value float64) Step[T, U] {
	s.step.Named = s.step.With(name, value)
	return s
}

// ImputeMean returns the step that replaces each NaN by the mean of its feature over the training rows
// that have it. Rows of weight 0 do not count. A feature that no training row has is an error.
func ImputeMean() Step[Vec, Vec] { return Step[Vec, Vec]{step: selection.ImputeMean()} }
