package selection

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/metrics"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Model is a fitted Learner.
type Model struct {
	Name    string // for a search, that of the setting that won
	Classes []int  // nil for a regressor

	transforms []transform
	core       *learn.Model // nil if the model is a user's own
	own        OwnModel
}

func modelOf(core *learn.Model) *Model {
	return &Model{Name: core.Learner, Classes: core.Classes, core: core}
}

// BuiltIn returns the model as a built-in one, or nil if it holds a user's function.
func (m *Model) BuiltIn() *learn.Model {
	if len(m.transforms) > 0 {
		return nil
	}
	return m.core
}

// Summary returns the name and value of each row of the model's summary. A user's model has none.
func (m *Model) Summary() [][]string {
	if m.core == nil {
		return nil
	}
	return m.core.Summary()
}

// warnings returns what a built-in model's tuning warned of.
func (m *Model) warnings() []string {
	if m.core == nil {
		return nil
	}
	switch result := m.core.Result.(type) {
	case *learn.GPResult:
		return result.Warnings
	case *learn.GPClassifierResult:
		return result.Warnings
	}
	return nil
}

// Answers is what a model says of some points. What it lacks, or was not asked for, is nil.
type Answers struct {
	Labels   []int
	Targets  []float64
	Classes  []int // of the columns of Scores and Proba
	Scores   []sample.Vec
	Decision []float64 // for two classes; positive for the larger
	Proba    []sample.Vec
	IsOwn    bool // the model is a user's
}

// Want is what to ask a classifier for, beside its labels.
type Want struct{ Scores, Proba bool }

// Answer predicts for the points.
func (m *Model) Answer(X sample.Sample, want Want) Answers {
	X = applyAll(m.transforms, X)
	if m.core == nil {
		return m.ownAnswers(X, want)
	}
	if m.Classes == nil {
		return Answers{Targets: m.core.Output(X)}
	}
	a := Answers{Classes: m.Classes, Scores: m.core.Scores(X)}
	a.Labels = seq.Pick(m.Classes, learn.Winners(a.Scores))
	if want.Scores && len(m.Classes) == 2 {
		a.Decision = m.core.Output(X)
	}
	if want.Proba {
		a.Proba = probaIfAny(func() []sample.Vec { return m.core.Proba(X) })
	}
	return a
}

// probaIfAny returns nil if proba fails, as it does for an SVM that is not calibrated.
// The points are not at fault, because they have been given labels already.
func probaIfAny(proba func() []sample.Vec) (rows []sample.Vec) {
	_ = fail.Try(func() { rows = proba() })
	return rows
}

func (m *Model) ownAnswers(X sample.Sample, want Want) Answers {
	a := Answers{Classes: m.Classes, IsOwn: true}
	predicted := m.own.call("Predict", m.own.Predict, X)
	a.Labels, _ = predicted.([]int)
	a.Targets, _ = predicted.([]float64)
	if m.Classes == nil || want == (Want{}) {
		return a
	}
	a.Proba = probaIfAny(func() []sample.Vec { return m.own.table("Proba", m.own.Proba, X, m.Classes) })
	a.Scores = m.own.table("Scores", m.own.Scores, X, m.Classes)
	if a.Scores == nil {
		a.Scores = a.Proba
	}
	if len(m.Classes) != 2 {
		return a
	}

	// With two classes, the scores and the decision can stand in for each other.
	a.Decision, _ = m.own.call("Decision", m.own.Decision, X).([]float64)
	if a.Decision == nil {
		for _, row := range a.Scores {
			a.Decision = append(a.Decision, row[1]-row[0])
		}
	}
	if a.Scores == nil {
		for _, v := range a.Decision {
			a.Scores = append(a.Scores, sample.Vec{-v / 2, v / 2})
		}
	}
	return a
}

// Predictions returns the labels or the targets.
func (a Answers) Predictions() any {
	if a.Classes != nil {
		return a.Labels
	}
	return a.Targets
}

// RequireScores returns the scores, and fails if the named learner gave none.
func (a Answers) RequireScores(learner string) []sample.Vec {
	a.RequireClasses(learner)
	if a.Scores == nil && len(a.Labels) > 0 {
		fail.Now("%s has no scores; give its model a method Decision, Scores or Proba", learner)
	}
	return a.Scores
}

// RequireProba returns the probabilities, and fails if the named learner gave none.
func (a Answers) RequireProba(learner string) []sample.Vec {
	a.RequireClasses(learner)
	switch {
	case a.Proba != nil || len(a.Labels) == 0:
	case a.IsOwn:
		fail.Now("%s has no probabilities; give its model a method Proba, with a column for each class", learner)
	default:
		fail.Now("%s has no probabilities; use KLR, or an SVM that is Calibrated()", learner)
	}
	return a.Proba
}

// RequireClasses fails unless the named learner is a classifier.
func (a Answers) RequireClasses(learner string) {
	if a.Classes == nil {
		fail.Now("%s predicts targets, so it has no classes, scores or probabilities; use its predictions", learner)
	}
}

// ScoreOf returns a score for each row that is higher for the positive class. what names the caller.
func (a Answers) ScoreOf(positive metrics.Positive, what, learner string) []float64 {
	scores := a.RequireScores(learner)
	if len(a.Classes) > 2 && !positive.Named {
		fail.Now("%s is for two classes, but the model has %d; name one with Positive, to score it against the rest",
			what, len(a.Classes))
	}
	c := positive.Among(what, a.Classes)
	if a.Decision != nil {
		return num.Scaled(float64(2*c-1), a.Decision)
	}
	column := make([]float64, len(scores))
	for i, row := range scores {
		column[i] = row[c]
	}
	return column
}

// over returns the answers with a column for each of the classes, of which the model may have seen
// only some. One that it did not see has the probability 0 and the score −∞.
func (a Answers) over(classes []int) Answers {
	if slices.Equal(a.Classes, classes) {
		return a
	}
	var places []int
	for _, label := range a.Classes {
		places = append(places, slices.Index(classes, label))
	}
	widen := func(rows []sample.Vec, missing float64) (wide []sample.Vec) {
		for _, row := range rows {
			wide = append(wide, num.Scatter(num.Repeat(missing, len(classes)), places, row))
		}
		return wide
	}
	a.Classes = classes
	a.Decision = nil
	a.Scores = widen(a.Scores, math.Inf(-1))
	a.Proba = widen(a.Proba, 0)
	return a
}
