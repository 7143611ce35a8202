// Package bfgs minimises a function of a few hundred variables at most.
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

type point struct {
	x, gradient []float64
	value       float64
}

func (f Func) at(x []float64) point {
	p := point{x: x, gradient: make([]float64, len(x))}
	p.value = f(p.gradient, x)
	return p
}

// confirmed is the share of the value that a fresh start may still gain at a minimum.
const confirmed = 1e-7

// Minimize starts at x, and stops when ten steps together gain less than the
// share tol of the value, or after limit steps.
//
// A poor estimate of the Hessian can stall the steps short of a minimum, and at a
// kink the gradient cannot tell. So the end is checked by starting again from it
// without that estimate, until a fresh start gains next to nothing.
func Minimize(x []float64, f Func, limit int, tol float64) Result {
	best := descend(x, f, limit, tol)
	for best.Converged && !best.Unbounded {
		if best.Iterations == limit {
			best.Converged = false
			break
		}
		next := descend(best.X, f, limit-best.Iterations, max(tol, confirmed/10))
		if !(best.Value-next.Value > confirmed*math.Abs(best.Value)) {
			break
		}
		next.Iterations += best.Iterations
		best = next
	}
	return best
}

// descend is one run of the method, from a fresh estimate of the Hessian.
func descend(x []float64, f Func, limit int, tol float64) Result {
	n := len(x)
	now := f.at(slices.Clone(x))
	H := make([][]float64, n) // the inverse Hessian's estimate
	for i := range H {
		H[i] = make([]float64, n)
		H[i][i] = 1 / max(floats.Norm(now.gradient, 2), 0x1p-500)
	}
	times := func(v []float64) []float64 {
		out := make([]float64, n)
		for i, row := range H {
			out[i] = floats.Dot(row, v)
		}
		return out
	}
	var r Result
	for values := []float64{now.value}; r.Iterations < limit && !r.Converged && !r.Unbounded; r.Iterations++ {
		direction := times(now.gradient)
		floats.Scale(-1, direction)
		next, unbounded := search(f, now, direction)
		s := floats.SubTo(make([]float64, n), next.x, now.x)
		y := floats.SubTo(make([]float64, n), next.gradient, now.gradient)
		if sy := floats.Dot(s, y); sy > 0 {
			Hy := times(y)
			for i, row := range H {
				floats.AddScaled(row, (s[i]*(1+floats.Dot(y, Hy)/sy)-Hy[i])/sy, s)
				floats.AddScaled(row, -s[i]/sy, Hy)
			}
		}
		values = append(values, next.value)
		r.Unbounded = unbounded
		r.Converged = !(next.value < now.value) || len(values) > 10 && values[len(values)-11]-next.value <= tol*math.Abs(next.value)
		now = next
	}
	r.X, r.Value = now.x, now.value
	return r
}

// search doubles and bisects a step until it both descends and flattens the
// slope. If none does, it returns the last that descended, or the start.
func search(f Func, from point, direction []float64) (best point, unbounded bool) {
	slope := floats.Dot(from.gradient, direction)
	best = from
	if !(slope < 0) {
		return best, false
	}
	lo, hi, step := 0.0, math.Inf(1), 1.0
	for range 80 {
		p := f.at(floats.AddScaledTo(make([]float64, len(direction)), from.x, step, direction))
		switch {
		case !(p.value < from.value+1e-4*step*slope):
			hi = step
		case floats.Dot(p.gradient, direction) < 0.9*slope:
			lo, best = step, p
		default:
			return p, math.IsInf(p.value, -1)
		}
		if step = min(2*step, (lo+hi)/2); -step*slope < 1e-17*math.Abs(from.value) {
			break
		}
	}
	return best, math.IsInf(hi, 1) && lo > 1e20
}
