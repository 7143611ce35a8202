package kml

import (
	"github.com/kernelbook/kernelbook/internal/methods/metrics"
	"github.com/kernelbook/kernelbook/internal/methods/selection"
)

// Accuracy returns the share of rows where predicted equals y.
//
// Like every metric it takes the truth first, and panics if there are no rows,
// if the two lengths differ, or if a number is NaN or infinite.
func Accuracy(y, predicted []int) float64 { return metrics.Accuracy(y, predicted) }

// Confusion returns the labels that occur in either argument, ascending, and
// counts[a][b], the number of rows of classes[a] predicted as classes[b].
func Confusion(y, predicted []int) (classes []int, counts [][]int) {
	return metrics.Confusion(y, predicted)
}

// F1 returns 2·TP / (2·TP + FP + FN), the harmonic mean of precision and
// recall. With two classes it is that of the larger label; otherwise it is the
// plain mean over the labels that occur (scikit-learn's "macro"). [Positive]
// names another class, here and in every metric that has a positive one.
func F1(y, predicted []int) float64 { return metrics.F1(y, predicted) }

// Precision returns TP / (TP + FP), or 0 if no row is predicted as positive. It
// takes the classes as [F1] does.
func Precision(y, predicted []int) float64 { return metrics.Positive{}.Precision(y, predicted) }

// Recall returns TP / (TP + FN), or 0 if no row is positive. It takes the classes as [F1] does.
func Recall(y, predicted []int) float64 { return metrics.Positive{}.Recall(y, predicted) }

// BalancedAccuracy returns the mean, over the classes in y, of each one's recall.
func BalancedAccuracy(y, predicted []int) float64 { return metrics.BalancedAccuracy(y, predicted) }

// AveragePrecision returns Σ (Rₖ − Rₖ₋₁)·Pₖ, where Rₖ and Pₖ are the recall and precision
// of the rule score ≥ θ as θ falls through the distinct scores. The larger label is the
// positive class. It panics unless y has exactly two classes.
func AveragePrecision(y []int, score []float64) float64 {
	return metrics.Positive{}.AveragePrecision(y, score)
}

// ROC returns the false and true positive rates of the rule score ≥ θ as θ
// falls through the distinct scores, from (0, 0) to (1, 1). The larger label
// is the positive class. It panics unless y has exactly two classes.
func ROC(y []int, score []float64) (fpr, tpr []float64) { return metrics.ROC(y, score) }

// AUC returns the area under the [ROC] curve: the chance that a row of the
// larger label scores above a row of the smaller, a tie counting half. It
// panics unless y has exactly two classes.
func AUC(y []int, score []float64) float64 { return metrics.AUC(y, score) }

// LogLoss returns −(1/n) Σ log P(yᵢ|xᵢ), where proba[i][c] is the probability
// that row i is of classes[c], as a model's Proba and Classes give them. A
// probability below 2⁻⁵² counts as 2⁻⁵², so the loss is finite. It panics if a
// row is not a probability distribution or a label is not among the classes.
func LogLoss(y, classes []int, proba []Vec) float64 { return metrics.LogLoss(y, classes, proba) }

// Calibration sorts rows into equal bins of [0, 1] by p, the probability given
// to the larger of the two labels; a p on an edge goes to the lower bin. For
// each bin that has rows it returns their mean p, the share that do have that
// label, and their number. It panics unless y has exactly two classes, every p
// is in [0, 1] and bins ≥ 1.
func Calibration(y []int, p []float64, bins int) (predicted, observed []float64, counts []int) {
	return metrics.Calibration(y, p, bins)
}

// RMSE returns the root mean squared error √(Σ(tᵢ − predictedᵢ)² / n).
func RMSE(t, predicted []float64) float64 { return metrics.RMSE(t, predicted) }

// MAE returns the mean absolute error Σ|tᵢ − predictedᵢ| / n.
func MAE(t, predicted []float64) float64 { return metrics.MAE(t, predicted) }

// R2 returns R² = 1 − Σ(tᵢ − predictedᵢ)² / Σ(tᵢ − mean t)². If all the targets
// are equal it is 1 for a perfect prediction and 0 otherwise, as in scikit-learn.
func R2(t, predicted []float64) float64 { return metrics.R2(t, predicted) }

// Metric is a score of predictions on held-out rows.
type Metric int

// The metrics. The default is ByAccuracy for a classifier and ByRMSE for a regressor.
const (
	ByAccuracy = Metric(selection.Accuracy)
	ByF1       = Metric(selection.F1)
	ByAUC      = Metric(selection.AUC)     // for two classes, or one named by Positive
	ByLogLoss  = Metric(selection.LogLoss) // for KLR, or an SVM that is Calibrated; less is better
	ByRMSE     = Metric(selection.RMSE)    // less is better

	// If a fold's targets are all equal, as with one row a fold, ByR2 is that of the pooled predictions.
	ByR2 = Metric(selection.R2)

	ByPrecision        = Metric(selection.Precision)
	ByRecall           = Metric(selection.Recall)
	ByAveragePrecision = Metric(selection.AveragePrecision) // for two classes, or one named by Positive
	ByBalancedAccuracy = Metric(selection.BalancedAccuracy)
	ByMAE              = Metric(selection.MAE) // less is better
)

// String returns the metric's name.
func (m Metric) String() string { return selection.Metric(m).String() }

// HeldOut is what a metric of your own is told of one fold. See [CV.ScoreBy].
type HeldOut[Y any] struct {
	_           [0]func()
	Rows        []int // the rows that the fold holds out, as numbered in the data that you passed
	Truth       []Y   // their labels or targets
	Predictions []Y   // the model's predictions

	// The rest is nil where the model has no such thing.
	Decision Vec   // as [CVResult.Decision]: higher for the positive class
	Classes  []int // the labels, ascending
	Proba    []Vec // a column for each of the Classes
}

func ownMetric[Y any](name string, lessIsBetter bool, score func(HeldOut[Y]) float64) *selection.OwnMetric {
	m := &selection.OwnMetric{Name: name, LessIsBetter: lessIsBetter}
	if score == nil {
		return m
	}
	m.Score = func(h selection.HeldOut) float64 {
		return score(HeldOut[Y]{
			Rows: h.Rows, Truth: h.Truth.([]Y), Predictions: h.Predicted.([]Y),
			Decision: h.Decision, Classes: h.Classes, Proba: h.Proba,
		})
	}
	return m
}
