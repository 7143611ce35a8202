package bfgs

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Box is a smooth minimisation within bounds, which gonum's optimisers do not take. It is made for
// the logarithms of parameters, where a step of 1 is a long one.
type Box struct {
	F            Func
	Lower, Upper []float64
	Limit        int     // on the number of steps
	Tol          float64 // it stops when the next step promises to gain no more than this
}

const (
	// longestStep bounds the change of a variable in one step. A longer one may leap over a
	// minimum onto a plateau, where there is no slope to lead back.
	longestStep = 1.5

	mostBacktracks = 20
)

// Minimize runs projected BFGS from x (Bertsekas, 1982). A variable that presses against its bound
// is held there, and the others take a quasi-Newton step. The Result's value is not finite if F's at x is not.
func (b Box) Minimize(x []float64) Result {
	current := b.F.at(b.clamp(slices.Clone(x)))
	var r Result
	B := identity(len(x))
	isFresh := true
	for finite(current) {
		direction := b.direction(B, current)
		if -floats.Dot(current.gradient, direction)/2 <= b.Tol {
			r.Converged = true
			break
		}
		if r.Iterations == b.Limit {
			break
		}
		next, undefined := b.backtrack(current, direction)
		if next.value < current.value {
			dampedUpdate(B, difference(next.x, current.x), difference(next.gradient, current.gradient))
			current = next
			isFresh = false
			r.Iterations++
			continue
		}
		if isFresh { // not even the steepest descent gains, so rounding hides the rest, or F ends here
			r.Converged = !undefined
			break
		}
		B = identity(len(x))
		isFresh = true
	}
	r.X = current.x
	r.Value = current.value
	return r
}

func finite(p point) bool {
	sum := p.value + floats.Sum(p.gradient)
	return !math.IsNaN(sum) && !math.IsInf(sum, 0)
}

func identity(n int) *mat.SymDense {
	B := mat.NewSymDense(max(n, 1), nil)
	for i := range n {
		B.SetSym(i, i, 1)
	}
	return B
}

func (b Box) clamp(x []float64) []float64 {
	for i, v := range x {
		x[i] = min(max(v, b.Lower[i]), b.Upper[i])
	}
	return x
}

// direction returns the Newton step in the variables that are free, given the estimate B of the Hessian.
func (b Box) direction(B *mat.SymDense, p point) []float64 {
	direction := make([]float64, len(p.x))
	var free []int
	var descent []float64
	for i, g := range p.gradient {
		isHeld := p.x[i] <= b.Lower[i] && g > 0 || p.x[i] >= b.Upper[i] && g < 0
		if !isHeld {
			free = append(free, i)
			descent = append(descent, -g)
		}
	}
	if free == nil {
		return direction
	}
	var reduced mat.SymDense
	reduced.SubsetSym(B, free)
	step := mat.NewVecDense(len(free), descent)
	var factor mat.Cholesky
	if factor.Factorize(&reduced) { // otherwise rounding has spoilt B, and the step is the steepest descent
		_ = factor.SolveVecTo(step, step) // the only error is a warning about the condition number
	}
	for k, i := range free {
		direction[i] = step.AtVec(k)
	}
	return direction
}

// backtrack shortens a step, which is bent along the bounds, until it gains enough (Armijo's rule).
// If none does it returns the start, and says whether F was undefined at the shortest.
func (b Box) backtrack(from point, direction []float64) (next point, undefined bool) {
	length := min(1, longestStep/floats.Norm(direction, math.Inf(1)))
	for range mostBacktracks {
		x := b.clamp(floats.AddScaledTo(make([]float64, len(direction)), from.x, length, direction))
		promised := -floats.Dot(from.gradient, difference(x, from.x))
		if promised > 0 && promised <= b.Tol/10 {
			break
		}
		trial := b.F.at(x)
		undefined = !finite(trial)
		gain := from.value - trial.value
		if !undefined && gain > 0 && gain >= sufficientDecrease*promised {
			return trial, false
		}
		shrink := 0.25
		if !undefined && promised > 0 { // to the minimum of the parabola through what is known
			shrink = min(max(promised/(promised-gain)/2, 0.1), 0.5)
		}
		length *= shrink
	}
	return from, undefined
}

// dampedUpdate applies the BFGS formula to the Hessian's estimate, for a step s that changed the
// gradient by y. Powell's damping keeps it positive definite where the function is not convex.
func dampedUpdate(B *mat.SymDense, s, y []float64) {
	var Bs mat.VecDense
	Bs.MulVec(B, mat.NewVecDense(len(s), s))
	sBs := floats.Dot(s, Bs.RawVector().Data)
	sy := floats.Dot(s, y)
	if !(sBs > 0) {
		return
	}
	if sy < 0.2*sBs {
		share := 0.8 * sBs / (sBs - sy)
		floats.Scale(share, y)
		floats.AddScaled(y, 1-share, Bs.RawVector().Data)
		sy = 0.2 * sBs
	}
	B.SymRankOne(B, 1/sy, mat.NewVecDense(len(y), y))
	B.SymRankOne(B, -1/sBs, &Bs)
}
