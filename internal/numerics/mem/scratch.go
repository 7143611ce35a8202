package mem

import (
	"slices"
	"sync"
)

var scratches = sync.Pool{New: func() any { return new([]float64) }}

// WithScratch calls f with a pooled buffer of length n, which is not zeroed.
func WithScratch(n int, f func(scratch []float64)) {
	buffer := scratches.Get().(*[]float64)
	defer scratches.Put(buffer)
	*buffer = slices.Grow((*buffer)[:0], n)
	f((*buffer)[:n])
}

// Arena hands out arrays that all end together, and then serve again.
type Arena struct {
	arrays [][]float64
	used   int
}

var arenas = sync.Pool{New: func() any { return new(Arena) }}

// WithArena calls f with a pooled arena. Its arrays must not be used after f returns.
func WithArena(f func(a *Arena)) {
	a := arenas.Get().(*Arena)
	defer arenas.Put(a)
	a.used = 0
	f(a)
}

// Floats returns n numbers, which are not zeroed. A nil arena allocates them.
func (a *Arena) Floats(n int) []float64 {
	if a == nil {
		return make([]float64, n)
	}
	if a.used == len(a.arrays) {
		a.arrays = append(a.arrays, nil)
	}
	array := &a.arrays[a.used]
	a.used++
	if len(*array) < n {
		*array = Floats(n)
	}
	return (*array)[:n:n]
}
