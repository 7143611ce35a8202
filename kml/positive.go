package kml

import "github.com/kernelbook/kernelbook/internal/methods/metrics"

// Positive is a label that is taken as the positive class, against all the others:
//
//	kml.Positive(fraud).F1(y, predicted)
//
// Its methods are the functions of the same names. A score must be higher for this class. Take its
// column of a model's Scores or Proba, since Decision is higher for the larger label. To use a threshold
// from a cross-validation, see [PredictAt].
type Positive int

func (p Positive) core() metrics.Positive { return metrics.Positive{Label: int(p), Named: true} }

// Precision is [Precision] for this class.
func (p Positive) Precision(y, predicted []int) float64 { return p.core().Precision(y, predicted) }

// Recall is [Recall] for this class.
func (p Positive) Recall(y, predicted []int) float64 { return p.core().Recall(y, predicted) }

// F1 is [F1] for this class.
func (p Positive) F1(y, predicted []int) float64 { return p.core().F1(y, predicted) }

// AUC is [AUC] for this class.
func (p Positive) AUC(y []int, score []float64) float64 { return p.core().AUC(y, score) }

// AveragePrecision is [AveragePrecision] for this class.
func (p Positive) AveragePrecision(y []int, score []float64) float64 {
	return p.core().AveragePrecision(y, score)
}

// ROC is [ROC] for this class.
func (p Positive) ROC(y []int, score []float64) (fpr, tpr []float64) { return p.core().ROC(y, score) }

// Calibration is [Calibration] for the probability of this class.
func (p Positive) Calibration(y []int, proba []float64, bins int) (predicted, observed []float64, counts []int) {
	return p.core().Calibration(y, proba, bins)
}

// Thresholds is [Thresholds] for this class.
func (p Positive) Thresholds(y []int, score []float64) ThresholdCurve {
	return thresholds(p.core(), y, score)
}
