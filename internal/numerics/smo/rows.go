package smo

import (
	"slices"
	"sync"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/pairwise"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// This file fills a view's cache and multiplies by its rows.

// The size of a tile.
const (
	tileRows    = 48
	tileColumns = 8 * pairwise.Align

	// The most rows and columns of a Wide kernel's tile.
	wideRows    = 2 * simd.TileRows
	wideColumns = 24 * tileColumns
)

// Rough costs of one entry, in the units of Kernel.Cost.
const (
	entryOverhead = 16 // of computing it, beyond Kernel.Cost, when deciding how to share work or copy rows
	leastCost     = 4  // the same, when deciding whether to cache a row
	copyingCost   = 16 // of gathering it from an ancestor's row
	storingCost   = 64 // of writing it to fresh pages
)

// tile is scratch space for a block of kernel values.
type tile struct {
	values []float64
	rows   [][]float64 // values, cut into rows
}

func newTile(rows, columns int) *tile {
	values := mem.Floats(rows * columns)
	return &tile{values: values, rows: slices.Collect(slices.Chunk(values, columns))}
}

var (
	tiles     = sync.Pool{New: func() any { return newTile(tileRows, tileColumns) }}
	wideTiles = sync.Pool{New: func() any { return newTile(wideRows, wideColumns+lineFloats) }}
)

// boundBlock returns the kernel's block, with the view's points as its columns.
func (v *view) boundBlock() Block {
	if v.block == nil {
		v.block = v.kernel.Bind(v.points)
	}
	return v.block
}

// work is the cost of computing so many rows, for parallel.ForSized.
func (v *view) work(rows int) int { return rows * len(v.points) * (v.kernel.Cost + entryOverhead) }

// inherit copies rows from the ancestors' caches. Each must have been admitted
// and must have a source.
func (v *view) inherit(rows ...int) {
	parallel.ForSized(len(rows), copyingCost*len(v.points)*len(rows), func(task int) {
		from, at := v.source(rows[task])
		row := v.row[rows[task]][:len(at)]
		for k, j := range at {
			row[k] = from[j]
		}
	})
}

// load computes and caches rows that a small view lacks.
func (v *view) load(rows []int) {
	const width = 2 * tileColumns // the columns of a task
	n := len(v.points)
	block := v.boundBlock()
	points := seq.Pick(v.points, rows)
	dst := v.allocate(rows...)
	bands := (n + width - 1) / width
	parallel.ForSized(bands, v.work(len(rows)), func(band int) {
		j0 := band * width
		j1 := min(n, j0+width)
		block(dst[j0:], v.stride(), points, j0, j1)
	})
}

// loadAll fills the empty cache of a small view: it computes one triangle, and mirrors it.
func (v *view) loadAll(poll func()) {
	const height = 2 * pairwise.Align // the rows of a task
	n := len(v.points)
	block := v.boundBlock()
	data := v.allocate(seq.UpTo(n)...)
	K := linalg.Matrix{Rows: n, Cols: n, Stride: v.stride(), Data: data}
	stripes := (n + height - 1) / height
	parallel.ForSized(stripes, v.work(n/2), func(task int) {
		poll()
		i := (stripes - 1 - task) * height // the widest stripes go first, so that the cores end together
		rows := min(height, n-i)
		block(K.Data[i*K.Stride:], K.Stride, v.points[i:i+rows], 0, i+rows)
		left := linalg.View(K, i, 0, rows, i)
		above := linalg.View(K, 0, i, i, rows)
		linalg.TransposeInto(above, left)
	})
}

// worthCaching reports whether computing row i has by now cost as much as storing
// it would. Storing is costly only in a view of many points, where it needs fresh pages.
func (v *view) worthCaching(i int) bool {
	spent := int(v.usage[i].count) * (v.kernel.Cost + leastCost)
	return len(v.points) <= 2*directSize || spent >= storingCost
}

// accumulate adds Σₖ weight[k]·(row rows[k]) to dst. The rows that are cached are
// read; the others are computed in tiles.
func (v *view) accumulate(dst []float64, rows []int, weight []float64, poll func()) {
	if v.kernel.AddRows != nil && len(v.points) > directSize {
		added := v.kernel.AddRows(dst, v.points, seq.Pick(v.points, rows), weight)
		if added {
			return
		}
	}
	v.products++
	for _, i := range rows {
		v.usage[i].count++
		v.usage[i].last = int32(v.products)
	}
	known, missing := v.fetch(rows)
	knownRows := seq.Pick(v.row, seq.Pick(rows, known))
	linalg.AddRows(dst, knownRows, seq.Pick(weight, known))
	if len(missing) > 0 {
		v.addComputed(dst, seq.Pick(rows, missing), seq.Pick(weight, missing), poll)
	}
}

// fetch admits those of the rows that are worth caching, and copies what it can of
// them from the ancestors. It returns the places in rows of those whose values are
// now in the cache, and of those that must be computed.
func (v *view) fetch(rows []int) (known, missing []int) {
	known = make([]int, 0, len(rows))
	missing = make([]int, 0, len(rows))
	var inherited []int
	for k, i := range rows {
		if v.row[i] != nil {
			known = append(known, k)
			continue
		}
		admitted := false
		if v.worthCaching(i) {
			admitted = v.admit(i)
		}
		if admitted && v.canInherit(i) {
			inherited = append(inherited, i)
			known = append(known, k)
		} else {
			missing = append(missing, k)
		}
	}
	v.inherit(inherited...)
	return known, missing
}

// addComputed is accumulate for rows that must be computed. It stores those that were admitted.
func (v *view) addComputed(dst []float64, rows []int, weight []float64, poll func()) {
	// A task is a band of columns, some tiles wide.
	const (
		wantedBands  = 16
		maxBandTiles = 8
	)
	n := len(v.points)
	block := v.boundBlock()
	points := seq.Pick(v.points, rows)
	width := tileColumns * min(maxBandTiles, 1+n/(wantedBands*tileColumns))
	pool := &tiles
	if v.kernel.Wide { // one tile a band, and as many bands for each core
		pool = &wideTiles
		bands := parallel.Workers() * (1 + n/(parallel.Workers()*wideColumns))
		width = (n/bands/pairwise.Align + 1) * pairwise.Align
	}
	bands := (n + width - 1) / width
	parallel.ForSized(bands, v.work(len(rows)), func(band int) {
		t := pool.Get().(*tile)
		defer pool.Put(t)
		height, length := len(t.rows), len(t.rows[0])
		end := min(n, (band+1)*width)
		for j0 := band * width; j0 < end; j0 += length {
			poll()
			j1 := min(end, j0+length)
			for k := 0; k < len(rows); k += height {
				count := min(height, len(rows)-k)
				block(t.values, length, points[k:k+count], j0, j1)
				simd.Combine(weight[k:], t.rows[:count], 0, dst[j0:j1])
				for r, i := range rows[k : k+count] {
					if v.row[i] != nil {
						copy(v.row[i][j0:j1], t.rows[r])
					}
				}
			}
		}
	})
}
