// Package pairwise computes blocks of dot products or squared distances
// between the rows of two samples.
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

// Pack lays out the rows of Z, which are equally long, as the columns of a
// product. It uses buffer if that is large enough.
func Pack(Z [][]float64, buffer []float64) simd.Panels {
	if len(Z) == 0 {
		return simd.Panels{Data: buffer}
	}
	k := len(Z[0])
	p := simd.Panels{Data: buffer, Stride: Align, Step: k * Align}
	if size := (len(Z) + Align - 1) / Align * p.Step; size > len(buffer) {
		p.Data = mem.Floats(size)
	}
	for j := 0; j < len(Z) && k > 0; j += 4 {
		last := len(Z) - 1
		a, b, c, d := Z[j][:k], Z[min(j+1, last)][:k], Z[min(j+2, last)][:k], Z[min(j+3, last)][:k]
		out := p.From(j).Data[j%Align:]
		for i := range a {
			four := (*[4]float64)(out[i*Align:])
			four[0], four[1], four[2], four[3] = a[i], b[i], c[i], d[i]
		}
	}
	return p
}

// A distance is either a sum of squared differences, or the expanded form
// ‖x‖² + ‖z‖² − 2⟨x,z⟩, which takes half the instructions but cancels. Long rows
// near the origin get the second, and each entry that lost more than 8 bits is
// then computed again by the first.
const (
	longRow   = 24
	keptShare = 1.0 / 256
	hugeNorm  = 1e300
)

// Sample is a list of equally long rows.
type Sample struct {
	Rows [][]float64

	once   sync.Once
	norms  []float64 // squared, of long rows
	expand bool      // the expanded form suits these rows
}

func (s *Sample) measure() {
	s.once.Do(func() {
		n := len(s.Rows)
		if n == 0 || len(s.Rows[0]) < longRow {
			return
		}
		s.norms = make([]float64, n)
		probe, cancelling := max(1, n/64), 0
		for i, x := range s.Rows {
			s.norms[i] = simd.Dot(x, x)
			if i%probe == 0 && simd.SqDist(x, s.Rows[(i+n/2)%n]) < 8*keptShare*s.norms[i] {
				cancelling += probe
			}
		}
		s.expand = cancelling <= n/8 && slices.Max(s.norms) < hugeNorm
	})
}

// Columns is a part of a sample, ready to be paired with other rows.
type Columns struct {
	rows   [][]float64
	panels simd.Panels
	norms  []float64 // nil if the expanded form would overflow, or the rows are short
}

// Columns prepares the given rows of s.
func (s *Sample) Columns(at []int) *Columns {
	s.measure()
	c := &Columns{rows: make([][]float64, len(at))}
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
		const part = 8 * Align
		width := len(c.rows[0])
		c.panels = simd.Panels{Data: mem.Floats((len(at) + Align - 1) / Align * Align * width), Stride: Align, Step: Align * width}
		parallel.ForSized((len(at)+part-1)/part, 16*len(at)*width, func(n int) {
			Pack(c.rows[n*part:min((n+1)*part, len(at))], c.panels.From(n*part).Data)
		})
	}
	return c
}

// Dots sets dst[r*ld+j-j0] to the dot product of X's row rows[r] and column j,
// for j0 ≤ j < j1.
func (c *Columns) Dots(dst []float64, ld int, X *Sample, rows []int, j0, j1 int) {
	c.fill(simd.Products, 1, dst, ld, X, rows, j0, j1)
}

// Distances is Dots for squared distances.
func (c *Columns) Distances(dst []float64, ld int, X *Sample, rows []int, j0, j1 int) {
	if X.measure(); !X.expand || c.norms == nil {
		c.fill(simd.Distances, 1, dst, ld, X, rows, j0, j1)
		return
	}
	c.fill(simd.Products, -2, dst, ld, X, rows, j0, j1)
	for r, i := range rows {
		row, own := dst[r*ld:][:j1-j0], X.norms[i]
		if !simd.Expand(row, c.norms[j0:], own, keptShare) {
			continue
		}
		for j, d := range row {
			if d < keptShare*(c.norms[j0+j]+own) {
				row[j] = simd.SqDist(X.Rows[i], c.rows[j0+j])
			}
		}
	}
}

func (c *Columns) fill(op simd.Op, α float64, dst []float64, ld int, X *Sample, rows []int, j0, j1 int) {
	if j0%Align != 0 {
		panic("pairwise: unaligned block")
	}
	const deepest = 128     // a panel this deep fits the first-level cache
	const cached = 24 << 10 // floats of the columns that stay in the second-level cache while X goes by
	length := c.panels.Step / Align
	passes := max(1, (length+deepest-1)/deepest)
	depth := max(1, (length+passes-1)/passes)
	width := Align * (cached / Align / depth)
	var group [simd.TileRows][]float64
	for j := j0; j < j1; j += width {
		for k := 0; k < max(length, 1); k += depth {
			panels := c.panels.From(j)
			panels.Data = panels.Data[k*Align:]
			for r := 0; r < len(rows); r += len(group) {
				count := min(len(group), len(rows)-r)
				for g := range count {
					group[g] = X.Rows[rows[r+g]][k:min(k+depth, length)]
				}
				simd.Multiply(op, α, group[:count], panels, k > 0, dst[r*ld+j-j0:], ld, min(width, j1-j))
			}
		}
	}
}
