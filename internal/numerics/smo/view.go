package smo

import (
	"slices"
	"sync"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

const (
	slabSize     = 1 << 18 // floats; the cache grows by slabs, which one solver passes on to the next
	slabsAtOnce  = 8       // slabs allocated together, because only a large array gets huge pages
	lineFloats   = 8       // floats in a line of the CPU's cache
	staleAfter   = 16      // a row unused for this many products may be evicted
	evictionScan = 8       // cached rows examined in one search for a stale one
)

// slabs holds the slabs that no view is using.
var slabs sync.Pool

// newSlab returns a slab, which is not zeroed.
func newSlab() *[slabSize]float64 {
	slab, ok := slabs.Get().(*[slabSize]float64)
	if ok {
		return slab
	}
	all := mem.Floats(slabsAtOnce * slabSize)
	for spare := range slices.Chunk(all[slabSize:], slabSize) {
		slabs.Put((*[slabSize]float64)(spare))
	}
	return (*[slabSize]float64)(all)
}

// view is the kernel matrix of some of the points, with a cache of its rows.
// It is called small if it has at most directSize points, and large otherwise.
type view struct {
	kernel    *Kernel
	points    []int      // as the kernel numbers them
	block     Block      // bound on first use
	ancestors []ancestor // the larger views whose cached rows are worth copying from

	row      [][]float64          // nil if not cached
	usage    []usage              // of each row
	products int                  // calls of accumulate so far: the clock by which rows go stale
	cached   []int                // the rows in the cache
	cursor   int                  // where in cached the search for a stale row goes on
	budget   int                  // floats that this view and those restricted from it may hold
	spare    []float64            // memory that no row has yet
	pooled   []*[slabSize]float64 // the slabs to give back on release

	scratch []int // reused by level.active
}

// ancestor is a larger view, and where the points of a smaller one are in it.
type ancestor struct {
	*view
	at []int
}

// usage says how many products have asked for a row, and which did last.
type usage struct{ count, last int32 }

func newView(k *Kernel, points []int, budget int) *view {
	return &view{
		kernel: k,
		points: points,
		budget: budget,
		row:    make([][]float64, len(points)),
		usage:  make([]usage, len(points)),
	}
}

// restrict returns the view of the points at the given places. v must not be
// used again until that one is released.
func (v *view) restrict(at []int) *view {
	budgetLeft := v.budget - len(v.cached)*v.stride()
	sub := newView(v.kernel, seq.Pick(v.points, at), budgetLeft)

	// Copying from a longer row reads most of it, which pays only if it is not much
	// longer. The more an entry costs to compute, the longer the row may be.
	longest := len(at) * (2 + v.kernel.Cost/entryOverhead)
	if len(v.points) <= longest {
		sub.ancestors = []ancestor{{view: v, at: at}}
	}
	for _, a := range v.ancestors {
		if len(a.points) <= longest {
			sub.ancestors = append(sub.ancestors, ancestor{view: a.view, at: seq.Pick(a.at, at)})
		}
	}
	return sub
}

// source returns an ancestor's cached row that holds the values of row i, and
// their places in it. It returns nil if there is none.
func (v *view) source(i int) (from []float64, at []int) {
	for _, a := range v.ancestors {
		from = a.row[a.at[i]]
		if from != nil {
			return from, a.at
		}
	}
	return nil, nil
}

// canInherit reports whether row i can be copied from an ancestor.
func (v *view) canInherit(i int) bool {
	from, _ := v.source(i)
	return from != nil
}

// release empties the cache.
func (v *view) release() {
	for _, slab := range v.pooled {
		slabs.Put(slab)
	}
	clear(v.row)
	v.pooled = nil
	v.spare = nil
	v.cached = nil
	v.cursor = 0
}

// stride returns a row's length, rounded up to an odd number of the CPU's cache
// lines so that rows do not compete for the same sets of that cache.
func (v *view) stride() int {
	lines := (len(v.points) + lineFloats - 1) / lineFloats
	return (lines | 1) * lineFloats
}

// admit looks for room for row i, and reports whether it found some. If so, the
// caller must write the row's values. A small view always has room. A large one
// leaves a quarter of its budget to the views restricted from it, and never evicts
// a row that is in use: cycling through more rows than fit would otherwise lose them all.
func (v *view) admit(i int) bool {
	needed := (len(v.cached) + 1) * v.stride()
	if len(v.points) > directSize && needed > v.budget/4*3 {
		return v.evictFor(i)
	}
	v.allocate(i)
	return true
}

// allocate gives the rows consecutive places in the cache, a stride apart, and
// returns the memory of all of them.
func (v *view) allocate(rows ...int) []float64 {
	n := len(v.points)
	stride := v.stride()
	size := len(rows) * stride
	switch {
	case size <= len(v.spare):
		// They fit in what is left.
	case size > slabSize:
		v.spare = mem.Floats(size)
	case n <= tinySize:
		v.spare = make([]float64, n*stride) // the whole matrix is far smaller than a slab
	default:
		slab := newSlab()
		v.pooled = append(v.pooled, slab)
		v.spare = slab[:]
	}
	all := v.spare[:size]
	v.spare = v.spare[size:]
	for k, i := range rows {
		v.row[i] = all[k*stride:][:n:n]
	}
	v.cached = append(v.cached, rows...)
	return all
}

// evictFor gives row i the memory of a stale row, and reports whether it found one.
// Each search goes on round the cached rows from where the last one ended.
func (v *view) evictFor(i int) bool {
	for range min(len(v.cached), evictionScan) {
		v.cursor = (v.cursor + 1) % len(v.cached)
		old := v.cached[v.cursor]
		if int(v.usage[old].last) < v.products-staleAfter {
			v.row[i] = v.row[old]
			v.row[old] = nil
			v.cached[v.cursor] = i
			return true
		}
	}
	return false
}
