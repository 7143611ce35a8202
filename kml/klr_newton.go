package kml

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// KLR runs Newton's method in feature space. Each step is solved by conjugate
// gradients, and Cholesky factors are brought in only when the steps get hard.

// certifiedShare is the share of the objective to which gapBound must confirm a
// minimum, if Tol asks for less. The bound is cautious, so it cannot confirm 1e-12.
const certifiedShare = 1e-8

// newtonRun is where Newton's method stopped, and how it got there.
type newtonRun struct {
	state
	point, gradient direction // both computed afresh from the point's coordinates
	certified       bool      // gapBound confirms the minimum
	exhausted       bool      // the iterations ran out
}

// minimise starts from u, which it overwrites.
func (n *newton) minimise(u direction) (run newtonRun) {
	// The factors are a speed-up: one for each f, and the last step's until they are collected.
	canFactor := mem.Fits(float64(2*n.outputs)*linalg.SymBytes(n.size)) == nil
	_, inGram := n.space.(gramSpace)
	factored := canFactor && (n.n <= 400 || !inGram)

	f := n.decisions(u)
	run.Objective = n.objective(u, u, f, f, 0)
	run.Gap = run.Objective
	share := 1.0      // of the objective, that the last step expected to gain
	finished := false // the last step claims to have reached the minimum
	stalls := 0       // steps that ended at the limit of float64, unconfirmed
	for ; ; run.Iterations++ {
		g := n.gradient(u, f)
		norm := math.Sqrt(max(g.inner(g), 0))
		run.point, run.gradient = u, g
		run.Objectives = append(run.Objectives, run.Objective)
		run.Norms = append(run.Norms, norm)
		if !finite(run.Objective+norm) || run.Objective < 0 {
			run.Gap = math.Inf(1)
			return run
		}
		if finished {
			bound := n.gapBound(g)
			run.Gap = min(run.Gap, bound)
			run.certified = bound <= max(n.Tol, certifiedShare)*run.Objective
		}
		if run.certified || stalls == 3 {
			return run
		}
		if run.Iterations == cmp.Or(n.MaxIterations, 200) {
			run.exhausted = true
			return run
		}

		accuracy, limit := min(0.1, max(math.Sqrt(share), 1e-3)), 1000
		if _, sampled := n.space.(*landmarks); factored && !sampled {
			accuracy = 1e-6
		} else if canFactor && !factored {
			limit = 20 + n.n/40 // about half of what a factorisation costs
		}
		d, df, solved := n.step(g, factored, accuracy, limit)
		decrement := -g.inner(d)
		share = math.Abs(decrement) / 2 / run.Objective
		if solved { // otherwise the decrement says nothing, and the last estimate stands
			run.Gap = math.Abs(decrement) / 2
		}
		n.poll(0.05 + 0.95*math.Sqrt(max(0, math.Log(share)/math.Log(min(n.Tol, 0.5)))))

		// A gain this small cannot be seen in the objective, so the step is taken whole.
		tiny := share <= 1e-12
		length, next := 1.0, run.Objective
		if !tiny {
			length, next = n.lineSearch(u, d, f, df, run.Objective, decrement)
		}
		stalled := !(next < run.Objective)
		if stalled {
			stalls++
		}
		factored = canFactor && (factored || !solved || stalled)
		finished = stalled || solved && share <= n.Tol
		if length > 0 {
			simd.Axpy(length, d, u)
			simd.Axpy(length, df.Data, f.Data)
			run.Objective = next
		}
		if finished { // drop whatever rounding the updates have gathered
			θ, _, bias := n.split(u)
			u = n.join(θ, bias)
			f = n.decisions(u)
			run.Objective = n.objective(u, u, f, f, 0)
		}
	}
}

// lineSearch halves the step d until the objective falls by a fair part of the
// decrement. It returns the length and the new objective; the length is 0 if none does.
func (n *newton) lineSearch(u, d direction, f, df linalg.Matrix, objective, decrement float64) (length, next float64) {
	for length = 1; decrement > 0 && length > 1e-12; length /= 2 {
		next = n.objective(u, d, f, df, length)
		if next <= objective*(1+8*epsilon)-1e-4*length*decrement {
			return length, next
		}
	}
	return 0, objective
}

// step solves Hd = −g by conjugate gradients, until the residual has shrunk by the
// factor accuracy. It also returns d's decisions. solved is false if it had to stop sooner.
func (n *newton) step(g direction, factored bool, accuracy float64, limit int) (d direction, df linalg.Matrix, solved bool) {
	precondition := func(r direction) direction { return r }
	if factored {
		precondition = n.preconditioner()
	}
	d = make(direction, len(g))
	df = linalg.NewMatrix(n.n, n.outputs)
	if precondition == nil {
		return d, df, false
	}
	r := direction(floats.ScaleTo(make([]float64, len(g)), -1, g))
	z := precondition(r)
	search := slices.Clone(z)
	size := r.inner(z)
	goal := accuracy * accuracy * size
	for range limit {
		n.poll(0)
		// Past the rank of K, what is left of r stands for the function 0. Its size
		// is then mere rounding, and a step along it would be huge and meaningless.
		if size <= max(goal, 4*n.innerNoise(r, z)) {
			return d, df, true
		}
		values := n.decisions(search)
		curved := n.curve(search, values)
		length := size / search.inner(curved)
		if !(length > 0) || !finite(length) {
			return d, df, false
		}
		simd.Axpy(length, search, d)
		simd.Axpy(length, values.Data, df.Data)
		simd.Axpy(-length, curved, r)
		z = precondition(r)
		previous := size
		size = r.inner(z)
		floats.AddScaledTo(search, z, size/previous, search)
	}
	return d, df, size <= goal
}

// innerNoise estimates the rounding error in u.inner(v).
func (n *newton) innerNoise(u, v direction) float64 {
	θu, _, _ := n.split(u)
	θv, _, _ := n.split(v)
	return math.Sqrt(n.noise(θu)) * math.Sqrt(n.noise(θv))
}

// preconditioner inverts the Hessian's block for each f and its bias. It is nil
// if rounding has made a block indefinite.
func (n *newton) preconditioner() func(r direction) direction {
	inverses := make([]inverseHessian, n.outputs)
	for c := range inverses {
		inverses[c] = n.inverse(n.curvatures(c), 2*n.Regularizer)
		if inverses[c] == nil {
			return nil
		}
	}
	return func(r direction) direction {
		θ, lowered, bias := n.split(r)
		z, zBias := linalg.NewMatrix(n.outputs, n.size), make([]float64, n.outputs)
		for c, inverse := range inverses {
			step, biasStep := inverse(linalg.Row(θ, c), linalg.Row(lowered, c), bias[c])
			copy(linalg.Row(z, c), step)
			zBias[c] = biasStep
		}
		if n.outputs > 1 { // adding one function to every class changes no probability
			floats.AddConst(-floats.Sum(zBias)/float64(n.outputs), zBias)
			centreRows(z, repeat(1, n.outputs))
		}
		return n.join(z, zBias)
	}
}
