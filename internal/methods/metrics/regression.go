package metrics

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/num"
)

// RMSE returns the root mean squared error.
func RMSE(t, predicted []float64) float64 {
	return ResidualNorm("RMSE", t, predicted) / math.Sqrt(float64(len(t)))
}

// MAE returns the mean absolute error.
func MAE(t, predicted []float64) float64 {
	requireValues("MAE", "prediction", len(t), predicted)
	requireValues("MAE", "target", len(t), t)
	return floats.Distance(t, predicted, 1) / float64(len(t))
}

// R2 returns the share of the targets' variance that is explained. If they have none, it is 1
// for a perfect prediction and 0 otherwise.
func R2(t, predicted []float64) float64 {
	residual := ResidualNorm("R2", t, predicted)
	if residual == 0 {
		return 1
	}
	total := num.Spread(t)
	if total == 0 {
		return 0
	}
	return 1 - num.Square(residual/total)
}

// ResidualNorm returns ‖t − predicted‖, for the named metric.
func ResidualNorm(metric string, t, predicted []float64) float64 {
	requireValues(metric, "prediction", len(t), predicted)
	requireValues(metric, "target", len(t), t)
	return floats.Distance(t, predicted, 2)
}
