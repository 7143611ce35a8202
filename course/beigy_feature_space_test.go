package course

import (
	"math"
	"slices"
	"testing"

	"github.com/kernelbook/kernelbook/kml"
)

func TestDistanceBetweenMeans(t *testing.T) {
	type answer = func(k Kernel, A, B []Vec) float64
	gap := func(k Kernel, A, B []Vec) float64 {
		return blockMean(k, A, A) + blockMean(k, B, B) - 2*blockMean(k, A, B)
	}
	answers[answer]{
		right: []answer{
			gap,
		},
		wrong: map[string]answer{
			"not squared": func(k Kernel, A, B []Vec) float64 { return math.Sqrt(gap(k, A, B)) },
			"one cross term": func(k Kernel, A, B []Vec) float64 {
				return gap(k, A, B) + blockMean(k, A, B)
			},
			"another kernel": func(k Kernel, A, B []Vec) float64 { return gap(kml.Poly(2, 0), A, B) },
		},
		secrets: []string{"− 2", "‖μ"},
	}.test(t, "distance-between-means")
}

func TestVarianceFromDistances(t *testing.T) {
	type answer = func(D []Vec) float64
	square := func(d float64) float64 { return d * d }
	mean := func(D []Vec, f func(float64) float64) (sum float64) {
		for _, d := range slices.Concat(D...) {
			sum += f(d)
		}
		return sum / float64(len(D)*len(D))
	}
	answers[answer]{
		right: []answer{
			func(D []Vec) float64 { return mean(D, square) / 2 },
		},
		wrong: map[string]answer{
			"pairs counted twice": func(D []Vec) float64 { return mean(D, square) },
			"not squared":         func(D []Vec) float64 { return mean(D, math.Abs) / 2 },
			"unbiased": func(D []Vec) float64 {
				return mean(D, square) / 2 * float64(len(D)) / float64(len(D)-1)
			},
			"1 − mean(K) for an RBF kernel": func(D []Vec) float64 {
				return 1 - mean(D, func(d float64) float64 { return math.Exp(-d * d / 2) })
			},
		},
		secrets: []string{"2m", "half", "²"},
	}.test(t, "variance-from-distances")
}
