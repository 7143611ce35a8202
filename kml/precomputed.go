package kml

import (
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Index is a row number of a [Precomputed] matrix.
type Index int

// Indices returns the sample 0, 1, …, n−1 for a [Precomputed] kernel.
func Indices(n int) []Index {
	X := make([]Index, max(n, 0))
	for i := range X {
		X[i] = Index(i)
	}
	return X
}

// Precomputed returns k(i, j) = K[i, j]. It copies K, which must be square and
// symmetric, and should cover the training and the test points alike.
func Precomputed(K mat.Matrix) Kernel[Index] {
	return newKernel[Index](func() *expr { return precomputed(GramOf(K).Dense().RawMatrix(), nil) })
}

// precomputed reads its values from K. source, unless nil, is the points that K came from.
func precomputed(K linalg.Matrix, source points) *expr {
	return &expr{
		kind: kindPrecomputed, numbers: K.Data, label: call("Precomputed", count(K.Rows, "row")), bounded: true,
		formula: write(atomLevel, "K[$x, $z]", "K_{$x, $z}"),
		prepare: func(X sample) points {
			p := &tablePoints{table: K, source: source, rows: make([]int, X.len())}
			for row, i := range X.list.([]Index) {
				if i < 0 || int(i) >= K.Rows {
					failf("row %d is index %d, but the precomputed matrix has only %s, counted from 0", row, i, count(K.Rows, "row"))
				}
				p.rows[row] = int(i)
			}
			return p
		},
	}
}

type tablePoints struct {
	table  linalg.Matrix
	source points
	rows   []int
}

// cost is high because a scattered read takes as long as dozens of multiplications.
func (p *tablePoints) cost() int { return 64 }

func (p *tablePoints) at(i int, z points, j int) float64 {
	return linalg.Row(p.table, p.rows[i])[z.(*tablePoints).rows[j]]
}

func (p *tablePoints) bind(columns []int) block {
	theirs := seq.Pick(p.rows, columns)
	// Picking a few entries from a row reads most of it from memory, and may cost more than computing them.
	if p.source != nil && (p.source.cost()+16)*len(theirs) < 16*min(p.table.Cols, 8*len(theirs)) {
		fill := p.source.bind(theirs)
		return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
			fill(dst, ld, p.source, seq.Pick(x.(*tablePoints).rows, rows), j0, j1)
		}
	}
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		for r, i := range rows {
			from, row := linalg.Row(p.table, x.(*tablePoints).rows[i]), dst[r*ld:][:j1-j0]
			for c, j := range theirs[j0:j1] {
				row[c] = from[j]
			}
		}
	}
}

// addRows is an smo.Kernel's AddRows. If the columns are most of the table's, it
// sums whole rows where they lie, so that the solver needs no copy of them.
func (p *tablePoints) addRows(g []float64, columns, rows []int, weight []float64) bool {
	if 2*len(columns) < p.table.Cols {
		return false
	}
	sum, whole := make([]float64, p.table.Cols), make([][]float64, len(rows))
	for k, i := range rows {
		whole[k] = linalg.Row(p.table, p.rows[i])
	}
	linalg.AddRows(sum, whole, weight)
	for j, i := range columns {
		g[j] += sum[p.rows[i]]
	}
	return true
}
