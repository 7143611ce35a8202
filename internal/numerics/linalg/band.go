package linalg

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// This file reaches a tridiagonal matrix in two stages (Bischof, Lang and Sun,
// 2000): first a band, by block products, and then by chasing bulges along it.
// It passes over the matrix once for eight rows, not once a row, but does not
// keep what eigenvectors would need.

const bandwidth = simd.Bundle

// octet is the part of a row that lies in one block of the band.
type octet = [bandwidth]float64

// reflector turns x into the u, ending in 1, for which I − τuuᵀ takes x to β
// times the last axis. Entries below 1e-145 count as 0.
func reflector(x []float64, squares float64) (β, τ float64) {
	last := x[len(x)-1]
	β = last
	if squares > 1e-290 {
		β = -math.Copysign(math.Sqrt(squares+last*last), last)
		τ = (β - last) / β
		scale := 1 / (last - β)
		for j := range x {
			x[j] *= scale
		}
	}
	x[len(x)-1] = 1
	return β, τ
}

// narrow destroys A, and returns a band with its eigenvalues. It goes up from
// the last rows. Each panel's update is put off until the next panel's product.
func narrow(A *Sym, poll Poll) banded {
	n := A.N
	B, product := newBanded(n), newBundleProduct(n)
	UW, WU := NewMatrix(2*bandwidth, n), NewMatrix(2*bandwidth, n) // the update is −UWᵀ·WU
	left, buffer := NewMatrix(n, UW.Rows), mem.Floats((n+simd.TileColumns)*UW.Rows)
	panels := packColumns(WU, buffer)
	update := func(from, to int) { // within one stripe
		S := A.Stripe(from / Stripe)
		for i := from; i < to; i += simd.TileColumns {
			rows := min(simd.TileColumns, to-i)
			addPanels(View(S, i%Stripe, 0, rows, i+rows), -1, View(left, i, 0, rows, left.Cols), panels)
		}
	}
	for end := n; end > 0; {
		report(poll, 1-math.Pow(float64(end)/float64(n), 3))
		m := (end - 1) / bandwidth * bandwidth // the panel is rows m to end
		update(m, end)
		U, W := View(UW, 0, 0, bandwidth, m), View(UW, bandwidth, 0, bandwidth, m)
		τ := B.takePanel(A, m, end, U)
		if end = m; m == 0 {
			break
		}
		product.mul(W, A.leading(m), U, func(b int) { update(b*Stripe, min(m, (b+1)*Stripe)) })
		for r := bandwidth - 1; r >= 0; r-- { // in the order in which the reflections apply
			u, w := Row(U, r), Row(W, r)
			for q := r + 1; q < bandwidth; q++ {
				simd.Axpy(-simd.Dot(Row(W, q), u), Row(U, q), w)
				simd.Axpy(-simd.Dot(Row(U, q), u), Row(W, q), w)
			}
			floats.Scale(τ[r], w)
			simd.Axpy(-τ[r]/2*simd.Dot(u, w), u, w)
			copy(Row(WU, r), w)
			copy(Row(WU, bandwidth+r), u)
		}
		TransposeInto(left, View(UW, 0, 0, UW.Rows, m))
		panels = packColumns(View(WU, 0, 0, WU.Rows, m), buffer)
	}
	return B
}

// banded is the lower triangle of a band, with room for bulges as wide again.
// Rows and columns of zeros lie before the first, so that every block is whole.
type banded []float64

const (
	bandedRow     = 2 * bandwidth
	bandedPadding = 2 * bandwidth
)

func newBanded(n int) banded { return make(banded, (n+bandedPadding+1)*bandedRow) }

// from returns row i from column j on.
func (B banded) from(i, j int) []float64 { return B[(i+bandedPadding+1)*bandedRow-1+j-i:] }

// takePanel moves rows m to end of A into B. It first reflects their columns
// before m, from the last row up, to leave nothing outside the band. The
// reflections' vectors go to U, and it returns their factors.
func (B banded) takePanel(A *Sym, m, end int, U Matrix) (τ [bandwidth]float64) {
	for r := bandwidth - 1; r >= 0; r-- {
		i := m + r
		if m > 0 {
			clear(Row(U, r))
		}
		if i >= end {
			continue
		}
		row, first := A.Row(i), max(0, i-bandwidth)
		if m > 0 {
			u := Row(U, r)[:first+1]
			copy(u, row)
			row[first], τ[r] = reflector(u, simd.Dot(u[:first], u))
			for above := m; above < i; above++ {
				simd.Axpy(-τ[r]*simd.Dot(u, A.Row(above)), u, A.Row(above))
			}
		}
		copy(B.from(i, first), row[first:])
	}
	return τ
}

// chase destroys a band of n rows, and returns a tridiagonal matrix with its eigenvalues.
//
// Each row, from the last up, starts a sweep to the top. A sweep may take a step
// once the sweep before it has taken the next. So a task takes a group of sweeps
// through some steps, each a step behind the last, and groups follow two tasks apart.
func (B banded) chase(n int, poll Poll) (diagonal, beside []float64) {
	const size = 16 // sweeps in a group, and steps in a task
	sweeps, groups := make([]sweep, n), blocks(n, size)
	for wave := range 2*groups + 2 {
		report(poll, 1-square(1-float64(wave)/float64(2*groups+2)))
		tasks := min(wave/2+1, n/(2*size*bandwidth)+2)
		parallel.ForSized(tasks, 32*size*size*n, func(task int) {
			group, first := wave/2-task, (wave%2+2*task)*size
			for lag := range size {
				i := n - 1 - group*size - lag
				for step := max(0, first-lag); step < first+size-lag && step*bandwidth < i; step++ {
					sweeps[i].take(B, i, step)
				}
			}
		})
	}
	diagonal, beside = make([]float64, n), make([]float64, n+1)
	for i := range n {
		diagonal[i], beside[i] = B.from(i, i)[0], B.from(i, i-1)[0]
	}
	return diagonal, beside[1:]
}

// sweep is the reflection that a row's sweep must apply next.
type sweep struct {
	u octet
	τ float64
}

func (s *sweep) take(B banded, row, step int) {
	top := row - (step+1)*bandwidth
	if step == 0 {
		s.u, s.τ = shorten((*octet)(B.from(row, top)))
	}
	reflectCorner(B.from(top, top), &s.u, s.τ)
	s.u, s.τ = reflectBulge(B.from(top, top-bandwidth), &s.u, s.τ)
}

// shorten reflects x onto the last axis, and returns the reflection.
func shorten(x *octet) (u octet, τ float64) {
	u = *x
	β, τ := reflector(u[:], (u[0]*u[0]+u[1]*u[1])+(u[2]*u[2]+u[3]*u[3])+(u[4]*u[4]+u[5]*u[5]+u[6]*u[6]))
	*x = octet{bandwidth - 1: β}
	return u, τ
}

// square8 is a square block of a band, whose row r starts at r·(bandedRow−1).
type square8 [(bandwidth-1)*(bandedRow-1) + bandwidth]float64

func (S *square8) row(r int) *octet { return (*octet)(S[r*(bandedRow-1):]) }

// reflectCorner applies a reflection to both sides of a block on the diagonal.
func reflectCorner(block []float64, u *octet, τ float64) {
	S, along := (*square8)(block), 0.0
	var w octet
	for r, own := range u {
		row, sum := S.row(r), 0.0
		for j, v := range row[:r] {
			sum += v * u[j]
			w[j] += v * own
		}
		w[r] = sum + row[r]*own
		along += own * (sum + w[r])
	}
	for r, own := range u {
		w[r] = τ * (w[r] - τ/2*along*own)
		row, other := S.row(r), w[r]
		for j := range row[:r+1] {
			row[j] -= own*w[j] + other*u[j]
		}
	}
}

// reflectBulge applies a reflection to the rows of a block beside the diagonal.
// It then applies to its columns the one that shortens its last row, and returns that.
func reflectBulge(block []float64, u *octet, τ float64) (v octet, σ float64) {
	S := (*square8)(block)
	var z0, z1, z2, z3, z4, z5, z6, z7 float64
	for r, c := range u {
		x := S.row(r)
		z0, z1, z2, z3 = z0+c*x[0], z1+c*x[1], z2+c*x[2], z3+c*x[3]
		z4, z5, z6, z7 = z4+c*x[4], z5+c*x[5], z6+c*x[6], z7+c*x[7]
	}
	for r := bandwidth - 1; r >= 0; r-- {
		x, c := S.row(r), τ*u[r]
		x0, x1, x2, x3 := x[0]-c*z0, x[1]-c*z1, x[2]-c*z2, x[3]-c*z3
		x4, x5, x6, x7 := x[4]-c*z4, x[5]-c*z5, x[6]-c*z6, x[7]-c*z7
		if r == bandwidth-1 {
			*x = octet{x0, x1, x2, x3, x4, x5, x6, x7}
			v, σ = shorten(x)
			continue
		}
		c = σ * ((x0*v[0] + x1*v[1]) + (x2*v[2] + x3*v[3]) + ((x4*v[4] + x5*v[5]) + (x6*v[6] + x7)))
		x[0], x[1], x[2], x[3] = x0-c*v[0], x1-c*v[1], x2-c*v[2], x3-c*v[3]
		x[4], x[5], x[6], x[7] = x4-c*v[4], x5-c*v[5], x6-c*v[6], x7-c
	}
	return v, σ
}
