package kml

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/metrics"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/selection"
)

// CustomModel is a fitted [CustomLearner]. It takes new points through its steps itself. With labels it
// is a [Classifier]. It holds functions, so it cannot be saved.
type CustomModel[T, Y any] struct{ fitted }

// Predict returns a label or a target for each point.
func (m *CustomModel[T, Y]) Predict(X []T) []Y {
	return m.answer(X, selection.Want{}).Predictions().([]Y)
}

// Scores returns a row for each point, with one column a class, in the order of Classes.
func (m *CustomModel[T, Y]) Scores(X []T) []Vec { return m.scores(X) }

// Decision returns a score for each point that is positive for the larger of two labels.
func (m *CustomModel[T, Y]) Decision(X []T) Vec { return m.decision(X) }

// Proba returns the probability of each class for each point, in the order of Classes.
func (m *CustomModel[T, Y]) Proba(X []T) []Vec { return m.proba(X) }

// Accuracy returns the share of the points whose label is predicted.
func (m *CustomModel[T, Y]) Accuracy(X []T, y []int) float64 { return m.accuracy(X, y) }

// fitted is the model of any learner, or the reason why there is none.
type fitted struct {
	_     [0]func()
	model *selection.Model
	err   error
}

func tryFitted(build func() *selection.Model) (f fitted) {
	f.err = Try(func() { f.model = build() })
	return f
}

func fitAny(l selection.Learner, X, y any) fitted {
	return tryFitted(func() *selection.Model { return l.Fit(sample.Of(X), y) })
}

func (f *fitted) take(other fitted) { *f = other }

func (f fitted) isBuiltIn() bool { return f.model != nil && f.model.BuiltIn() != nil }

// builtIn returns a model that holds no functions, or the error.
func (f fitted) builtIn() outcome {
	if f.model == nil {
		return outcome{err: f.err}
	}
	return outcome{fitted: f.model.BuiltIn()}
}

// Err returns the error that stopped the fit. If there is one, every method that
// returns plain numbers panics with it.
func (f fitted) Err() error {
	if f.model == nil {
		return f.builtIn().Err()
	}
	return nil
}

func (f fitted) valid() *selection.Model {
	fail.If(f.Err())
	return f.model
}

// core is what saving and exporting ask a model for.
func (f fitted) core() *learn.Model {
	fail.Now("the model of %s cannot be saved, because a file cannot hold a Pipe's step, or a learner of your own; "+
		"transform the points yourself, and save a built-in learner's model of them", f.valid().Name)
	return nil
}

// MarshalBinary returns the error that says why the model cannot be saved.
func (f fitted) MarshalBinary() ([]byte, error) { return nil, Try(func() { f.core() }) }

// Classes returns the labels, ascending, or nil for a regression.
func (f fitted) Classes() []int { return slices.Clone(f.valid().Classes) }

// Summary describes the model.
func (f fitted) Summary() Summary { return Summary{Title: f.valid().Name, Rows: f.valid().Summary()} }

// String lays the summary out for a terminal, or gives the error.
func (f fitted) String() string { return describe(f.Summary) }

func (f fitted) answer(X any, want selection.Want) selection.Answers {
	return f.valid().Answer(sample.Of(X), want)
}

func (f fitted) scores(X any) []Vec {
	return f.answer(X, selection.Want{Scores: true}).RequireScores(f.valid().Name)
}

func (f fitted) proba(X any) []Vec {
	return f.answer(X, selection.Want{Proba: true}).RequireProba(f.valid().Name)
}

func (f fitted) decision(X any) Vec {
	m := f.valid()
	if len(m.Classes) > 2 {
		fail.Now("Decision is for two classes, but the model has %d; use Scores", len(m.Classes))
	}
	return f.answer(X, selection.Want{Scores: true}).ScoreOf(metrics.Positive{}, "Decision", m.Name)
}

func (f fitted) accuracy(X any, y []int) float64 {
	answers := f.answer(X, selection.Want{})
	answers.RequireClasses(f.model.Name)
	return Accuracy(y, answers.Labels)
}
