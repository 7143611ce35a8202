package linalg

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/mem"
	"github.com/kernelbook/kernelbook/internal/pairwise"
	"github.com/kernelbook/kernelbook/internal/parallel"
	"github.com/kernelbook/kernelbook/internal/simd"
)

// ErrNotPositiveDefinite is Cholesky's error.
var ErrNotPositiveDefinite = errors.New("the matrix is not positive definite")

// Cholesky replaces a by the lower-triangular L with LLᵀ = a, one block of
// columns at a time. After an error, a holds nothing of use.
func Cholesky(a *Sym, poll Poll) error {
	buffer := mem.Floats(Stripe * a.N)
	for b := range a.Stripes() {
		t := float64(b) / float64(a.Stripes())
		report(poll, t*t*(3-2*t))
		top, j := a.Stripe(b), b*Stripe
		known := make([]simd.Panels, blocks(j, depth))
		parallel.ForSized(len(known), 32*j*Stripe, func(c int) {
			k := c * depth
			known[c] = pairwise.Pack(Rows(View(top, 0, k, top.Rows, min(depth, j-k))), buffer[k*Stripe:])
		})
		below := a.Stripes() - b
		var err error
		parallel.ForSized(below, below*Stripe*Stripe*j, func(i int) {
			S := a.Stripe(b + i)
			block := View(S, 0, j, S.Rows, top.Rows)
			for c, panels := range known {
				addPanels(block, -1, View(S, 0, c*depth, S.Rows, min(depth, j-c*depth)), panels)
			}
			if i == 0 {
				err = factor(block)
			}
		})
		if err != nil {
			return err
		}
		L := Rows(View(top, 0, j, top.Rows, top.Rows))
		parallel.ForSized(below-1, 4*below*Stripe*Stripe*Stripe, func(i int) {
			S := a.Stripe(b + 1 + i)
			solveRows(L, View(S, 0, j, S.Rows, Stripe))
		})
	}
	return nil
}

// factor is Cholesky's method on a small block.
func factor(A Matrix) error {
	for i := range A.Rows {
		row := Row(A, i)
		for j := range i {
			above := Row(A, j)
			row[j] = (row[j] - simd.Dot(row[:j], above)) / above[j]
		}
		d := row[i] - simd.Dot(row[:i], row)
		if !(d > 0) || math.IsInf(d, 0) {
			return ErrNotPositiveDefinite
		}
		row[i] = math.Sqrt(d)
	}
	return nil
}

// solveRows replaces each row b of B, of which there are at most Stripe, by
// L⁻¹b. The rows are solved side by side, as the columns of a scratch matrix.
func solveRows(L [][]float64, B Matrix) {
	const width = simd.TileColumns
	buffer := buffers.Get().(*[depth * band]float64)
	defer buffers.Put(buffer)
	X := pairwise.Pack(Rows(B), buffer[:])
	var known [simd.TileRows][]float64
	for i0 := 0; i0 < len(L); i0 += len(known) {
		count := min(len(known), len(L)-i0)
		for r := range count {
			known[r] = L[i0+r][:i0]
		}
		for j := 0; j < B.Rows; j += width {
			panel := X.From(j)
			if i0 > 0 {
				simd.Multiply(simd.Products, -1, known[:count], panel, true, panel.Data[i0*width:], width, width)
			}
			for i := i0; i < i0+count; i++ {
				x := panel.Data[i*width:][:width]
				for k := i0; k < i; k++ {
					simd.Axpy(-L[i][k], panel.Data[k*width:][:width], x)
				}
				floats.Scale(1/L[i][i], x)
			}
		}
	}
	for j := range B.Rows {
		column := X.From(j).Data[j%width:]
		for i, row := 0, Row(B, j); i < len(row); i++ {
			row[i] = column[i*width]
		}
	}
}

// SolveRows replaces each row b of B by L⁻¹b.
func (s *Sym) SolveRows(B Matrix, poll Poll) {
	L := make([][]float64, s.N)
	for i := range L {
		L[i] = s.Row(i)
	}
	tasks := blocks(B.Rows, Stripe)
	parallel.ForSized(tasks, B.Rows*s.N*s.N, func(task int) {
		report(poll, float64(task)/float64(tasks))
		if i := task * Stripe; s.N > 0 {
			solveRows(L, View(B, i, 0, min(Stripe, B.Rows-i), s.N))
		}
	})
}

// Forward replaces b by L⁻¹b.
func (s *Sym) Forward(b []float64) {
	for i := range s.N {
		row := s.Row(i)
		b[i] = (b[i] - simd.Dot(row[:i], b)) / row[i]
	}
}

// Backward replaces b by L⁻ᵀb.
func (s *Sym) Backward(b []float64) {
	for i := s.N - 1; i >= 0; i-- {
		row := s.Row(i)
		b[i] /= row[i]
		simd.Axpy(-b[i], row[:i], b)
	}
}

// Solve returns (LLᵀ)⁻¹b.
func (s *Sym) Solve(b []float64) []float64 {
	x := append([]float64(nil), b...)
	s.Forward(x)
	s.Backward(x)
	return x
}

// InverseRoot returns L⁻ᵀ, whose product with its own transpose is (LLᵀ)⁻¹.
func (s *Sym) InverseRoot(poll Poll) Matrix {
	R := NewMatrix(s.N, s.N)
	parallel.ForSized(s.Stripes(), s.N*s.N*s.N, func(b int) {
		report(poll, float64(b)/float64(s.Stripes()))
		j := b * Stripe // rows from j on are zero before column j, and stay so
		L := make([][]float64, s.N-j)
		for i := range L {
			L[i] = s.Row(j + i)[j:]
		}
		B := View(R, j, j, min(Stripe, s.N-j), s.N-j)
		for i := range B.Rows {
			Row(B, i)[i] = 1
		}
		solveRows(L, B)
	})
	return R
}

// Pivoted is a partial Cholesky factorisation A ≈ FᵀF.
type Pivoted struct {
	Pivots   []int     // the rows chosen, in order
	Factor   Matrix    // F: one row a pivot, one column a row of A
	Residual []float64 // the diagonal of A − FᵀF
}

// PivotedCholesky factors a positive semidefinite matrix, given its diagonal
// and a way to fetch a row, taking the largest remaining diagonal entry each
// time. It stops at the given rank, or when no entry is above floor.
func PivotedCholesky(diagonal []float64, fetch func(dst []float64, i int), rank int, floor float64, poll Poll) Pivoted {
	const chunk = 512
	n := len(diagonal)
	rank = min(rank, n)
	p := Pivoted{Factor: NewMatrix(rank, n), Residual: append([]float64(nil), diagonal...)}
	for k := range rank {
		report(poll, square(float64(k)/float64(rank)))
		i := floats.MaxIdx(p.Residual)
		if !(p.Residual[i] > floor) {
			break
		}
		row, root := Row(p.Factor, k), math.Sqrt(p.Residual[i])
		fetch(row, i)
		parallel.ForSized(blocks(n, chunk), 16*n*k, func(c int) {
			from, to := c*chunk, min(n, (c+1)*chunk)
			for m := range k {
				above := Row(p.Factor, m)
				simd.Axpy(-above[i], above[from:to], row[from:to])
			}
			for j := from; j < to; j++ {
				row[j] /= root
				p.Residual[j] -= row[j] * row[j]
			}
		})
		for _, j := range p.Pivots {
			row[j], p.Residual[j] = 0, 0
		}
		row[i], p.Residual[i] = root, 0
		p.Pivots = append(p.Pivots, i)
	}
	p.Factor.Rows, p.Factor.Data = len(p.Pivots), p.Factor.Data[:len(p.Pivots)*n]
	return p
}

// Triangle returns the Cholesky factor of A's block at the pivots.
func (p Pivoted) Triangle() *Sym {
	L := NewSym(len(p.Pivots))
	for k, i := range p.Pivots {
		for m, row := 0, L.Row(k); m <= k; m++ {
			row[m] = Row(p.Factor, m)[i]
		}
	}
	return L
}
