package kml

import (
	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/selection"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// CrossValidate returns a stratified cross-validation of l, by default in five
// folds. Each fold takes its own rows' weights and learns its own scaling; scores
// are not weighted. The learner's Context and Progress cover the whole run.
func CrossValidate[T, Y any](l Learner[T, Y]) CV[T, Y] {
	return CV[T, Y]{v: selection.Validation{Learner: planOf(l), Folds: 5}}
}

// CV is made by [CrossValidate]. Each option returns a copy.
type CV[T, Y any] struct{ v selection.Validation }

// Folds sets the number of folds.
func (c CV[T, Y]) Folds(n int) CV[T, Y] {
	c.v.Folds = n
	return c
}

// Metric sets the score.
func (c CV[T, Y]) Metric(m Metric) CV[T, Y] {
	c.v.Metric = selection.Metric(m)
	return c
}

// Seed sets the seed that deals the folds. The default is 0.
func (c CV[T, Y]) Seed(seed int64) CV[T, Y] {
	c.v.Seed = seed
	return c
}

// Run fits and scores the learner on each fold of X and y.
func (c CV[T, Y]) Run(X []T, y []Y) *CVResult[Y] {
	r := &CVResult[Y]{learner: c.v.Learner.Name()}
	r.err = Try(func() { r.found = c.v.Run(sample.Of(X), y) })
	return r
}

// CVResult is the outcome of a cross-validation. Methods that return numbers
// panic if it carries an error.
type CVResult[Y any] struct {
	learner string
	found   selection.Outcome
	err     error
}

// Err returns the error that stopped the run.
func (r *CVResult[Y]) Err() error { return r.err }

func (r *CVResult[Y]) core() *selection.Outcome {
	fail.If(r.err)
	return &r.found
}

// Scores returns the score on each fold. Where [ByR2] is pooled, a fold's errors are
// measured against the variance of all the targets.
func (r *CVResult[Y]) Scores() []float64 { return cloneVec(r.core().Scores) }

// Mean returns the mean of the scores.
func (r *CVResult[Y]) Mean() float64 { return r.core().Mean }

// StdErr returns the standard error of that mean, as if the folds were independent.
func (r *CVResult[Y]) StdErr() float64 { return r.core().StdErr }

// Predictions returns each row's prediction by the model that did not see it.
func (r *CVResult[Y]) Predictions() []Y {
	labels, isLabels := any(cloneInts(r.core().Labels)).([]Y)
	if isLabels {
		return labels
	}
	return any(cloneVec(r.core().Targets)).([]Y)
}

// Folds returns the rows that each fold held out.
func (r *CVResult[Y]) Folds() [][]int { return sample.Of(r.core().Folds).Clone().List.([][]int) }

// Summary gives the learner and its score.
func (r *CVResult[Y]) Summary() Summary {
	found := r.core()
	return Summary{
		Title: "Cross-validation in " + words.Count(len(found.Scores), "fold"),
		Rows:  [][]string{{"learner", r.learner}, {found.Metric, words.PlusMinus(found.Mean, found.StdErr)}},
	}
}

// String lays the summary out for a terminal, or gives the error.
func (r *CVResult[Y]) String() string { return describe(r.Summary) }
