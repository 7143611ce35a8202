package course

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestSVMBias(t *testing.T) {
	type answer = func(alpha, y, g Vec, C float64) float64
	from := func(usable func(a, C float64) bool) answer {
		return func(alpha, y, g Vec, C float64) float64 {
			i := slices.IndexFunc(alpha, func(a float64) bool { return usable(a, C) })
			return y[i] - g[i]
		}
	}
	answers[answer]{
		right: []answer{
			from(func(a, C float64) bool { return 0 < a && a < C }),
			from(func(a, C float64) bool { return 1e-8 < a && a < C-1e-8 }),
		},
		wrong: map[string]answer{
			"any support vector": from(func(a, _ float64) bool { return a > 0 }),
			"any point below C":  from(func(a, C float64) bool { return a < C }),
			"label taken as 1": func(alpha, y, g Vec, C float64) float64 {
				i := slices.IndexFunc(alpha, func(a float64) bool { return 0 < a && a < C })
				return 1 - g[i]
			},
		},
		secrets: []string{"− g", "+ b"},
	}.test(t, "svm-bias")
}

func TestLeaveOneOutBound(t *testing.T) {
	type answer = func(alpha Vec) float64
	share := func(alpha Vec, below float64) float64 {
		count := floats.Count(func(a float64) bool { return 0 < a && a < below }, alpha)
		return float64(count) / float64(len(alpha))
	}
	answers[answer]{
		right: []answer{
			func(alpha Vec) float64 { return share(alpha, math.Inf(1)) },
		},
		wrong: map[string]answer{
			"free support vectors": func(alpha Vec) float64 { return share(alpha, floats.Max(alpha)) },
			"half":                 func(alpha Vec) float64 { return share(alpha, math.Inf(1)) / 2 },
			"a count": func(alpha Vec) float64 {
				return share(alpha, math.Inf(1)) * float64(len(alpha))
			},
		},
		secrets: []string{"share", "fraction", "number of"},
	}.test(t, "leave-one-out-bound")
}
