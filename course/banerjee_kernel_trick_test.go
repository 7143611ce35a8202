package course

import (
	"math"
	"testing"
)

func TestNearestMean(t *testing.T) {
	type answer = func(k Kernel, A, B []Vec, x Vec) float64
	part := func(k Kernel, A []Vec, x Vec) float64 {
		return blockMean(k, A, A) - 2*blockMean(k, A, []Vec{x})
	}
	answers[answer]{
		right: []answer{
			func(k Kernel, A, B []Vec, x Vec) float64 { return part(k, A, x) - part(k, B, x) },
		},
		wrong: map[string]answer{
			"negated": func(k Kernel, A, B []Vec, x Vec) float64 { return part(k, B, x) - part(k, A, x) },
			"no norms": func(k Kernel, A, B []Vec, x Vec) float64 {
				return 2*blockMean(k, B, []Vec{x}) - 2*blockMean(k, A, []Vec{x})
			},
		},
		secrets: []string{"− 2", "Σ"},
	}.test(t, "nearest-mean")
}

func TestDistanceIsNoKernel(t *testing.T) {
	type answer = func(x Vec) float64
	answers[answer]{
		right: []answer{
			func(x Vec) float64 { return x[0] },
			func(x Vec) float64 { return math.Cos(math.Pi * x[0]) },
		},
		wrong: map[string]answer{
			"never negative":  func(x Vec) float64 { return x[0] * x[0] },
			"mostly positive": func(x Vec) float64 { return x[0] + 1.9 },
		},
		secrets: []string{"g(x) = x", "odd"},
	}.test(t, "distance-is-no-kernel")
}
