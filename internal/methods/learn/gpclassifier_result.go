package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// GPClassifierResult is the Result of GPClassifier.
type GPClassifierResult struct {
	LogLikelihood float64  // by Laplace's approximation, summed over the terms
	Warnings      []string // of tuning

	modes []func() *mode // of each term; they are not stored, but computed on first use
}

// Kind implements Result.
func (*GPClassifierResult) Kind() string { return "GPClassifier" }

// Summary implements Result.
func (r *GPClassifierResult) Summary(*Model) [][]string {
	return append([][]string{{"log marginal likelihood", words.Number(r.LogLikelihood)}}, warningRows(r.Warnings)...)
}

// Consistent implements Result.
func (*GPClassifierResult) Consistent(m *Model) bool { return m.hasTermsOfLogits() }

func (r *GPClassifierResult) attach(m *Model) {
	r.modes = nil
	for _, t := range m.Terms {
		r.modes = append(r.modes, parallel.Lazy(func() *mode {
			require.Memory("the variances of GPClassifier", 2*linalg.SymBytes(m.Basis.N), "use Decision, or fewer rows")
			at := &mode{f: m.Basis.ValuesOf(t, m.Basis, progress.Ignore)}
			at.factor(m.Basis.Gram(progress.Ignore), nil)
			return at
		}))
	}
}

// Variances returns a row for each point, with the posterior variance of each term.
func (r *GPClassifierResult) Variances(m *Model, X sample.Sample) []sample.Vec {
	z := m.Basis.Kernel.Prepare(X)
	m.Basis.Admit(z)
	prior := z.Diagonal()
	out := linalg.Rows(newOutputs(z.N, len(m.Terms)))
	inBlocks(z.N, func(rows []int) {
		K := linalg.NewMatrix(len(rows), m.Basis.N)
		z.CrossInto(K, rows, m.Basis, seq.UpTo(m.Basis.N), progress.Ignore)
		explained := linalg.NewMatrix(K.Rows, K.Cols)
		for c, modeOf := range r.modes {
			at := modeOf()
			for n := range rows {
				floats.MulTo(linalg.Row(explained, n), linalg.Row(K, n), at.roots)
			}
			at.L.SolveRows(explained, nil)
			for n, i := range rows {
				out[i][c] = max(prior[i]-squaredNorm(linalg.Row(explained, n)), 0)
			}
		}
	})
	return out
}

// Proba averages the logistic function over each term's posterior. With more than two classes,
// it scales those probabilities to add up to 1.
func (r *GPClassifierResult) Proba(m *Model, X sample.Sample) []sample.Vec {
	means := m.Outputs(X)
	variances := r.Variances(m, X)
	out := linalg.Rows(newOutputs(len(means), len(m.Classes)))
	parallel.ForSized(len(out), 1e4*len(out), func(i int) {
		p := out[i]
		if len(m.Terms) == 1 {
			p[0] = meanLogistic(-means[i][0], variances[i][0])
			p[1] = meanLogistic(means[i][0], variances[i][0])
		} else {
			for c, mean := range means[i] {
				p[c] = max(meanLogistic(mean, variances[i][c]), 0x1p-1000)
			}
		}
		floats.Scale(1/floats.Sum(p), p)
	})
	return out
}

// Scores are the posterior means for two classes, which have the sign of the probability's log-odds
// and need no variances. For more they are the logarithms of the probabilities.
func (r *GPClassifierResult) Scores(m *Model, X sample.Sample) []sample.Vec {
	if len(m.Terms) == 1 {
		return m.Convert(X, 2, logits)
	}
	scores := r.Proba(m, X)
	for _, row := range scores {
		num.Apply(row, math.Log)
	}
	return scores
}

// meanLogistic returns the mean of σ(f) for a normal f, which is the chance that f exceeds a logistic
// number. It integrates over whichever of the two is narrower, where the other's distribution
// function is smooth and the trapezoid rule is exact to about 1e-14.
func meanLogistic(mean, variance float64) (sum float64) {
	const step = 0.5
	deviation := math.Sqrt(variance)
	if deviation <= 1 {
		for z := -8.5; z <= 8.5; z += step {
			sum += distuv.UnitNormal.Prob(z) * num.Logistic(mean+deviation*z)
		}
		return step * sum
	}
	for v := -36.0; v <= 36; v += step {
		sum += num.Logistic(v) * num.Logistic(-v) * distuv.UnitNormal.CDF((mean-v)/deviation)
	}
	return step * sum
}
