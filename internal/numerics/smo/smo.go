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
// The solver is recursive. A level that can set most of its variables aside
// hands the rest to a smaller level (shrinking), and a large level hands over
// its worst offenders (decomposition); either way it then brings its residual
// up to date with one block product, on every core. A small level runs
// sequential minimal optimisation with second-order selection, and when that
// crawls it takes Newton steps on the free variables.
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
	Points   []int // the number by which the functions know each row
	Diagonal []float64
	Bind     func(columns []int) Block
	Cost     int // roughly the multiplications in one entry; it decides what is worth keeping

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
	roundoff = 0x1p-53

	directSize  = 2048 // a level this small runs SMO itself
	workingSize = 384  // variables in a working set

	// A level shrinks when at most this share of it stays active. A large one waits
	// longer, because the smaller level must fill a cache of its own.
	shrinkShare      = 0.6
	largeShrinkShare = 0.25

	// Newton steps are a rescue. A programme that SMO solves in fewer iterations than
	// this ends near where LIBSVM does, with about its number of support vectors.
	patience = 10_000

	// A smaller level cannot see the variables left out, so it reduces the gap
	// only by these factors before they are looked at again.
	workingGain = 0.35
	shrunkGain  = 0.03
)

// Solver solves programmes that share a kernel, and keeps its rows between
// them. It is not safe for concurrent use.
type Solver struct {
	rows *view
}

// New returns a solver that keeps at most about cacheBytes of kernel values,
// beyond some 50 MB for its small levels.
func New(k Kernel, cacheBytes int) *Solver {
	return &Solver{rows: newView(&k, k.Points, cacheBytes/8)}
}

// Close hands the cache's memory to later solvers.
func (s *Solver) Close() { s.rows.release() }

// run is the state of one call of Solve.
type run struct {
	Problem
	root       *level
	iterations int
	effort     float64 // vector entries swept by SMO since the last Newton step
	travel     float64 // Σ|Δβ| over all steps since the residual was computed afresh
	firstGap   float64
	done       float64
}

// Solve minimises p. It does not change p's slices.
func (s *Solver) Solve(p Problem) Solution {
	defer parallel.KeepAwake()()
	n := len(s.rows.points)
	if p.MaxIterations == 0 {
		p.MaxIterations = 10_000_000 + 1000*n
	}
	r := &run{Problem: p}
	r.root = newLevel(s.rows, p)
	if p.Start != nil {
		r.assign(r.root, seq.UpTo(n), p.Start)
	}
	return r.solve()
}

// solve converges, and goes back to work for as long as the solution fails its check.
func (r *run) solve() Solution {
	sol, tol := r.converge(false)
	for check := 1; sol.Stop == Converged || sol.Stop == Rounding; check++ {
		r.settle()
		r.verify(tol)
		before := r.iterations
		sol, tol = r.converge(check == mostChecks)
		if r.iterations == before {
			break
		}
	}
	sol.Beta, sol.Residual = slices.Clone(r.root.beta), slices.Clone(r.root.g)
	sol.Bias, sol.Rho = r.root.multipliers()
	return sol
}

// converge improves the root until its residual, as it stands, gives a reason to
// stop; if it starts stalled, it only measures. It also returns the gap that it aimed for.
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
		r.report(sol.Gap, tol)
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

// assess measures the whole problem and returns the gap to aim for.
func (r *run) assess() (sol Solution, tol float64) {
	l := r.root
	sol.Iterations = r.iterations
	var largest, target, spread, mass, quadratic, check float64
	for i, β := range l.beta {
		check += 0 * l.g[i]
		if β != 0 {
			k := math.Abs(l.diag[i])
			largest, target = max(largest, k), max(target, math.Abs(r.Target[i]))
			spread += β * k * β
			mass += math.Abs(β)
			quadratic -= β * l.g[i]
		}
	}
	sol.Noise = roundoff * (math.Sqrt(largest)*math.Sqrt(spread) + target)
	if math.IsNaN(check + 0*sol.Noise) {
		sol.Stop = Overflowed
		return sol, 0
	}
	sol.Gap = l.gap()
	if r.Split > 0 {
		_, ρ := l.multipliers()
		sol.Rho = max(ρ, quadratic/mass) // at the optimum the first is the larger
		if sol.Rho <= 256*sol.Noise || quadratic <= 16*sol.Noise*mass {
			sol.Stop = Overlap
		}
	}
	return sol, max(r.tolerance(sol), 8*sol.Noise)
}

// report estimates progress as the share of the gap's digits removed so far.
func (r *run) report(gap, tol float64) {
	r.firstGap = max(r.firstGap, gap)
	if done := math.Log(r.firstGap/gap) / math.Log(r.firstGap/tol); done > r.done {
		r.done = done
	}
	r.poll()
}

func (r *run) poll() {
	if r.Poll != nil {
		r.Poll(r.done)
	}
}

// improve does one round of work on a level whose gap is above tol, and
// reports whether any variable moved.
func (r *run) improve(l *level, tol float64) bool {
	n := len(l.beta)
	gap, share := l.gap(), shrinkShare
	if n > directSize {
		share = largeShrinkShare
	}
	if n > 64 {
		if active := l.active(int(share * float64(n))); active != nil {
			return r.descend(l, active, max(tol, shrunkGain*gap), r.MaxIterations)
		}
	}
	if n > directSize {
		r.effort = 0
		return r.descend(l, l.workingSet(), max(tol, workingGain*gap), r.iterations+100*workingSize)
	}
	moved := r.sweep(l, tol, max(n/2, 50))
	if r.iterations < patience {
		r.effort = 0
		return moved
	}
	if free := l.free(); r.effort >= newtonCost(len(free), n) && l.gap() > tol {
		r.effort = 0
		moved = r.newton(l, free) || moved
	}
	return moved
}

// descend optimises the chosen variables of l with the others held still,
// until their gap is within tol or the iteration count reaches limit.
func (r *run) descend(l *level, chosen []int, tol float64, limit int) bool {
	sub := l.restrict(chosen)
	if len(chosen) <= workingSize && len(l.beta) > directSize { // nearly every row will be needed
		sub.rows.loadAll(r.poll)
	}
	outer := r.MaxIterations
	r.MaxIterations = min(limit, outer)
	for sub.gap() > tol && r.iterations < r.MaxIterations && r.improve(sub, tol) {
		r.poll()
	}
	r.MaxIterations = outer
	sub.rows.release()
	return r.assign(l, chosen, sub.beta)
}

// assign gives variable at[k] of l the value beta[k], updates the residual,
// and reports whether anything changed.
func (r *run) assign(l *level, at []int, beta []float64) bool {
	changed, by := make([]int, 0, len(at)), make([]float64, 0, len(at))
	for k, i := range at {
		if beta[k] != l.beta[i] {
			changed, by = append(changed, i), append(by, l.beta[i]-beta[k])
			r.travel += math.Abs(l.beta[i] - beta[k])
			l.set(i, beta[k])
		}
	}
	l.rows.accumulate(l.g, changed, by, r.poll)
	return len(changed) > 0
}
