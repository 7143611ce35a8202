package course

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func TestFisherQuotient(t *testing.T) {
	type answer = func(a, b Vec) float64
	gap := func(a, b Vec) float64 { return stat.Mean(b, nil) - stat.Mean(a, nil) }
	scatter := func(v Vec) float64 { return float64(len(v)) * stat.PopVariance(v, nil) }
	answers[answer]{
		right: []answer{
			func(a, b Vec) float64 { return gap(a, b) * gap(a, b) / (scatter(a) + scatter(b)) },
		},
		wrong: map[string]answer{
			"variances": func(a, b Vec) float64 {
				return gap(a, b) * gap(a, b) / (stat.PopVariance(a, nil) + stat.PopVariance(b, nil))
			},
			"not squared": func(a, b Vec) float64 {
				return math.Abs(gap(a, b)) / (scatter(a) + scatter(b))
			},
			"one scatter for all": func(a, b Vec) float64 {
				return gap(a, b) * gap(a, b) / scatter(slices.Concat(a, b))
			},
		},
		secrets: []string{"²", "Σ"},
	}.test(t, "fisher-quotient")
}

func TestFisherHeavyPenalty(t *testing.T) {
	type answer = func(mu1, mu2 Vec) Vec
	combine := func(a, b float64) answer {
		return func(mu1, mu2 Vec) Vec {
			floats.Scale(a, mu1)
			floats.AddScaled(mu1, b, mu2)
			return mu1
		}
	}
	answers[answer]{
		right: []answer{
			combine(-1, 1),
			combine(-1e-10, 1e-10),
		},
		wrong: map[string]answer{
			"negated":  combine(1, -1),
			"the sum":  combine(1, 1),
			"one mean": combine(0, 1),
			"zero":     combine(0, 0),
		},
		secrets: []string{"μ", "mu2 −", "difference"},
	}.test(t, "fisher-heavy-penalty")
}
