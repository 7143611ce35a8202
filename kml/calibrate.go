package kml

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/numerics/bfgs"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

const calibrationFolds = 5

// calibrate fits P(positive) = σ(slope·decision + offset) to the decisions on
// rows that were held out of training.
func (m machines) calibrate(negative, positive []int, poll linalg.Poll) (slope, offset float64) {
	for _, rows := range [][]int{negative, positive} {
		if len(rows) < calibrationFolds {
			failf("there is too little data to calibrate: the class %d has %s, and needs %d; drop Calibrated, or use KLR",
				m.classes[m.class[rows[0]]], count(len(rows), "row"), calibrationFolds)
		}
	}
	rows := slices.Sorted(slices.Values(slices.Concat(negative, positive)))
	class := seq.Pick(m.class, rows)
	decisions := make([]float64, len(rows))
	for f, held := range stratify(class, calibrationFolds, m.Seed) {
		heldRows := seq.Pick(rows, held)
		below, above := seq.Without(negative, heldRows), seq.Without(positive, heldRows)
		_, sol := m.separate(below, above, -1, part(poll, float64(f)/calibrationFolds, float64(f+1)/calibrationFolds))
		t := sparseTerm(slices.Concat(below, above), sol.Beta, sol.Bias)
		basis := m.kernel.frame(m.x.pick(t.At))
		t.At = nil
		scatter(decisions, held, linalg.Row(basis.values([]term{t}, m.kernel.frame(m.x.pick(heldRows)), part(poll, 0, 0)), 0))
	}
	// Platt's targets stop short of 0 and 1, so separable decisions get a finite slope.
	targets := repeat(1/float64(len(negative)+2), len(rows))
	for k, c := range class {
		if c == m.class[positive[0]] {
			targets[k] = 1 - 1/float64(len(positive)+2)
		}
	}
	return fitSigmoid(decisions, targets, seq.Pick(m.weights, rows))
}

// fitSigmoid minimises the weighted cross-entropy. The slope is never negative:
// decisions that do not help give the base rate.
func fitSigmoid(decisions, targets, weights []float64) (slope, offset float64) {
	size, total := max(maxAbs(decisions), epsilon), floats.Sum(weights)
	rate := simd.Dot(targets, weights) / total
	base := math.Log(rate / (1 - rate))
	found := bfgs.Minimize([]float64{0, base}, func(gradient, x []float64) (loss float64) {
		clear(gradient)
		for i, d := range decisions {
			z, w := x[0]*d/size+x[1], weights[i]/total
			loss += w * (softplus(z) - targets[i]*z)
			gradient[0] += w * (logistic(z) - targets[i]) * d / size
			gradient[1] += w * (logistic(z) - targets[i])
		}
		return loss
	}, 200, 1e-14)
	if !found.Converged {
		failf("the probabilities did not converge; drop Calibrated, or use KLR")
	}
	if found.X[0] <= 0 {
		return 0, base
	}
	return found.X[0] / size, found.X[1]
}

func logistic(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

// softplus returns log(1 + eᶻ).
func softplus(z float64) float64 { return max(z, 0) + math.Log1p(math.Exp(-math.Abs(z))) }

func (m *fitted) proba(X sample) []Vec {
	switch {
	case m.Model == modelKLR:
		return m.rows(X, len(m.Classes), func(p, values []float64) {
			logits(p, values)
			softmax(p)
		})
	case !m.Calibrated:
		failf("%s has no probabilities; use KLR, or an SVM that is Calibrated()", m.Learner)
	}
	return m.rows(X, len(m.Classes), m.couple)
}

// couple finds the p that best agrees with the probability rₐᵦ of each class a
// against each b: it minimises Σ (rᵦₐpₐ − rₐᵦpᵦ)² subject to Σp = 1.
func (m *fitted) couple(p, decisions []float64) {
	logit := func(n int) float64 { return m.Pairs[n].Slope*decisions[n] + m.Pairs[n].Offset }
	c := len(p)
	if c == 2 {
		p[0], p[1] = logistic(-logit(0)), logistic(logit(0))
		return
	}
	Q := mat.NewSymDense(c, repeat(1, c*c)) // adding 11ᵀ keeps the minimiser and makes Q definite
	for n, pair := range pairsOf(c) {
		a, b, r := pair[0], pair[1], min(max(logistic(logit(n)), 1e-7), 1-1e-7)
		Q.SetSym(a, a, Q.At(a, a)+r*r)
		Q.SetSym(b, b, Q.At(b, b)+(1-r)*(1-r))
		Q.SetSym(a, b, 1-r*(1-r))
	}
	var factor mat.Cholesky
	factor.Factorize(Q)
	raise(factor.SolveVecTo(mat.NewVecDense(c, p), mat.NewVecDense(c, repeat(1, c))))
	each(math.Abs)(p)
	floats.Scale(1/floats.Sum(p), p)
}
