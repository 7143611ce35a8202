// Package linsvm solves the programme of package smo for a linear kernel, without any kernel matrix.
//
// It keeps the weight vector w = Σ βᵢxᵢ, so one pass over the rows gives every residual, and time grows
// linearly with their number. Rows that are dense and short go to Newton's method, which works in the space
// of the features. Others go to coordinate descent, which works on β. Either way the result is judged by
// smo's own conditions, and one that falls short is a starting point for smo.
package linsvm

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/smo"
)

// maxNewtonWidth is the most features for which a Newton step, with its Cholesky factor, is worth its cost.
const maxNewtonWidth = 1000

// Solve minimises p for Kᵢⱼ = ⟨xᵢ, xⱼ⟩, subject to Σβᵢ = 0. p must have finite bounds and no Split, and its
// Start is not used. Unless the solution has Converged, only its Beta means anything. That is feasible, or nil.
func Solve(X Rows, p smo.Problem) smo.Solution {
	defer parallel.KeepAwake()()
	var β []float64
	var iterations int
	dense, isDense := X.(*denseRows)
	if isDense && X.width() <= min(maxNewtonWidth, len(p.Target)/2) {
		β, iterations = solveByNewton(dense, p)
	} else {
		β, iterations = solveByCoordinates(X, p)
	}
	sol := judge(X, p, β)
	sol.Iterations = iterations
	return sol
}

// shrink moves v towards 0 by the given amount, and no further. It is the proximal step of amount·|v|.
func shrink(v, amount float64) float64 {
	switch {
	case v > amount:
		return v - amount
	case v < -amount:
		return v + amount
	}
	return 0
}

func clamp(v, lower, upper float64) float64 {
	switch {
	case v < lower:
		return lower
	case v > upper:
		return upper
	}
	return v
}

// isFree reports whether a small change of βᵢ in either direction meets no bound and no kink.
func isFree(p *smo.Problem, i int, β float64) bool {
	return β != 0 && p.Lower[i] < β && β < p.Upper[i]
}

// offsets returns what is added to a residual to give the gain of raising βᵢ, and the loss of lowering it.
func offsets(p *smo.Problem, i int, β float64) (up, down float64) {
	up, down = -p.Epsilon, p.Epsilon
	if β < 0 {
		up = p.Epsilon
	}
	if β > 0 {
		down = -p.Epsilon
	}
	if β >= p.Upper[i] {
		up = math.Inf(-1)
	}
	if β <= p.Lower[i] {
		down = math.Inf(1)
	}
	return up, down
}

// balance makes Σβᵢ = 0. It moves the free coefficients, each by a share of its room. If they have too little,
// it shrinks all those that have the sign of the excess.
func balance(p *smo.Problem, β []float64) {
	excess := floats.Sum(β)
	room := make([]float64, len(β)) // with the sign of the excess
	for i, v := range β {
		switch {
		case !isFree(p, i, v):
		case v*excess > 0:
			room[i] = v
		case v > 0:
			room[i] = v - p.Upper[i]
		default:
			room[i] = v - p.Lower[i]
		}
	}
	if math.Abs(floats.Sum(room)) <= math.Abs(excess) {
		if math.Abs(excess) <= 4*num.Epsilon*floats.Norm(β, 1) { // that is only the sum's rounding
			return
		}
		for i, v := range β {
			room[i] = 0
			if v*excess > 0 {
				room[i] = v
			}
		}
	}
	floats.AddScaled(β, -min(1, excess/floats.Sum(room)), room)
}

// judge balances β, and measures it as smo does, on residuals that are computed afresh.
func judge(X Rows, p smo.Problem, β []float64) smo.Solution {
	if !num.Finite(floats.Sum(β)) {
		return smo.Solution{Stop: smo.Overflowed}
	}
	balance(&p, β)
	sol := smo.Solution{Beta: β, Residual: make([]float64, len(β)), Stop: smo.Exhausted}
	w := combine(X, β)
	dots(X, w, sol.Residual)
	floats.SubTo(sol.Residual, p.Target, sol.Residual)

	top, low := math.Inf(-1), math.Inf(1)
	var freeSum, freeCount, squares, longest float64
	for i, v := range β {
		up, down := offsets(&p, i, v)
		top = max(top, sol.Residual[i]+up)
		low = min(low, sol.Residual[i]+down)
		if isFree(&p, i, v) {
			freeSum += sol.Residual[i] + up
			freeCount++
		}
		if v != 0 {
			squares += v * v * X.squaredNorm(i)
			longest = max(longest, X.squaredNorm(i))
		}
	}
	sol.Gap = top - low
	sol.Noise = num.Epsilon * (math.Sqrt(longest*squares) + num.MaxAbs(p.Target))
	sol.Bias = top/2 + low/2
	if freeCount > 0 {
		sol.Bias = freeSum / freeCount
	}
	if sol.Gap <= p.Tol && 8*sol.Noise <= p.Tol && num.Finite(sol.Bias) {
		sol.Stop = smo.Converged
	}

	// Centring the rows took a constant from every residual, which the bias made up for.
	offset := X.offset(w)
	floats.AddConst(-offset, sol.Residual)
	sol.Bias -= offset
	return sol
}
