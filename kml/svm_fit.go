package kml

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
	"github.com/kernelbook/kernelbook/internal/numerics/smo"
)

var (
	svmMethod = method{
		name: "SVM", model: modelSVM, regularizer: "C", fit: fitSVM,
		checkRegularizer: requireCost, shiftInvariant: true,
	}
	nuSVMMethod = method{
		name: "NuSVM", model: modelSVM, regularizer: "ν", fit: fitSVM,
		checkRegularizer: requireShare, shiftInvariant: true,
	}
)

// requireCost checks an SVM's C, where +Inf stands for a hard margin.
func requireCost(c float64) {
	if !math.IsInf(c, 1) {
		requirePositive("C", c)
	}
}

// svmPair is what is known of the machine for one pair of classes, beside its term.
type svmPair struct {
	Norm          float64 // ‖w‖, negated if its square is negative
	Primal, Dual  float64
	KKT           KKT
	Iterations    int
	Slope, Offset float64 // of Platt's sigmoid
}

// pairsOf lists the pairs a < b of n classes in the order of a model's terms.
func pairsOf(n int) [][2]int {
	var pairs [][2]int
	for a := range n {
		for b := a + 1; b < n; b++ {
			pairs = append(pairs, [2]int{a, b})
		}
	}
	return pairs
}

// machines trains the machines of one fit.
type machines struct {
	*training
	self  []float64 // k(xᵢ, xᵢ)
	cache int
}

func fitSVM(t *training) state {
	t.Hard = t.Hard || math.IsInf(t.Regularizer, 1)
	if c := len(t.classes); c > 1000 {
		failf("the labels have %d different values, too many for a machine for each pair; if they are measurements, use SVR or Ridge", c)
	}
	members, pairs := t.members(), pairsOf(len(t.classes))
	m := machines{t, t.diagonal(), t.cacheBytes() / min(len(pairs), parallel.Workers())}
	s := state{Terms: make([]term, len(pairs)), Pairs: make([]svmPair, len(pairs)), Calibrated: t.Calibrated}
	solutions, scales := make([][]float64, len(pairs)), make([]float64, len(pairs))
	share := 1.0 // of the work, for the machines themselves
	if t.Calibrated {
		share = 0.2
	}
	parallel.ForSized(len(pairs), t.work(t.n*t.n), func(n int) {
		poll := part(t.poll, float64(n)/float64(len(pairs)), float64(n+1)/float64(len(pairs)))
		negative, positive := members[pairs[n][0]], members[pairs[n][1]]
		p, sol := m.separate(negative, positive, n, part(poll, 0, share))
		s.Terms[n], s.Pairs[n] = sparseTerm(slices.Concat(negative, positive), sol.Beta, sol.Bias), assess(p, sol)
		if t.Calibrated {
			s.Pairs[n].Slope, s.Pairs[n].Offset = m.calibrate(negative, positive, part(poll, share, 1))
		}
		if t.warm != nil {
			solutions[n], scales[n] = sol.Beta, simd.Dot(sol.Beta, p.Target)/square(s.Pairs[n].Norm)
		}
	})
	if t.warm != nil {
		t.warm.regularizer, t.warm.solutions, t.warm.scale = t.Regularizer, solutions, scales
	}
	for _, p := range s.Pairs {
		s.Iterations, s.Gap = s.Iterations+p.Iterations, s.Gap+p.Primal-p.Dual
	}
	return s
}

// separate trains one machine, and returns it as the solution of a soft-margin
// problem, whose bounds are infinite for a hard margin. pair is its number for a
// warm start, or −1.
func (m machines) separate(negative, positive []int, pair int, poll linalg.Poll) (smo.Problem, smo.Solution) {
	rows, split := slices.Concat(negative, positive), len(negative)
	signs := slices.Concat(repeat(-1, split), repeat(1, len(positive)))
	byNu := m.method.regularizer == "ν"
	p := smo.Problem{Target: signs, Lower: make([]float64, len(rows)), Upper: make([]float64, len(rows))}
	for k, i := range rows {
		bound := m.Regularizer * m.weights[i]
		if m.Hard {
			bound = math.Inf(1)
		} else if byNu {
			bound = m.weights[i]
		}
		p.Lower[k], p.Upper[k] = min(signs[k]*bound, 0), max(signs[k]*bound, 0)
	}
	if !m.Hard && !byNu {
		p.Start = m.warmStart(pair, p)
		return p, m.solve(rows, m.self, p, 1, m.cache, poll)
	}

	// Otherwise the machine bisects the nearest points of two (reduced) convex hulls.
	a, b := m.classes[m.class[negative[0]]], m.classes[m.class[positive[0]]]
	mass := 1.0
	if byNu {
		below, above := -floats.Sum(p.Lower), floats.Sum(p.Upper)
		if mass = m.Regularizer * (below + above) / 2; mass > min(below, above) {
			failf("ν = %v is too large for the sizes of the classes %d and %d; give at most %.3g", m.Regularizer, a, b, 2*min(below, above)/(below+above))
		}
	}
	hulls := p
	hulls.Target, hulls.Split = make([]float64, len(rows)), split
	hulls.Start = slices.Concat(fillUp(p.Lower[:split], mass), fillUp(p.Upper[split:], mass))
	sol := m.solve(rows, m.self, hulls, 1, m.cache, poll)
	if sol.Stop == smo.Overlap || !(sol.Rho > 0) {
		orScale := ""
		if maxAbs(m.self) > 1e8 { // rounding may hide a narrow gap between the hulls
			orScale = "; or " + scaleFeatures
		}
		if byNu {
			failf("ν = %v is too small: the classes %d and %d overlap more than that; raise ν%s", m.Regularizer, a, b, orScale)
		}
		failf("the classes %d and %d cannot be separated with %s; allow a soft margin with C, or use a richer kernel%s",
			a, b, m.kernel.label, orScale)
	}
	for _, v := range [][]float64{sol.Beta, sol.Residual, p.Lower, p.Upper} {
		floats.Scale(1/sol.Rho, v)
	}
	floats.Add(sol.Residual, signs)
	sol.Bias /= sol.Rho
	return p, sol
}

// warmStart stretches the solution for a smaller C as far as helps.
func (m machines) warmStart(pair int, p smo.Problem) []float64 {
	if pair < 0 || m.warm == nil || m.warm.solutions == nil || m.warm.regularizer > m.Regularizer {
		return nil
	}
	stretch := m.Regularizer / m.warm.regularizer
	if best := m.warm.scale[pair]; best < stretch {
		stretch = max(best, 1)
	}
	start := floats.ScaleTo(make([]float64, len(p.Target)), stretch, m.warm.solutions[pair])
	for k, β := range start {
		if bound := p.Lower[k] + p.Upper[k]; β/bound > 1-1e-14 {
			start[k] = bound
		}
	}
	return start
}

func assess(p smo.Problem, sol smo.Solution) svmPair {
	pair := svmPair{Iterations: sol.Iterations, KKT: KKT{Balance: math.Abs(floats.Sum(sol.Beta))}}
	var squared, linear float64
	for k, β := range sol.Beta {
		y := p.Target[k]
		shortfall := y * (sol.Residual[k] - sol.Bias) // 1 − margin
		squared, linear = squared+β*(y-sol.Residual[k]+sol.Bias), linear+β*y
		if β != p.Lower[k]+p.Upper[k] {
			pair.KKT.Feasibility = max(pair.KKT.Feasibility, shortfall)
		}
		if β != 0 {
			pair.KKT.Slackness = max(pair.KKT.Slackness, -shortfall)
		}
	}
	if squared < 0 && -squared <= 8*linear*(sol.Noise+epsilon) {
		squared = 0
	}
	pair.Norm, pair.Dual = math.Copysign(math.Sqrt(math.Abs(squared)), squared), linear-squared/2
	if math.IsInf(p.Lower[0], 0) {
		pair.Primal = max(pair.Dual, squared/2/square(max(1-pair.KKT.Feasibility, epsilon)))
	} else {
		pair.Primal = pair.Dual + dualityGap(p, sol)
	}
	return pair
}

func (m *fitted) onePair(a, b int) *fitted {
	n := slices.Index(pairsOf(len(m.Classes)), [2]int{slices.Index(m.Classes, a), slices.Index(m.Classes, b)})
	if n < 0 {
		failf("Binary needs two different labels of the model's %v, not %d and %d", m.Classes, a, b)
	}
	s, p := m.state, m.Pairs[n]
	s.Terms, s.Pairs, s.Classes = m.Terms[n:n+1], m.Pairs[n:n+1], []int{a, b}
	s.Iterations, s.Gap = p.Iterations, p.Primal-p.Dual
	if m.Shifted != nil {
		s.Shifted = &shiftedForm{Origins: m.Shifted.Origins, Biases: m.Shifted.Biases[n : n+1]}
	}
	return s.finish(m.basis.kernel, m.points, m.Support)
}
