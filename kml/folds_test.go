package kml_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/kml"
)

// numbered returns n points whose one feature is their row number, and targets that are the same.
func numbered(n int) (X []vec, t vec) {
	for i := range n {
		X = append(X, vec{float64(i)})
		t = append(t, float64(i))
	}
	return X, t
}

func rowsOf(X []vec) []int { return mapped(X, func(x vec) int { return int(x[0]) }) }

// spy is a learner of numbered points that records every fit. Its models predict their training targets' mean.
type spy struct {
	mu   sync.Mutex
	fits []*spyModel
}

type spyModel struct {
	train, asked []int
	weights      vec
	mean         float64
}

func (m *spyModel) Predict(X []vec) vec {
	m.asked = append(m.asked, rowsOf(X)...)
	return slices.Repeat(vec{m.mean}, len(X))
}

func (s *spy) learner() kml.CustomLearner[vec, float64] {
	return kml.NewLearner("spy", func(X []vec, t vec, f kml.Fitting) (*spyModel, error) {
		m := &spyModel{train: rowsOf(X), weights: f.Weights, mean: stat.Mean(t, nil) + f.Options["shift"]}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.fits = append(s.fits, m)
		return m, nil
	}).Option("shift", 0)
}

func shareAny(a, b []int) bool {
	return slices.ContainsFunc(a, func(v int) bool { return slices.Contains(b, v) })
}

// twoClasses returns overlapping classes with the labels 3 and 7, of which 3 is the rarer.
func twoClasses(n int) (X []vec, y []int) {
	X = gaussian(n, 3, 5)
	for i, x := range X {
		y = append(y, 7)
		if i%3 == 0 {
			x[0] += 1.5
			y[i] = 3
		}
	}
	return X, y
}

func TestForwardFoldsAreThoseOfTimeSeriesSplit(t *testing.T) {
	X, targets := numbered(14)
	r := kml.CrossValidate(new(spy).learner()).Folds(3).Forward().Run(X, targets)
	// scikit-learn 1.9.1's TimeSeriesSplit(3).split(range(14)) trains on the first 5, 8 and 11 rows.
	equal(t, "the rows", r.Rows(), []int{5, 6, 7, 8, 9, 10, 11, 12, 13})
	equal(t, "the second fold", r.Folds()[1], []int{8, 9, 10})
	near(t, "the truth", r.Truth(), targets[5:], 0)
	near(t, "the predictions", r.Predictions(), vec{2, 2, 2, 3.5, 3.5, 3.5, 5, 5, 5}, 1e-15)

	days := []int{9, 9, 9, 9, 9, 9, 4, 4, 5, 6, 6, 6, 6, 6}
	byDay := kml.CrossValidate(new(spy).learner()).Folds(3).Forward().Groups(days).Run(X, targets)
	equal(t, "the folds' sizes", mapped(byDay.Folds(), func(f []int) int { return len(f) }), []int{2, 1, 5})
}

func TestGroupsStayWholeAndClassesBalanced(t *testing.T) {
	// Twelve groups of 1 to 4 rows, all of one class each. Class 0 has 12 rows, and class 1 has 24.
	var groups, y []int
	for g, size := range []int{4, 1, 2, 3, 2, 4, 4, 4, 3, 3, 3, 3} {
		for range size {
			groups = append(groups, 100-g)
			y = append(y, min(g/5, 1))
		}
	}
	X := gaussian(len(y), 2, 1)
	deals := map[string]bool{}
	for seed := range int64(8) {
		folds := kml.CrossValidate(kml.KFD(kml.RBF(1))).Folds(3).Groups(groups).Seed(seed).Run(X, y).Folds()
		deals[fmt.Sprint(folds)] = true
		foldOf := map[int]int{}
		for f, rows := range folds {
			var counts [2]int
			for _, i := range rows {
				other, seen := foldOf[groups[i]]
				if seen && other != f {
					t.Errorf("seed %d splits the group %d", seed, groups[i])
				}
				foldOf[groups[i]] = f
				counts[y[i]]++
			}
			if counts[0] < 3 || counts[0] > 5 || counts[1] < 6 || counts[1] > 10 {
				t.Errorf("seed %d: fold %d has %v rows of the classes, where 4 and 8 would be even", seed, f, counts)
			}
		}
	}
	if len(deals) < 4 {
		t.Errorf("8 seeds gave only %d deals", len(deals))
	}
}

func TestRepeatsAreTheRunsOfSuccessiveSeeds(t *testing.T) {
	X, y := twoClasses(45)
	cv := kml.CrossValidate(kml.KLR(kml.RBF(2))).Folds(3)
	first, second := cv.Seed(4).Run(X, y), cv.Seed(5).Run(X, y)
	both := cv.Seed(4).Repeats(2).Run(X, y)
	scores := slices.Concat(first.Scores(), second.Scores())
	near(t, "the scores", both.Scores(), scores, 0)
	near(t, "the decisions", both.Decision(), slices.Concat(first.Decision(), second.Decision()), 0)
	equal(t, "the truth", both.Truth(), slices.Concat(y, y))
	near(t, "the standard error", vec{both.StdErr()}, vec{stat.StdDev(scores, nil) / math.Sqrt(3)}, 1e-15)
}

func TestGivenSplitsAreFollowed(t *testing.T) {
	X, targets := numbered(6)
	cv := kml.CrossValidate(new(spy).learner()).Metric(kml.ByMAE)
	r := cv.Splits(kml.Split{Train: []int{0, 1}, Test: []int{5, 3}}, kml.Split{Test: []int{3, 0}}).Run(X, targets)
	equal(t, "the rows", r.Rows(), []int{0, 3, 5, 3})
	near(t, "the predictions", r.Predictions(), vec{3, 0.5, 0.5, 3}, 0)
	near(t, "the scores", r.Scores(), vec{3.5, 1.5}, 0)
	one := cv.Splits(kml.Split{Test: []int{0}}).Run(X, targets).String()
	if strings.Contains(one, "NaN") {
		t.Errorf("the summary of one split is %q", one)
	}
}

func TestNestedSearchKeepsWeightsGroupsAndTime(t *testing.T) {
	X, targets := numbered(24)
	weights := mapped(targets, func(v float64) float64 { return v + 1 })
	groupOf := func(i int) int { return i % 8 }
	for _, forward := range []bool{false, true} {
		s := new(spy)
		cv := kml.CrossValidate(kml.Search(s.learner().Weights(weights)).Vary("shift", 0, 1).Folds(2)).Folds(3)
		if forward {
			cv = cv.Forward()
		} else {
			cv = cv.Groups(mapped(rowsOf(X), groupOf))
		}
		outer := cv.Run(X, targets).Folds()
		equal(t, "the number of fits", []int{len(s.fits)}, []int{3 * (2*2 + 1)})
		for _, m := range s.fits {
			near(t, "the weights", m.weights, mapped(m.train, func(i int) float64 { return weights[i] }), 0)
			if forward && slices.Max(m.train) >= slices.Min(m.asked) {
				t.Errorf("a model of the rows %v was tested on the earlier %v", m.train, m.asked)
			}
			if !forward && shareAny(mapped(m.train, groupOf), mapped(m.asked, groupOf)) {
				t.Errorf("a model of the rows %v was tested on %v, of the same groups", m.train, m.asked)
			}
			isOuter := slices.ContainsFunc(outer, func(rows []int) bool { return slices.Equal(rows, m.asked) })
			seen := slices.Concat(m.train, m.asked)
			avoidsAFold := slices.ContainsFunc(outer, func(rows []int) bool { return !shareAny(rows, seen) })
			if !isOuter && !avoidsAFold {
				t.Errorf("an inner fit saw rows of every outer fold: %v", seen)
			}
		}
	}
}

func TestSenselessFoldsAreErrors(t *testing.T) {
	X, y := twoClasses(12)
	cv := kml.CrossValidate(kml.KFD(kml.RBF(1))).Folds(3)
	given := kml.CrossValidate(kml.KFD(kml.RBF(1))).Splits
	pairs := []int{0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 0, 0}
	for want, bad := range map[string]kml.CV[vec, int]{
		"leave one of them out":           cv.Forward().Repeats(2),
		"Repeats is 0":                    cv.Repeats(0),
		"Groups has 0 values":             cv.Groups(nil),
		"cannot deal 2 groups":            cv.Groups(y),
		"starts again at row 10":          cv.Groups(pairs).Forward(),
		"need at least 13 rows":           cv.Forward().Folds(12),
		"leave out Folds":                 cv.Splits(kml.Split{Test: []int{1}}),
		"Splits has no folds":             given(),
		"names row 12, but":               given(kml.Split{Test: []int{12}}),
		"names row 1 twice":               given(kml.Split{Train: []int{0, 1}, Test: []int{1}}),
		"no rows to train on":             given(kml.Split{Train: []int{}, Test: []int{1}}),
		"needs the class 3 in every fold": given(kml.Split{Test: []int{1, 2}}).Metric(kml.ByRecall),
		"one of the labels [3 7]":         cv.Positive(1),
	} {
		says(t, bad.Run(X, y).Err(), want)
	}
}
