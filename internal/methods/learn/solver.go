package learn

import (
	"math"
	"strconv"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/linsvm"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/smo"
)

// Solver is the options that every support vector machine passes to package smo.
type Solver struct {
	Tol           float64
	MaxIterations int // 0 picks a limit
	CacheSize     int // in MiB
}

// DefaultSolver has scikit-learn's tolerance.
var DefaultSolver = Solver{Tol: 1e-3, CacheSize: 512}

func (o Solver) check() {
	require.Positive("Tol", o.Tol)
	require.AtLeast("MaxIterations", o.MaxIterations, 0)
	require.AtLeast("CacheSize", o.CacheSize, 1)
}

// qpSolver solves quadratic programmes over some of a fit's rows.
type qpSolver struct {
	options    Solver
	t          *Training
	diagonal   []float64                    // k(xᵢ, xᵢ)
	cacheBytes int                          // for each programme
	linear     func(rows []int) linsvm.Rows // nil unless the kernel is linear
}

// newSolver shares the cache among so many programmes that run at once.
func (o Solver) newSolver(t *Training, atOnce int) qpSolver {
	bytes := min(float64(o.CacheSize)*(1<<20), 32*num.Square(float64(t.N))+(8<<20))
	if bytes > 64<<20 {
		bytes = min(bytes, mem.Available()/4)
	}
	return qpSolver{options: o, t: t, diagonal: t.Points.Diagonal(), cacheBytes: int(bytes) / atOnce, linear: t.linearRows()}
}

// matrix returns the Gram matrix of the rows, in the form that smo takes.
func (s qpSolver) matrix(rows []int) smo.Kernel {
	points := s.t.Points
	bind := func(columns []int) smo.Block {
		fill := points.Bind(columns)
		return func(dst []float64, ld int, at []int, j0, j1 int) { fill(dst, ld, points, at, j0, j1) }
	}
	return smo.Kernel{
		Points:   rows,
		Diagonal: seq.Pick(s.diagonal, rows),
		Cost:     points.Cost(),
		Wide:     points.Wide,
		Bind:     bind,
		AddRows:  points.RowAdder(),
	}
}

// solve minimises p over the given rows. unit is the size of a decision that matters, to
// which Tol is relative. It fails unless the result can be used or is an overlap.
func (s qpSolver) solve(rows []int, p smo.Problem, unit float64, poll linalg.Poll) smo.Solution {
	t := s.t
	p.Tol = s.options.Tol * unit
	p.MaxIterations = s.options.MaxIterations
	p.Poll = poll
	if s.suitsLinear(rows, p) {
		sol := linsvm.Solve(s.linear(rows), p)
		if sol.Stop == smo.Converged {
			return sol
		}
		p.Start = sol.Beta
	}
	var solver *smo.Solver
	if t.warm != nil && len(rows) == t.N { // the next fit has the same matrix
		if t.warm.solver == nil {
			t.warm.solver = smo.New(s.matrix(rows), s.cacheBytes)
		}
		solver = t.warm.solver
	} else {
		solver = smo.New(s.matrix(rows), s.cacheBytes)
		defer solver.Close()
	}
	sol := solver.Solve(p)
	if p.Split > 0 {
		unit = sol.Rho
	}
	switch {
	case sol.Stop == smo.Overflowed:
		fail.Now("%s overflowed with the kernel %s; %s", t.name, t.kernel.Name(), require.ScaleFeatures)
	case sol.Stop == smo.Exhausted:
		fail.Now("%s did not converge in %s (its gap is still %.2g); %s, or raise Tol or MaxIterations",
			t.name, words.Count(sol.Iterations, "iteration"), sol.Gap/unit, require.ScaleFeatures)
	case sol.Stop == smo.Rounding && max(sol.Gap, 8*sol.Noise) > 0.02*unit:
		fail.Now("%s did not converge, because rounding errors are as large as its decisions; %s",
			t.name, require.ScaleFeatures)
	}
	return sol
}

// fillUp returns coefficients within the bounds whose sizes add up to total, the first
// ones as large as they may be. It is LIBSVM's starting point.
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
		fail.Now("ν is %v; give a share above 0 and at most 1", ν)
	}
}

func supportSummary(m *Model) [][]string {
	return [][]string{{"support vectors", strconv.Itoa(len(m.Support))}}
}
