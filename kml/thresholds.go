package kml

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/metrics"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/selection"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Thresholds returns what the rule score ≥ θ gives, for each distinct score θ. The larger label is the
// positive class; see [Positive] for another. Choose a threshold on held-out scores, such as those of
// [CVResult.Thresholds], and not on the training rows'. It panics unless y has exactly two classes.
func Thresholds(y []int, score []float64) ThresholdCurve {
	return thresholds(metrics.Positive{}, y, score)
}

func thresholds(p metrics.Positive, y []int, score []float64) ThresholdCurve {
	cuts, label := p.Cuts("Thresholds", y, score)
	others := seq.Without(seq.Distinct(y), []int{label})
	curve := ThresholdCurve{Positive: label, AveragePrecision: p.AveragePrecision(y, score)}
	for _, cut := range cuts {
		curve.Points = append(curve.Points, Threshold{
			Value: cut.Threshold, Positive: label, others: others,
			Precision: cut.Precision(), Recall: cut.Recall(), F1: cut.F1(),
			Accuracy: cut.Accuracy(), BalancedAccuracy: cut.BalancedAccuracy(),
			TP: cut.TP, FP: cut.FP, FN: cut.FN, TN: cut.TN,
		})
	}
	return curve
}

// ThresholdCurve is made by [Thresholds]. Its Points are also the precision–recall curve.
type ThresholdCurve struct {
	_                [0]func()
	Positive         int         // the positive label
	Points           []Threshold // from the highest threshold to the lowest
	AveragePrecision float64
}

// Best returns the threshold with the best ByF1, ByAccuracy or ByBalancedAccuracy; of equals, the highest.
func (c ThresholdCurve) Best(m Metric) Threshold {
	switch m {
	case ByF1:
		return c.most(func(t Threshold) float64 { return t.F1 })
	case ByAccuracy:
		return c.most(func(t Threshold) float64 { return t.Accuracy })
	case ByBalancedAccuracy:
		return c.most(func(t Threshold) float64 { return t.BalancedAccuracy })
	}
	fail.Now("%v cannot choose a threshold; use ByF1, ByAccuracy or ByBalancedAccuracy, or AtPrecision or AtRecall", m)
	return Threshold{}
}

// AtRecall returns the threshold with the best precision, of those whose recall is at least the given one.
func (c ThresholdCurve) AtRecall(least float64) Threshold {
	requireShare("the recall", least)
	c.Points = slices.DeleteFunc(slices.Clone(c.Points), func(t Threshold) bool { return t.Recall < least })
	return c.most(func(t Threshold) float64 { return t.Precision })
}

// AtPrecision returns the threshold with the best recall, of those whose precision is at least the
// given one. It panics if there is none.
func (c ThresholdCurve) AtPrecision(least float64) Threshold {
	requireShare("the precision", least)
	best := c.most(func(t Threshold) float64 { return t.Precision }).Precision
	if best < least {
		fail.Now("no threshold has a precision of %v; ask for at most %v", least, best)
	}
	c.Points = slices.DeleteFunc(slices.Clone(c.Points), func(t Threshold) bool { return t.Precision < least })
	return c.most(func(t Threshold) float64 { return t.Recall })
}

// Cheapest returns the threshold with the least total cost, given the cost of each kind of mistake.
func (c ThresholdCurve) Cheapest(falsePositive, falseNegative float64) Threshold {
	require.NonNegative("the cost of a false positive", falsePositive)
	require.NonNegative("the cost of a false negative", falseNegative)
	cost := func(t Threshold) float64 { return falsePositive*float64(t.FP) + falseNegative*float64(t.FN) }
	return c.most(func(t Threshold) float64 { return -cost(t) })
}

// most returns the first of the points with the most merit.
func (c ThresholdCurve) most(merit func(t Threshold) float64) Threshold {
	if len(c.Points) == 0 {
		fail.Now("the curve has no points; get one from Thresholds")
	}
	return slices.MaxFunc(c.Points, func(a, b Threshold) int { return cmp.Compare(merit(a), merit(b)) })
}

func requireShare(name string, v float64) {
	if !(0 <= v && v <= 1) {
		fail.Now("%s is %v; give a share from 0 to 1", name, v)
	}
}

// Summary gives the threshold with the best F1.
func (c ThresholdCurve) Summary() Summary {
	s := c.Best(ByF1).Summary()
	s.Title = "The best F1 of " + words.Count(len(c.Points), "threshold")
	return s
}

// String lays the summary out for a terminal.
func (c ThresholdCurve) String() string { return describe(c.Summary) }

// Threshold is the rule score ≥ Value, and how it did on the rows of a [ThresholdCurve].
type Threshold struct {
	_                          [0]func()
	Value                      float64
	Positive                   int // the label that the rule finds
	Precision, Recall, F1      float64
	Accuracy, BalancedAccuracy float64
	TP, FP, FN, TN             int // true and false positives, false and true negatives

	others   []int // the other labels
	isOfFold bool  // the scores were the Decision of a cross-validation
}

// Predict returns the positive label for each score that is at least Value, and the other label for
// the rest. The scores must be of the kind that the threshold was chosen on. For a threshold from
// a cross-validation, [PredictAt] sees to that.
func (t Threshold) Predict(score []float64) []int {
	if len(t.others) != 1 {
		fail.Now("Predict needs one negative class, but there are %d; use PredictAt", len(t.others))
	}
	require.Numbers("score", score)
	labels := slices.Repeat(t.others, len(score))
	for i, v := range score {
		if v >= t.Value {
			labels[i] = t.Positive
		}
	}
	return labels
}

// PredictAt is the model's Predict, at a threshold from [CVResult.Thresholds]. A point that the rule
// does not find gets the best of the other classes.
func PredictAt[T any](rule Threshold, model Classifier[T], X []T) []int {
	answers := selection.Answers{Classes: model.Classes(), Scores: model.Scores(X)}
	twoClass, hasDecision := model.(interface{ Decision([]T) Vec })
	if hasDecision && len(answers.Classes) == 2 {
		answers.Decision = twoClass.Decision(X)
	}
	return rule.predictFrom(answers)
}

func (t Threshold) predictFrom(answers selection.Answers) []int {
	if !t.isOfFold {
		fail.Now("the threshold was chosen on scores of your own; give its Predict new scores of the same kind")
	}
	scores := answers.ScoreOf(Positive(t.Positive).core(), "PredictAt", "the model")
	positive := slices.Index(answers.Classes, t.Positive)
	for i, row := range answers.Scores {
		row[positive] = math.Inf(-1)
		if scores[i] >= t.Value {
			row[positive] = math.Inf(1)
		}
	}
	return seq.Pick(answers.Classes, learn.Winners(answers.Scores))
}

// Summary gives the threshold and its scores.
func (t Threshold) Summary() Summary {
	return Summary{Title: "A threshold", Rows: [][]string{
		{"rule", "score ≥ " + words.Number(t.Value)},
		{"positive class", strconv.Itoa(t.Positive)},
		{"precision", scoreText(t.Precision)},
		{"recall", scoreText(t.Recall)},
		{"F1", scoreText(t.F1)},
		{"false positives", strconv.Itoa(t.FP)},
		{"false negatives", strconv.Itoa(t.FN)},
	}}
}

// String lays the summary out for a terminal.
func (t Threshold) String() string { return t.Summary().String() }
