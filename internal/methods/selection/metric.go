package selection

import (
	"math"
	"strconv"

	"github.com/kernelbook/kernelbook/internal/methods/learn"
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
)

type metricTraits struct {
	name            string
	regression      bool
	lessIsBetter    bool
	needsEveryClass bool // in every fold
}

var metricTable = map[Metric]metricTraits{
	Accuracy: {name: "accuracy"},
	F1:       {name: "F1", needsEveryClass: true},
	AUC:      {name: "AUC", needsEveryClass: true},
	LogLoss:  {name: "log-loss", lessIsBetter: true},
	RMSE:     {name: "RMSE", regression: true, lessIsBetter: true},
	R2:       {name: "R²", regression: true},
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
func (m Metric) better(a, b float64) bool {
	if m.traits().lessIsBetter {
		a, b = -a, -b
	}
	return a-b > 1e-12*math.Abs(b)
}

// score returns the metric of a model on labelled rows, and the predictions.
func (m Metric) score(model *learn.Model, X sample.Sample, truth any) (float64, any) {
	y, isLabels := truth.([]int)
	if !isLabels {
		predicted := model.Output(X)
		if m == R2 {
			return metrics.R2(truth.([]float64), predicted), predicted
		}
		return metrics.RMSE(truth.([]float64), predicted), predicted
	}
	predicted := model.Labels(X)
	switch m {
	case F1:
		return metrics.F1(y, predicted), predicted
	case AUC:
		return metrics.AUC(y, model.OfTwo("AUC").Output(X)), predicted
	case LogLoss:
		return metrics.LogLoss(y, model.Classes, model.Proba(X)), predicted
	}
	return metrics.Accuracy(y, predicted), predicted
}
