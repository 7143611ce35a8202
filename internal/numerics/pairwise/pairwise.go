// Package pairwise computes blocks of dot products or squared distances
// between the rows of two samples.
//
// The rows of one [Sample] are packed once, as [Columns]. Any rows of another
// sample, or of the same one, can then be paired with a range of those columns.
package pairwise

import (
	"slices"
	"sync"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Align divides the first column of every block.
const Align = simd.TileColumns

// packedSize returns the number of floats that n rows of the given length take in whole panels.
func packedSize(n, length int) int { return (n + Align - 1) / Align * Align * length }

// Pack lays out the rows of Z, which are equally long, as the columns of a
// product. It uses buffer if that is large enough.
func Pack(Z [][]float64, buffer []float64) simd.Panels {
	if len(Z) == 0 {
		return simd.Panels{Data: buffer}
	}
	length := len(Z[0])
	p := simd.Panels{Data: buffer, Stride: Align, Step: length * Align}
	size := packedSize(len(Z), length)
	if size > len(buffer) {
		p.Data = mem.Floats(size)
	}
	// Four rows at a time make four adjacent entries. The last row fills up the last four.
	last := len(Z) - 1
	for j := 0; j < len(Z) && length > 0; j += 4 {
		a := Z[j][:length]
		b := Z[min(j+1, last)][:length]
		c := Z[min(j+2, last)][:length]
		d := Z[min(j+3, last)][:length]
		out := p.From(j).Data[j%Align:]
		for i := range a {
			four := (*[4]float64)(out[i*Align:])
			four[0], four[1], four[2], four[3] = a[i], b[i], c[i], d[i]
		}
	}
	return p
}

// A squared distance is either a sum of squared differences, or the expanded form
// ‖x‖² + ‖z‖² − 2⟨x,z⟩, which takes half the instructions but can cancel. Long rows
// near the origin get the expanded form, and each entry that lost more than 8 bits
// is then computed again as a sum.
const (
	longRow   = 24        // the least length for which the expanded form pays
	keptShare = 1.0 / 256 // an entry below this share of ‖x‖² + ‖z‖² has lost more than 8 bits
	hugeNorm  = 1e300     // from this squared norm on, the expanded form could overflow
)

// Sample is a list of equally long rows.
type Sample struct {
	Rows [][]float64

	once   sync.Once
	norms  []float64 // the rows' squared norms; nil if the rows are short
	expand bool      // whether the expanded form suits these rows
}

// measure sets s.norms and s.expand, the first time it is called.
func (s *Sample) measure() {
	s.once.Do(func() {
		if len(s.Rows) == 0 || len(s.Rows[0]) < longRow {
			return
		}
		s.norms = make([]float64, len(s.Rows))
		for i, x := range s.Rows {
			s.norms[i] = simd.Dot(x, x)
		}
		s.expand = s.rarelyCancels() && slices.Max(s.norms) < hugeNorm
	})
}

// rarelyCancels estimates, from some pairs of rows, whether the expanded form would
// come near to cancelling for at most an eighth of all pairs.
func (s *Sample) rarelyCancels() bool {
	const (
		probes    = 64 // about how many pairs are tried
		nearShare = 8 * keptShare
	)
	n := len(s.Rows)
	spacing := max(1, n/probes)
	cancelling := 0 // each probe stands for spacing rows
	for i := 0; i < n; i += spacing {
		other := s.Rows[(i+n/2)%n]
		if simd.SqDist(s.Rows[i], other) < nearShare*s.norms[i] {
			cancelling += spacing
		}
	}
	return cancelling <= n/8
}

// Columns is a part of a sample, ready to be paired with other rows.
type Columns struct {
	rows   [][]float64
	panels simd.Panels
	norms  []float64 // nil if the expanded form would overflow, or the rows are short
	expand bool      // as in their sample
}

// Columns prepares the given rows of s.
func (s *Sample) Columns(at []int) *Columns {
	s.measure()
	c := &Columns{rows: make([][]float64, len(at)), expand: s.expand}
	for j, i := range at {
		c.rows[j] = s.Rows[i]
		if s.norms != nil && s.norms[i] < hugeNorm {
			c.norms = append(c.norms, s.norms[i])
		}
	}
	if len(c.norms) < len(at) {
		c.norms = nil
	}
	if len(at) > 0 {
		c.pack()
	}
	return c
}

// pack sets c.panels from c.rows, in parallel.
func (c *Columns) pack() {
	const perTask = 8 * Align
	n := len(c.rows)
	length := len(c.rows[0])
	data := mem.Floats(packedSize(n, length))
	c.panels = simd.Panels{Data: data, Stride: Align, Step: Align * length}
	tasks := (n + perTask - 1) / perTask
	parallel.ForSized(tasks, 16*n*length, func(task int) {
		from := task * perTask
		to := min(from+perTask, n)
		Pack(c.rows[from:to], c.panels.From(from).Data)
	})
}

// Dots sets dst[r*ld+j-j0] to the dot product of X's row rows[r] and column j,
// for j0 ≤ j < j1. It panics unless j0 is a multiple of Align.
func (c *Columns) Dots(dst []float64, ld int, X *Sample, rows []int, j0, j1 int) {
	c.fill(simd.Products, 1, dst, ld, X, rows, j0, j1)
}

// Distances is Dots for squared distances.
func (c *Columns) Distances(dst []float64, ld int, X *Sample, rows []int, j0, j1 int) {
	X.measure()
	c.distances(X.expand, dst, ld, X, rows, j0, j1)
}

// Sums is Dots for any of the sums, but it never expands a squared distance.
func (c *Columns) Sums(op simd.Op, dst []float64, ld int, X *Sample, rows []int, j0, j1 int) {
	c.fill(op, 1, dst, ld, X, rows, j0, j1)
}

// DistancesTo sets dst to the squared distance between each column and row i of Z. They have the bits
// that Distances gives with the two samples the other way round.
func (c *Columns) DistancesTo(dst []float64, Z *Sample, i int) {
	Z.measure()
	c.distances(c.expand && Z.norms[i] < hugeNorm, dst, 0, Z, []int{i}, 0, len(dst))
}

func (c *Columns) distances(expand bool, dst []float64, ld int, X *Sample, rows []int, j0, j1 int) {
	if !expand || c.norms == nil {
		c.fill(simd.Distances, 1, dst, ld, X, rows, j0, j1)
		return
	}
	c.fill(simd.Products, -2, dst, ld, X, rows, j0, j1)
	for r, i := range rows {
		row := dst[r*ld:][:j1-j0]
		norm := X.norms[i]
		cancelled := simd.Expand(row, c.norms[j0:], norm, keptShare)
		if !cancelled {
			continue
		}
		for j, d := range row {
			if d < keptShare*(c.norms[j0+j]+norm) {
				row[j] = simd.SqDist(X.Rows[i], c.rows[j0+j])
			}
		}
	}
}

// fill sets the block that Dots describes to α·op(row, column). It takes the columns in
// bands and the terms of each sum in passes, both of a size that suits the CPU's caches.
func (c *Columns) fill(op simd.Op, α float64, dst []float64, ld int, X *Sample, rows []int, j0, j1 int) {
	if j0%Align != 0 {
		panic("pairwise: unaligned block")
	}
	const (
		maxDepth   = 128      // a panel this deep fits the first-level cache
		bandFloats = 24 << 10 // this much of the columns stays in the second-level cache while X goes by
	)
	length := c.panels.Step / Align
	passes := max(1, (length+maxDepth-1)/maxDepth)
	depth := max(1, (length+passes-1)/passes)
	width := Align * (bandFloats / Align / depth)
	var group [simd.TileRows][]float64
	for j := j0; j < j1; j += width {
		columns := min(width, j1-j)
		for k := 0; k < max(length, 1); k += depth { // empty rows still need a pass, to write zeros
			panels := c.panels.From(j)
			panels.Data = panels.Data[k*Align:]
			end := min(k+depth, length)
			add := k > 0
			for r := 0; r < len(rows); r += len(group) {
				count := min(len(group), len(rows)-r)
				for g := range count {
					group[g] = X.Rows[rows[r+g]][k:end]
				}
				simd.Multiply(op, α, group[:count], panels, add, dst[r*ld+j-j0:], ld, columns)
			}
		}
	}
}
