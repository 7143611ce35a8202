package linalg

import (
	"sync"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/pairwise"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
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
	TransposeInto(t, m)
	return t
}

// TransposeInto sets dst to mᵀ.
func TransposeInto(dst, m Matrix) {
	const width = 64 // so many rows of dst stay in the cache while they are filled
	for j0 := 0; j0 < m.Cols; j0 += width {
		j1, i := min(m.Cols, j0+width), 0
		for ; i+4 <= m.Rows; i += 4 {
			a := Row(m, i)[j0:j1]
			b, c, d := Row(m, i+1)[j0:][:len(a)], Row(m, i+2)[j0:][:len(a)], Row(m, i+3)[j0:][:len(a)]
			for j := range a {
				four := (*[4]float64)(dst.Data[(j0+j)*dst.Stride+i:])
				four[0], four[1], four[2], four[3] = a[j], b[j], c[j], d[j]
			}
		}
		for ; i < m.Rows; i++ {
			for j, v := range Row(m, i)[j0:j1] {
				dst.Data[(j0+j)*dst.Stride+i] = v
			}
		}
	}
}

// AddRows adds Σₖ weight[k]·rows[k] to y.
func AddRows(y []float64, rows [][]float64, weight []float64) {
	bands := max(2, len(y)/2048) &^ 1
	width := (len(y)/bands + 8) &^ 7
	parallel.ForSized(bands, 4*len(y)*len(rows), func(band int) {
		from := min(len(y), band*width)
		simd.Combine(weight, rows, from, y[from:min(len(y), from+width)])
	})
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
	edges := []int{0}
	for j := 0; j < s.N; edges = append(edges, min(j, s.N)) {
		if j += Stripe; s.N-j > 2*band { // the last tasks are narrow, so that the cores end together
			j += band - Stripe
		}
	}
	parallel.ForSized(len(edges)-1, s.N*s.N*A.Cols, func(task int) {
		buffer := buffers.Get().(*[depth * band]float64)
		defer buffers.Put(buffer)
		j, width := edges[task], edges[task+1]-edges[task]
		for k := 0; k < A.Cols; k += depth {
			report(poll, 1-square(1-float64(j)/float64(s.N)))
			d := min(depth, A.Cols-k)
			panels := pairwise.Pack(Rows(View(A, j, k, width, d)), buffer[:])
			for b := j / Stripe; b < s.Stripes(); b++ {
				S := s.Stripe(b)
				for i := 0; i < S.Rows; i += simd.TileColumns { // each strip stops at the diagonal
					r := min(simd.TileColumns, S.Rows-i)
					addPanels(View(S, i, j, r, min(width, b*Stripe+i+r-j)), α, View(A, b*Stripe+i, k, r, d), panels)
				}
			}
		}
	})
}

func square(v float64) float64 { return v * v }

// Outer returns AAᵀ.
func Outer(A Matrix, poll Poll) *Sym {
	S := NewSym(A.Rows)
	S.AddOuter(1, A, poll)
	return S
}
