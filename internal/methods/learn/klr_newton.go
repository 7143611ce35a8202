package learn

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// KLR runs a truncated Newton method in feature space (Nocedal and Wright, 2006, section 7.1).
// Each step is solved by conjugate gradients, and Cholesky factors precondition them only
// when the steps get hard.

// certifiedShare is the share of the objective to which gapBound must confirm a
// minimum, if Tol asks for less. The bound is cautious, so it cannot confirm 1e-12.
const certifiedShare = 1e-8

// newtonRun is the state of Newton's method, and at the end where it stopped.
type newtonRun struct {
	p               *klrProblem
	result          *KLRResult
	point, gradient direction
	decisions       linalg.Matrix // at the point
	iterations      int
	gap             float64

	certified bool // gapBound confirms the minimum
	exhausted bool // the iterations ran out

	canFactor bool    // there is room for the preconditioner's factors
	factored  bool    // the next step uses them
	gainShare float64 // of the objective, that the last step expected to gain
	finished  bool    // the last step claims to have reached the minimum
	stalls    int     // steps that ended at the limit of float64, unconfirmed
}

// minimise starts from u, which it overwrites.
func (p *klrProblem) minimise(u direction) *newtonRun {
	defer parallel.KeepAwake()()
	r := &newtonRun{p: p, result: &KLRResult{}, point: u, gainShare: 1}
	// There is a factor for each output, and the last step's stay until they are collected.
	_, isSparse := p.space.(*sparseSpace)
	r.canFactor = !isSparse && mem.Fits(float64(2*p.outputs)*linalg.SymBytes(p.size)) == nil
	_, inGram := p.space.(gramSpace)
	r.factored = r.canFactor && (p.t.N <= 400 || !inGram)
	r.evaluate()
	r.gap = r.result.Objective
	for !r.shouldStop() {
		r.iterate()
		r.iterations++
	}
	return r
}

// evaluate computes the decisions and the objective afresh from the point.
func (r *newtonRun) evaluate() {
	r.decisions = r.p.decisions(r.point)
	r.result.Objective = r.p.objective(r.point, r.decisions)
}

// shouldStop takes the gradient, records the point in the history, and judges it.
func (r *newtonRun) shouldStop() bool {
	objective := r.result.Objective
	r.gradient = r.p.gradient(r.point, r.decisions)
	norm := math.Sqrt(max(r.gradient.inner(r.gradient), 0))
	r.result.Objectives = append(r.result.Objectives, objective)
	r.result.GradientNorms = append(r.result.GradientNorms, norm)
	if !num.Finite(objective+norm) || objective < 0 {
		r.gap = math.Inf(1)
		return true
	}
	if r.finished {
		bound := r.p.gapBound(r.gradient)
		r.gap = min(r.gap, bound)
		r.certified = bound <= max(r.p.options.Tol, certifiedShare)*objective
	}
	sparse, isSparse := r.p.space.(*sparseSpace)
	if r.certified || r.stalls == 3 || isSparse && sparse.budget < 0 {
		return true
	}
	r.exhausted = r.iterations == cmp.Or(r.p.options.MaxIterations, 200)
	return r.exhausted
}

// effort returns the factor by which conjugate gradients should shrink the residual, and their most steps.
func (r *newtonRun) effort() (accuracy float64, limit int) {
	accuracy = min(0.1, max(math.Sqrt(r.gainShare), 1e-3))
	_, isEstimate := r.p.space.(*nystrom)
	switch {
	case r.factored && !isEstimate:
		return 1e-6, 1000
	case r.canFactor && !r.factored:
		return accuracy, 20 + r.p.t.N/40 // about half of what a factorisation costs
	}
	return accuracy, 1000
}

// iterate takes one step.
func (r *newtonRun) iterate() {
	p, objective := r.p, r.result.Objective
	accuracy, limit := r.effort()
	d, df, solved := p.newtonStep(r.gradient, r.factored, accuracy, limit)
	decrement := -r.gradient.inner(d)
	r.gainShare = math.Abs(decrement) / 2 / objective
	if solved { // otherwise the decrement says nothing, and the last estimate stands
		r.gap = math.Abs(decrement) / 2
	}
	shareOfDigits := max(0, math.Log(r.gainShare)/math.Log(min(p.options.Tol, 0.5)))
	p.t.Poll(0.05 + 0.95*math.Sqrt(shareOfDigits))

	// A gain of 1e-12 cannot be seen in the objective, so such a step is taken whole.
	length, next := 1.0, objective
	if !(r.gainShare <= 1e-12) {
		length, next = r.lineSearch(d, df, decrement)
	}
	stalled := !(next < objective)
	if stalled {
		r.stalls++
	}
	r.factored = r.canFactor && (r.factored || !solved || stalled)
	r.finished = stalled || solved && r.gainShare <= p.options.Tol
	if length > 0 {
		simd.Axpy(length, d, r.point)
		simd.Axpy(length, df.Data, r.decisions.Data)
		r.result.Objective = next
	}
	if r.finished { // drop whatever rounding the updates have gathered
		θ, _, bias := p.split(r.point)
		r.point = p.join(θ, bias)
		r.evaluate()
	}
}

// lineSearch halves the step d until the objective falls by a fair part of the decrement (Armijo's
// rule). It returns the length and the new objective. The length is 0 if none does.
func (r *newtonRun) lineSearch(d direction, df linalg.Matrix, decrement float64) (length, next float64) {
	objective := r.result.Objective
	for length = 1; decrement > 0 && length > 1e-12; length /= 2 {
		next = r.p.objectiveAlong(r.point, d, r.decisions, df, length)
		if next <= objective*(1+8*num.Epsilon)-1e-4*length*decrement {
			return length, next
		}
	}
	return 0, objective
}

// solution returns a Solution that lacks its terms, and whose result lacks its Gradient.
func (r *newtonRun) solution() Solution {
	return Solution{Result: r.result, Iterations: r.iterations, Gap: r.gap}
}

func (r *newtonRun) requireIterations() {
	if r.exhausted {
		fail.Now("KLR did not converge in %s; raise λ or MaxIterations, or scale the features",
			words.Count(r.iterations, "iteration"))
	}
}

// requireMinimum judges a run in orthonormal coordinates. Nothing cancels there,
// so Newton's decrement can be trusted where gapBound is too cautious.
func (r *newtonRun) requireMinimum() {
	r.requireIterations()
	if !r.certified && !(r.gap <= num.Square(worstError)*r.result.Objective) {
		failIllConditioned("KLR")
	}
}

// newtonStep solves Hd = −g by conjugate gradients, until the residual has shrunk by the
// factor accuracy. It also returns d's decisions. solved is false if it had to stop sooner.
func (p *klrProblem) newtonStep(
	g direction, factored bool, accuracy float64, limit int,
) (d direction, df linalg.Matrix, solved bool) {
	precondition := func(r direction) direction { return r }
	if factored {
		precondition = p.preconditioner()
	}
	d = make(direction, len(g))
	df = linalg.NewMatrix(p.t.N, p.outputs)
	if precondition == nil {
		return d, df, false
	}
	r := direction(num.Scaled(-1, g))
	z := precondition(r)
	search := slices.Clone(z)
	size := r.inner(z)
	goal := accuracy * accuracy * size
	for range limit {
		p.t.Poll(0)
		// Past the rank of K, what is left of r stands for the function 0. Its size
		// is then mere rounding, and a step along it would be huge and meaningless.
		if size <= max(goal, 4*p.innerNoise(r, z)) {
			return d, df, true
		}
		values := p.decisions(search)
		image := p.hessianTimes(search, values)
		length := size / search.inner(image)
		if !(length > 0) || !num.Finite(length) {
			return d, df, false
		}
		simd.Axpy(length, search, d)
		simd.Axpy(length, values.Data, df.Data)
		simd.Axpy(-length, image, r)
		z = precondition(r)
		previous := size
		size = r.inner(z)
		floats.AddScaledTo(search, z, size/previous, search)
	}
	return d, df, size <= goal
}

// innerNoise estimates the rounding error in u.inner(v).
func (p *klrProblem) innerNoise(u, v direction) float64 {
	θu, _, _ := p.split(u)
	θv, _, _ := p.split(v)
	return math.Sqrt(p.space.noise(θu)) * math.Sqrt(p.space.noise(θv))
}

// preconditioner inverts the Hessian's block for each output and its bias. It is nil
// if rounding has made a block indefinite.
func (p *klrProblem) preconditioner() func(r direction) direction {
	inverses := make([]inverseHessian, p.outputs)
	for c := range inverses {
		inverses[c] = p.space.inverse(p.curvatures(c), 2*p.options.Lambda)
		if inverses[c] == nil {
			return nil
		}
	}
	return func(r direction) direction {
		θ, θG, bias := p.split(r)
		z := linalg.NewMatrix(p.outputs, p.size)
		zBias := make([]float64, p.outputs)
		for c, inverse := range inverses {
			step, biasStep := inverse(linalg.Row(θ, c), linalg.Row(θG, c), bias[c])
			copy(linalg.Row(z, c), step)
			zBias[c] = biasStep
		}
		if p.outputs > 1 { // adding one function to every class changes no probability
			floats.AddConst(-floats.Sum(zBias)/float64(p.outputs), zBias)
			centreRows(z, num.Repeat(1, p.outputs))
		}
		return p.join(z, zBias)
	}
}
