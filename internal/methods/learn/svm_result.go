package learn

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// SVMResult is the Result of SVM and NuSVM. The model has a term for each pair of classes,
// in the order of PairsOf, which is positive for the second.
type SVMResult struct {
	Pairs      []SVMPair
	Calibrated bool
}

// SVMPair is what is known of the machine for one pair of classes, beside its term.
type SVMPair struct {
	Norm         float64 // ‖w‖, negated if its square is negative
	Primal, Dual float64
	Iterations   int
	Platt        Sigmoid // if Calibrated

	Balance, Feasibility, Slackness float64 // the residuals of the optimality conditions: see kml.KKT
}

// Kind implements Result.
func (*SVMResult) Kind() string { return "SVM" }

// Summary implements Result.
func (r *SVMResult) Summary(m *Model) [][]string {
	rows := supportSummary(m)
	if len(r.Pairs) == 1 && r.Pairs[0].Norm > 0 {
		rows = append(rows, []string{"margin", words.Number(1 / r.Pairs[0].Norm)})
	}
	return rows
}

// Consistent implements Result.
func (r *SVMResult) Consistent(m *Model) bool {
	classes := len(m.Classes)
	return len(m.Terms) == classes*(classes-1)/2 && len(r.Pairs) == len(m.Terms) && len(m.Support) == m.Basis.N
}

// Alpha returns the multiplier of each training row, for two classes.
func (*SVMResult) Alpha(m *Model) []float64 {
	α := m.OfTwo("Alpha").CoefByRow()
	num.Apply(α, math.Abs)
	return α
}

// Margin returns 1/‖w‖, for two classes.
func (r *SVMResult) Margin(m *Model) float64 {
	m.OfTwo("Margin")
	if r.Pairs[0].Norm < 0 {
		fail.Now("‖w‖² is negative, so %s is not positive semidefinite and there is no margin", m.Basis.Kernel.Name())
	}
	return 1 / r.Pairs[0].Norm
}

// Binary returns the model of the one machine that tells the labels a < b apart.
func (r *SVMResult) Binary(m *Model, a, b int) *Model {
	n := slices.Index(PairsOf(len(m.Classes)), [2]int{slices.Index(m.Classes, a), slices.Index(m.Classes, b)})
	if n < 0 {
		fail.Now("Binary needs two different labels of the model's %v, not %d and %d", m.Classes, a, b)
	}
	pair := r.Pairs[n]
	s := Solution{
		Terms:      m.Terms[n : n+1],
		Result:     &SVMResult{Pairs: []SVMPair{pair}, Calibrated: r.Calibrated},
		Iterations: pair.Iterations,
		Gap:        pair.Primal - pair.Dual,
	}
	if m.Shifted != nil {
		s.Shifted = &ShiftedForm{Origins: m.Shifted.Origins, Biases: m.Shifted.Biases[n : n+1]}
	}
	one := Model{Solution: s, Learner: m.Learner, Rows: m.Rows, Classes: []int{a, b}}
	return one.overUsedPoints(m.Basis.Kernel, m.Points, m.Support)
}

// manyClasses is the number of classes from which the pairs are evaluated one
// at a time, because the decisions of all of them would not fit the cache.
const manyClasses = 64

// Scores gives each class its votes, and a fraction that breaks ties.
func (*SVMResult) Scores(m *Model, X sample.Sample) []sample.Vec {
	classes := len(m.Classes)
	if classes < manyClasses {
		return m.Convert(X, classes, vote)
	}
	z := m.predictor.basis.Kernel.Prepare(X)
	scores := newOutputs(z.N, classes)
	progress.Run("Predicting", func(poll linalg.Poll) { m.predictor.voteByPair(scores, z, poll) })
	return linalg.Rows(scores)
}

// vote turns one point's decisions, for all pairs, into a score for each class.
func vote(scores, decisions []float64) {
	var sums [manyClasses]float64
	for a := range scores {
		for b := a + 1; b < len(scores); b++ {
			castVote(scores, sums[:], a, b, decisions[0])
			decisions = decisions[1:]
		}
	}
	breakTies(scores, sums[:])
}

// castVote counts the decision between the classes a and b.
func castVote(votes, sums []float64, a, b int, decision float64) {
	sums[a] -= decision
	sums[b] += decision
	if decision > 0 {
		votes[b]++
	} else {
		votes[a]++
	}
}

// breakTies adds less than a third of a vote for each class's sum of decisions, as scikit-learn does.
func breakTies(votes, sums []float64) {
	for c := range votes {
		votes[c] += sums[c] / (3 * (math.Abs(sums[c]) + 1))
	}
}

// voteByPair fills in the scores of the points z. Each task holds the kernel's
// values between the whole basis and a few points, and one pair's decisions at a time.
func (p predictor) voteByPair(scores linalg.Matrix, z kernel.Prepared, poll linalg.Poll) {
	const step = 48
	n, classes := p.basis.N, scores.Cols
	all := seq.UpTo(max(n, z.N))
	tasks := (z.N + step - 1) / step
	parallel.For(tasks, func(task int) {
		j := task * step
		width := min(step, z.N-j)
		K := linalg.NewMatrix(n, step)
		fill := z.Bind(all[j : j+width])
		fill(K.Data, step, p.basis, all[:n], 0, width)

		votes := linalg.Rows(linalg.View(scores, j, 0, width, classes))
		sums := linalg.Rows(linalg.NewMatrix(width, classes))
		decisions := make([]float64, step)
		rows := make([][]float64, 0, n)
		pair := 0
		for a := range classes {
			poll(float64(task) / float64(tasks))
			for b := a + 1; b < classes; b++ {
				clear(decisions)
				p.terms[pair].Accumulate(decisions, K.Data, 0, n, 0, rows)
				p.basis.AddBias(decisions[:width], p.terms[pair].Bias)
				for i, d := range decisions[:width] {
					castVote(votes[i], sums[i], a, b, d)
				}
				pair++
			}
		}
		for i := range votes {
			breakTies(votes[i], sums[i])
		}
	})
}
