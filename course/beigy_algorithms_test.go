package course

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestMarginFromMultipliers(t *testing.T) {
	type answer = func(alpha Vec) float64
	answers[answer]{
		right: []answer{
			func(alpha Vec) float64 { return 1 / math.Sqrt(floats.Sum(alpha)) },
		},
		wrong: map[string]answer{
			"no root":        func(alpha Vec) float64 { return 1 / floats.Sum(alpha) },
			"the norm of α":  func(alpha Vec) float64 { return 1 / floats.Norm(alpha, 2) },
			"the full width": func(alpha Vec) float64 { return 2 / math.Sqrt(floats.Sum(alpha)) },
		},
		secrets: []string{"Σ", "sum", "√"},
	}.test(t, "margin-from-multipliers")
}

func TestComplexityOfIdentity(t *testing.T) {
	type answer = func(m int, bound float64) float64
	answers[answer]{
		right: []answer{
			func(m int, bound float64) float64 { return bound / math.Sqrt(float64(m)) },
		},
		wrong: map[string]answer{
			"no root": func(m int, bound float64) float64 { return bound / float64(m) },
			"no 1/m":  func(m int, bound float64) float64 { return bound * math.Sqrt(float64(m)) },
			"no Λ":    func(m int, bound float64) float64 { return 1 / math.Sqrt(float64(m)) },
		},
		secrets: []string{"√", "root", "Λ/"},
	}.test(t, "complexity-of-identity")
}
