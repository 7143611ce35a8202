package linsvm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Rows is the points of a programme. Dense and Sparse make it.
type Rows interface {
	width() int
	Entries() int
	dot(i int, w []float64) float64
	addTo(w []float64, i int, weight float64)
	squaredNorm(i int) float64
	// offset returns ⟨w, c⟩, if the centre c has been subtracted from every row.
	offset(w []float64) float64
}

// denseRows are centred, which changes no solution with Σβᵢ = 0 and keeps the bias apart from w.
type denseRows struct {
	linalg.Matrix
	centre, norms []float64
}

// Dense copies the rows, for the kernel factor·⟨x, z⟩.
func Dense(X [][]float64, factor float64) Rows {
	scale := math.Sqrt(factor)
	d := &denseRows{Matrix: linalg.NewMatrix(len(X), len(X[0])), norms: make([]float64, len(X))}
	d.centre = make([]float64, d.Cols)
	linalg.AddRows(d.centre, X, num.Repeat(scale/float64(len(X)), len(X)))
	inParts(len(X), d.Entries(), func(_, from, to int) {
		for i := from; i < to; i++ {
			row := linalg.Row(d.Matrix, i)
			floats.ScaleTo(row, scale, X[i])
			floats.Sub(row, d.centre)
			d.norms[i] = simd.Dot(row, row)
		}
	})
	return d
}

func (d *denseRows) width() int                     { return d.Cols }
func (d *denseRows) Entries() int                   { return d.Rows * d.Cols }
func (d *denseRows) squaredNorm(i int) float64      { return d.norms[i] }
func (d *denseRows) offset(w []float64) float64     { return simd.Dot(w, d.centre) }
func (d *denseRows) dot(i int, w []float64) float64 { return simd.Dot(linalg.Row(d.Matrix, i), w) }

func (d *denseRows) addTo(w []float64, i int, weight float64) {
	simd.Axpy(weight, linalg.Row(d.Matrix, i), w)
}

// sparseRows are stored row after row.
type sparseRows struct {
	starts  []int
	columns []int32
	values  []float64
	norms   []float64
	size    int
}

// Sparse copies n rows, for the kernel factor·⟨x, z⟩. row returns the ascending indices and the values of one.
func Sparse(n int, row func(i int) ([]int, []float64), factor float64) Rows {
	s := &sparseRows{starts: make([]int, n+1), norms: make([]float64, n)}
	for i := range n {
		indices, _ := row(i)
		s.starts[i+1] = s.starts[i] + len(indices)
		if len(indices) > 0 {
			s.size = max(s.size, indices[len(indices)-1]+1)
		}
	}

	// Hashed features may have huge indices. Then only those that occur get a place in w.
	var used []int
	if s.size > 4*s.starts[n] {
		for i := range n {
			indices, _ := row(i)
			used = append(used, indices...)
		}
		slices.Sort(used)
		used = slices.Compact(used)
		s.size = len(used)
	}
	s.columns = make([]int32, s.starts[n])
	s.values = make([]float64, s.starts[n])
	inParts(n, 8*s.Entries(), func(_, from, to int) {
		for i := from; i < to; i++ {
			indices, values := row(i)
			columns, scaled := s.row(i)
			floats.ScaleTo(scaled, math.Sqrt(factor), values)
			s.norms[i] = simd.Dot(scaled, scaled)
			for k, j := range indices {
				if used != nil {
					j, _ = slices.BinarySearch(used, j)
				}
				columns[k] = int32(j)
			}
		}
	})
	return s
}

func (s *sparseRows) row(i int) ([]int32, []float64) {
	from, to := s.starts[i], s.starts[i+1]
	return s.columns[from:to], s.values[from:to]
}

func (s *sparseRows) width() int                { return s.size }
func (s *sparseRows) Entries() int              { return len(s.values) }
func (s *sparseRows) squaredNorm(i int) float64 { return s.norms[i] }
func (s *sparseRows) offset([]float64) float64  { return 0 }

func (s *sparseRows) dot(i int, w []float64) float64 {
	columns, values := s.row(i)
	var even, odd float64 // two sums, so that one addition need not wait for the last
	k := 1
	for ; k < len(columns); k += 2 {
		even += values[k-1] * w[columns[k-1]]
		odd += values[k] * w[columns[k]]
	}
	if k == len(columns) {
		even += values[k-1] * w[columns[k-1]]
	}
	return even + odd
}

func (s *sparseRows) addTo(w []float64, i int, weight float64) {
	columns, values := s.row(i)
	for k, j := range columns {
		w[j] += weight * values[k]
	}
}

// parts is the number of pieces that the rows are cut into. Each has its own sum, so it must not follow the cores.
const parts = 8

func inParts(n, work int, do func(part, from, to int)) {
	parallel.ForSized(parts, work, func(part int) { do(part, part*n/parts, (part+1)*n/parts) })
}

// dots sets each dst[i] to ⟨xᵢ, w⟩.
func dots(X Rows, w, dst []float64) {
	inParts(len(dst), 4*X.Entries(), func(_, from, to int) {
		for i := from; i < to; i++ {
			dst[i] = X.dot(i, w)
		}
	})
}

// combine returns Σ βᵢxᵢ.
func combine(X Rows, β []float64) []float64 {
	sums := make([][]float64, parts)
	inParts(len(β), 4*X.Entries(), func(part, from, to int) {
		sums[part] = make([]float64, X.width(), X.width()+16) // the spare room keeps the parts off one cache line
		for i := from; i < to; i++ {
			if β[i] != 0 {
				X.addTo(sums[part], i, β[i])
			}
		}
	})
	for _, sum := range sums[1:] {
		floats.Add(sums[0], sum)
	}
	return sums[0]
}

// GramTimes returns Kβ, for Kᵢⱼ = ⟨xᵢ, xⱼ⟩, in two passes over the rows.
func GramTimes(X Rows, β []float64) []float64 {
	product := make([]float64, len(β))
	dots(X, combine(X, β), product)
	return product
}
