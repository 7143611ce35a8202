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

// packBuffer holds the packed panels of one pass.
type packBuffer = [depth * band]float64

var buffers = sync.Pool{New: func() any { return (*packBuffer)(mem.Floats(depth * band)) }}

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
	const width = 64 // this many rows of dst stay in the cache while they are filled
	for j0 := 0; j0 < m.Cols; j0 += width {
		j1 := min(m.Cols, j0+width)
		// Four rows at a time give each row of dst four adjacent entries.
		i := 0
		for ; i+4 <= m.Rows; i += 4 {
			a := Row(m, i)[j0:j1]
			b := Row(m, i+1)[j0:][:len(a)]
			c := Row(m, i+2)[j0:][:len(a)]
			d := Row(m, i+3)[j0:][:len(a)]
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
	// There is an even number of tasks, and each takes whole cache lines of y.
	const columnsPerTask = 2048
	tasks := max(2, len(y)/columnsPerTask) &^ 1
	width := (len(y)/tasks/lineFloats + 1) * lineFloats
	parallel.ForSized(tasks, 4*len(y)*len(rows), func(task int) {
		from := min(len(y), task*width)
		to := min(len(y), from+width)
		simd.Combine(weight, rows, from, y[from:to])
	})
}

// packColumns lays out the columns of B in buffer, as the right-hand side of a product.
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

// Mul returns AB, or ABᵀ if transB is true.
func Mul(A, B Matrix, transB bool) Matrix {
	columns := B.Cols
	if transB {
		columns = B.Rows
	}
	C := NewMatrix(A.Rows, columns)
	AddMul(C, 1, A, B, transB)
	return C
}

// AddMul adds αAB to C, or αABᵀ if transB is true.
func AddMul(C Matrix, α float64, A, B Matrix, transB bool) {
	// A task is a block of C, of height rows and band columns.
	const height = 4 * Stripe
	down := blocks(C.Rows, height)
	across := blocks(C.Cols, band)
	parallel.ForSized(down*across, C.Rows*C.Cols*A.Cols, func(task int) {
		buffer := buffers.Get().(*packBuffer)
		defer buffers.Put(buffer)
		i := task / across * height
		j := task % across * band
		rows := min(height, C.Rows-i)
		columns := min(band, C.Cols-j)
		for k := 0; k < A.Cols; k += depth {
			terms := min(depth, A.Cols-k)
			var panels simd.Panels
			if transB {
				panels = pairwise.Pack(Rows(View(B, j, k, columns, terms)), buffer[:])
			} else {
				panels = packColumns(View(B, k, j, terms, columns), buffer[:])
			}
			addPanels(View(C, i, j, rows, columns), α, View(A, i, k, rows, terms), panels)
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
	edges := columnEdges(s.N)
	parallel.ForSized(len(edges)-1, s.N*s.N*A.Cols, func(task int) {
		buffer := buffers.Get().(*packBuffer)
		defer buffers.Put(buffer)
		j := edges[task]
		width := edges[task+1] - j
		for k := 0; k < A.Cols; k += depth {
			report(poll, 1-square(1-float64(j)/float64(s.N)))
			terms := min(depth, A.Cols-k)
			panels := pairwise.Pack(Rows(View(A, j, k, width, terms)), buffer[:])
			for b := j / Stripe; b < s.Stripes(); b++ {
				S := s.Stripe(b)
				for r := 0; r < S.Rows; r += simd.TileColumns {
					i := b*Stripe + r
					rows := min(simd.TileColumns, S.Rows-r)
					columns := min(width, i+rows-j) // each strip stops at the diagonal
					addPanels(View(S, r, j, rows, columns), α, View(A, i, k, rows, terms), panels)
				}
			}
		}
	})
}

// columnEdges divides n columns among the tasks of AddOuter: task t takes those from
// edges[t] to edges[t+1]. The last tasks are narrow, so that the cores end together.
func columnEdges(n int) (edges []int) {
	edges = []int{0}
	for j := 0; j < n; {
		if n-j > Stripe+2*band {
			j += band
		} else {
			j += Stripe
		}
		edges = append(edges, min(j, n))
	}
	return edges
}

func square(v float64) float64 { return v * v }

// Outer returns AAᵀ.
func Outer(A Matrix, poll Poll) *Sym {
	S := NewSym(A.Rows)
	S.AddOuter(1, A, poll)
	return S
}
