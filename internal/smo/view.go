package smo

import (
	"slices"
	"sync"

	"github.com/kernelbook/kernelbook/internal/mem"
	"github.com/kernelbook/kernelbook/internal/pairwise"
	"github.com/kernelbook/kernelbook/internal/parallel"
	"github.com/kernelbook/kernelbook/internal/simd"
)

const (
	slabSize    = 1 << 18 // floats; the cache grows by slabs, which solvers pass on
	tileRows    = 48
	tileColumns = 16 * pairwise.Align
	costly      = 64 // above this Cost, computing an entry is far dearer than storing it
	staleAfter  = 16 // a row unused for this many products may be evicted
)

var (
	slabs = sync.Pool{New: func() any { return (*[slabSize]float64)(mem.Floats(slabSize)) }}
	tiles = sync.Pool{New: func() any { return (*[tileRows * tileColumns]float64)(mem.Floats(tileRows * tileColumns)) }}
)

// view is the kernel matrix of some of the points, with a cache of its rows.
type view struct {
	kernel *Kernel
	points []int
	block  Block // bound on first use
	parent *view
	at     []int // where the points are in the parent

	row    [][]float64 // nil if not cached
	used   []int       // the product that last asked for each row; 0 for none
	now    int         // products so far
	held   []int       // the cached rows
	hand   int         // where in held the search for a stale row goes on
	budget int         // floats that this view and those below it may hold
	spare  []float64
	pooled []*[slabSize]float64

	scratch []int
}

func newView(k *Kernel, points []int, budget int) *view {
	n := len(points)
	return &view{kernel: k, points: points, budget: budget, row: make([][]float64, n), used: make([]int, n)}
}

func newRoot(k Kernel, budget int) *view {
	points := make([]int, len(k.Diagonal))
	for i := range points {
		points[i] = i
	}
	return newView(&k, points, budget)
}

// restrict returns the view of the points at the given places. v must not be
// used again until that one is released.
func (v *view) restrict(at []int) *view {
	sub := newView(v.kernel, pick(v.points, at), v.budget-len(v.held)*v.stride())
	sub.parent, sub.at = v, at
	return sub
}

// release empties the cache.
func (v *view) release() {
	for _, slab := range v.pooled {
		slabs.Put(slab)
	}
	clear(v.row)
	v.pooled, v.spare, v.held, v.hand = nil, nil, nil, 0
}

// stride is a row's length in whole cache lines.
func (v *view) stride() int { return (len(v.points) + 7) &^ 7 }

// admit finds room for row i, whose values the caller must then write. A small
// view always has room. A large one leaves a quarter of its budget to the views
// below it, and never evicts a row that is in use: cycling through more rows
// than fit would otherwise lose them all.
func (v *view) admit(i int) bool {
	n, stride := len(v.points), v.stride()
	if n > directSize && (len(v.held)+1)*stride > v.budget/4*3 {
		return v.evictFor(i)
	}
	if len(v.spare) < stride {
		switch {
		case stride > slabSize:
			v.spare = mem.Floats(stride)
		case n <= 64:
			v.spare = make([]float64, n*stride)
		default:
			slab := slabs.Get().(*[slabSize]float64)
			v.pooled, v.spare = append(v.pooled, slab), slab[:]
		}
	}
	v.row[i], v.spare = v.spare[:n:n], v.spare[stride:]
	v.held = append(v.held, i)
	return true
}

func (v *view) evictFor(i int) bool {
	for range min(len(v.held), 8) {
		v.hand = (v.hand + 1) % len(v.held)
		if old := v.held[v.hand]; v.used[old] < v.now-staleAfter {
			v.row[i], v.row[old], v.held[v.hand] = v.row[old], nil, i
			return true
		}
	}
	return false
}

// inherit copies row i from a larger view that holds it, if that is cheaper
// than computing it, and reports whether it did.
func (v *view) inherit(i int) bool {
	if v.parent == nil {
		return false
	}
	from, at := v.parent.row[v.at[i]], v.at
	if from == nil {
		root := v.parent
		for root.parent != nil {
			root = root.parent
		}
		from, at = root.row[v.points[i]], v.points
	}
	if from == nil || v.kernel.Cost < costly && len(from) > 4*len(at) || !v.admit(i) {
		return false
	}
	row := v.row[i]
	for k, j := range at {
		row[k] = from[j]
	}
	return true
}

// load caches the given rows of a small view.
func (v *view) load(rows []int) {
	var missing []int
	for _, i := range rows {
		if v.row[i] == nil && !v.inherit(i) && v.admit(i) {
			missing = append(missing, i)
		}
	}
	v.compute(missing, 0, func() {}, func(int, int, []float64) {}, func(int, int) {})
}

// accumulate adds Σₖ weight[k]·(row rows[k]) to g. The rows that are cached
// are read; the others are computed in tiles and, if they seem worth it, kept:
// a cheap row the second time it is asked for, a costly one at once.
func (v *view) accumulate(g []float64, rows []int, weight []float64, poll func()) {
	v.now++
	again := make([]bool, len(rows))
	for k, i := range rows {
		again[k], v.used[i] = v.used[i] > 0, v.now
	}
	var missing []int
	var cached [][]float64
	var missingWeight, cachedWeight []float64
	for k, i := range rows {
		if v.row[i] != nil || v.inherit(i) {
			cached, cachedWeight = append(cached, v.row[i]), append(cachedWeight, weight[k])
			continue
		}
		missing, missingWeight = append(missing, i), append(missingWeight, weight[k])
		if again[k] || v.kernel.Cost >= costly || len(g) <= directSize {
			v.admit(i)
		}
	}
	v.compute(missing, len(cached), poll,
		func(k, j0 int, values []float64) { simd.Axpy(missingWeight[k], values, g[j0:j0+len(values)]) },
		func(j0, j1 int) {
			for k, row := range cached {
				simd.Axpy(cachedWeight[k], row[j0:j1], g[j0:j1])
			}
		})
}

// compute works through the columns in bands, in parallel if that pays. In
// each it calls band, which reads the given number of cached rows, and then
// computes the missing rows, stores those that were admitted, and shows the
// values of the kth from column j0 on to piece.
func (v *view) compute(missing []int, cached int, poll func(), piece func(k, j0 int, values []float64), band func(j0, j1 int)) {
	if len(missing) > 0 && v.block == nil {
		v.block = v.kernel.Bind(v.points)
	}
	n, points := len(v.points), pick(v.points, missing)
	width := tileColumns * min(8, 1+n/(8*tileColumns))
	task := func(b int) {
		tile := tiles.Get().(*[tileRows * tileColumns]float64)
		defer tiles.Put(tile)
		end := min(n, (b+1)*width)
		band(b*width, end)
		for j0 := b * width; j0 < end; j0 += tileColumns {
			j1, k := min(end, j0+tileColumns), 0
			for batch := range slices.Chunk(points, tileRows) {
				poll()
				v.block(tile[:], tileColumns, batch, j0, j1)
				for r := range batch {
					values := tile[r*tileColumns:][:j1-j0]
					if row := v.row[missing[k]]; row != nil {
						copy(row[j0:], values)
					}
					piece(k, j0, values)
					k++
				}
			}
		}
	}
	parallel.ForSized((n+width-1)/width, n*(len(missing)*(v.kernel.Cost+16)+8*cached), task)
}
