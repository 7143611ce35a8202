package kernel

import (
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// points is a sample as one kernel has prepared it. It is safe for concurrent use.
// Wherever two points meet, the same kernel has prepared both.
type points interface {
	// at returns the kernel's value at point i and point j of z.
	at(i int, z points, j int) float64
	// bind gets the given points ready to be the columns of many blocks.
	bind(columns []int) block
	// cost is roughly the number of multiplications in one value.
	cost() int
}

// block sets dst[r*ld+j-j0] to the kernel's value at point rows[r] of x and
// bound column j, for j0 ≤ j < j1. j0 is a multiple of pairwise.Align.
type block func(dst []float64, ld int, x points, rows []int, j0, j1 int)

// entrywise is the bind of points that have no faster way than at.
func entrywise(z points, columns []int) block {
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		for r, i := range rows {
			for c, j := range columns[j0:j1] {
				dst[r*ld+c] = x.at(i, z, j)
			}
		}
	}
}

// mappedPoints applies a function to each value of other points.
type mappedPoints struct {
	inner points
	apply func(row []float64)
}

// mapped returns the points whose values are those of inner, changed in place by apply.
func mapped(inner points, apply func(row []float64)) points {
	return &mappedPoints{inner: inner, apply: apply}
}

func (p *mappedPoints) cost() int { return p.inner.cost() + 4 }

func (p *mappedPoints) at(i int, z points, j int) float64 {
	value := []float64{p.inner.at(i, z.(*mappedPoints).inner, j)}
	p.apply(value)
	return value[0]
}

func (p *mappedPoints) bind(columns []int) block {
	fill := p.inner.bind(columns)
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		fill(dst, ld, x.(*mappedPoints).inner, rows, j0, j1)
		for r := range rows {
			p.apply(dst[r*ld:][:j1-j0])
		}
	}
}

// decay returns the function that replaces each v by exp(−rate·v).
func decay(rate float64) func(row []float64) {
	return func(row []float64) { simd.Exp(row, row, -rate) }
}

// joinedPoints combines the values of two kernels.
type joinedPoints struct {
	a, b points
	join func(dst, other []float64)
}

func (p *joinedPoints) cost() int { return p.a.cost() + p.b.cost() + 4 }

func (p *joinedPoints) at(i int, z points, j int) float64 {
	other := z.(*joinedPoints)
	values := []float64{p.a.at(i, other.a, j), p.b.at(i, other.b, j)}
	p.join(values[:1], values[1:])
	return values[0]
}

func (p *joinedPoints) bind(columns []int) block {
	fillA := p.a.bind(columns)
	fillB := p.b.bind(columns)
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		other := x.(*joinedPoints)
		width := j1 - j0
		fillA(dst, ld, other.a, rows, j0, j1)
		mem.WithScratch(len(rows)*width, func(second []float64) {
			fillB(second, width, other.b, rows, j0, j1)
			for r := range rows {
				p.join(dst[r*ld:][:width], second[r*width:][:width])
			}
		})
	}
}
