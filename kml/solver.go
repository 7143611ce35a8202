package kml

import (
	"math"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/smo"
)

// This file joins every support vector machine to package smo.

func solverDefaults(regularizer float64) options {
	return options{Regularizer: regularizer, Tol: 1e-3, CacheMiB: 512}
}

// cacheBytes checks the solver's options, and returns the memory for its cache.
func (t *training) cacheBytes() int {
	requirePositive("Tol", t.Tol)
	requireAtLeast("MaxIterations", t.MaxIterations, 0)
	requireAtLeast("CacheSize", t.CacheMiB, 1)
	want := min(float64(t.CacheMiB)*(1<<20), 32*square(float64(t.n))+(8<<20))
	if want > 64<<20 {
		want = min(want, mem.Available()/4)
	}
	return int(want)
}

// solve minimises p over the given rows. unit is the size of a decision that
// matters, to which Tol is relative. It fails unless the result can be used or
// is an overlap.
func (t *training) solve(rows []int, diagonal []float64, p smo.Problem, unit float64, cacheBytes int, poll linalg.Poll) smo.Solution {
	matrix := smo.Kernel{Points: rows, Diagonal: seq.Pick(diagonal, rows), Cost: t.points.cost(), Bind: func(columns []int) smo.Block {
		fill := t.bind(columns)
		return func(dst []float64, ld int, at []int, j0, j1 int) { fill(dst, ld, t.frame, at, j0, j1) }
	}}
	if table, ok := t.points.(*tablePoints); ok {
		matrix.AddRows = table.addRows
	}
	var solver *smo.Solver
	if t.warm != nil && len(rows) == t.n { // the next fit has the same matrix
		if t.warm.solver == nil {
			t.warm.solver = smo.New(matrix, cacheBytes)
		}
		solver = t.warm.solver
	} else {
		solver = smo.New(matrix, cacheBytes)
		defer solver.Close()
	}
	p.Tol, p.MaxIterations, p.Poll = t.Tol*unit, t.MaxIterations, poll
	sol := solver.Solve(p)
	if p.Split > 0 {
		unit = sol.Rho
	}
	switch {
	case sol.Stop == smo.Overflowed:
		failf("%s overflowed with the kernel %s; %s", t.method.name, t.kernel.label, scaleFeatures)
	case sol.Stop == smo.Exhausted:
		failf("%s did not converge in %s (its gap is still %.2g); %s, or raise Tol or MaxIterations",
			t.method.name, count(sol.Iterations, "iteration"), sol.Gap/unit, scaleFeatures)
	case sol.Stop == smo.Rounding && max(sol.Gap, 8*sol.Noise) > 0.02*unit:
		failf("%s did not converge, because rounding errors are as large as its decisions; %s", t.method.name, scaleFeatures)
	}
	return sol
}

// fillUp returns coefficients within the bounds that add up to total, the first
// ones as large as they may be.
func fillUp(bounds []float64, total float64) []float64 {
	out := make([]float64, len(bounds))
	for i, bound := range bounds {
		out[i] = math.Copysign(min(math.Abs(bound), total), bound)
		total -= math.Abs(out[i])
	}
	return out
}

// dualityGap returns primal − dual of a solution, as a sum of terms that are
// each 0 at the optimum, so that nothing cancels.
func dualityGap(p smo.Problem, sol smo.Solution) (gap float64) {
	for i, β := range sol.Beta {
		r := sol.Residual[i] - sol.Bias
		gap += p.Upper[i]*max(r-p.Epsilon, 0) + p.Lower[i]*min(r+p.Epsilon, 0) + p.Epsilon*math.Abs(β) - β*r
	}
	return max(gap, 0)
}

func requireShare(ν float64) {
	if !(ν > 0 && ν <= 1) {
		failf("ν is %v; give a share above 0 and at most 1", ν)
	}
}
