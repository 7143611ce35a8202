package linalg

import (
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/mem"
	"github.com/kernelbook/kernelbook/internal/pairwise"
	"github.com/kernelbook/kernelbook/internal/parallel"
	"github.com/kernelbook/kernelbook/internal/simd"
)

const (
	depth = 128        // terms of a sum taken in one pass: a panel of them fits the first-level cache
	band  = 2 * Stripe // columns taken in one pass: their panels fit the second-level cache
)

var buffers = sync.Pool{New: func() any { return (*[depth * band]float64)(mem.Floats(depth * band)) }}

// Rows lists the rows of m, sharing their storage.
func Rows(m Matrix) [][]float64 {
	rows := make([][]float64, m.Rows)
	for i := range rows {
		rows[i] = Row(m, i)
	}
	return rows
}

// Transpose returns a new matrix that holds mᵀ.
func Transpose(m Matrix) Matrix {
	t := NewMatrix(m.Cols, m.Rows)
	transposeInto(t, m)
	return t
}

func transposeInto(dst, m Matrix) {
	for i0 := 0; i0 < m.Rows; i0 += 32 {
		for j := range m.Cols {
			out := Row(dst, j)
			for i := i0; i < min(i0+32, m.Rows); i++ {
				out[i] = m.Data[i*m.Stride+j]
			}
		}
	}
}

// packColumns lays out the columns of B in buffer.
func packColumns(B Matrix, buffer []float64) simd.Panels {
	p := simd.Panels{Data: buffer, Stride: simd.TileColumns, Step: B.Rows * simd.TileColumns}
	for k := range B.Rows {
		row := Row(B, k)
		for j := 0; j < len(row); j += simd.TileColumns {
			copy(p.From(j).Data[k*simd.TileColumns:][:simd.TileColumns], row[j:])
		}
	}
	return p
}

// Mul returns AB, or ABᵀ.
func Mul(A, B Matrix, transB bool) Matrix {
	columns := B.Cols
	if transB {
		columns = B.Rows
	}
	C := NewMatrix(A.Rows, columns)
	AddMul(C, 1, A, B, transB)
	return C
}

// AddMul adds αAB, or αABᵀ, to C.
func AddMul(C Matrix, α float64, A, B Matrix, transB bool) {
	const height = 4 * Stripe
	across := blocks(C.Cols, band)
	parallel.ForSized(blocks(C.Rows, height)*across, C.Rows*C.Cols*A.Cols, func(task int) {
		buffer := buffers.Get().(*[depth * band]float64)
		defer buffers.Put(buffer)
		i, j := task/across*height, task%across*band
		r, c := min(height, C.Rows-i), min(band, C.Cols-j)
		for k := 0; k < A.Cols; k += depth {
			var panels simd.Panels
			d := min(depth, A.Cols-k)
			if transB {
				panels = pairwise.Pack(Rows(View(B, j, k, c, d)), buffer[:])
			} else {
				panels = packColumns(View(B, k, j, d, c), buffer[:])
			}
			addPanels(View(C, i, j, r, c), α, View(A, i, k, r, d), panels)
		}
	})
}

// addPanels adds αAB to C, B being packed.
func addPanels(C Matrix, α float64, A Matrix, B simd.Panels) {
	var rows [simd.TileRows][]float64
	for i := 0; i < A.Rows && A.Cols > 0; i += len(rows) {
		count := min(len(rows), A.Rows-i)
		for r := range count {
			rows[r] = Row(A, i+r)
		}
		simd.Multiply(simd.Products, α, rows[:count], B, true, C.Data[i*C.Stride:], C.Stride, C.Cols)
	}
}

// AddOuter adds αAAᵀ to s.
func (s *Sym) AddOuter(α float64, A Matrix, poll Poll) {
	bands := blocks(s.N, band)
	parallel.ForSized(bands, s.N*s.N*A.Cols, func(task int) {
		buffer := buffers.Get().(*[depth * band]float64)
		defer buffers.Put(buffer)
		j := task * band
		for k := 0; k < A.Cols; k += depth {
			report(poll, 1-square(1-float64(task)/float64(bands)))
			d := min(depth, A.Cols-k)
			panels := pairwise.Pack(Rows(View(A, j, k, min(band, s.N-j), d)), buffer[:])
			for b := j / Stripe; b < s.Stripes(); b++ {
				S := s.Stripe(b)
				addPanels(View(S, 0, j, S.Rows, min(band, S.Cols-j)), α, View(A, b*Stripe, k, S.Rows, d), panels)
			}
		}
	})
}

func square(v float64) float64 { return v * v }

// parts is how many ways a product with a Sym is split. Each part has its own
// sum, so the count must not follow the number of cores.
const parts = 8

// MulVec sets dst = Sx.
func (s *Sym) MulVec(dst, x []float64) { s.sweep(dst, x, nil, nil, make([]float64, parts*len(x))) }

// sweep subtracts vwᵀ + wvᵀ, unless v is nil, from the leading block of s that
// is as large as x, and sets dst to that block times x.
func (s *Sym) sweep(dst, x, v, w, scratch []float64) {
	n := len(x)
	count := min(parts, 1+n/256)
	parallel.ForSized(count, 16*n*n, func(part int) {
		y := scratch[part*n:][:n]
		clear(y)
		for i0 := part * 32; i0 < n; i0 += count * 32 {
			b := i0 / Stripe
			S := s.Stripe(b)
			for i := i0; i < min(i0+32, n); i += 4 {
				simd.Symmetric(S.Data[(i-b*Stripe)*S.Stride:], S.Stride, i, min(4, n-i), x, y, v, w)
			}
		}
	})
	copy(dst, scratch[:n])
	for part := 1; part < count; part++ {
		simd.Axpy(1, scratch[part*n:][:n], dst)
	}
}

// Mul returns BS: each row of B multiplied by s.
func (s *Sym) Mul(B Matrix) Matrix {
	out := NewMatrix(B.Rows, s.N)
	if B.Rows <= 3 || s.N <= Stripe {
		for r := range B.Rows {
			s.MulVec(Row(out, r), Row(B, r))
		}
		return out
	}
	packed := pairwise.Pack(Rows(B), nil)
	sums := make([]Matrix, min(parts, s.Stripes()))
	parallel.ForSized(len(sums), s.N*s.N*B.Rows, func(part int) {
		sum, square := NewMatrix(B.Rows, s.N), NewMatrix(Stripe, Stripe)
		for b := part; b < s.Stripes(); b += len(sums) {
			S, i := s.Stripe(b), b*Stripe
			own, mirrored := View(B, 0, i, B.Rows, S.Rows), NewMatrix(S.Rows, B.Rows)
			// Each square is used both as rows and as columns while it is in the cache.
			for j := 0; j < i; j += Stripe {
				left, columns := View(S, 0, j, S.Rows, Stripe), packed
				columns.Data = columns.Data[j*columns.Stride:]
				addPanels(mirrored, 1, left, columns)
				addPanels(View(sum, 0, j, B.Rows, Stripe), 1, own, inPlace(left))
			}
			s.mirror(square, b)
			addPanels(View(sum, 0, i, B.Rows, S.Rows), 1, own, inPlace(square))
			for r := range B.Rows {
				for k := range S.Rows {
					Row(sum, r)[i+k] += mirrored.Data[k*mirrored.Stride+r]
				}
			}
		}
		sums[part] = sum
	})
	for _, sum := range sums {
		floats.Add(out.Data, sum.Data)
	}
	return out
}

// inPlace reads m as panels without packing it. Its width is a multiple of theirs.
func inPlace(m Matrix) simd.Panels {
	return simd.Panels{Data: m.Data, Stride: m.Stride, Step: simd.TileColumns}
}
