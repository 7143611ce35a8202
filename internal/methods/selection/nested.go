package selection

import (
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// AsLearner returns the learner that runs the search, and fits the best setting.
func (s Search) AsLearner() Learner { return Learner{Learner: s.Learner.Learner, Other: s} }

func (s Search) name() string { return "Search(" + s.Learner.Name() + ")" }

func (s Search) check() { s.space() }

// within returns the search for the training rows of an outer fold.
func (s Search) within(outer *plan, rows []int) Search {
	s.Folding = s.Folding.within(outer.Folding, rows, outer.X.Len())
	if !s.Positive.Named {
		s.Positive = outer.Positive
	}
	s.callerRows = outer.asCallerRows(rows)
	return s
}

// Following returns the validation after it has taken over, from a search that it validates, the
// groups, the order in time and the positive class that it was not given itself. Folds that
// ignored those would flatter the search.
func (v Validation) Following() Validation {
	search, isSearch := v.Learner.Other.(Search)
	if !isSearch {
		return v
	}
	if v.Folding.isStratified() {
		v.Folding.Groups = search.Folding.Groups
		v.Folding.HasGroups = search.Folding.HasGroups
		v.Folding.Forward = search.Folding.Forward
	}
	if !v.Positive.Named {
		v.Positive = search.Positive
	}
	return v
}

// train is Fit as a part of other work, which has given it these rows' weights and follows its progress.
func (s Search) train(setup learn.Setup, X sample.Sample, y any, poll linalg.Poll) *Model {
	s.Learner.Weights = setup.Weights
	s.Learner.Watcher = setup.Watcher
	sp := s.space()
	g := s.plan(X, y).grid(sp, progress.Part(poll, 0, 0.9))
	best := sp.settings[g.BestKernel][g.BestRegularizer].learner
	return best.train(X, y, progress.Part(poll, 0.9, 1))
}
