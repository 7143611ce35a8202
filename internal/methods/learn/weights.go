package learn

import (
	"maps"
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Weights says how much each row's loss counts. The zero value counts them equally.
type Weights struct {
	Rows     []float64       // one a row, or nil
	Classes  map[int]float64 // by label
	Balanced bool            // every class gets the same total

	// AreVariances says that Rows holds the variance of each row's noise. The weight is 1 over that.
	AreVariances bool
}

// ForRows checks the weights against n rows, and multiplies them out. labels may be nil.
func (w Weights) ForRows(n int, labels []int) []float64 {
	weights := num.Repeat(1, n)
	if w.AreVariances {
		return inverseVariances(w.Rows, n)
	}
	if w.Rows != nil {
		if len(w.Rows) != n {
			fail.Now("there are %s but %s; give one for each point",
				words.Count(n, "point"), words.Count(len(w.Rows), "weight"))
		}
		copy(weights, w.Rows)
	}
	for i, v := range weights {
		if !num.Finite(v) || v < 0 {
			fail.Now("the weight of row %d is %v; give a finite number that is 0 or more", i, v)
		}
	}
	for _, label := range slices.Sorted(maps.Keys(w.Classes)) {
		require.NonNegative("a class weight", w.Classes[label])
		if !slices.Contains(labels, label) {
			fail.Now("ClassWeights names the label %d, which no row has; the labels are %v", label, seq.Distinct(labels))
		}
	}
	if w.Balanced {
		balance(weights, labels)
	}
	for i, label := range labels {
		factor, given := w.Classes[label]
		if given {
			weights[i] *= factor
		}
	}
	return weights
}

func inverseVariances(variances []float64, n int) []float64 {
	if len(variances) != n {
		fail.Now("there are %s but RowNoise has %s; give one for each point",
			words.Count(n, "point"), words.Count(len(variances), "variance"))
	}
	weights := make([]float64, n)
	for i, v := range variances {
		weights[i] = 1 / v
		if !(weights[i] > 0) || !num.Finite(weights[i]) {
			fail.Now("RowNoise gives row %d the variance %v; give a finite number above 0", i, v)
		}
	}
	return weights
}

// balance scales the weights so that each class has an equal share of their total.
func balance(weights []float64, labels []int) {
	total := 0.0
	classTotals := map[int]float64{}
	for i, label := range labels {
		if weights[i] > 0 {
			total += weights[i]
			classTotals[label] += weights[i]
		}
	}
	for i, label := range labels {
		if weights[i] > 0 {
			weights[i] *= total / (float64(len(classTotals)) * classTotals[label])
		}
	}
}

// Stratify deals the rows at random into folds, each class evenly, and returns
// each fold's rows, ascending. What the classes are called makes no difference.
func Stratify(labels []int, folds int, seed int64) [][]int {
	firstRow := map[int]int{}
	for i, label := range slices.Backward(labels) {
		firstRow[label] = i
	}
	order := num.NewRand(seed).Perm(len(labels))
	slices.SortStableFunc(order, func(a, b int) int { return firstRow[labels[a]] - firstRow[labels[b]] })
	fold := make([]int, len(labels))
	for k, i := range order {
		fold[i] = k % folds
	}
	return seq.Members(fold, folds)
}
