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

// newtonCost is the effort that SMO must have spent on a level of n variables
// before a Newton step on the free ones is tried. It is about what the step
// costs, so a step that does not help at most doubles the time.
func newtonCost(free, n int) float64 {
	f, size := float64(free), float64(n)
	return f*f*f/4 + 40*f*f + 2*size*size
}

// newton minimises over the free variables, the others held still, and reports
// whether any moved. SMO needs a number of iterations that grows with the
// condition number of K; this does not.
func (r *run) newton(l *level, free []int) (moved bool) {
	for range 4 { // again whenever a pivot stops being free
		f := r.newFace(l, free)
		if f == nil || !f.factor() {
			break
		}
		again := f.minimise(r.poll)
		r.iterations++
		moved = r.assign(l, f.variables, f.beta) || moved
		if !again {
			break
		}
		free = l.free()
	}
	return moved
}

// face is the unconstrained quadratic ½ dᵀHd − slopeᵀd in the moves d of the
// free variables. One of them in each group, its pivot, is left out of d and
// moves against the others so that the group keeps its sum.
type face struct {
	l         *level
	variables []int     // the m moving variables, then the pivots
	beta      []float64 // their values
	pivot     []int     // for each moving variable, its pivot's place in variables
	slope     []float64
	h         []float64 // H, m × m
	scale     []float64 // the size of the terms that cancelled in H's diagonal
	u         []float64 // the upper Cholesky factor of H plus a trace of scale
	halted    []bool
}

func (r *run) newFace(l *level, free []int) *face {
	f := &face{l: l}
	var pivots []int
	for _, s := range l.groups {
		from, _ := slices.BinarySearch(free, s.from)
		to, _ := slices.BinarySearch(free, s.to)
		if to-from < 2 {
			continue
		}
		room := func(i int) float64 { return min(l.stop(i, 1)-l.beta[i], l.beta[i]-l.stop(i, -1)) }
		p := free[from]
		for _, i := range free[from:to] {
			if room(i) > room(p) {
				p = i
			}
		}
		for _, i := range free[from:to] {
			if i != p {
				f.variables, f.pivot = append(f.variables, i), append(f.pivot, len(pivots))
			}
		}
		pivots = append(pivots, p)
	}
	m := len(f.variables)
	if m < 2 {
		return nil
	}
	f.h, f.slope, f.scale, f.halted = make([]float64, m*m), make([]float64, m), make([]float64, m), make([]bool, m)
	for a, i := range f.variables {
		p := pivots[f.pivot[a]]
		ki, kp := r.row(l, i), r.row(l, p)
		for b, j := range f.variables {
			q := pivots[f.pivot[b]]
			f.h[a*m+b] = (ki[j] - ki[q]) - (kp[j] - kp[q])
		}
		f.slope[a] = (l.g[i] + l.up[i]) - (l.g[p] + l.up[p])
		f.scale[a] = max(math.Abs(ki[i])+math.Abs(kp[p]), 0x1p-500)
	}
	for a := range f.pivot {
		f.pivot[a] += m
	}
	f.variables = append(f.variables, pivots...)
	f.beta = seq.Pick(l.beta, f.variables)
	return f
}

// factor adds as little to H's diagonal as makes it positive definite, so that
// a flat direction gets a long step, which a bound then cuts short. It fails
// if H is indefinite beyond rounding.
func (f *face) factor() bool {
	m := len(f.slope)
	for ridge := 8 * roundoff * float64(m); ridge < 1e-9; ridge *= 256 {
		f.u = append(f.u[:0], f.h...)
		for a, s := range f.scale {
			f.u[a*m+a] += ridge * s
		}
		if _, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: m, Stride: m, Data: f.u}); ok {
			return true
		}
	}
	return false
}

// minimise follows Newton directions, halting each variable that meets a
// bound, until a whole step is taken. It reports whether it had to end sooner
// because a pivot met one.
func (f *face) minimise(poll func()) (cutShort bool) {
	m := len(f.slope)
	u := blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: m, Stride: m, Data: f.u}
	d, hd := make([]float64, len(f.variables)), make([]float64, m)
	for range m {
		poll()
		clear(d)
		copy(d, f.slope)
		blas64.Trsv(blas.Trans, u, vector(d[:m]))
		blas64.Trsv(blas.NoTrans, u, vector(d[:m]))
		for a := range m {
			d[f.pivot[a]] -= d[a]
			hd[a] = 0
			if !f.halted[a] {
				hd[a] = floats.Dot(f.h[a*m:(a+1)*m], d[:m])
			}
		}
		descent, curvature := floats.Dot(f.slope, d[:m]), floats.Dot(hd, d[:m])
		step, blocker := f.reach(d)
		if curvature > 0 && descent/curvature < step {
			step, blocker = descent/curvature, -1
		}
		if !(descent > 0) || math.IsInf(step, 0) || !simd.Finite(d) {
			return false
		}
		for a, i := range f.variables {
			if d[a] != 0 {
				f.beta[a] = arrive(f.beta[a], step*d[a], f.l.stop(i, d[a]))
			}
		}
		if blocker < 0 || blocker >= m {
			return blocker >= m
		}
		simd.Axpy(-step, hd, f.slope)
		f.halt(blocker)
	}
	return false
}

// reach returns the longest feasible step along d, and the variable that ends it.
func (f *face) reach(d []float64) (step float64, blocker int) {
	step, blocker = math.Inf(1), -1
	for a, i := range f.variables {
		if d[a] == 0 {
			continue
		}
		if s := (f.l.stop(i, d[a]) - f.beta[a]) / d[a]; s < step {
			step, blocker = s, a
		}
	}
	return step, blocker
}

// halt takes variable k out of the factor: its row is rotated into the rows
// below, and the identity's row and column take its place.
func (f *face) halt(k int) {
	m := len(f.slope)
	gone := f.u[k*m : (k+1)*m]
	for a := k + 1; a < m; a++ {
		if gone[a] != 0 {
			row := f.u[a*m : (a+1)*m]
			length := math.Hypot(row[a], gone[a])
			blas64.Rot(vector(row[a:]), vector(gone[a:]), row[a]/length, gone[a]/length)
		}
	}
	clear(gone)
	for a := range k {
		f.u[a*m+k] = 0
	}
	gone[k], f.slope[k], f.halted[k] = 1, 0, true
}

func vector(x []float64) blas64.Vector { return blas64.Vector{N: len(x), Inc: 1, Data: x} }
