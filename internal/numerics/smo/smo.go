// Package smo solves the quadratic programme behind every support vector
// machine:
//
//	minimise    ½ βᵀKβ − tᵀβ + ε Σ|βᵢ|
//	subject to  lowerᵢ ≤ βᵢ ≤ upperᵢ,  Σβᵢ as at the start.
//
// β holds the signed coefficients of f = Σ βᵢ k(xᵢ,·). With the residual
// g = t − Kβ, raising βᵢ lowers the objective at the rate gᵢ + upᵢ, and
// lowering βⱼ raises it at the rate gⱼ + downⱼ. The offsets are ∓ε, or ∓∞ at a
// bound. The point is optimal when no such pair gains, that is when the gap
// max(g+up) − min(g+down) is not positive.
//
// The solver is recursive, and each stage of the recursion is called a level.
// A level that can set most of its variables aside hands the rest to a smaller
// level (shrinking), and a large level hands over a working set of the variables
// that violate the conditions most (decomposition). Either way it then updates
// its residual with one block product, on every core. A small level runs
// sequential minimal optimisation (SMO; Platt, 1998) with second-order selection
// (Fan, Chen and Lin, 2005). When that is slow to converge, it takes Newton
// steps on the free variables.
//
// A solution is checked against a residual that is computed afresh: see verify.go.
// No tolerance is absolute, and no result depends on the number of cores.
package smo

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Block writes the kernel's values between the given points and the bound
// columns j0 ≤ j < j1 to dst[r*ld+j-j0], r counting the rows. j0 is a multiple
// of pairwise.Align. It must be safe for concurrent use.
type Block func(dst []float64, ld int, rows []int, j0, j1 int)

// Kernel is the symmetric matrix K, given by blocks. It need not be positive
// semidefinite: the solver then stops at a stationary point.
type Kernel struct {
	Points   []int                     // for each row of K, the number that Bind, Block and AddRows call it by
	Diagonal []float64                 // Kᵢᵢ
	Bind     func(columns []int) Block // prepares the given points as the columns of blocks
	Cost     int                       // roughly the multiplications in one entry; it decides which rows are cached
	Wide     bool                      // whether blocks should have few rows and many columns

	// AddRows may be nil. If it has a faster way than blocks, it adds
	// Σₖ weight[k]·K(rows[k], columns[j]) to each g[j] and returns true.
	AddRows func(g []float64, columns, rows []int, weight []float64) bool
}

// Problem is one programme. Every lower bound is at most 0 and every upper
// bound at least 0; they may be infinite only if Split is set.
type Problem struct {
	Target       []float64 // t
	Epsilon      float64   // ε
	Lower, Upper []float64
	Start        []float64 // a feasible β, such as an earlier solution; nil is zero

	// Split, if positive, makes this the search for the nearest points of two
	// (reduced) convex hulls: the variables before Split are at most 0, the
	// others at least 0, each group keeps its own sum, and t is 0.
	Split int

	Tol           float64            // the largest gap accepted; with Split, as a share of Rho
	MaxIterations int                // 0 picks a limit from the size
	Poll          func(done float64) // may be nil; called often, from any goroutine; panics to cancel
}

// Stop says why the solver stopped.
type Stop int

// The reasons for stopping.
const (
	Converged  Stop = iota // the gap is within the tolerance
	Rounding               // the gap is as small as rounding allows, but it or the noise is above the tolerance
	Exhausted              // MaxIterations was reached
	Overlap                // with Split: the hulls meet, as far as float64 can tell
	Overflowed             // a kernel value or a sum is not finite
)

// Solution is where the solver stopped.
type Solution struct {
	Beta       []float64
	Residual   []float64 // t − Kβ
	Bias       float64   // the multiplier b of the sum: Kβ + b is the fitted function
	Rho        float64   // with Split: Kβ + b is ±Rho on the margins
	Gap        float64   // the largest violation of the optimality conditions by a pair
	Noise      float64   // an estimate of the rounding error in Residual
	Iterations int
	Stop       Stop
}

const (
	roundoff   = 0x1p-53 // the largest relative error of one rounding
	floatBytes = 8

	directSize  = 2048 // a level of up to this many variables runs SMO itself
	workingSize = 384  // variables in a working set
	tinySize    = 64   // a level of up to this many variables is not worth shrinking

	// A level shrinks when at most this share of it stays active. A large one waits
	// longer, because the smaller level must fill a cache of its own.
	shrinkShare      = 0.6
	largeShrinkShare = 0.25

	// Newton steps are tried only after this many iterations. A programme that SMO
	// solves sooner ends near where LIBSVM does, with about its number of support vectors.
	newtonAfter = 10_000

	// A smaller level cannot see the variables left out, so it reduces the gap
	// only by these factors before they are looked at again.
	workingGapFactor = 0.35
	shrunkGapFactor  = 0.03

	workingIterations = 100 * workingSize // the most iterations spent on one working set
	shortestSweep     = 50                // the fewest iterations between two attempts to shrink

	// The limit on iterations, if the problem sets none.
	baseIterations        = 10_000_000
	iterationsPerVariable = 1000

	// Quantities below these multiples of Solution.Noise cannot be told from zero.
	gapNoise      = 8
	marginNoise   = 256
	distanceNoise = 16
)

// Solver solves programmes that share a kernel, and keeps its rows between
// them. It is not safe for concurrent use.
type Solver struct {
	rows *view
}

// New returns a solver that keeps at most about cacheBytes of kernel values,
// beyond some 50 MB for its small levels.
func New(k Kernel, cacheBytes int) *Solver {
	return &Solver{rows: newView(&k, k.Points, cacheBytes/floatBytes)}
}

// Close hands the cache's memory to later solvers.
func (s *Solver) Close() { s.rows.release() }

// run is the state of one call of Solve.
type run struct {
	Problem
	root       *level // the level of all the variables
	iterations int
	effort     float64 // vector entries swept by SMO since the last Newton step
	movement   float64 // Σ|Δβ| over all steps since the residual was computed afresh
	largestGap float64 // the largest gap of the root so far
	progress   float64 // what Poll is told, from 0 to 1
}

// Solve minimises p. It does not change p's slices.
func (s *Solver) Solve(p Problem) Solution {
	defer parallel.KeepAwake()()
	n := len(s.rows.points)
	if p.MaxIterations == 0 {
		p.MaxIterations = baseIterations + iterationsPerVariable*n
	}
	r := &run{Problem: p, root: newLevel(s.rows, p)}
	if p.Start != nil {
		r.assign(r.root, seq.UpTo(n), p.Start)
	}
	return r.solve()
}

// solve optimises the root and then verifies its residual. If the verified
// residual calls for more iterations, it runs them and verifies again.
func (r *run) solve() Solution {
	sol, tol := r.converge(false)
	for check := 1; sol.Stop == Converged || sol.Stop == Rounding; check++ {
		r.snapToBounds()
		r.verify(tol)
		before := r.iterations
		sol, tol = r.converge(check == maxChecks)
		if r.iterations == before {
			break
		}
	}
	sol.Beta = slices.Clone(r.root.beta)
	sol.Residual = slices.Clone(r.root.residual)
	sol.Bias, sol.Rho = r.root.multipliers()
	return sol
}

// converge improves the root until there is a reason to stop, trusting the
// residual as it stands. If stalled is true, it only measures the root. It also
// returns the gap that it aimed for.
func (r *run) converge(stalled bool) (sol Solution, tol float64) {
	for {
		sol, tol = r.assess()
		switch {
		case sol.Stop != Converged:
			return sol, tol
		case sol.Gap <= tol || stalled:
			if max(sol.Gap, sol.Noise) > r.tolerance(sol) {
				sol.Stop = Rounding
			}
			return sol, tol
		case r.iterations >= r.MaxIterations:
			sol.Stop = Exhausted
			return sol, tol
		}
		r.reportProgress(sol.Gap, tol)
		stalled = !r.improve(r.root, tol)
	}
}

// tolerance is the gap that the caller asked for.
func (r *run) tolerance(sol Solution) float64 {
	if r.Split > 0 {
		return r.Tol * sol.Rho
	}
	return r.Tol
}

// assess measures the gap and the noise of the whole problem, and detects
// Overflowed and Overlap. It also returns the gap to aim for, which is the
// caller's tolerance unless rounding puts that out of reach.
func (r *run) assess() (sol Solution, tol float64) {
	l := r.root
	sol.Iterations = r.iterations
	var (
		maxDiagonal, maxTarget float64 // over the support, where βᵢ ≠ 0
		squares                float64 // Σβᵢ²|Kᵢᵢ|
		mass                   float64 // Σ|βᵢ|
		squaredDistance        float64 // −βᵀg; with Split this is βᵀKβ, as t is 0
		nanIfOverflowed        float64 // 0·x is 0 for a finite x, and NaN for any other
	)
	for i, β := range l.beta {
		nanIfOverflowed += 0 * l.residual[i]
		if β != 0 {
			kii := math.Abs(l.diag[i])
			maxDiagonal = max(maxDiagonal, kii)
			maxTarget = max(maxTarget, math.Abs(r.Target[i]))
			squares += β * kii * β
			mass += math.Abs(β)
			squaredDistance -= β * l.residual[i]
		}
	}
	// The terms βⱼKᵢⱼ of a residual round independently, and |Kᵢⱼ| ≤ √(KᵢᵢKⱼⱼ).
	sol.Noise = roundoff * (math.Sqrt(maxDiagonal)*math.Sqrt(squares) + maxTarget)
	if math.IsNaN(nanIfOverflowed + 0*sol.Noise) {
		sol.Stop = Overflowed
		return sol, 0
	}
	sol.Gap = l.gap()
	if r.Split > 0 {
		_, ρ := l.multipliers()
		sol.Rho = max(ρ, squaredDistance/mass) // at the optimum the first is the larger
		if sol.Rho <= marginNoise*sol.Noise || squaredDistance <= distanceNoise*sol.Noise*mass {
			sol.Stop = Overlap
		}
	}
	return sol, max(r.tolerance(sol), gapNoise*sol.Noise)
}

// reportProgress polls with the share of the gap's digits removed so far.
func (r *run) reportProgress(gap, tol float64) {
	r.largestGap = max(r.largestGap, gap)
	progress := math.Log(r.largestGap/gap) / math.Log(r.largestGap/tol)
	if progress > r.progress {
		r.progress = progress
	}
	r.poll()
}

// poll gives the caller a chance to cancel.
func (r *run) poll() {
	if r.Poll != nil {
		r.Poll(r.progress)
	}
}

// improve does one round of work on a level whose gap is above tol, and
// reports whether any variable moved. It shrinks the level if it can. Otherwise
// it solves a working set of a large level, or optimises a small one directly.
func (r *run) improve(l *level, tol float64) bool {
	n := len(l.beta)
	gap := l.gap()
	if n > tinySize {
		share := shrinkShare
		if n > directSize {
			share = largeShrinkShare
		}
		active := l.active(int(share * float64(n)))
		if active != nil {
			return r.solveSubproblem(l, active, max(tol, shrunkGapFactor*gap), r.MaxIterations)
		}
	}
	if n > directSize {
		r.effort = 0
		workingSet := l.workingSet()
		return r.solveSubproblem(l, workingSet, max(tol, workingGapFactor*gap), r.iterations+workingIterations)
	}
	return r.improveDirectly(l, tol)
}

// improveDirectly runs a sweep of SMO on a small level, followed by Newton steps
// if SMO has by now cost as much as they would. It reports whether any variable moved.
func (r *run) improveDirectly(l *level, tol float64) bool {
	n := len(l.beta)
	moved := r.sweep(l, tol, max(n/2, shortestSweep))
	if r.iterations < newtonAfter {
		r.effort = 0
		return moved
	}
	free := l.free()
	if r.effort >= newtonCost(len(free), n) && l.gap() > tol {
		r.effort = 0
		movedByNewton := r.newton(l, free)
		moved = moved || movedByNewton
	}
	return moved
}

// solveSubproblem optimises the chosen variables of l with the others held still,
// until their gap is within tol or the iteration count reaches limit. It reports
// whether any of them moved.
func (r *run) solveSubproblem(l *level, chosen []int, tol float64, limit int) bool {
	sub := l.restrict(chosen)
	if len(chosen) <= workingSize && len(l.beta) > directSize {
		// Nearly every row of a working set will be needed.
		sub.rows.loadAll(r.poll)
	}
	outerLimit := r.MaxIterations
	r.MaxIterations = min(limit, outerLimit)
	for sub.gap() > tol && r.iterations < r.MaxIterations {
		moved := r.improve(sub, tol)
		if !moved {
			break
		}
		r.poll()
	}
	r.MaxIterations = outerLimit
	sub.rows.release()
	return r.assign(l, chosen, sub.beta)
}

// assign gives variable at[k] of l the value beta[k], updates the residual,
// and reports whether anything changed.
func (r *run) assign(l *level, at []int, beta []float64) bool {
	changed := make([]int, 0, len(at))
	decreases := make([]float64, 0, len(at))
	for k, i := range at {
		if beta[k] == l.beta[i] {
			continue
		}
		decrease := l.beta[i] - beta[k]
		changed = append(changed, i)
		decreases = append(decreases, decrease)
		r.movement += math.Abs(decrease)
		l.set(i, beta[k])
	}
	l.rows.accumulate(l.residual, changed, decreases, r.poll)
	return len(changed) > 0
}
