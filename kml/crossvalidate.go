package kml

import (
	"fmt"
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// CrossValidate returns a stratified cross-validation of l, by default in five
// folds. Each fold takes its own rows' weights and learns its own scaling; scores
// are not weighted. The learner's Context and Progress cover the whole run.
func CrossValidate[T, Y any](l Learner[T, Y]) CV[T, Y] {
	return CV[T, Y]{validation{learner: planOf(l), folds: 5}}
}

// CV is made by [CrossValidate]. Each option returns a copy.
type CV[T, Y any] struct{ v validation }

// Folds sets the number of folds.
func (c CV[T, Y]) Folds(n int) CV[T, Y] {
	c.v.folds = n
	return c
}

// Metric sets the score.
func (c CV[T, Y]) Metric(m Metric) CV[T, Y] {
	c.v.metric = m
	return c
}

// Seed sets the seed that deals the folds. The default is 0.
func (c CV[T, Y]) Seed(seed int64) CV[T, Y] {
	c.v.seed = seed
	return c
}

// Run fits and scores the learner on each fold of X and y.
func (c CV[T, Y]) Run(X []T, y []Y) *CVResult[Y] {
	r := &CVResult[Y]{}
	r.err = Try(func() {
		r.learner = c.v.learner.Name()
		remember(c.v.learner.watch, "Cross-validating", &r.found, []any{c.v.learner, c.v.folds, c.v.metric, c.v.seed, sample{X}, y}, func(poll linalg.Poll) {
			held := c.v.plan(sample{X}, y)
			trials := c.v.run([]*expr{c.v.learner.kernel.expr()}, []float64{c.v.learner.opt.Regularizer}, held, sample{X}, y, poll)[0][0]
			r.found.Metric, r.found.Folds, r.found.Predictions = c.v.metricName(), held, make([]Y, len(y))
			r.found.Scores, r.found.Mean, r.found.StdErr = meanOf(trials)
			for f, rows := range held {
				for k, i := range rows {
					r.found.Predictions[i] = trials[f].predicted.([]Y)[k]
				}
			}
		})
	})
	return r
}

// CVResult is the outcome of a cross-validation. Methods that return numbers
// panic if it carries an error.
type CVResult[Y any] struct {
	learner string
	found   cvFound[Y]
	err     error
}

type cvFound[Y any] struct {
	Metric       string
	Folds        [][]int
	Scores       []float64
	Mean, StdErr float64
	Predictions  []Y
}

// Err returns the error that stopped the run.
func (r *CVResult[Y]) Err() error { return r.err }

func (r *CVResult[Y]) get() cvFound[Y] {
	raise(r.err)
	return r.found
}

// Scores returns the score on each fold. Where [ByR2] is pooled, a fold's errors are
// measured against the variance of all the targets.
func (r *CVResult[Y]) Scores() []float64 { return slices.Clone(r.get().Scores) }

// Mean returns the mean of the scores.
func (r *CVResult[Y]) Mean() float64 { return r.get().Mean }

// StdErr returns the standard error of that mean, as if the folds were independent.
func (r *CVResult[Y]) StdErr() float64 { return r.get().StdErr }

// Predictions returns each row's prediction by the model that did not see it.
func (r *CVResult[Y]) Predictions() []Y { return slices.Clone(r.get().Predictions) }

// Folds returns the rows that each fold held out.
func (r *CVResult[Y]) Folds() [][]int { return sample{r.get().Folds}.clone().list.([][]int) }

// Summary gives the learner and its score.
func (r *CVResult[Y]) Summary() Summary {
	f := r.get()
	return Summary{Title: "Cross-validation in " + count(len(f.Scores), "fold"), Rows: [][]string{
		{"learner", r.learner}, {f.Metric, plusMinus(f.Mean, f.StdErr)},
	}}
}

// String lays the summary out for a terminal, or gives the error.
func (r *CVResult[Y]) String() string { return describe(r.Summary) }

func plusMinus(mean, stdErr float64) string { return fmt.Sprintf("%.4g ± %.2g", mean, stdErr) }
