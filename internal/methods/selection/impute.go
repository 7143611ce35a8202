package selection

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// ImputeMean returns the step that replaces each NaN in dense points by its feature's mean.
func ImputeMean() Step {
	learnMeans := func(X any, f Fitting) (func(X any) any, error) {
		means := knownMeans(X.([]sample.Vec), f.Weights)
		return func(X any) any { return fillIn(X.([]sample.Vec), means) }, nil
	}
	return Step{Named: Named{Name: "ImputeMean"}, Learn: learnMeans}
}

// knownMeans returns each feature's mean over the rows that have it, and whose weight is not 0.
func knownMeans(X []sample.Vec, weights []float64) sample.Vec {
	requireWidth(X, len(X[0]))
	means := make(sample.Vec, len(X[0]))
	known := make([]float64, len(means))
	for i, x := range X {
		if weights != nil && weights[i] == 0 {
			continue
		}
		for j, v := range x {
			if math.IsInf(v, 0) {
				fail.Now("ImputeMean: feature %d has the value %v; mark a missing value as NaN", j, v)
			}
			if !math.IsNaN(v) {
				known[j]++
				means[j] += (v - means[j]) / known[j]
			}
		}
	}
	empty := slices.Index(known, 0)
	if empty >= 0 {
		fail.Now("ImputeMean: feature %d is NaN in every training row, so it has no mean; drop that feature", empty)
	}
	return means
}

// fillIn changes X in place.
func fillIn(X []sample.Vec, means sample.Vec) []sample.Vec {
	requireWidth(X, len(means))
	for _, x := range X {
		for j, v := range x {
			if math.IsNaN(v) {
				x[j] = means[j]
			}
		}
	}
	return X
}

func requireWidth(X []sample.Vec, width int) {
	for _, x := range X {
		if len(x) != width {
			fail.Now("there are points of %d and of %d features; give them all the same features", width, len(x))
		}
	}
}
