package course

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/vec"
)

func TestMarginFromMultipliers(t *testing.T) {
	type answer = func(alpha Vec) float64
	answers[answer]{
		right: []answer{
			func(alpha Vec) float64 { return 1 / math.Sqrt(vec.Sum(alpha)) },
		},
		wrong: map[string]answer{
			"no root":        func(alpha Vec) float64 { return 1 / vec.Sum(alpha) },
			"the norm of α":  func(alpha Vec) float64 { return 1 / vec.Norm(alpha) },
			"the full width": func(alpha Vec) float64 { return 2 / math.Sqrt(vec.Sum(alpha)) },
		},
		secrets: []string{"Σ", "sum", "√"},
	}.test(t, "margin-from-multipliers")
}

func TestTwoPointComplexity(t *testing.T) {
	type answer = func(c, bound float64) float64
	roots := func(c float64) float64 { return math.Sqrt(2+2*c) + math.Sqrt(2-2*c) }
	answers[answer]{
		right: []answer{
			func(c, bound float64) float64 { return bound * roots(c) / 4 },
			func(c, bound float64) float64 { return bound * math.Sqrt(1+math.Sqrt(1-c*c)) / 2 },
		},
		wrong: map[string]answer{
			"the trace bound":  func(_, bound float64) float64 { return bound / math.Sqrt2 },
			"no 1/n":           func(c, bound float64) float64 { return bound * roots(c) / 2 },
			"no Λ":             func(c, _ float64) float64 { return roots(c) / 4 },
			"equal signs only": func(c, bound float64) float64 { return bound * math.Sqrt(2+2*c) / 2 },
		},
		secrets: []string{"√", "2c"},
	}.test(t, "two-point-complexity")
}

func TestDualCoordinateAscent(t *testing.T) {
	type answer = func(K *kml.Gram, y Vec) Vec
	ascent := func(sweeps int, update func(alpha, slope, curvature float64) float64) answer {
		return func(K *kml.Gram, y Vec) Vec {
			alpha := vec.Fill(len(y), 0)
			for range sweeps {
				for i := range y {
					f := K.MulVec(vec.Mul(alpha, y))[i]
					alpha[i] = update(alpha[i], 1-y[i]*f, K.At(i, i))
				}
			}
			return alpha
		}
	}
	exact := func(a, slope, curvature float64) float64 { return max(0, a+slope/curvature) }
	answers[answer]{
		right: []answer{ascent(2000, exact)},
		wrong: map[string]answer{
			"one sweep":        ascent(1, exact),
			"no clipping":      ascent(2000, func(a, s, c float64) float64 { return a + s/c }),
			"the step clipped": ascent(2000, func(a, s, c float64) float64 { return a + max(0, s/c) }),
			"a unit diagonal":  ascent(2000, func(a, s, _ float64) float64 { return max(0, a+s) }),
			"αᵢyᵢ for αᵢ":      func(K *kml.Gram, y Vec) Vec { return vec.Mul(ascent(2000, exact)(K, y), y) },
		},
		secrets: []string{"max(", "Kᵢᵢ"},
	}.test(t, "dual-coordinate-ascent")
}

func TestSymmetrisationFactor(t *testing.T) {
	type answer = func(m, n int) (float64, float64)
	// simulate scores each value's shortfall in the sample, and its sum of signs, by the given functions.
	simulate := func(seed uint64, gapOf, scoreOf func(float64) float64) answer {
		return func(m, n int) (gap, complexity float64) {
			const trials = 20000
			random := rand.New(rand.NewPCG(seed, seed))
			for range trials {
				shortfall, signed := vec.Fill(m, 1/float64(m)), vec.Fill(m, 0)
				for range n {
					z := random.IntN(m)
					shortfall[z] -= 1 / float64(n)
					signed[z] += float64(2*random.IntN(2)-1) / float64(n)
				}
				gap += vec.Sum(vec.Map(shortfall, gapOf))
				complexity += vec.Sum(vec.Map(signed, scoreOf))
			}
			return gap / trials, complexity / trials
		}
	}
	positive := func(v float64) float64 { return max(0, v) }
	right := simulate(1, positive, positive)
	answers[answer]{
		right: []answer{right, simulate(2, positive, positive), simulate(3, positive, positive)},
		wrong: map[string]answer{
			"absolute gaps":   simulate(1, math.Abs, positive),
			"values ±1":       simulate(1, positive, math.Abs),
			"no supremum":     simulate(1, positive, func(v float64) float64 { return v }),
			"m and n swapped": func(m, n int) (float64, float64) { return right(n, m) },
			"unseen values only": func(m, n int) (float64, float64) {
				_, complexity := right(m, n)
				return math.Pow(1-1/float64(m), float64(n)), complexity
			},
			"all draws distinct": func(m, n int) (float64, float64) {
				gap, _ := right(m, n)
				return gap, 0.5
			},
		},
		secrets: []string{"max(", "positive sum"},
	}.test(t, "symmetrisation-factor")
}
