package selection

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/fitcache"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Learner is anything that can be cross-validated: some steps, and then a built-in learner, a
// user's own, or a search. The embedded Setup's weights and watcher serve all three.
type Learner struct {
	learn.Learner
	Steps []Step
	Other Other // nil for a built-in learner; otherwise it takes the Method's place
	Err   error // from an option that could not be set

	CanBalance bool // the built-in learner has the option Balanced, which is not in its Method
}

// Other is a learner that is not built in: an Own or a Search.
type Other interface {
	name() string
	check()
	train(setup learn.Setup, X sample.Sample, y any, poll linalg.Poll) *Model
}

// carrier lets a Learner travel as a learn.Learner, which is what every kml.Learner hands over.
type carrier struct {
	learn.Method
	learner Learner
}

// Plan returns a value that only From may read.
func (l Learner) Plan() learn.Learner { return learn.Learner{Method: carrier{learner: l}} }

// From returns a built-in learner as a Learner, or the Learner whose Plan l is.
func From(l learn.Learner) Learner {
	c, isCarrier := l.Method.(carrier)
	if isCarrier {
		return c.learner
	}
	return Learner{Learner: l}
}

// IsBuiltIn reports whether the learner is no more than its learn.Learner.
func (l Learner) IsBuiltIn() bool { return l.Other == nil && len(l.Steps) == 0 && l.Err == nil }

// Name returns a short description, such as "ImputeMean → SVM(RBF(1)), C = 10".
func (l Learner) Name() string {
	if l.Other != nil {
		return stepNames(l.Steps) + l.Other.name()
	}
	return stepNames(l.Steps) + l.Learner.Name()
}

// check fails if the learner cannot be fitted to any data.
func (l Learner) check() {
	fail.If(l.Err)
	for _, step := range l.Steps {
		step.check()
	}
	if l.Other != nil {
		l.Other.check()
		return
	}
	l.RequireValid()
	traits := l.Method.Traits()
	if traits.Unweighted && l.Weights.Rows != nil && !l.Weights.AreVariances {
		fail.Now("%s takes no weights; leave Weights out, or use an SVM, KLR or Ridge", traits.Name)
	}
}

// details returns words for the scaling and the weights, which Name leaves out.
func (l Learner) details() string {
	text := ""
	add := func(has bool, word string) {
		if has {
			text += ", " + word
		}
	}
	add(l.Scaler.Standardize, "standardised")
	add(l.Scaler.MinMax, "scaled to a range")
	add(l.Weights.Balanced, "balanced")
	add(l.Weights.Classes != nil, "class weights")
	add(l.Weights.Rows != nil, "row weights")
	return text
}

// faultIn returns what the learner's kernel finds wrong with the points, if it takes them as they are.
func (l Learner) faultIn(X sample.Sample) error {
	if !l.takesRawPoints() || l.Kernel == nil || !l.Scaler.IsZero() {
		return nil
	}
	return fail.Try(func() { l.Kernel.Learn(X).Prepare(X) })
}

// takesRawPoints reports whether the caller's points go straight to a kernel, which takes no NaN.
func (l Learner) takesRawPoints() bool {
	if len(l.Steps) > 0 {
		return false
	}
	search, isSearch := l.Other.(Search)
	if isSearch {
		return search.Learner.takesRawPoints()
	}
	return l.Other == nil
}

// onRows returns the learner for some training rows of the plan's sample.
func (l Learner) onRows(outer *plan, rows []int) Learner {
	if l.Weights.Rows != nil {
		l.Weights.Rows = seq.Pick(l.Weights.Rows, rows)
	}
	search, isSearch := l.Other.(Search)
	if isSearch {
		l.Other = search.within(outer, rows)
	}
	return l
}

// Fit trains the learner under its watcher. y is []int or []float64.
func (l Learner) Fit(X sample.Sample, y any) (m *Model) {
	if l.IsBuiltIn() {
		return modelOf(fitcache.Fit(l.Learner, X, y))
	}
	l.check()
	search, isSearch := l.Other.(Search)
	if isSearch && len(l.Steps) == 0 {
		_, m = search.Fit(X, y)
		return m
	}
	l.checkData(X, y)
	l.Watcher.Run("Fitting "+l.Name(), func(poll linalg.Poll) { m = l.train(X, y, poll) })
	return m
}

// checkData checks the caller's rows before any are picked, so that an error names the right one.
func (l Learner) checkData(X sample.Sample, y any) {
	requireLabels(X, y)
	require.Points(l.Name(), X.Len())
	labels, _ := y.([]int)
	targets, _ := y.([]float64)
	l.Weights.ForRows(X.Len(), labels) // checks them
	if l.takesRawPoints() {
		requireComplete(X)
	}
	require.Numbers("the target t", targets)
}

// requireComplete is CheckIfDense, but says how to fill values in without leaking held-out rows.
func requireComplete(X sample.Sample) {
	err := fail.Try(X.CheckIfDense)
	if err == nil {
		return
	}
	hasNaN := slices.ContainsFunc(X.Dense(), floats.HasNaN)
	if hasNaN {
		err = fmt.Errorf("%w. Pipe(ImputeMean(), learner) fills it from each fold's training rows", err)
	}
	fail.If(err)
}

func requireLabels(X sample.Sample, y any) {
	switch y.(type) {
	case []int, []float64:
	default:
		fail.Now("the labels are a %T; give classes as a []int, or targets as a []float64", y)
	}
	given := sample.Of(y).Len()
	if given != X.Len() {
		fail.Now("there are %s but %s; give one for each point",
			words.Count(X.Len(), "point"), words.Count(given, "label"))
	}
}

// train learns the steps and then the model.
func (l Learner) train(X sample.Sample, y any, poll linalg.Poll) *Model {
	transforms, X := l.learnSteps(X, y, poll)
	return l.trainAfter(transforms, X, y, nil, poll)
}

// trainAfter learns the model from points that have been through the steps. warm may be nil.
func (l Learner) trainAfter(
	transforms []transform, X sample.Sample, y any, warm *learn.WarmStart, poll linalg.Poll,
) (m *Model) {
	if l.Other != nil {
		m = l.Other.train(l.Setup, X, y, poll)
	} else {
		m = modelOf(l.Train(X, y, warm, poll))
	}
	m.Name = stepNames(l.Steps) + m.Name
	m.transforms = slices.Concat(transforms, m.transforms)
	return m
}
