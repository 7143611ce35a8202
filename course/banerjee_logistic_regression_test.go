package course

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/matrix"
	"github.com/kernelbook/kernelbook/vec"
)

func TestLimitOfBias(t *testing.T) {
	type answer = func(negatives, positives float64) float64
	answers[answer]{
		right: []answer{func(n0, n1 float64) float64 { return math.Log(n1 / n0) }},
		wrong: map[string]answer{
			"negated":       func(n0, n1 float64) float64 { return math.Log(n0 / n1) },
			"the base rate": func(n0, n1 float64) float64 { return n1 / (n0 + n1) },
			"the odds":      func(n0, n1 float64) float64 { return n1 / n0 },
		},
		secrets: []string{"log(", "positives/"},
	}.test(t, "limit-of-bias")
}

func TestStableLogisticLoss(t *testing.T) {
	type answer = func(y, t float64) float64
	answers[answer]{
		right: []answer{func(y, t float64) float64 { return max(-y*t, 0) + math.Log1p(math.Exp(-math.Abs(t))) }},
		wrong: map[string]answer{
			"as written":      func(y, t float64) float64 { return math.Log1p(math.Exp(-y * t)) },
			"overflows below": func(y, t float64) float64 { return -y*t + math.Log1p(math.Exp(y*t)) },
			"a hinge":         func(y, t float64) float64 { return max(-y*t, 0) },
			"clipped":         func(y, t float64) float64 { return math.Log1p(math.Exp(min(-y*t, 700))) },
			"cut off too soon": func(y, t float64) float64 {
				if math.Abs(t) > 18 {
					return max(-y*t, 0)
				}
				return math.Log1p(math.Exp(-y * t))
			},
			"no label": func(_, t float64) float64 { return max(-t, 0) + math.Log1p(math.Exp(-math.Abs(t))) },
		},
		secrets: []string{"max", "|t|"},
	}.test(t, "stable-logistic-loss")
}

// klrMistakes describes an answer to the damped Newton exercise. Its zero value is the right one.
type klrMistakes struct{ halfLambda, undamped, lossOnly, fromZero, oneStep, halvesOnce bool }

func (m klrMistakes) solve(K mat.Matrix, y Vec, λ float64, θ Vec, steps int) Vec {
	n, judgeλ := len(y), λ
	if m.halfLambda {
		λ /= 2
	}
	if m.lossOnly {
		judgeλ = 0
	}
	if m.fromZero {
		θ = vec.Fill(n+1, 0)
	}
	if m.oneStep || m.undamped { // further undamped steps overflow
		steps = 1
	}
	for range steps {
		A, right := mat.NewDense(n+1, n+1, nil), vec.Fill(n+1, 0)
		for i, f := range klrScores(K, θ) {
			π := 1 / (1 + math.Exp(-f))
			A.SetRow(i, append(mat.Row(nil, i, K), 1))
			A.Set(i, i, K.At(i, i)+2*λ/(π*(1-π)))
			A.Set(n, i, 1)
			right[i] = f - (π-(1+y[i])/2)/(π*(1-π))
		}
		move := vec.Sub(matrix.Solve(A, right), θ)
		for halvings := range 30 {
			trial := vec.Add(θ, move)
			untested := m.undamped || m.halvesOnce && halvings == 1
			if untested || klrObjective(K, y, judgeλ, trial) <= klrObjective(K, y, judgeλ, θ) {
				θ = trial
				break
			}
			move = vec.Scale(0.5, move)
		}
	}
	return θ
}

func TestDampedNewton(t *testing.T) {
	// This answer is right until damping is needed, so only the poor starts can refuse it.
	undamped := func(K mat.Matrix, y Vec, λ float64, θ Vec, steps int) Vec {
		return klrMistakes{undamped: steps == 1}.solve(K, y, λ, θ, steps)
	}
	halvesOnce := func(K mat.Matrix, y Vec, λ float64, θ Vec, steps int) Vec {
		return klrMistakes{halvesOnce: steps == 1}.solve(K, y, λ, θ, steps)
	}
	answers[klrSolver]{
		right: []klrSolver{klrMistakes{}.solve},
		wrong: map[string]klrSolver{
			"λ for 2λ":             klrMistakes{halfLambda: true}.solve,
			"no damping":           undamped,
			"halves only once":     halvesOnce,
			"damps on the loss":    klrMistakes{lossOnly: true}.solve,
			"ignores the start":    klrMistakes{fromZero: true}.solve,
			"stops after one step": klrMistakes{oneStep: true}.solve,
		},
		secrets: []string{"Solve", "A.Set"},
	}.test(t, "damped-newton")
}

func TestSpectrumKernel(t *testing.T) {
	type answer = func(x, z string, m int) float64
	words := func(x string, m int) (found []string) {
		for i := range len(x) - m + 1 {
			found = append(found, x[i:i+m])
		}
		return found
	}
	// sum adds up a term for each word of z.
	sum := func(term func(x, word string) int) answer {
		return func(x, z string, m int) float64 {
			return vec.Sum(vec.Map(words(z, m), func(word string) float64 { return float64(term(x, word)) }))
		}
	}
	count := func(x, word string) int {
		return len(slices.DeleteFunc(words(x, len(word)), func(other string) bool { return other != word }))
	}
	answers[answer]{
		right: []answer{sum(count)},
		wrong: map[string]answer{
			"no overlaps":         sum(strings.Count),
			"presence only":       sum(func(x, word string) int { return min(1, count(x, word)) }),
			"drops the last word": sum(func(x, word string) int { return count(x[:len(x)-1], word) }),
		},
		secrets: []string{"map[", "counts["},
	}.test(t, "spectrum-kernel")
}

func TestOverconfidence(t *testing.T) {
	type set = datasets.Set[Vec, int]
	with := func(confidence func(row Vec) float64) klrExperiment {
		return func(k Kernel, λ float64, train, test set) float64 {
			model := kml.KLR(k).Lambda(λ).Fit(train.X, train.Y)
			return vec.Mean(vec.Map(model.Proba(test.X), confidence)) - model.Accuracy(test.X, test.Y)
		}
	}
	right := with(slices.Max[Vec])
	answers[klrExperiment]{
		right: []klrExperiment{right},
		wrong: map[string]klrExperiment{
			"always class 1":  with(func(row Vec) float64 { return row[1] }),
			"on training set": func(k Kernel, λ float64, a, _ set) float64 { return right(k, λ, a, a) },
			"default λ":       func(k Kernel, _ float64, a, b set) float64 { return right(k, 0.5, a, b) },
			"no sign":         func(k Kernel, λ float64, a, b set) float64 { return math.Abs(right(k, λ, a, b)) },
		},
		secrets: []string{"Max", "Proba("},
	}.test(t, "overconfidence")
}
