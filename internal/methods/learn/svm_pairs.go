package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/smo"
)

// Pairwise is the options that SVM and NuSVM share. Both train a machine for each pair of classes.
type Pairwise struct {
	Solver
	Calibrated bool
	Seed       int64 // deals the folds of the calibration
}

// PairsOf lists the pairs a < b of n classes in the order of a model's terms.
func PairsOf(n int) [][2]int {
	var pairs [][2]int
	for a := range n {
		for b := a + 1; b < n; b++ {
			pairs = append(pairs, [2]int{a, b})
		}
	}
	return pairs
}

// pairProblem is the task of telling two classes apart.
type pairProblem struct {
	solver qpSolver
	rows   []int  // the negative class's, then the positive one's
	split  int    // where the positive class starts
	labels [2]int // of the two classes
	number int    // of the pair among the model's, or −1 if the rows are only a part of it
}

func newPairProblem(solver qpSolver, negative, positive []int, number int) pairProblem {
	t := solver.t
	return pairProblem{
		solver: solver,
		rows:   slices.Concat(negative, positive),
		split:  len(negative),
		labels: [2]int{t.Classes[t.Class[negative[0]]], t.Classes[t.Class[positive[0]]]},
		number: number,
	}
}

// machine is a solution, with the soft-margin problem that it solves. For a hard margin the
// bounds are infinite.
type machine struct {
	dual smo.Problem
	sol  smo.Solution
}

// separator trains one machine.
type separator func(p pairProblem, poll linalg.Poll) machine

// fitPairs trains and assesses the machines. It returns them too if there is a next fit to start from them.
func (o Pairwise) fitPairs(t *Training, separate separator) (Solution, []machine) {
	if len(t.Classes) > 1000 {
		fail.Now("the labels have %d different values, too many for a machine for each pair; "+
			"if they are measurements, use SVR or Ridge", len(t.Classes))
	}
	members := t.Members()
	pairs := PairsOf(len(t.Classes))
	solver := o.newSolver(t, min(len(pairs), parallel.Workers()))
	result := &SVMResult{Pairs: make([]SVMPair, len(pairs)), Calibrated: o.Calibrated}
	s := Solution{Terms: make([]kernel.Term, len(pairs)), Result: result}
	var machines []machine
	if t.warm != nil {
		machines = make([]machine, len(pairs))
	}
	share := 1.0 // of the work, for the machines themselves
	if o.Calibrated {
		share = 0.2
	}
	parallel.ForSized(len(pairs), t.Points.Work(t.N*t.N), func(n int) {
		poll := t.Part(float64(n)/float64(len(pairs)), float64(n+1)/float64(len(pairs)))
		p := newPairProblem(solver, members[pairs[n][0]], members[pairs[n][1]], n)
		m := separate(p, progress.Part(poll, 0, share))
		s.Terms[n] = kernel.SparseTerm(p.rows, m.sol.Beta, m.sol.Bias)
		result.Pairs[n] = m.assess()
		if o.Calibrated {
			result.Pairs[n].Platt = p.calibrate(separate, o.Seed, progress.Part(poll, share, 1))
		}
		if machines != nil {
			machines[n] = m
		}
	})
	for _, pair := range result.Pairs {
		s.Iterations += pair.Iterations
		s.Gap = s.Gap + pair.Primal - pair.Dual
	}
	return s, machines
}

// dual returns the dual of the soft-margin problem, in βᵢ = αᵢyᵢ with 0 ≤ αᵢ ≤ c·wᵢ.
func (p pairProblem) dual(c float64) smo.Problem {
	n := len(p.rows)
	dual := smo.Problem{Target: make([]float64, n), Lower: make([]float64, n), Upper: make([]float64, n)}
	for k, i := range p.rows {
		bound := c * p.solver.t.Weights[i]
		if k < p.split {
			dual.Target[k] = -1
			dual.Lower[k] = -bound
		} else {
			dual.Target[k] = 1
			dual.Upper[k] = bound
		}
	}
	return dual
}

// bisectHulls finds the nearest points of the classes' reduced convex hulls, which have the
// dual's bounds and the given mass (Bennett and Bredensteiner, 2000). The machine that bisects them
// is rescaled to have its margins at ±1. separated is false if the hulls meet.
func (p pairProblem) bisectHulls(dual smo.Problem, mass float64, poll linalg.Poll) (m machine, separated bool) {
	hulls := dual
	hulls.Target = make([]float64, len(p.rows))
	hulls.Split = p.split
	hulls.Start = slices.Concat(fillUp(dual.Lower[:p.split], mass), fillUp(dual.Upper[p.split:], mass))
	sol := p.solver.solve(p.rows, hulls, 1, poll)
	if sol.Stop == smo.Overlap || !(sol.Rho > 0) {
		return machine{}, false
	}
	for _, values := range [][]float64{sol.Beta, sol.Residual, dual.Lower, dual.Upper} {
		floats.Scale(1/sol.Rho, values)
	}
	floats.Add(sol.Residual, dual.Target)
	sol.Bias /= sol.Rho
	return machine{dual: dual, sol: sol}, true
}

// orScale returns one more mend for hulls that meet, if rounding may hide a narrow gap between them.
func (p pairProblem) orScale() string {
	if num.MaxAbs(p.solver.diagonal) > 1e8 {
		return "; or " + require.ScaleFeatures
	}
	return ""
}

// assess measures a machine's objectives and how well it meets the optimality conditions.
func (m machine) assess() SVMPair {
	p, sol := m.dual, m.sol
	pair := SVMPair{Iterations: sol.Iterations, Balance: math.Abs(floats.Sum(sol.Beta))}
	var squaredNorm, sumOfAlpha float64
	for k, β := range sol.Beta {
		y := p.Target[k]
		squaredNorm += β * (y - sol.Residual[k] + sol.Bias)
		sumOfAlpha += β * y
		shortfall := y * (sol.Residual[k] - sol.Bias) // 1 − margin
		if β != p.Lower[k]+p.Upper[k] {
			pair.Feasibility = max(pair.Feasibility, shortfall)
		}
		if β != 0 {
			pair.Slackness = max(pair.Slackness, -shortfall)
		}
	}
	if squaredNorm < 0 && -squaredNorm <= 8*sumOfAlpha*(sol.Noise+num.Epsilon) {
		squaredNorm = 0
	}
	pair.Norm = math.Copysign(math.Sqrt(math.Abs(squaredNorm)), squaredNorm)
	pair.Dual = sumOfAlpha - squaredNorm/2
	if math.IsInf(p.Lower[0], 0) { // scale f until every row is outside the margin
		pair.Primal = max(pair.Dual, squaredNorm/2/num.Square(max(1-pair.Feasibility, num.Epsilon)))
	} else {
		pair.Primal = pair.Dual + dualityGap(p, sol)
	}
	return pair
}
