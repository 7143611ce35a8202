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

// Cholesky replaces a by the lower-triangular L with LLᵀ = a. It is the blocked,
// left-looking form of the method: each block of columns in turn is updated with
// all the finished columns, and then factored. After an error, a holds nothing of use.
func Cholesky(a *Sym, poll Poll) error {
	defer parallel.KeepAwake()()
	buffer := mem.Floats(Stripe * a.N)
	for b := range a.Stripes() {
		// The work on a block of columns is proportional to t(1 − t). This is its integral.
		t := float64(b) / float64(a.Stripes())
		report(poll, t*t*(3-2*t))
		err := factorColumns(a, b, buffer)
		if err != nil {
			return err
		}
	}
	return nil
}

// factorColumns computes the columns of L that meet the diagonal in stripe b.
// The columns before them are finished.
func factorColumns(a *Sym, b int, buffer []float64) error {
	const height = Stripe / 2 // the rows of a task
	top := a.Stripe(b)
	j := b * Stripe
	corner := View(top, 0, j, top.Rows, top.Rows)
	finished := packFinished(View(top, 0, 0, top.Rows, j), buffer)

	// Task 0 updates and factors the block on the diagonal, while the others update
	// the blocks below it.
	below := make([]Matrix, blocks(a.N-j-top.Rows, height))
	var err error
	parallel.ForSized(1+len(below), (a.N-j)*Stripe*j, func(task int) {
		if task > 0 {
			i := j + Stripe + (task-1)*height
			below[task-1] = subtractFinished(a, i, j, height, Stripe, finished)
			return
		}
		for i := 0; i < top.Rows; i += simd.TileColumns {
			columns := min(top.Rows, i+simd.TileColumns) // each strip stops at the diagonal
			subtractFinished(a, j+i, j, simd.TileColumns, columns, finished)
		}
		err = factorUnblocked(corner)
	})
	if err != nil {
		return err
	}

	L := Rows(corner)
	parallel.ForSized(len(below), len(below)*Stripe*Stripe*Stripe, func(task int) {
		solveRows(L, below[task])
	})
	return nil
}

// packFinished packs a stripe's finished columns into buffer, depth columns at a
// time, as the right-hand sides of products.
func packFinished(F Matrix, buffer []float64) []simd.Panels {
	packed := make([]simd.Panels, blocks(F.Cols, depth))
	parallel.ForSized(len(packed), 32*F.Cols*Stripe, func(c int) {
		k := c * depth
		part := View(F, 0, k, F.Rows, min(depth, F.Cols-k))
		packed[c] = pairwise.Pack(Rows(part), buffer[k*Stripe:])
	})
	return packed
}

// subtractFinished subtracts the products of the first j columns of L from the block of
// a that starts at (i, j), and returns the block. It lies within one stripe, and is
// cut short at a's last row. finished comes from packFinished.
func subtractFinished(a *Sym, i, j, rows, columns int, finished []simd.Panels) Matrix {
	S := a.Stripe(i / Stripe)
	rows = min(rows, a.N-i)
	block := View(S, i%Stripe, j, rows, columns)
	for c, panels := range finished {
		k := c * depth
		left := View(S, i%Stripe, k, rows, min(depth, j-k))
		addPanels(block, -1, left, panels)
	}
	return block
}

// factorUnblocked is Cholesky's method on a small block, row by row.
func factorUnblocked(A Matrix) error {
	for i := range A.Rows {
		row := Row(A, i)
		for j := range i {
			above := Row(A, j)
			row[j] = (row[j] - simd.Dot(row[:j], above)) / above[j]
		}
		pivot := row[i] - simd.Dot(row[:i], row)
		if !(pivot > 0) || math.IsInf(pivot, 0) {
			return ErrNotPositiveDefinite
		}
		row[i] = math.Sqrt(pivot)
	}
	return nil
}

// solveRows replaces each row b of B, of which there are at most Stripe, by L⁻¹b.
// It is forward substitution on all of them at once, as the columns of a scratch matrix X.
func solveRows(L [][]float64, B Matrix) {
	buffer := buffers.Get().(*packBuffer)
	defer buffers.Put(buffer)
	// A row of X holds whole panels, and an odd number of cache lines.
	stride := blocks(B.Rows, simd.TileColumns)*simd.TileColumns | lineFloats
	X := Matrix{Rows: len(L), Cols: B.Rows, Stride: stride, Data: buffer[:]}
	if X.Rows*X.Stride > len(buffer) {
		X.Data = mem.Floats(X.Rows * X.Stride)
	}
	TransposeInto(X, B)

	var left, unknowns [simd.TileRows][]float64
	var weights [simd.TileRows]float64
	for i0 := 0; i0 < len(L); i0 += simd.TileRows {
		count := min(simd.TileRows, len(L)-i0)
		for r := range count {
			left[r] = L[i0+r][:i0]
			unknowns[r] = Row(X, i0+r)
		}
		// Subtract the rows of X that are solved already, in one product.
		if i0 > 0 {
			simd.Multiply(simd.Products, -1, left[:count], asPanels(X), true, X.Data[i0*X.Stride:], X.Stride, X.Cols)
		}
		// Solve the small triangle on the diagonal.
		for r, x := range unknowns[:count] {
			row := L[i0+r][i0:]
			for k, v := range row[:r] {
				weights[k] = -v
			}
			simd.Combine(weights[:], unknowns[:r], 0, x)
			floats.Scale(1/row[r], x)
		}
	}
	TransposeInto(B, X)
}

// asPanels reads m as panels without packing it. Its stride must leave room for whole ones.
func asPanels(m Matrix) simd.Panels {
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
		if s.N > 0 {
			i := task * Stripe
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
	s.inverseRootInto(R, poll)
	return R
}

// inverseRootInto overwrites all of R.
func (s *Sym) inverseRootInto(R Matrix, poll Poll) {
	parallel.ForSized(s.Stripes(), s.N*s.N*s.N, func(b int) {
		report(poll, float64(b)/float64(s.Stripes()))
		// Row i of the result is L⁻¹eᵢ, which is zero before column i. So the rows
		// from j on need only the part of L from (j, j) on.
		j := b * Stripe
		L := make([][]float64, s.N-j)
		for i := range L {
			L[i] = s.Row(j + i)[j:]
		}
		B := View(R, j, j, min(Stripe, s.N-j), s.N-j)
		for i := range B.Rows {
			clear(Row(R, j+i))
			Row(B, i)[i] = 1
		}
		solveRows(L, B)
	})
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
	n := len(diagonal)
	rank = min(rank, n)
	p := Pivoted{
		Factor:   NewMatrix(rank, n),
		Residual: append([]float64(nil), diagonal...),
	}
	rows := Rows(p.Factor)
	weights := make([]float64, rank)
	for k := range rank {
		report(poll, square(float64(k)/float64(rank)))
		pivot := floats.MaxIdx(p.Residual)
		if !(p.Residual[pivot] > floor) {
			break
		}
		root := math.Sqrt(p.Residual[pivot])
		row := rows[k]
		fetch(row, pivot)
		for m, above := range rows[:k] {
			weights[m] = -above[pivot]
		}
		eliminate(row, rows[:k], weights, root, p.Residual)

		// At the pivots the values are known exactly, so keep rounding out of them.
		for _, j := range p.Pivots {
			row[j] = 0
			p.Residual[j] = 0
		}
		row[pivot] = root
		p.Residual[pivot] = 0
		p.Pivots = append(p.Pivots, pivot)
	}
	p.Factor.Rows = len(p.Pivots)
	p.Factor.Data = p.Factor.Data[:len(p.Pivots)*n]
	return p
}

// eliminate turns a row of the matrix into the next row of the factor, which is
// (row + Σ weights[m]·above[m]) / root, and subtracts its squares from residual.
func eliminate(row []float64, above [][]float64, weights []float64, root float64, residual []float64) {
	const width = 512 // the columns of a task
	n := len(row)
	parallel.ForSized(blocks(n, width), 16*n*len(above), func(task int) {
		from := task * width
		to := min(n, from+width)
		simd.Combine(weights, above, from, row[from:to])
		for j := from; j < to; j++ {
			row[j] /= root
			residual[j] -= row[j] * row[j]
		}
	})
}

// Triangle returns the Cholesky factor of A's block at the pivots.
func (p Pivoted) Triangle() *Sym {
	L := NewSym(len(p.Pivots))
	for k, i := range p.Pivots {
		row := L.Row(k)
		for m := range row {
			row[m] = Row(p.Factor, m)[i]
		}
	}
	return L
}

// Root is PivotedCholesky of a whole matrix. It stops once no entry of the residual
// is above the given share of the largest entry on the diagonal.
func (s *Sym) Root(share float64, poll Poll) Pivoted {
	D := s.Dense()
	diagonal := s.Diagonal()
	fetch := func(dst []float64, i int) { copy(dst, Row(D, i)) }
	floor := max(0, share*floats.Max(diagonal))
	return PivotedCholesky(diagonal, fetch, s.N, floor, poll)
}

// Inverse returns (LLᵀ)⁻¹. It is the outer product of L⁻ᵀ, a band of columns at a time,
// leaving out the rows that are 0 there.
func (s *Sym) Inverse(poll Poll) *Sym {
	width := Stripe * min(4, 1+s.N/(12*Stripe)) // a band's own triangle of zeros is multiplied too
	defer parallel.KeepAwake()()
	inverse := NewSym(s.N)
	mem.WithArena(func(arena *mem.Arena) { // tuning inverts many matrices of one size
		R := Over(arena.Floats(s.N*s.N), s.N)
		s.inverseRootInto(R, within(poll, 0, 0.5))
		for j := 0; j < s.N; j += width {
			end := min(j+width, s.N)
			inverse.leading(end).AddOuter(1, View(R, 0, j, end, end-j), within(poll, 0.5, 0.5))
		}
	})
	return inverse
}
