package kml

import (
	"math"
	"strconv"
)

// Metric is a score of predictions on held-out rows.
type Metric int

// The metrics. The default is ByAccuracy for a classifier and ByRMSE for a regressor.
const (
	ByAccuracy Metric = iota + 1
	ByF1
	ByAUC     // for two classes
	ByLogLoss // for KLR, or an SVM that is Calibrated; less is better
	ByRMSE    // less is better
	ByR2      // if a fold's targets are all equal, as with one row a fold, that of the pooled predictions
)

// String returns the metric's name.
func (m Metric) String() string {
	if m < ByAccuracy || m > ByR2 {
		return "Metric(" + strconv.Itoa(int(m)) + ")"
	}
	return [...]string{"accuracy", "F1", "AUC", "log-loss", "RMSE", "R²"}[m-1]
}

// better reports whether score a beats b by more than rounding.
func (m Metric) better(a, b float64) bool {
	if m == ByLogLoss || m == ByRMSE {
		a, b = -a, -b
	}
	return a-b > 1e-12*math.Abs(b)
}

// score returns the metric of a model on labelled rows, and the predictions.
func (m Metric) score(model *fitted, X sample, truth any) (float64, any) {
	y, isLabels := truth.([]int)
	if !isLabels {
		predicted := model.output(X)
		if m == ByR2 {
			return R2(truth.([]float64), predicted), predicted
		}
		return RMSE(truth.([]float64), predicted), predicted
	}
	predicted := model.predict(X)
	switch m {
	case ByF1:
		return F1(y, predicted), predicted
	case ByAUC:
		return AUC(y, model.binary("AUC").output(X)), predicted
	case ByLogLoss:
		return LogLoss(y, model.Classes, model.proba(X)), predicted
	}
	return Accuracy(y, predicted), predicted
}
