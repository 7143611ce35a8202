package smo

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// This file is an active-set Newton method. It works on a face of the feasible
// set: the points at which only the variables that are now free have changed.

const (
	// maxFaces is how many faces one call of newton may minimise over.
	maxFaces = 4

	// The ridge that makes a face's Hessian positive definite, relative to face.scale,
	// starts at firstRidge for each variable and grows by ridgeGrowth up to maxRidge.
	firstRidge  = 8 * roundoff
	ridgeGrowth = 256
	maxRidge    = 1e-9

	// leastScale keeps the ridge positive where the kernel's diagonal is 0.
	leastScale = 0x1p-500
)

// newtonCost is the effort that SMO must have spent on a level of n variables
// before a Newton step on the free ones is tried. It is about what the step
// costs, so a step that does not help at most doubles the time.
func newtonCost(free, n int) float64 {
	f := float64(free)
	size := float64(n)
	return f*f*f/4 + 40*f*f + 2*size*size
}

// newton minimises over the free variables, the others held still, and reports
// whether any moved. SMO needs a number of iterations that grows with the
// condition number of K; this does not.
func (r *run) newton(l *level, free []int) (moved bool) {
	for range maxFaces {
		f := r.newFace(l, free)
		if f == nil {
			break
		}
		factored := f.factor()
		if !factored {
			break
		}
		pivotBlocked := f.minimise(r.poll)
		r.iterations++
		changed := r.assign(l, f.variables, f.beta)
		moved = moved || changed
		if !pivotBlocked {
			break
		}
		// A pivot is no longer free, so the next face needs another.
		free = l.free()
	}
	return moved
}

// face is the unconstrained quadratic ½ dᵀHd − slopeᵀd in the moves d of the
// free variables. One of them in each group, its pivot, is left out of d and
// moves against the others so that the group keeps its sum.
type face struct {
	level     *level
	variables []int     // the m moving variables, then the pivots
	beta      []float64 // their values
	pivot     []int     // for each moving variable, its pivot's place in variables
	slope     []float64
	hessian   []float64 // H, m × m
	scale     []float64 // the size of the terms that cancelled in H's diagonal
	cholesky  []float64 // the upper Cholesky factor of H + ridge·diag(scale), m × m
	fixed     []bool    // whether a moving variable has met a breakpoint, and so stays there
}

// newFace returns the face of the given free variables, which are ascending. It
// returns nil if fewer than two would move beside the pivots: SMO solves that in one step.
func (r *run) newFace(l *level, free []int) *face {
	f := &face{level: l}
	f.chooseVariables(free)
	m := len(f.pivot)
	if m < 2 {
		return nil
	}
	f.beta = seq.Pick(l.beta, f.variables)
	f.fixed = make([]bool, m)
	r.formQuadratic(f)
	return f
}

// chooseVariables sets f.variables and f.pivot. A group with only one free
// variable cannot move, and is left out.
func (f *face) chooseVariables(free []int) {
	var pivots []int
	for _, s := range f.level.groups {
		from, _ := slices.BinarySearch(free, s.from)
		to, _ := slices.BinarySearch(free, s.to)
		members := free[from:to]
		if len(members) < 2 {
			continue
		}
		pivot := f.level.mostInterior(members)
		for _, i := range members {
			if i != pivot {
				f.variables = append(f.variables, i)
				f.pivot = append(f.pivot, len(pivots))
			}
		}
		pivots = append(pivots, pivot)
	}
	// The pivots go after the moving variables, whose number is known only now.
	for a := range f.pivot {
		f.pivot[a] += len(f.variables)
	}
	f.variables = append(f.variables, pivots...)
}

// mostInterior returns the first of the candidates that is furthest from its
// breakpoints. It makes the pivot that is least likely to block a step.
func (l *level) mostInterior(candidates []int) int {
	room := func(i int) float64 {
		above := l.breakpoint(i, +1) - l.beta[i]
		below := l.beta[i] - l.breakpoint(i, -1)
		return min(above, below)
	}
	best := candidates[0]
	for _, i := range candidates {
		if room(i) > room(best) {
			best = i
		}
	}
	return best
}

// formQuadratic sets f.hessian, f.slope and f.scale. For moving variables i and j
// with the pivots p and q, the entry of H is (eᵢ − eₚ)ᵀK(eⱼ − e_q).
func (r *run) formQuadratic(f *face) {
	l := f.level
	m := len(f.pivot)
	f.hessian = make([]float64, m*m)
	f.slope = make([]float64, m)
	f.scale = make([]float64, m)
	moving := f.variables[:m]
	for a, i := range moving {
		p := f.variables[f.pivot[a]]
		ki := r.row(l, i)
		kp := r.row(l, p)
		for b, j := range moving {
			q := f.variables[f.pivot[b]]
			f.hessian[a*m+b] = (ki[j] - ki[q]) - (kp[j] - kp[q])
		}
		f.slope[a] = (l.residual[i] + l.up[i]) - (l.residual[p] + l.up[p])
		f.scale[a] = max(math.Abs(ki[i])+math.Abs(kp[p]), leastScale)
	}
}

// factor sets f.cholesky. It adds as little to H's diagonal as makes it positive
// definite, so that a flat direction gets a long step, which a bound then cuts
// short. It returns false if H is indefinite beyond rounding.
func (f *face) factor() bool {
	m := len(f.slope)
	for ridge := firstRidge * float64(m); ridge < maxRidge; ridge *= ridgeGrowth {
		f.cholesky = append(f.cholesky[:0], f.hessian...)
		for a, scale := range f.scale {
			f.cholesky[a*m+a] += ridge * scale
		}
		_, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: m, Stride: m, Data: f.cholesky})
		if ok {
			return true
		}
	}
	return false
}

// minimise follows Newton directions, fixing each variable that meets a
// breakpoint, until a whole step is taken. It reports whether it had to end
// sooner because a pivot met one.
func (f *face) minimise(poll func()) (pivotBlocked bool) {
	m := len(f.slope)
	d := make([]float64, len(f.variables))
	hd := make([]float64, m)
	for range m {
		poll()
		f.direction(d, hd)

		// Search the line exactly: go to its minimum, unless a breakpoint comes first.
		descent := floats.Dot(f.slope, d[:m])
		curvature := floats.Dot(hd, d[:m])
		step, blocker := f.longestStep(d)
		if curvature > 0 && descent/curvature < step {
			step = descent / curvature
			blocker = -1
		}
		if !(descent > 0) || math.IsInf(step, 0) || !simd.Finite(d) {
			return false
		}
		f.move(step, d)

		switch {
		case blocker < 0:
			return false
		case blocker >= m:
			return true
		}
		simd.Axpy(-step, hd, f.slope)
		f.fix(blocker)
	}
	return false
}

// direction sets d to the Newton direction H⁻¹·slope, followed by the pivots' moves.
// It sets hd to H times the first part, with zeros for the fixed variables.
func (f *face) direction(d, hd []float64) {
	m := len(f.slope)
	u := blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: m, Stride: m, Data: f.cholesky}
	clear(d)
	copy(d, f.slope)
	blas64.Trsv(blas.Trans, u, vector(d[:m]))
	blas64.Trsv(blas.NoTrans, u, vector(d[:m]))
	for a := range m {
		d[f.pivot[a]] -= d[a]
		hd[a] = 0
		if !f.fixed[a] {
			hd[a] = floats.Dot(f.hessian[a*m:(a+1)*m], d[:m])
		}
	}
}

// longestStep is the ratio test: it returns the longest step along d that passes
// no breakpoint, and the place of the variable that ends it, or −1 if none does.
func (f *face) longestStep(d []float64) (step float64, blocker int) {
	step = math.Inf(1)
	blocker = -1
	for a, i := range f.variables {
		if d[a] == 0 {
			continue
		}
		s := (f.level.breakpoint(i, d[a]) - f.beta[a]) / d[a]
		if s < step {
			step, blocker = s, a
		}
	}
	return step, blocker
}

// move adds step·d to f.beta.
func (f *face) move(step float64, d []float64) {
	for a, i := range f.variables {
		if d[a] != 0 {
			limit := f.level.breakpoint(i, d[a])
			f.beta[a] = moveToward(f.beta[a], step*d[a], limit)
		}
	}
}

// fix takes moving variable k out of the Cholesky factor, in O(m²) operations.
// Givens rotations merge its row into the rows below, and the identity's row and
// column take its place, so that later directions leave it where it is.
func (f *face) fix(k int) {
	m := len(f.slope)
	removed := f.cholesky[k*m : (k+1)*m]
	for a := k + 1; a < m; a++ {
		if removed[a] != 0 {
			row := f.cholesky[a*m : (a+1)*m]
			length := math.Hypot(row[a], removed[a])
			cos := row[a] / length
			sin := removed[a] / length
			blas64.Rot(vector(row[a:]), vector(removed[a:]), cos, sin)
		}
	}
	clear(removed)
	for a := range k {
		f.cholesky[a*m+k] = 0
	}
	removed[k] = 1
	f.slope[k] = 0
	f.fixed[k] = true
}

func vector(x []float64) blas64.Vector { return blas64.Vector{N: len(x), Inc: 1, Data: x} }
