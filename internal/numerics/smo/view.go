package smo

import (
	"slices"
	"sync"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

const (
	slabSize   = 1 << 18 // floats; the cache grows by slabs, which solvers pass on
	staleAfter = 16      // a row unused for this many products may be evicted
)

var slabs sync.Pool

// newSlab makes several slabs at a time, because only a large array gets huge pages.
func newSlab() *[slabSize]float64 {
	if slab, ok := slabs.Get().(*[slabSize]float64); ok {
		return slab
	}
	all := mem.Floats(8 * slabSize)
	for slab := range slices.Chunk(all[slabSize:], slabSize) {
		slabs.Put((*[slabSize]float64)(slab))
	}
	return (*[slabSize]float64)(all)
}

// view is the kernel matrix of some of the points, with a cache of its rows.
type view struct {
	kernel *Kernel
	points []int // as the kernel numbers them
	block  Block // bound on first use
	above  []link

	row    [][]float64 // nil if not cached
	use    []usage
	now    int   // products so far
	held   []int // the cached rows
	hand   int   // where in held the search for a stale row goes on
	budget int   // floats that this view and those below it may hold
	spare  []float64
	pooled []*[slabSize]float64

	scratch []int
}

// link is a larger view, and where the points of a smaller one are in it.
type link struct {
	*view
	at []int
}

// usage says how many products have asked for a row, and which did last.
type usage struct{ count, last int32 }

func newView(k *Kernel, points []int, budget int) *view {
	n := len(points)
	return &view{kernel: k, points: points, budget: budget, row: make([][]float64, n), use: make([]usage, n)}
}

// restrict returns the view of the points at the given places. v must not be
// used again until that one is released.
func (v *view) restrict(at []int) *view {
	sub := newView(v.kernel, seq.Pick(v.points, at), v.budget-len(v.held)*v.stride())
	// Copying from a longer row reads most of it, which pays only if it is not much longer.
	near := func(larger *view) bool { return len(larger.points) <= len(at)*(2+v.kernel.Cost/16) }
	if near(v) {
		sub.above = []link{{v, at}}
	}
	for _, l := range v.above {
		if near(l.view) {
			sub.above = append(sub.above, link{l.view, seq.Pick(l.at, at)})
		}
	}
	return sub
}

// source returns a longer row that holds the values of row i, if there is one,
// and their places in it.
func (v *view) source(i int) (from []float64, at []int) {
	for _, l := range v.above {
		if from = l.row[l.at[i]]; from != nil {
			return from, l.at
		}
	}
	return nil, nil
}

// release empties the cache.
func (v *view) release() {
	for _, slab := range v.pooled {
		slabs.Put(slab)
	}
	clear(v.row)
	v.pooled, v.spare, v.held, v.hand = nil, nil, nil, 0
}

// stride is a row's length in an odd number of cache lines, so that rows do not evict one another.
func (v *view) stride() int { return (len(v.points)+7)&^7 | 8 }

// admit finds room for row i, whose values the caller must then write. A small
// view always has room. A large one leaves a quarter of its budget to the views
// below it, and never evicts a row that is in use: cycling through more rows
// than fit would otherwise lose them all.
func (v *view) admit(i int) bool {
	if len(v.points) > directSize && (len(v.held)+1)*v.stride() > v.budget/4*3 {
		return v.evictFor(i)
	}
	v.place(i)
	return true
}

// place makes room for the rows one after the other, and returns all of it.
func (v *view) place(rows ...int) []float64 {
	n, stride := len(v.points), v.stride()
	size := len(rows) * stride
	switch {
	case size <= len(v.spare):
	case size > slabSize:
		v.spare = mem.Floats(size)
	case n <= 64:
		v.spare = make([]float64, n*stride)
	default:
		slab := newSlab()
		v.pooled, v.spare = append(v.pooled, slab), slab[:]
	}
	all := v.spare[:size]
	for k, i := range rows {
		v.row[i] = all[k*stride:][:n:n]
	}
	v.spare, v.held = v.spare[size:], append(v.held, rows...)
	return all
}

func (v *view) evictFor(i int) bool {
	for range min(len(v.held), 8) {
		v.hand = (v.hand + 1) % len(v.held)
		if old := v.held[v.hand]; int(v.use[old].last) < v.now-staleAfter {
			v.row[i], v.row[old], v.held[v.hand] = v.row[old], nil, i
			return true
		}
	}
	return false
}
