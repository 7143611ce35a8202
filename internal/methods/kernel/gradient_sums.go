package kernel

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Derivatives computes sums of a kernel's derivatives by some of its Params. Each method
// returns a sum for each of those, in their order. No sum depends on the number of cores.
type Derivatives struct {
	Kernel *Kernel
	Places []int // in the kernel's Params
	Poll   linalg.Poll
}

// The shape of a tile, of which a few fit the second-level cache.
const tileRows, tileColumns = BlockRows, 2 * BlockColumns

// sum runs tasks that each add to a gradient of their own, and adds those up in order.
func (d Derivatives) sum(tasks int, task func(n int, g *gradient, arena *mem.Arena)) []float64 {
	wanted := make([]bool, len(d.Kernel.Params()))
	for _, place := range d.Places {
		wanted[place] = true
	}
	sums := make([][]float64, tasks)
	parallel.For(tasks, func(n int) {
		d.Poll(0)
		g, _ := newGradient(d.Kernel, wanted)
		mem.WithArena(func(arena *mem.Arena) { task(n, g, arena) })
		g.each(func(sum *float64, _ bool) { sums[n] = append(sums[n], *sum) })
	})
	total := make([]float64, len(d.Places))
	for _, sum := range sums {
		floats.Add(total, seq.Pick(sum, d.Places))
	}
	return total
}

// OfCross returns Σᵢⱼ Wᵢⱼ·∂k(xᵢ, zⱼ)/∂θ.
func (d Derivatives) OfCross(X, Z sample.Sample, W linalg.Matrix) []float64 {
	stripes := slices.Collect(slices.Chunk(seq.UpTo(W.Rows), tileRows))
	bands := slices.Collect(slices.Chunk(seq.UpTo(W.Cols), tileColumns))
	return d.sum(len(stripes)*len(bands), func(n int, g *gradient, arena *mem.Arena) {
		rows, columns := stripes[n/len(bands)], bands[n%len(bands)]
		weights := linalg.Over(arena.Floats(len(rows)*len(columns)), len(columns))
		for r, i := range rows {
			copy(linalg.Row(weights, r), linalg.Row(W, i)[columns[0]:])
		}
		g.add(tile{X: X.Pick(rows), Z: Z.Pick(columns), W: weights, arena: arena})
	})
}

// OfGram returns Σᵢⱼ Wᵢⱼ·∂k(xᵢ, xⱼ)/∂θ. It visits one triangle, and counts twice what is off the diagonal.
func (d Derivatives) OfGram(X sample.Sample, W *linalg.Sym) []float64 {
	type place struct{ rows, columns []int }
	var tiles []place
	for rows := range slices.Chunk(seq.UpTo(W.N), tileRows) {
		for columns := range slices.Chunk(seq.UpTo(rows[len(rows)-1]+1), tileColumns) {
			tiles = append(tiles, place{rows: rows, columns: columns})
		}
	}
	return d.sum(len(tiles), func(n int, g *gradient, arena *mem.Arena) {
		rows, columns := tiles[n].rows, tiles[n].columns
		weights := linalg.Over(arena.Floats(len(rows)*len(columns)), len(columns))
		for r, i := range rows {
			row := linalg.Row(weights, r)
			copied := copy(row, W.Row(i)[min(columns[0], i+1):])
			clear(row[copied:])
			floats.Scale(2, row)
			onDiagonal := i - columns[0]
			if onDiagonal >= 0 && onDiagonal < len(row) {
				row[onDiagonal] /= 2
			}
		}
		g.add(tile{X: X.Pick(rows), Z: X.Pick(columns), W: weights, arena: arena})
	})
}

// OfDiagonal returns Σᵢ wᵢ·∂k(xᵢ, xᵢ)/∂θ.
func (d Derivatives) OfDiagonal(X sample.Sample, w []float64) []float64 {
	parts := slices.Collect(slices.Chunk(seq.UpTo(len(w)), 8*tileRows))
	return d.sum(len(parts), func(n int, g *gradient, _ *mem.Arena) {
		g.addDiagonal(X.Pick(parts[n]), seq.Pick(w, parts[n]), nil)
	})
}
