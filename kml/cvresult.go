package kml

import (
	"math"
	"slices"
	"strconv"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/metrics"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/selection"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// CVResult is the outcome of a cross-validation. Methods that return numbers
// panic if it carries an error.
//
// Rows, Truth, Predictions, Decision, ClassScores and Proba have one entry for each time that a row
// was held out, in the same order. With plain or grouped folds, entry i is row i.
type CVResult[Y any] struct{ run cvRun }

// Err returns the error that stopped the run.
func (r *CVResult[Y]) Err() error { return r.run.err }

// Scores returns the score on each fold. Where [ByR2] is pooled, a fold's errors are
// measured against the variance of all the targets.
func (r *CVResult[Y]) Scores() []float64 { return cloneVec(r.run.core().Scores) }

// Mean returns the mean of the scores.
func (r *CVResult[Y]) Mean() float64 { return r.run.core().Mean }

// StdErr returns the standard error of that mean, as if the folds were independent. Repeats do not
// count as more folds. It is NaN for a single split.
func (r *CVResult[Y]) StdErr() float64 { return r.run.core().StdErr }

// Rows returns the rows that were held out, ascending. Any that were never held out, as the first ones
// of Forward folds are, are missing. Those held out again, as with Repeats, follow in a further pass.
func (r *CVResult[Y]) Rows() []int { return cloneInts(r.run.core().Rows) }

// Truth returns the label or target of each of the Rows.
func (r *CVResult[Y]) Truth() []Y { return slices.Clone(r.run.core().Truth.Predictions().([]Y)) }

// Predictions returns the prediction for each of the Rows, by the model that did not see it.
func (r *CVResult[Y]) Predictions() []Y {
	return slices.Clone(r.run.core().Predicted.Predictions().([]Y))
}

// Decision returns a score for each of the Rows that is higher for the positive class: the model's
// Decision, negated if Positive named the smaller label. With more than two classes, it is the
// positive one's column of ClassScores.
func (r *CVResult[Y]) Decision() Vec { return r.run.decision("Decision") }

// Classes returns the labels, ascending.
func (r *CVResult[Y]) Classes() []int { return cloneInts(r.run.ofClassifier().Predicted.Classes) }

// ClassScores returns the model's Scores for each of the Rows, in the order of Classes. A class that a
// fold did not train on scores −Inf there.
func (r *CVResult[Y]) ClassScores() []Vec { return r.run.classScores() }

// Proba returns the model's Proba for each of the Rows, in the order of Classes.
func (r *CVResult[Y]) Proba() []Vec { return r.run.proba() }

// Report returns the precision, recall and F1 of each class, over all the Predictions.
func (r *CVResult[Y]) Report() ClassReport { return r.run.report() }

// Thresholds returns what each threshold on Decision would give.
func (r *CVResult[Y]) Thresholds() ThresholdCurve { return r.run.thresholds() }

// Chosen returns the name of each fold's model. For a search, it shows which setting won there.
func (r *CVResult[Y]) Chosen() []string { return slices.Clone(r.run.core().Chosen) }

// Folds returns the rows that each fold held out.
func (r *CVResult[Y]) Folds() [][]int { return sample.Of(r.run.core().Folds).Clone().List.([][]int) }

// Summary gives the learner, its score, and any warnings of tuning.
func (r *CVResult[Y]) Summary() Summary { return r.run.summary() }

// String lays the summary out for a terminal, or gives the error.
func (r *CVResult[Y]) String() string { return describe(r.Summary) }

// cvRun is the part of a CVResult that is not generic.
type cvRun struct {
	learner  string
	positive metrics.Positive
	found    selection.Outcome
	err      error
}

func crossValidate(v selection.Validation, X, y any) cvRun {
	r := cvRun{learner: v.Learner.Name(), positive: v.Following().Positive}
	r.err = Try(func() { r.found = v.Run(sample.Of(X), y) })
	return r
}

func (r *cvRun) core() *selection.Outcome {
	fail.If(r.err)
	return &r.found
}

func (r *cvRun) ofClassifier() *selection.Outcome {
	r.core().Predicted.RequireClasses(r.learner)
	return r.core()
}

func (r *cvRun) decision(what string) Vec {
	return r.core().Predicted.ScoreOf(r.positive, what, r.learner)
}
func (r *cvRun) classScores() []Vec {
	return sample.CloneRows(r.core().Predicted.RequireScores(r.learner))
}
func (r *cvRun) proba() []Vec { return sample.CloneRows(r.core().Predicted.RequireProba(r.learner)) }

func (r *cvRun) report() ClassReport {
	found := r.ofClassifier()
	return Report(found.Truth.Labels, found.Predicted.Labels)
}

func (r *cvRun) thresholds() ThresholdCurve {
	curve := thresholds(r.positive, r.core().Truth.Labels, r.decision("Thresholds"))
	for i := range curve.Points {
		curve.Points[i].isOfFold = true
	}
	return curve
}

func (r *cvRun) summary() Summary {
	found := r.core()
	s := Summary{Title: "Cross-validation in " + found.Folding}
	s.Rows = [][]string{{"learner", r.learner}, {found.Metric, estimateText(found.Mean, found.StdErr)}}
	s.Rows = append(s.Rows, positiveRow(found.PositiveClass)...)
	for f, warnings := range found.Warnings {
		for _, warning := range warnings {
			s.Rows = append(s.Rows, []string{"warning, fold " + strconv.Itoa(f+1), warning})
		}
	}
	return s
}

// estimateText writes a mean over folds, with its standard error if it has one.
func estimateText(mean, stdErr float64) string {
	if math.IsNaN(stdErr) {
		return scoreText(mean)
	}
	return words.PlusMinus(mean, stdErr)
}

func scoreText(score float64) string { return strconv.FormatFloat(score, 'g', 4, 64) }

// positiveRow returns a summary's row for the positive class, or none if it does not matter.
func positiveRow(class string) [][]string {
	if class == "" {
		return nil
	}
	return [][]string{{"positive class", class}}
}

// positiveNote is positiveRow as a sentence, for a summary that has columns.
func positiveNote(class string) string {
	if class == "" {
		return ""
	}
	return " Positive class: " + class + "."
}
