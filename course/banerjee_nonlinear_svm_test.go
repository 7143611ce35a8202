package course

import (
	"math"
	"slices"
	"testing"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/vec"
)

func TestSoftTwoPoints(t *testing.T) {
	type answer = func(k11, k22, k12, C float64) float64
	answers[answer]{
		right: []answer{func(a, b, c, C float64) float64 { return min(C, 2/(a+b-2*c)) }},
		wrong: map[string]answer{
			"no cap":         func(a, b, c, _ float64) float64 { return 2 / max(a+b-2*c, 1e-3) },
			"always the cap": func(_, _, _, C float64) float64 { return C },
			"half":           func(a, b, c, C float64) float64 { return min(C, 1/(a+b-2*c)) },
			"wrong sign":     func(a, b, c, C float64) float64 { return min(C, 2/(a+b+2*c)) },
		},
		secrets: []string{"min(", "2/"},
	}.test(t, "svm-two-points")
}

func TestSoftBias(t *testing.T) {
	type answer = func(alpha, y, g Vec, C float64) float64
	between := func(share float64) answer {
		return func(alpha, y, g Vec, C float64) float64 {
			low, high := math.Inf(-1), math.Inf(1)
			for i, a := range alpha {
				if y[i] > 0 && a < C || y[i] < 0 && a > 0 {
					low = max(low, y[i]-g[i])
				}
				if y[i] > 0 && a > 0 || y[i] < 0 && a < C {
					high = min(high, y[i]-g[i])
				}
			}
			return low + share*(high-low)
		}
	}
	meanOver := func(usable func(a, C float64) bool) answer {
		return func(alpha, y, g Vec, C float64) float64 {
			sum, count := 0.0, 0.0
			for i, a := range alpha {
				if usable(a, C) {
					sum += y[i] - g[i]
					count++
				}
			}
			return sum / max(count, 1)
		}
	}
	answers[answer]{
		right: []answer{between(0), between(0.5), between(1)},
		wrong: map[string]answer{
			"all support vectors":  meanOver(func(a, _ float64) bool { return a > 0 }),
			"all points below C":   meanOver(func(a, C float64) bool { return a < C }),
			"0 if no point's free": meanOver(func(a, C float64) bool { return 0 < a && a < C }),
			"wrong sign":           func(alpha, y, g Vec, C float64) float64 { return -between(0.5)(alpha, y, g, C) },
		},
		secrets: []string{"− g", "midpoint"},
	}.test(t, "svm-bias")
}

// softSMO is SMO with the mistake of the given name, or with none.
func softSMO(mistake string) func(K []Vec, y Vec, C float64) Vec {
	return func(K []Vec, y Vec, C float64) Vec {
		c, e := make(Vec, len(y)), slices.Clone(y)
		if mistake == "no cap" {
			C = 1000
		}
		up := func(l int) float64 { return max(0, C*y[l]) - c[l] }
		down := func(l int) float64 { return c[l] - min(0, C*y[l]) }
		for step := range 20_000 {
			i, j := -1, -1
			for l := range y {
				if up(l) > 0 && (i < 0 || e[l] > e[i]) {
					i = l
				}
				if down(l) > 0 && (j < 0 || e[l] < e[j]) {
					j = l
				}
			}
			eta := K[i][i] + K[j][j] - 2*K[i][j]
			if e[i]-e[j] < 1e-8 || mistake == "stops early" && step == 10 || mistake == "equal points" && eta == 0 {
				break
			}
			t := min(up(i), down(j), (e[i]-e[j])/eta)
			if mistake == "clips one" {
				t = min(up(i), (e[i]-e[j])/eta)
			}
			c[i] += t
			c[j] -= t
			e = vec.Sub(e, vec.Scale(t, vec.Sub(K[i], K[j])))
		}
		if mistake == "signed" {
			return c
		}
		return vec.Mul(c, y)
	}
}

func TestSoftSMO(t *testing.T) {
	type answer = func(K []Vec, y Vec, C float64) Vec
	wrong := map[string]answer{"zeros": func(_ []Vec, y Vec, _ float64) Vec { return make(Vec, len(y)) }}
	for _, mistake := range []string{"no cap", "stops early", "equal points", "clips one", "signed"} {
		wrong[mistake] = softSMO(mistake)
	}
	answers[answer]{right: []answer{softSMO("")}, wrong: wrong, secrets: []string{"min(", "/η"}}.test(t, "svm-smo")
}

func TestSoftLeaveOneOut(t *testing.T) {
	type answer = func(k Kernel, X []Vec, labels []int, C float64) (float64, float64)
	with := func(mistake string) answer {
		return func(k Kernel, X []Vec, labels []int, C float64) (rate, bound float64) {
			svm := kml.SVM(k).C(C).Tol(1e-9)
			whole, n := svm.Fit(X, labels), float64(len(X))
			for i, a := range whole.Alpha() {
				model := svm.Fit(slices.Concat(X[:i], X[i+1:]), slices.Concat(labels[:i], labels[i+1:]))
				if model.Predict(X[i : i+1])[0] != labels[i] {
					rate += 1 / n
				}
				if a > 0 && (a < C || mistake != "free support vectors") {
					bound += 1 / n
				}
			}
			switch mistake {
			case "training error":
				rate = 1 - whole.Accuracy(X, labels)
			case "half":
				bound /= 2
			case "a count":
				bound *= n
			case "a bound of 0.1":
				bound = 0.1
			}
			return rate, bound
		}
	}
	wrong := map[string]answer{}
	for _, mistake := range []string{"free support vectors", "training error", "half", "a count", "a bound of 0.1"} {
		wrong[mistake] = with(mistake)
	}
	answers[answer]{
		right:   []answer{with("")},
		wrong:   wrong,
		secrets: []string{"Support()", "s/n"},
	}.test(t, "svm-leave-one-out")
}
