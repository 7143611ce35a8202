package linalg

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// This file reduces a symmetric matrix to a tridiagonal one in two stages (Bischof,
// Lang and Sun, 2000): first to a band, by block products, and then by chasing bulges
// along the band. It passes over the matrix once for eight rows, where tridiagonalize
// does so once a row, but it does not keep what eigenvectors would need.

// bandwidth is the number of diagonals that the band has below the main one.
const bandwidth = simd.Bundle

// octet is the part of a row that lies in one block of the band.
type octet = [bandwidth]float64

// negligibleSquares is the sum of squares up to which reflector takes entries for 0.
const negligibleSquares = 1e-290

// reflector finds the Householder reflection I − τuuᵀ that takes x to β times the
// last axis, and overwrites x with u, whose last entry is 1. squares is the sum of the
// squares of all of x's entries but the last. If it is negligible, τ is 0.
func reflector(x []float64, squares float64) (β, τ float64) {
	last := x[len(x)-1]
	β = last
	if squares > negligibleSquares {
		β = -math.Copysign(math.Sqrt(squares+last*last), last) // this sign keeps last − β from cancelling
		τ = (β - last) / β
		scale := 1 / (last - β)
		for j := range x {
			x[j] *= scale
		}
	}
	x[len(x)-1] = 1
	return β, τ
}

// reduceToBand returns a band that has the eigenvalues of A, and destroys A. It
// takes panels of bandwidth rows, from the last up. Each panel's update of the rows
// above it is put off until the next panel's product, which reads them anyway.
func reduceToBand(A *Sym, poll Poll) banded {
	n := A.N
	B := newBanded(n)
	product := newBundleProduct(n)
	pending := newPanelUpdate(n)
	for end := n; end > 0; {
		report(poll, 1-math.Pow(float64(end)/float64(n), 3))
		m := (end - 1) / bandwidth * bandwidth // the panel is the rows m ≤ i < end
		pending.apply(A, m, end)
		U, W := pending.factors(m)
		τ := B.takePanel(A, m, end, U)
		if m == 0 {
			break
		}
		product.mul(W, A.leading(m), U, func(b int) {
			pending.apply(A, b*Stripe, min(m, (b+1)*Stripe))
		})
		completeW(W, U, τ)
		pending.pack(m)
		end = m
	}
	return B
}

// completeW turns W from UA into the matrix for which A − UᵀW − WᵀU is A reflected
// on both sides by a whole panel. The reflections apply from U's last row to its first.
func completeW(W, U Matrix, τ [bandwidth]float64) {
	for r := bandwidth - 1; r >= 0; r-- {
		u := Row(U, r)
		w := Row(W, r)
		// Correct Au for the reflections that come before this one.
		for q := r + 1; q < bandwidth; q++ {
			simd.Axpy(-simd.Dot(Row(W, q), u), Row(U, q), w)
			simd.Axpy(-simd.Dot(Row(U, q), u), Row(W, q), w)
		}
		// The rest is as in tridiagonalize.
		floats.Scale(τ[r], w)
		simd.Axpy(-τ[r]/2*simd.Dot(u, w), u, w)
	}
}

// panelUpdate is the change −(UᵀW + WᵀU) that a panel makes to the rows above it,
// held as the one product −[U; W]ᵀ[W; U]. It starts as zero.
type panelUpdate struct {
	uw, wu Matrix // [U; W] and [W; U]

	// apply reads only these copies, so the next U and W can be formed meanwhile.
	left   Matrix      // [U; W]ᵀ
	right  simd.Panels // [W; U], packed
	buffer []float64   // the storage of right
}

func newPanelUpdate(n int) *panelUpdate {
	const rank = 2 * bandwidth
	p := &panelUpdate{
		uw:     NewMatrix(rank, n),
		wu:     NewMatrix(rank, n),
		left:   NewMatrix(n, rank),
		buffer: mem.Floats((n + simd.TileColumns) * rank),
	}
	p.right = packColumns(p.wu, p.buffer)
	return p
}

// factors returns the storage for the next U and W, which have m columns.
func (p *panelUpdate) factors(m int) (U, W Matrix) {
	U = View(p.uw, 0, 0, bandwidth, m)
	W = View(p.uw, bandwidth, 0, bandwidth, m)
	return U, W
}

// pack makes the matrices of factors(m) the ones that apply uses.
func (p *panelUpdate) pack(m int) {
	U, W := p.factors(m)
	for r := range bandwidth {
		copy(Row(p.wu, r), Row(W, r))
		copy(Row(p.wu, bandwidth+r), Row(U, r))
	}
	TransposeInto(p.left, View(p.uw, 0, 0, p.uw.Rows, m))
	p.right = packColumns(View(p.wu, 0, 0, p.wu.Rows, m), p.buffer)
}

// apply updates the rows from ≤ i < to of A, which lie within one stripe.
func (p *panelUpdate) apply(A *Sym, from, to int) {
	S := A.Stripe(from / Stripe)
	for i := from; i < to; i += simd.TileColumns {
		rows := min(simd.TileColumns, to-i)
		strip := View(S, i%Stripe, 0, rows, i+rows)
		addPanels(strip, -1, View(p.left, i, 0, rows, p.left.Cols), p.right)
	}
}

// banded is the lower triangle of a band, with room for bulges as wide again.
// Rows and columns of zeros lie before the first, so that every block is whole.
type banded []float64

const (
	bandedRow     = 2 * bandwidth // the entries stored for a row, which end on the diagonal
	bandedPadding = 2 * bandwidth // the rows of zeros before the first
)

func newBanded(n int) banded { return make(banded, (n+bandedPadding+1)*bandedRow) }

// from returns the storage from entry (i, j) on.
func (B banded) from(i, j int) []float64 { return B[(i+bandedPadding+1)*bandedRow-1+j-i:] }

// takePanel moves the rows m ≤ i < end of A into B. It first reflects their columns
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
		row := A.Row(i)
		first := max(0, i-bandwidth) // the row's first column within the band
		if m > 0 {
			u := Row(U, r)[:first+1]
			copy(u, row)
			row[first], τ[r] = reflector(u, simd.Dot(u[:first], u))
			for k := m; k < i; k++ {
				above := A.Row(k)
				simd.Axpy(-τ[r]*simd.Dot(u, above), u, above)
			}
		}
		copy(B.from(i, first), row[first:])
	}
	return τ
}

// chaseBulges returns a tridiagonal matrix that has the eigenvalues of a band of n
// rows, and destroys the band.
//
// Each row, from the last up, starts a sweep. Its first reflection makes the row
// tridiagonal but fills in a bulge outside the band, and each further step moves
// the bulge one block towards the top.
//
// A sweep may take a step once the sweep before it has taken the next. So sweeps run
// as a pipeline: a task takes a group of sweeps through some steps, each sweep a step
// behind the last, and each group runs two tasks behind the one before it. The tasks
// of one wave touch different blocks.
func (B banded) chaseBulges(n int, poll Poll) (diagonal, offDiagonal []float64) {
	const size = 16 // sweeps in a group, and steps in a task
	sweeps := make([]sweep, n)
	waves := 2*blocks(n, size) + 2
	mostTasks := n/(2*size*bandwidth) + 2 // older groups have reached the top
	for wave := range waves {
		report(poll, 1-square(1-float64(wave)/float64(waves)))
		tasks := min(wave/2+1, mostTasks)
		parallel.ForSized(tasks, 32*size*size*n, func(task int) {
			group := wave/2 - task
			firstStep := (wave%2 + 2*task) * size
			for lag := range size {
				i := n - 1 - group*size - lag
				endStep := firstStep + size - lag
				for step := max(0, firstStep-lag); step < endStep && step*bandwidth < i; step++ {
					sweeps[i].advance(B, i, step)
				}
			}
		})
	}

	diagonal = make([]float64, n)
	offDiagonal = make([]float64, n+1)
	for i := range n {
		diagonal[i] = B.from(i, i)[0]
		offDiagonal[i] = B.from(i, i-1)[0]
	}
	return diagonal, offDiagonal[1:] // row 0 has only padding beside its diagonal
}

// sweep is the reflection I − τuuᵀ that a row's sweep must apply next.
type sweep struct {
	u octet
	τ float64
}

// advance takes the given step of the sweep that started at row.
func (s *sweep) advance(B banded, row, step int) {
	top := row - (step+1)*bandwidth // the first row of the step's blocks
	if step == 0 {
		s.u, s.τ = annihilate((*octet)(B.from(row, top)))
	}
	reflectCorner(B.from(top, top), &s.u, s.τ)
	s.u, s.τ = reflectBulge(B.from(top, top-bandwidth), &s.u, s.τ)
}

// annihilate reflects x onto the last axis, and returns the reflection.
func annihilate(x *octet) (u octet, τ float64) {
	u = *x
	squares := (u[0]*u[0] + u[1]*u[1]) + (u[2]*u[2] + u[3]*u[3]) + (u[4]*u[4] + u[5]*u[5] + u[6]*u[6])
	β, τ := reflector(u[:], squares)
	*x = octet{bandwidth - 1: β}
	return u, τ
}

// bandBlock is a square block of a band, whose row r starts at r·(bandedRow−1).
// As it is an array, its rows need no bounds checks.
type bandBlock [(bandwidth-1)*(bandedRow-1) + bandwidth]float64

func (S *bandBlock) row(r int) *octet { return (*octet)(S[r*(bandedRow-1):]) }

// reflectCorner applies a reflection to both sides of a block S on the diagonal,
// by the formula given at tridiagonalize.
func reflectCorner(block []float64, u *octet, τ float64) {
	S := (*bandBlock)(block)

	// Compute w = Su and uᵀSu from the lower triangle.
	var w octet
	uSu := 0.0
	for r, ur := range u {
		row := S.row(r)
		sum := 0.0
		for j, v := range row[:r] {
			sum += v * u[j]
			w[j] += v * ur
		}
		w[r] = sum + row[r]*ur
		uSu += ur * (sum + w[r])
	}

	// Finish w, and subtract uwᵀ + wuᵀ.
	for r, ur := range u {
		wr := τ * (w[r] - τ/2*uSu*ur)
		w[r] = wr
		row := S.row(r)
		for j := range row[:r+1] {
			row[j] -= ur*w[j] + wr*u[j]
		}
	}
}

// reflectBulge multiplies a block S beside the diagonal by I − τuuᵀ from the left.
// It then finds the reflection I − σvvᵀ that annihilates S's last row, multiplies by
// that from the right, and returns it. The loops over a row are written out, so that
// its eight entries stay in registers.
func reflectBulge(block []float64, u *octet, τ float64) (v octet, σ float64) {
	S := (*bandBlock)(block)
	var z0, z1, z2, z3, z4, z5, z6, z7 float64 // uᵀS
	for r, c := range u {
		x := S.row(r)
		z0, z1, z2, z3 = z0+c*x[0], z1+c*x[1], z2+c*x[2], z3+c*x[3]
		z4, z5, z6, z7 = z4+c*x[4], z5+c*x[5], z6+c*x[6], z7+c*x[7]
	}
	for r := bandwidth - 1; r >= 0; r-- {
		// Reflect from the left.
		x := S.row(r)
		c := τ * u[r]
		x0, x1, x2, x3 := x[0]-c*z0, x[1]-c*z1, x[2]-c*z2, x[3]-c*z3
		x4, x5, x6, x7 := x[4]-c*z4, x[5]-c*z5, x[6]-c*z6, x[7]-c*z7
		if r == bandwidth-1 {
			*x = octet{x0, x1, x2, x3, x4, x5, x6, x7}
			v, σ = annihilate(x)
			continue
		}
		// Reflect from the right. The last entry of v is 1.
		c = σ * ((x0*v[0] + x1*v[1]) + (x2*v[2] + x3*v[3]) + ((x4*v[4] + x5*v[5]) + (x6*v[6] + x7)))
		x[0], x[1], x[2], x[3] = x0-c*v[0], x1-c*v[1], x2-c*v[2], x3-c*v[3]
		x[4], x[5], x[6], x[7] = x4-c*v[4], x5-c*v[5], x6-c*v[6], x7-c
	}
	return v, σ
}
