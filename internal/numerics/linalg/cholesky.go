package linalg

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/pairwise"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// ErrNotPositiveDefinite is Cholesky's error.
var ErrNotPositiveDefinite = errors.New("the matrix is not positive definite")

// Cholesky replaces a by the lower-triangular L with LLᵀ = a, one block of
// columns at a time. After an error, a holds nothing of use.
func Cholesky(a *Sym, poll Poll) error {
	defer parallel.KeepAwake()()
	const half = Stripe / 2 // the rows of a task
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
		// subtract takes the finished columns' part from some rows, and returns their block.
		subtract := func(i, rows, columns int) Matrix {
			S := a.Stripe(i / Stripe)
			block := View(S, i%Stripe, j, min(rows, a.N-i), columns)
			for c, panels := range known {
				addPanels(block, -1, View(S, i%Stripe, c*depth, block.Rows, min(depth, j-c*depth)), panels)
			}
			return block
		}
		below := make([]Matrix, blocks(a.N-j-top.Rows, half))
		var err error
		parallel.ForSized(1+len(below), (a.N-j)*Stripe*j, func(task int) {
			if task > 0 {
				below[task-1] = subtract(j+Stripe+(task-1)*half, half, Stripe)
				return
			}
			for i := 0; i < top.Rows; i += simd.TileColumns {
				subtract(j+i, simd.TileColumns, min(top.Rows, i+simd.TileColumns))
			}
			err = factor(View(top, 0, j, top.Rows, top.Rows))
		})
		if err != nil {
			return err
		}
		L := Rows(View(top, 0, j, top.Rows, top.Rows))
		parallel.ForSized(len(below), len(below)*Stripe*Stripe*Stripe, func(i int) { solveRows(L, below[i]) })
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
	buffer := buffers.Get().(*[depth * band]float64)
	defer buffers.Put(buffer)
	X := Matrix{Rows: len(L), Cols: B.Rows, Stride: blocks(B.Rows, simd.TileColumns)*simd.TileColumns | 8, Data: buffer[:]}
	if X.Rows*X.Stride > len(buffer) {
		X.Data = mem.Floats(X.Rows * X.Stride)
	}
	TransposeInto(X, B)
	var known, solved [simd.TileRows][]float64
	var weights [simd.TileRows]float64
	for i0 := 0; i0 < len(L); i0 += len(known) {
		count := min(len(known), len(L)-i0)
		for r := range count {
			known[r], solved[r] = L[i0+r][:i0], Row(X, i0+r)
		}
		if i0 > 0 {
			simd.Multiply(simd.Products, -1, known[:count], inPlace(X), true, X.Data[i0*X.Stride:], X.Stride, X.Cols)
		}
		for r, x := range solved[:count] {
			row := L[i0+r][i0:]
			for k, v := range row[:r] {
				weights[k] = -v
			}
			simd.Combine(weights[:], solved[:r], 0, x)
			floats.Scale(1/row[r], x)
		}
	}
	TransposeInto(B, X)
}

// inPlace reads m as panels without packing it. Its stride leaves room for whole ones.
func inPlace(m Matrix) simd.Panels {
	return simd.Panels{Data: m.Data, Stride: m.Stride, Step: simd.TileColumns}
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
	defer parallel.KeepAwake()()
	const chunk = 512
	n := len(diagonal)
	rank = min(rank, n)
	p := Pivoted{Factor: NewMatrix(rank, n), Residual: append([]float64(nil), diagonal...)}
	rows, weights := Rows(p.Factor), make([]float64, rank)
	for k := range rank {
		report(poll, square(float64(k)/float64(rank)))
		i := floats.MaxIdx(p.Residual)
		if !(p.Residual[i] > floor) {
			break
		}
		row, root := Row(p.Factor, k), math.Sqrt(p.Residual[i])
		fetch(row, i)
		for m, above := range rows[:k] {
			weights[m] = -above[i]
		}
		parallel.ForSized(blocks(n, chunk), 16*n*k, func(c int) {
			from, to := c*chunk, min(n, (c+1)*chunk)
			simd.Combine(weights, rows[:k], from, row[from:to])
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

// Root is PivotedCholesky of a whole matrix. It stops once what is left is the given
// share of the largest entry.
func (s *Sym) Root(share float64, poll Poll) Pivoted {
	D := s.Dense()
	diagonal := s.Diagonal()
	fetch := func(dst []float64, i int) { copy(dst, Row(D, i)) }
	return PivotedCholesky(diagonal, fetch, s.N, max(0, share*floats.Max(diagonal)), poll)
}
