package selection

import (
	"math"
	"strconv"

	"github.com/kernelbook/kernelbook/internal/methods/metrics"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// Metric is a score of predictions on held-out rows. Its values are those of kml.Metric.
type Metric int

// The metrics.
const (
	Accuracy Metric = iota + 1
	F1
	AUC
	LogLoss
	RMSE
	R2
	Precision
	Recall
	AveragePrecision
	BalancedAccuracy
	MAE
)

type metricTraits struct {
	name            string
	regression      bool
	lessIsBetter    bool
	needsEveryClass bool // in every fold
	hasPositive     bool // it depends on which class is positive
	want            Want
}

var metricTable = map[Metric]metricTraits{
	Accuracy:         {name: "accuracy"},
	F1:               {name: "F1", needsEveryClass: true, hasPositive: true},
	AUC:              {name: "AUC", needsEveryClass: true, hasPositive: true, want: Want{Scores: true}},
	LogLoss:          {name: "log-loss", lessIsBetter: true, want: Want{Proba: true}},
	RMSE:             {name: "RMSE", regression: true, lessIsBetter: true},
	R2:               {name: "R²", regression: true},
	Precision:        {name: "precision", needsEveryClass: true, hasPositive: true},
	Recall:           {name: "recall", needsEveryClass: true, hasPositive: true},
	AveragePrecision: {name: "average precision", needsEveryClass: true, hasPositive: true, want: Want{Scores: true}},
	BalancedAccuracy: {name: "balanced accuracy", needsEveryClass: true},
	MAE:              {name: "MAE", regression: true, lessIsBetter: true},
}

func (m Metric) traits() metricTraits { return metricTable[m] }
func (m Metric) isKnown() bool        { return m.traits().name != "" }

// String returns the metric's name.
func (m Metric) String() string {
	if !m.isKnown() {
		return "Metric(" + strconv.Itoa(int(m)) + ")"
	}
	return m.traits().name
}

// better reports whether score a beats b by more than rounding.
func (t metricTraits) better(a, b float64) bool {
	if t.lessIsBetter {
		a, b = -a, -b
	}
	return a-b > 1e-12*math.Abs(b)
}

// ofTargets returns a metric for regression.
func (m Metric) ofTargets(t, predicted []float64) float64 {
	switch m {
	case R2:
		return metrics.R2(t, predicted)
	case MAE:
		return metrics.MAE(t, predicted)
	}
	return metrics.RMSE(t, predicted)
}

// ofLabels returns a metric for classification, of the named learner's answers.
func (m Metric) ofLabels(y []int, a Answers, positive metrics.Positive, learner string) float64 {
	switch m {
	case F1:
		return positive.F1(y, a.Labels)
	case Precision:
		return positive.Precision(y, a.Labels)
	case Recall:
		return positive.Recall(y, a.Labels)
	case BalancedAccuracy:
		return metrics.BalancedAccuracy(y, a.Labels)
	case AUC:
		return positive.AUC(y, a.ScoreOf(positive, "AUC", learner))
	case AveragePrecision:
		return positive.AveragePrecision(y, a.ScoreOf(positive, "AveragePrecision", learner))
	case LogLoss:
		return metrics.LogLoss(y, a.Classes, a.RequireProba(learner))
	}
	return metrics.Accuracy(y, a.Labels)
}

// OwnMetric is a user's metric.
type OwnMetric struct {
	Name         string
	LessIsBetter bool
	Score        func(h HeldOut) float64
}

// HeldOut is what a user's metric is told of a fold. See kml.HeldOut.
type HeldOut struct {
	Rows             []int
	Truth, Predicted any
	Classes          []int
	Decision         []float64
	Proba            []sample.Vec
}
