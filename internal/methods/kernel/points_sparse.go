package kernel

import (
	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// sparseDots prepares sparse vectors for their dot products.
func sparseDots(X []sample.SparseVec) *bagPoints[int] {
	sample.CheckSparse(X)
	bags := make([]bag[int], len(X))
	for i, x := range X {
		bags[i] = bag[int]{keys: x.Index, values: x.Value}
	}
	return &bagPoints[int]{bags: bags}
}

// sparseDistances expands ‖x − z‖² into dot products, and computes it again
// from the differences wherever that cancelled.
type sparseDistances struct {
	dots  *bagPoints[int]
	norms []float64 // squared
}

func newSparseDistances(X []sample.SparseVec) *sparseDistances {
	p := &sparseDistances{dots: sparseDots(X), norms: make([]float64, len(X))}
	for i := range X {
		p.norms[i] = p.dots.at(i, p.dots, i)
	}
	return p
}

func (p *sparseDistances) cost() int { return p.dots.cost() }

// at merges the two lists of indices.
func (p *sparseDistances) at(i int, other points, j int) (sum float64) {
	x := p.dots.bags[i]
	z := other.(*sparseDistances).dots.bags[j]
	a, b := 0, 0
	for a < len(x.keys) || b < len(z.keys) {
		switch {
		case b == len(z.keys) || a < len(x.keys) && x.keys[a] < z.keys[b]:
			sum += num.Square(x.values[a])
			a++
		case a == len(x.keys) || z.keys[b] < x.keys[a]:
			sum += num.Square(z.values[b])
			b++
		default:
			sum += num.Square(x.values[a] - z.values[b])
			a++
			b++
		}
	}
	return sum
}

func (p *sparseDistances) bind(columns []int) block {
	fill := p.dots.bind(columns)
	norms := seq.Pick(p.norms, columns)
	longest := num.MaxAbs(norms)
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		const keptShare = 0x1p-8 // below this share of the norms, more than 8 bits were lost
		other := x.(*sparseDistances)
		fill(dst, ld, other.dots, rows, j0, j1)
		for r, i := range rows {
			row := dst[r*ld:][:j1-j0]
			own := other.norms[i]
			floats.Scale(-2, row)
			cancelled := simd.Expand(row, norms[j0:], own, keptShare)
			mayOverflow := !num.Finite(4 * (own + longest))
			if !cancelled && !mayOverflow {
				continue
			}
			for c, norm := range norms[j0:j1] {
				if !(row[c] >= keptShare*(own+norm)) || !num.Finite(row[c]) {
					row[c] = other.at(i, p, columns[j0+c])
				}
			}
		}
	}
}
