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
