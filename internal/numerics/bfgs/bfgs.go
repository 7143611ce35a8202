// Package bfgs minimises a function of a few hundred variables at most, by the
// quasi-Newton method of Broyden, Fletcher, Goldfarb and Shanno.
//
// gonum's BFGS insists on the strong Wolfe conditions, which no step meets at a
// kink such as the hinge loss's. With the weak conditions the method works there
// too (Lewis and Overton, 2013), and it can back off from an infinite value.
package bfgs

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Func returns its value at x and writes its gradient there. It may return +Inf
// or NaN where it is not defined.
type Func func(gradient, x []float64) float64

// Result is the best point found.
type Result struct {
	X          []float64
	Value      float64
	Iterations int
	Converged  bool // no more progress could be made, within the limit
	Unbounded  bool // the value fell without end along some line
}

// point is a place with the function's value and gradient there.
type point struct {
	x, gradient []float64
	value       float64
}

// at evaluates f. The result keeps x.
func (f Func) at(x []float64) point {
	p := point{x: x, gradient: make([]float64, len(x))}
	p.value = f(p.gradient, x)
	return p
}

const (
	// window is the number of steps over which progress is measured.
	window = 10

	// restartGain is the share of the value that a fresh start may still gain at a minimum.
	restartGain = 1e-7

	// leastGradient keeps the first estimate of the inverse Hessian finite.
	leastGradient = 0x1p-500
)

// Minimize starts at x, and stops when ten steps together gain less than the
// share tol of the value, or after limit steps.
//
// A poor estimate of the Hessian can stall the steps short of a minimum, and at a
// kink the gradient cannot tell. So the end is checked by starting again from it
// without that estimate, until a fresh start gains next to nothing.
func Minimize(x []float64, f Func, limit int, tol float64) Result {
	best := descend(x, f, limit, tol)
	restartTol := max(tol, restartGain/10) // a restart only has to show whether it gains restartGain
	for best.Converged && !best.Unbounded {
		if best.Iterations == limit {
			best.Converged = false // no steps are left to check it with
			break
		}
		next := descend(best.X, f, limit-best.Iterations, restartTol)
		gain := best.Value - next.Value
		if !(gain > restartGain*math.Abs(best.Value)) {
			break
		}
		next.Iterations += best.Iterations
		best = next
	}
	return best
}

// descend is one run of the method, from a fresh estimate of the Hessian.
func descend(x []float64, f Func, limit int, tol float64) Result {
	current := f.at(slices.Clone(x))
	H := newInverseHessian(current.gradient)
	values := []float64{current.value}
	var r Result
	for r.Iterations < limit && !r.Converged && !r.Unbounded {
		direction := H.times(current.gradient)
		floats.Scale(-1, direction)
		next, unbounded := lineSearch(f, current, direction)

		s := difference(next.x, current.x)
		y := difference(next.gradient, current.gradient)
		H.update(s, y)

		values = append(values, next.value)
		r.Iterations++
		r.Unbounded = unbounded
		r.Converged = stalled(values, tol)
		current = next
	}
	r.X = current.x
	r.Value = current.value
	return r
}

// stalled reports whether the last step gained nothing, or the last window steps
// together gained at most the share tol. values holds the start's value, then each step's.
func stalled(values []float64, tol float64) bool {
	last := len(values) - 1
	if !(values[last] < values[last-1]) {
		return true
	}
	return last >= window && values[last-window]-values[last] <= tol*math.Abs(values[last])
}

// difference returns a − b in a new slice.
func difference(a, b []float64) []float64 { return floats.SubTo(make([]float64, len(a)), a, b) }

// inverseHessian is the estimate H of the inverse of the Hessian, by rows.
type inverseHessian [][]float64

// newInverseHessian returns the multiple of the identity that makes the first step one unit long.
func newInverseHessian(gradient []float64) inverseHessian {
	n := len(gradient)
	scale := 1 / max(floats.Norm(gradient, 2), leastGradient)
	H := make(inverseHessian, n)
	for i := range H {
		H[i] = make([]float64, n)
		H[i][i] = scale
	}
	return H
}

// times returns Hv.
func (H inverseHessian) times(v []float64) []float64 {
	out := make([]float64, len(H))
	for i, row := range H {
		out[i] = floats.Dot(row, v)
	}
	return out
}

// update applies the BFGS formula for a step s that changed the gradient by y:
//
//	H += (1 + yᵀHy/sᵀy)·ssᵀ/sᵀy − (Hy·sᵀ + s·(Hy)ᵀ)/sᵀy
//
// It does nothing unless sᵀy is positive, which is what keeps H positive definite.
func (H inverseHessian) update(s, y []float64) {
	sy := floats.Dot(s, y)
	if !(sy > 0) {
		return
	}
	Hy := H.times(y)
	factor := 1 + floats.Dot(y, Hy)/sy
	for i, row := range H {
		floats.AddScaled(row, (s[i]*factor-Hy[i])/sy, s)
		floats.AddScaled(row, -s[i]/sy, Hy)
	}
}

const (
	// The weak Wolfe conditions: a step must gain the share sufficientDecrease of what
	// the first slope promises, and end on a slope at most curvatureShare as steep.
	sufficientDecrease = 1e-4
	curvatureShare     = 0.9

	maxTrials     = 80    // the most steps that one line search tries
	invisibleGain = 1e-17 // a gain below this share of the value is lost in rounding
	endlessStep   = 1e20  // a function that still falls steeply this far along is taken to be unbounded
)

// lineSearch doubles and bisects a step until it meets the weak Wolfe conditions.
// If no step does, it returns the last that gained enough, or else the start.
func lineSearch(f Func, from point, direction []float64) (best point, unbounded bool) {
	slope := floats.Dot(from.gradient, direction)
	best = from
	if !(slope < 0) {
		return best, false
	}
	tooShort := 0.0
	tooLong := math.Inf(1)
	step := 1.0
	for range maxTrials {
		x := make([]float64, len(direction))
		floats.AddScaledTo(x, from.x, step, direction)
		trial := f.at(x)
		switch {
		case !(trial.value < from.value+sufficientDecrease*step*slope): // also if the value is NaN
			tooLong = step
		case floats.Dot(trial.gradient, direction) < curvatureShare*slope:
			tooShort = step
			best = trial
		default:
			return trial, math.IsInf(trial.value, -1)
		}
		step = min(2*step, (tooShort+tooLong)/2)
		if -step*slope < invisibleGain*math.Abs(from.value) {
			break
		}
	}
	return best, math.IsInf(tooLong, 1) && tooShort > endlessStep
}
