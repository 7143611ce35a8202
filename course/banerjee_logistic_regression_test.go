package course

import (
	"math"
	"testing"
)

func TestStableLogisticLoss(t *testing.T) {
	type answer = func(z, y float64) float64
	answers[answer]{
		right: []answer{
			func(z, y float64) float64 { return max(z, 0) + math.Log1p(math.Exp(-math.Abs(z))) - y*z },
		},
		wrong: map[string]answer{
			"as written":      func(z, y float64) float64 { return math.Log(1+math.Exp(z)) - y*z },
			"overflows below": func(z, y float64) float64 { return z + math.Log1p(math.Exp(-z)) - y*z },
			"a hinge":         func(z, y float64) float64 { return max(z, 0) - y*z },
			"no label": func(z, y float64) float64 {
				return max(z, 0) + math.Log1p(math.Exp(-math.Abs(z)))
			},
		},
		secrets: []string{"max", "|z|"},
	}.test(t, "stable-logistic-loss")
}

func TestLimitOfBias(t *testing.T) {
	type answer = func(n0, n1 float64) float64
	answers[answer]{
		right: []answer{
			func(n0, n1 float64) float64 { return math.Log(n1 / n0) },
		},
		wrong: map[string]answer{
			"negated":       func(n0, n1 float64) float64 { return math.Log(n0 / n1) },
			"the base rate": func(n0, n1 float64) float64 { return n1 / (n0 + n1) },
			"the odds":      func(n0, n1 float64) float64 { return n1 / n0 },
		},
		secrets: []string{"log(", "n1/", "n₁/"},
	}.test(t, "limit-of-bias")
}
