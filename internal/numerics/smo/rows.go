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

const (
	tileRows    = 48
	tileColumns = 8 * pairwise.Align
	storingCost = 64 // of an entry in fresh pages, in the units of Kernel.Cost
)

type tile struct {
	values []float64
	rows   [][]float64
}

var tiles = sync.Pool{New: func() any {
	values := mem.Floats(tileRows * tileColumns)
	return &tile{values, slices.Collect(slices.Chunk(values, tileColumns))}
}}

// bound returns the kernel's block over the view's points.
func (v *view) bound() Block {
	if v.block == nil {
		v.block = v.kernel.Bind(v.points)
	}
	return v.block
}

// work is the cost of computing so many rows, for parallel.ForSized.
func (v *view) work(rows int) int { return rows * len(v.points) * (v.kernel.Cost + 16) }

// inherit copies rows, which have been admitted and have a source, into the cache.
func (v *view) inherit(rows ...int) {
	parallel.ForSized(len(rows), 16*len(v.points)*len(rows), func(n int) {
		from, at := v.source(rows[n])
		row := v.row[rows[n]][:len(at)]
		for k, j := range at {
			row[k] = from[j]
		}
	})
}

// load computes and caches some rows of a small view that it lacks.
func (v *view) load(rows []int) {
	const width = 2 * tileColumns
	n, block, points, all := len(v.points), v.bound(), seq.Pick(v.points, rows), v.place(rows...)
	parallel.ForSized((n+width-1)/width, v.work(len(rows)), func(band int) {
		block(all[band*width:], v.stride(), points, band*width, min(n, (band+1)*width))
	})
}

// loadAll fills the empty cache of a small view: it computes one triangle, and mirrors it.
func (v *view) loadAll(poll func()) {
	const height = 2 * pairwise.Align
	n, block := len(v.points), v.bound()
	K := linalg.Matrix{Rows: n, Cols: n, Stride: v.stride(), Data: v.place(seq.UpTo(n)...)}
	stripes := (n + height - 1) / height
	parallel.ForSized(stripes, v.work(n/2), func(task int) {
		poll()
		i := (stripes - 1 - task) * height
		rows := min(height, n-i)
		block(K.Data[i*K.Stride:], K.Stride, v.points[i:i+rows], 0, i+rows)
		linalg.TransposeInto(linalg.View(K, 0, i, i, rows), linalg.View(K, i, 0, rows, i))
	})
}

// worthKeeping reports whether computing row i has by now cost as much as
// storing it would. Storing is dear in a large view, where it needs fresh pages.
func (v *view) worthKeeping(i int) bool {
	return len(v.points) <= 2*directSize || int(v.use[i].count)*(v.kernel.Cost+4) >= storingCost
}

// accumulate adds Σₖ weight[k]·(row rows[k]) to g. The rows that are cached are
// read; the others are computed in tiles.
func (v *view) accumulate(g []float64, rows []int, weight []float64, poll func()) {
	if add := v.kernel.AddRows; add != nil && len(v.points) > directSize && add(g, v.points, seq.Pick(v.points, rows), weight) {
		return
	}
	v.now++
	for _, i := range rows {
		v.use[i] = usage{v.use[i].count + 1, int32(v.now)}
	}
	var inherited []int
	cached, missing := make([]int, 0, len(rows)), make([]int, 0, len(rows)) // places in rows
	for k, i := range rows {
		known := v.row[i] != nil
		if !known && v.worthKeeping(i) && v.admit(i) {
			if from, _ := v.source(i); from != nil {
				inherited, known = append(inherited, i), true
			}
		}
		if known {
			cached = append(cached, k)
		} else {
			missing = append(missing, k)
		}
	}
	v.inherit(inherited...)
	linalg.AddRows(g, seq.Pick(v.row, seq.Pick(rows, cached)), seq.Pick(weight, cached))
	if len(missing) > 0 {
		v.addComputed(g, seq.Pick(rows, missing), seq.Pick(weight, missing), poll)
	}
}

// addComputed is accumulate for rows that are not known. It stores those that were admitted.
func (v *view) addComputed(g []float64, rows []int, weight []float64, poll func()) {
	n, block, points := len(v.points), v.bound(), seq.Pick(v.points, rows)
	width := tileColumns * min(8, 1+n/(16*tileColumns))
	parallel.ForSized((n+width-1)/width, v.work(len(rows)), func(band int) {
		t := tiles.Get().(*tile)
		defer tiles.Put(t)
		end := min(n, (band+1)*width)
		for j0 := band * width; j0 < end; j0 += tileColumns {
			poll()
			j1 := min(end, j0+tileColumns)
			for k := 0; k < len(rows); k += tileRows {
				count := min(tileRows, len(rows)-k)
				block(t.values, tileColumns, points[k:k+count], j0, j1)
				simd.Combine(weight[k:], t.rows[:count], 0, g[j0:j1])
				for r, i := range rows[k : k+count] {
					if v.row[i] != nil {
						copy(v.row[i][j0:j1], t.rows[r])
					}
				}
			}
		}
	})
}
