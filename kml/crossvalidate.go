package kml

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/methods/selection"
)

// CrossValidate returns a stratified cross-validation of l, by default in five
// folds. Each fold takes its own rows' weights and learns its own scaling; scores
// are not weighted. The learner's Context and Progress cover the whole run.
//
// If l is a [Search], each fold runs it on its own training rows: that is nested cross-validation.
func CrossValidate[T, Y any](l Learner[T, Y]) CV[T, Y] {
	return CV[T, Y]{v: selection.NewValidation(learnerOf(l))}
}

// CV is made by [CrossValidate]. Each option returns a copy.
type CV[T, Y any] struct{ v selection.Validation }

// Folds sets the number of folds.
func (c CV[T, Y]) Folds(n int) CV[T, Y] {
	c.v.Folding.Count = n
	c.v.Folding.HasCount = true
	return c
}

// Metric sets the score.
func (c CV[T, Y]) Metric(m Metric) CV[T, Y] {
	c.v.Metric = selection.Metric(m)
	c.v.OwnMetric = nil
	return c
}

// Seed sets the seed that deals the folds. The default is 0.
func (c CV[T, Y]) Seed(seed int64) CV[T, Y] {
	c.v.Seed = seed
	return c
}

// Groups keeps the rows of each group, such as a patient, in one fold. g[i] is the group of row i.
// The folds get as nearly equal shares of each class, or of the rows, as whole groups allow.
func (c CV[T, Y]) Groups(g []int) CV[T, Y] {
	c.v.Folding.Groups = cloneInts(g)
	c.v.Folding.HasGroups = true
	return c
}

// Forward trains on earlier rows and tests on later ones, as scikit-learn's TimeSeriesSplit does.
// The rows must be in order of time. With F folds, the last F blocks of ⌊n/(F + 1)⌋ rows are each
// held out from all the rows before them, so the first rows are never held out. With Groups, such
// as days, the blocks are counted in groups.
func (c CV[T, Y]) Forward() CV[T, Y] {
	c.v.Folding.Forward = true
	return c
}

// Repeats deals the folds n times, by the seed and the n − 1 seeds after it.
func (c CV[T, Y]) Repeats(n int) CV[T, Y] {
	c.v.Folding.Repeats = n
	c.v.Folding.HasRepeats = true
	return c
}

// Splits gives the folds outright, in place of Folds, Repeats, Groups and Forward. One split is
// a fixed test set.
func (c CV[T, Y]) Splits(splits ...Split) CV[T, Y] {
	c.v.Folding.Splits = splitsOf(splits)
	c.v.Folding.HasSplits = true
	return c
}

// Positive names the positive class, for F1, precision, recall, AUC, average precision and the
// result's Decision. It is scored against all the others. By default it is the larger of two labels.
func (c CV[T, Y]) Positive(label int) CV[T, Y] {
	c.v.Positive = Positive(label).core()
	return c
}

// ScoreBy sets a metric of your own, where more is better. It is called for several folds at once.
func (c CV[T, Y]) ScoreBy(name string, score func(h HeldOut[Y]) float64) CV[T, Y] {
	c.v.OwnMetric = ownMetric(name, false, score)
	return c
}

// LossBy is ScoreBy for a metric where less is better.
func (c CV[T, Y]) LossBy(name string, loss func(h HeldOut[Y]) float64) CV[T, Y] {
	c.v.OwnMetric = ownMetric(name, true, loss)
	return c
}

// Run fits and scores the learner on each fold of X and y.
func (c CV[T, Y]) Run(X []T, y []Y) *CVResult[Y] {
	return &CVResult[Y]{run: crossValidate(c.v, X, y)}
}

// Compare scores the learner and the others on the same folds. The first learner's Context and
// Progress cover them all.
func (c CV[T, Y]) Compare(X []T, y []Y, others ...Learner[T, Y]) *Comparison {
	return compare(c.v, X, y, learnersOf(others))
}

// LearningCurve trains on each of some numbers of rows in every fold, by default five even steps up
// to all of them. The rows are drawn at random with the classes in proportion, and each size's
// include the smaller ones'. Forward folds take their latest rows.
func (c CV[T, Y]) LearningCurve(X []T, y []Y, sizes ...int) *LearningCurve {
	return learningCurve(c.v, X, y, sizes)
}

// Importances measures how much worse each fold's score gets when one feature is shuffled among its
// held-out rows, five times over. The points must be of type [Vec]. Features that can stand in for
// each other all look unimportant.
func (c CV[T, Y]) Importances(X []T, y []Y) *Importances { return importances(c.v, X, y) }

// Split is one fold of [CV.Splits]. A row may be held out by several splits, or by none.
type Split struct {
	_     [0]func()
	Train []int // the rows to train on; nil for all those not in Test
	Test  []int // the rows to hold out
}

func splitsOf(splits []Split) []selection.Split {
	var copies []selection.Split
	for _, s := range splits {
		copies = append(copies, selection.Split{Train: slices.Clone(s.Train), Test: slices.Clone(s.Test)})
	}
	return copies
}
