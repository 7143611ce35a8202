package metrics

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Counts is how the rows fall when one class is positive and all the others are negative.
type Counts struct{ TP, FP, FN, TN int }

// ratio returns a / b, or 0 if there is nothing to count.
func ratio(a, b int) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}

// Precision returns TP / (TP + FP).
func (c Counts) Precision() float64 { return ratio(c.TP, c.TP+c.FP) }

// Recall returns TP / (TP + FN).
func (c Counts) Recall() float64 { return ratio(c.TP, c.TP+c.FN) }

// F1 returns 2·TP / (2·TP + FP + FN).
func (c Counts) F1() float64 { return ratio(2*c.TP, 2*c.TP+c.FP+c.FN) }

// Accuracy returns the share of the rows that are on the right side.
func (c Counts) Accuracy() float64 { return ratio(c.TP+c.TN, c.TP+c.FP+c.FN+c.TN) }

// BalancedAccuracy returns the mean of the two sides' recalls.
func (c Counts) BalancedAccuracy() float64 { return (c.Recall() + ratio(c.TN, c.TN+c.FP)) / 2 }

// ByClass returns the labels that occur in either list, ascending, and the counts with each as the positive one.
func ByClass(metric string, y, predicted []int) (classes []int, counts []Counts) {
	requireRows(metric, len(y), len(predicted))
	classes, class := seq.Classify(slices.Concat(y, predicted))
	counts = make([]Counts, len(classes))
	for i := range y {
		truth, guess := class[i], class[len(y)+i]
		if truth == guess {
			counts[truth].TP++
			continue
		}
		counts[truth].FN++
		counts[guess].FP++
	}
	for c, n := range counts {
		counts[c].TN = len(y) - n.TP - n.FP - n.FN
	}
	return classes, counts
}

// BalancedAccuracy returns the mean recall of the classes in y.
func BalancedAccuracy(y, predicted []int) float64 {
	_, counts := ByClass("BalancedAccuracy", y, predicted)
	counts = slices.DeleteFunc(counts, func(c Counts) bool { return c.TP+c.FN == 0 })
	return meanOf(counts, Counts.Recall)
}

func meanOf(counts []Counts, measure func(Counts) float64) float64 {
	sum := 0.0
	for _, c := range counts {
		sum += measure(c)
	}
	return sum / float64(len(counts))
}

// Positive says which class is the positive one. The zero value means the larger of two labels.
// With more than two, precision, recall and F1 are then the mean over the classes.
type Positive struct {
	Label int
	Named bool
}

// Precision returns the share of the rows predicted as positive that are positive.
func (p Positive) Precision(y, predicted []int) float64 {
	return meanOf(p.counts("Precision", y, predicted), Counts.Precision)
}

// Recall returns the share of the positive rows that are predicted as positive.
func (p Positive) Recall(y, predicted []int) float64 {
	return meanOf(p.counts("Recall", y, predicted), Counts.Recall)
}

// F1 returns the harmonic mean of precision and recall.
func (p Positive) F1(y, predicted []int) float64 {
	return meanOf(p.counts("F1", y, predicted), Counts.F1)
}

// F1 returns 2·TP / (2·TP + FP + FN): that of the larger of two labels, or the mean over more.
func F1(y, predicted []int) float64 { return Positive{}.F1(y, predicted) }

// counts returns the counts that a metric is the mean over.
func (p Positive) counts(metric string, y, predicted []int) []Counts {
	classes, counts := ByClass(metric, y, predicted)
	if !p.Named && len(classes) != 2 {
		return counts
	}
	c := p.Among(metric, classes)
	return counts[c : c+1]
}

// Among returns the place of the positive class among the classes, which ascend.
func (p Positive) Among(metric string, classes []int) int {
	if !p.Named {
		largerOfTwo(metric, classes)
		return 1
	}
	c := slices.Index(classes, p.Label)
	if c < 0 {
		fail.Now("%s: no row has the positive class %d; give Positive one of the labels %v", metric, p.Label, classes)
	}
	return c
}

// Indicator returns 1 for each positive row and 0 for the others, and the positive label.
// It fails unless there are rows of both kinds.
func (p Positive) Indicator(metric string, y []int) (indicator []int, label int) {
	requireRows(metric, len(y), len(y))
	classes := seq.Distinct(y)
	label = classes[p.Among(metric, classes)]
	if len(classes) == 1 {
		fail.Now("%s: every row has the positive class %d; give rows of another class too", metric, label)
	}
	indicator = make([]int, len(y))
	for i := range y {
		if y[i] == label {
			indicator[i] = 1
		}
	}
	return indicator, label
}
