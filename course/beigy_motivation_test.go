package course

import (
	"math"
	"slices"
	"testing"

	"github.com/kernelbook/kernelbook/vec"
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

// motivationPerceptron is the perceptron, with a switch for each mistake that a student might make.
type motivationPerceptron struct {
	strict, onePass, restart, countPasses, unsigned bool
}

func (m motivationPerceptron) fit(X []Vec, y Vec) (Vec, int) {
	w := make(Vec, len(X[0]))
	updates, passes := 0, 0
	for changed := true; changed && passes < 10000; passes++ {
		changed = false
		for i, x := range X {
			margin := y[i] * vec.Dot(w, x)
			if margin > 0 || m.strict && margin == 0 {
				continue
			}
			if m.unsigned {
				w = vec.Add(w, x)
			} else {
				w = vec.Add(w, vec.Scale(y[i], x))
			}
			updates++
			changed = !m.onePass
			if m.restart {
				break
			}
		}
	}
	if m.countPasses {
		return w, passes
	}
	return w, updates
}

func TestPerceptron(t *testing.T) {
	type answer = func(X []Vec, y Vec) (Vec, int)
	answers[answer]{
		right: []answer{motivationPerceptron{}.fit},
		wrong: map[string]answer{
			"no update at a margin of 0": motivationPerceptron{strict: true}.fit,
			"one pass":                   motivationPerceptron{onePass: true}.fit,
			"restarts after an update":   motivationPerceptron{restart: true}.fit,
			"counts the passes":          motivationPerceptron{countPasses: true}.fit,
			"forgets the label":          motivationPerceptron{unsigned: true}.fit,
		},
		secrets: []string{"vec.Add", "vec.Scale", "<= 0"},
	}.test(t, "perceptron")
}

func TestFittedLabellings(t *testing.T) {
	type answer = func(X []Vec) float64
	meanOf := func(score func(margins Vec) bool) answer {
		return func(X []Vec) float64 {
			return vec.Mean(vec.Map(vec.SignPatterns(len(X)), func(y Vec) float64 {
				w := vec.Combine(y, X)
				if score(vec.Build(len(X), func(i int) float64 { return y[i] * vec.Dot(w, X[i]) })) {
					return 1
				}
				return 0
			}))
		}
	}
	right := meanOf(func(margins Vec) bool { return slices.Min(margins) > 0 })
	answers[answer]{
		right: []answer{right},
		wrong: map[string]answer{
			"accepts a margin of 0": meanOf(func(margins Vec) bool { return slices.Min(margins) >= 0 }),
			"any point will do":     meanOf(func(margins Vec) bool { return slices.Max(margins) > 0 }),
			"the first point only":  meanOf(func(margins Vec) bool { return margins[0] > 0 }),
			"a count":               func(X []Vec) float64 { return right(X) * math.Exp2(float64(len(X))) },
			"the share not fitted":  func(X []Vec) float64 { return 1 - right(X) },
		},
		secrets: []string{"vec.Combine", "slices.Min"},
	}.test(t, "fitted-labellings")
}
