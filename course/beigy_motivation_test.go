package course

import (
	"math"
	"testing"
)

func TestXORFeature(t *testing.T) {
	type answer = func(x Vec) float64
	answers[answer]{
		right: []answer{
			func(x Vec) float64 { return -x[0] * x[1] },
			func(x Vec) float64 { return math.Abs(x[0]-x[1]) - math.Abs(x[0]+x[1]) },
		},
		wrong: map[string]answer{
			"negated":        func(x Vec) float64 { return x[0] * x[1] },
			"linear":         func(x Vec) float64 { return x[0] - x[1] },
			"never negative": func(x Vec) float64 { return math.Abs(x[0] - x[1]) },
		},
		secrets: []string{"product", "x[0]", "x₁"},
	}.test(t, "xor-feature")
}

func TestSampleSize(t *testing.T) {
	type answer = func(r, rho, eps float64) int
	answers[answer]{
		right: []answer{
			func(r, rho, eps float64) int { return int(math.Ceil(math.Pow(2*r/(rho*eps), 2))) },
		},
		wrong: map[string]answer{
			"rounded down": func(r, rho, eps float64) int {
				return int(math.Pow(2*r/(rho*eps), 2))
			},
			"one more than the floor": func(r, rho, eps float64) int {
				return int(math.Pow(2*r/(rho*eps), 2)) + 1
			},
			"not squared": func(r, rho, eps float64) int {
				return int(math.Ceil(2 * r / (rho * eps)))
			},
		},
		secrets: []string{"²", "2r", "square"},
	}.test(t, "sample-size")
}
