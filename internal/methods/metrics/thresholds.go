package metrics

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Cut is the result of calling a row positive if its score is at least a threshold.
type Cut struct {
	Threshold float64
	Counts
}

// Cuts returns the cut at each distinct score, from the highest down, and the positive label.
func (p Positive) Cuts(metric string, y []int, score []float64) (cuts []Cut, label int) {
	requireValues(metric, "score", len(y), score)
	indicator, label := p.Indicator(metric, y)
	var counts Counts
	for _, isPositive := range indicator {
		counts.FN += isPositive
		counts.TN += 1 - isPositive
	}
	order := seq.Argsort(score)
	for k, i := range slices.Backward(order) {
		if indicator[i] == 1 {
			counts.TP++
			counts.FN--
		} else {
			counts.FP++
			counts.TN--
		}
		isLastOfTie := k == 0 || score[order[k-1]] != score[i]
		if isLastOfTie {
			cuts = append(cuts, Cut{Threshold: score[i], Counts: counts})
		}
	}
	return cuts, label
}

// AveragePrecision returns Σ (Rₖ − Rₖ₋₁) Pₖ over the cuts, where R is recall and P is precision.
func (p Positive) AveragePrecision(y []int, score []float64) float64 {
	cuts, _ := p.Cuts("AveragePrecision", y, score)
	sum, lastRecall := 0.0, 0.0
	for _, cut := range cuts {
		sum += (cut.Recall() - lastRecall) * cut.Precision()
		lastRecall = cut.Recall()
	}
	return min(sum, 1)
}

// AUC returns the area under the ROC curve of the positive class against the rest.
func (p Positive) AUC(y []int, score []float64) float64 {
	return AUC(p.againstRest("AUC", y, score), score)
}

// ROC returns that curve.
func (p Positive) ROC(y []int, score []float64) (fpr, tpr []float64) {
	return ROC(p.againstRest("ROC", y, score), score)
}

// Calibration is the function of that name, for the probability of the positive class.
func (p Positive) Calibration(y []int, proba []float64, bins int) (predicted, observed []float64, counts []int) {
	return Calibration(p.againstRest("Calibration", y, proba), proba, bins)
}

// againstRest returns two labels, of which the larger marks the positive rows.
func (p Positive) againstRest(metric string, y []int, values []float64) []int {
	requireRows(metric, len(y), len(values))
	indicator, _ := p.Indicator(metric, y)
	return indicator
}
