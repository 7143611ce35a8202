package metrics

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Accuracy returns the share of rows where predicted equals y.
func Accuracy(y, predicted []int) float64 {
	requireRows("Accuracy", len(y), len(predicted))
	right := 0
	for i, label := range y {
		if label == predicted[i] {
			right++
		}
	}
	return float64(right) / float64(len(y))
}

// Confusion returns the labels that occur, and the number of rows of each that are predicted as each.
func Confusion(y, predicted []int) (classes []int, counts [][]int) {
	requireRows("Confusion", len(y), len(predicted))
	classes, class := seq.Classify(slices.Concat(y, predicted))
	require.Memory("the table of "+words.Count(len(classes), "class label"), 8*num.Square(float64(len(classes))),
		"if they are measurements, use RMSE")
	counts = make([][]int, len(classes))
	for a := range counts {
		counts[a] = make([]int, len(classes))
	}
	for i := range y {
		counts[class[i]][class[len(y)+i]]++
	}
	return classes, counts
}
