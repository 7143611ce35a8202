package kml

import (
	"math"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// manyClasses is the number of classes from which an SVM's pairs are evaluated one
// at a time, because the decisions of all of them would not fit the cache.
const manyClasses = 64

// votes returns an SVM's score for each point and class.
func (m *fitted) votes(X sample) []Vec {
	classes := len(m.Classes)
	if classes < manyClasses {
		return m.rows(X, classes, vote)
	}
	z := m.predictor.basis.kernel.frame(X)
	scores := newOutputs(z.n, classes)
	watch("Predicting", func(poll linalg.Poll) { m.predictor.voteByPair(scores, z, poll) })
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

// breakTies adds less than a third of a vote for each class's sum of decisions.
func breakTies(votes, sums []float64) {
	for c := range votes {
		votes[c] += sums[c] / (3 * (math.Abs(sums[c]) + 1))
	}
}

// voteByPair fills in the scores of the points z. Each task holds the kernel's
// values between the whole basis and a few points, and one pair's decisions at a time.
func (p predictor) voteByPair(scores linalg.Matrix, z frame, poll linalg.Poll) {
	const step = 48
	n, classes := p.basis.n, scores.Cols
	all := seq.UpTo(max(n, z.n))
	tasks := (z.n + step - 1) / step
	parallel.For(tasks, func(task int) {
		j := task * step
		width := min(step, z.n-j)
		K := linalg.NewMatrix(n, step)
		z.bind(all[j:j+width])(K.Data, step, p.basis, all[:n], 0, width)

		votes := linalg.Rows(linalg.View(scores, j, 0, width, classes))
		sums := linalg.Rows(linalg.NewMatrix(width, classes))
		decisions, rows := make([]float64, step), make([][]float64, 0, n)
		pair := 0
		for a := range classes {
			poll(float64(task) / float64(tasks))
			for b := a + 1; b < classes; b++ {
				clear(decisions)
				p.terms[pair].add(decisions, K.Data, 0, n, 0, rows)
				p.basis.addBias(decisions[:width], p.terms[pair].Bias)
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
