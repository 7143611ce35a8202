package kml

import (
	"context"

	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/selection"
)

// NewLearner returns a learner of your own, for [CrossValidate], [Search], [Pipe] and [Fit]. Y is int for
// labels or float64 for targets.
//
// A classifier's model may also have Decision([]T) Vec, Scores([]T) []Vec or Proba([]T) []Vec, with the
// meanings that built-in models give them: columns are in the order of the training labels, ascending.
// AUC and average precision need any one of them, and log-loss needs Proba.
//
// fit is called for several folds at once, each time with its own copy of the training rows.
func NewLearner[T, Y any, M interface{ Predict(X []T) []Y }](
	name string, fit func(X []T, y []Y, f Fitting) (M, error),
) CustomLearner[T, Y] {
	own := selection.Own{Named: selection.Named{Name: name}}
	if fit != nil {
		own.Fit = func(X, y any, f selection.Fitting) (selection.OwnModel, error) {
			model, err := fit(X.([]T), y.([]Y), fittingOf(f))
			own := classifierMethods[T](model)
			own.Predict = func(X any) any { return model.Predict(X.([]T)) }
			return own, err
		}
	}
	return CustomLearner[T, Y]{learner: selection.Learner{Other: own}}
}

// classifierMethods finds a model's optional methods. Reflection would do it in plain code, but looking
// methods up that way makes the linker keep every method of every type.
func classifierMethods[T any](model any) selection.OwnModel {
	own := selection.OwnModel{Value: model}
	decider, decides := model.(interface{ Decision([]T) Vec })
	if decides {
		own.Decision = func(X any) any { return decider.Decision(X.([]T)) }
	}
	scorer, scores := model.(interface{ Scores([]T) []Vec })
	if scores {
		own.Scores = func(X any) any { return scorer.Scores(X.([]T)) }
	}
	prober, hasProba := model.(interface{ Proba([]T) []Vec })
	if hasProba {
		own.Proba = func(X any) any { return prober.Proba(X.([]T)) }
	}
	return own
}

// Fitting is what the function of a [NewLearner] or a [NewStep] is told, beside the training points.
type Fitting struct {
	_       [0]func()
	Options map[string]float64 // the value of each Option, which a search may have set
	Labels  []int              // of the training rows; nil for a regression
	Targets Vec                // of the training rows; nil for a classification
	Weights Vec                // of the training rows; nil if the learner has none
	Context context.Context    // long work should stop once it is done; never nil
}

func fittingOf(f selection.Fitting) Fitting {
	return Fitting{Options: f.Options, Labels: f.Labels, Targets: f.Targets, Weights: f.Weights, Context: f.Context}
}

// CustomLearner is made by [NewLearner] or [Pipe]. Each option returns a copy. It holds functions, so a
// notebook never caches its results.
type CustomLearner[T, Y any] struct{ learner selection.Learner }

func (l CustomLearner[T, Y]) plan(T, Y) learn.Learner { return l.learner.Plan() }

// Name returns a short description, with any steps and options.
func (l CustomLearner[T, Y]) Name() string { return l.learner.Name() }

// String returns the learner's name.
func (l CustomLearner[T, Y]) String() string { return l.Name() }

// Option gives the learner of a [NewLearner] a number that its function reads from [Fitting], and
// that a search can Vary. Any other learner must have an option or a kernel parameter of that name.
func (l CustomLearner[T, Y]) Option(name string, value float64) CustomLearner[T, Y] {
	l.learner = l.learner.WithOption(name, value)
	return l
}

// Weights gives each row a weight. Each fold takes those of its own rows.
func (l CustomLearner[T, Y]) Weights(w []float64) CustomLearner[T, Y] {
	l.learner.Weights.Rows = cloneVec(w)
	l.learner.Weights.AreVariances = false
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l CustomLearner[T, Y]) Context(ctx context.Context) CustomLearner[T, Y] {
	l.learner.Watcher.Context = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l CustomLearner[T, Y]) Progress(report func(done float64)) CustomLearner[T, Y] {
	l.learner.Watcher.Report = report
	return l
}

// Fit trains on the points X with the labels or targets y.
func (l CustomLearner[T, Y]) Fit(X []T, y []Y) *CustomModel[T, Y] {
	return &CustomModel[T, Y]{fitted: fitAny(l.learner, X, y)}
}
