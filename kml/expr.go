package kml

import (
	"reflect"
	"slices"
	"sync"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/pairwise"
)

// expr is a kernel: a tree whose leaves are the basic kernels.
type expr struct {
	// What it is made of: enough to build it again, unless it is opaque.
	kind    string
	numbers []float64
	parts   []*expr
	anchor  sample        // the sample that CenterOn was given
	user    *userFunction // of Custom and Compose

	label   string // how it is written in Go, roughly
	formula formula

	psd     bool // proved, not merely found so far
	bounded bool // its values cannot overflow
	opaque  bool // it holds a user's function somewhere

	// prepare checks the points and does whatever is done once a point.
	prepare func(X sample) points
	// mapping, if the kernel is its one part on mapped points, maps them.
	mapping func(X sample) sample
	// radial, if the kernel is a function of squared distances, applies it in place.
	radial func(row []float64)
}

// points is a sample that a kernel has prepared. It is safe for concurrent use.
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

// The shape of a block that fits the second-level cache.
const (
	blockRows    = linalg.Stripe
	blockColumns = 8 * pairwise.Align
)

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

var scratches = sync.Pool{New: func() any { return new([]float64) }}

// withScratch lends use n numbers of any value.
func withScratch(n int, use func(scratch []float64)) {
	s := scratches.Get().(*[]float64)
	defer scratches.Put(s)
	*s = slices.Grow((*s)[:0], n)
	use((*s)[:n])
}

// same reports whether two kernels are known to be one.
func (e *expr) same(o *expr) bool {
	if e == o {
		return true
	}
	return e.kind == o.kind && e.user == o.user && slices.Equal(e.numbers, o.numbers) &&
		reflect.DeepEqual(e.anchor, o.anchor) && slices.EqualFunc(e.parts, o.parts, (*expr).same)
}

// through finishes a kernel that is its one part on mapped points.
func (e *expr) through(mapping func(X sample) sample) *expr {
	k := e.parts[0]
	e.mapping, e.bounded = mapping, k.bounded
	e.prepare = func(X sample) points { return k.prepare(mapping(X)) }
	return e
}
