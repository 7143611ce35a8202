// Package mem allocates large arrays and says beforehand whether they fit,
// because running out of memory is fatal in Go.
package mem

import "unsafe"

const (
	lineBytes = 64
	hugeBytes = 2 << 20
)

// Floats returns n zeros that start on a cache line. The garbage collector
// owns them. Large arrays ask the system for huge pages, which makes first
// touching them several times cheaper.
func Floats(n int) []float64 {
	s := make([]float64, n+lineBytes/8-1)
	skip := int(-uintptr(unsafe.Pointer(&s[0])) % lineBytes / 8)
	s = s[skip : skip+n : skip+n]
	if 8*n >= 2*hugeBytes {
		adviseHuge(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), 8*n))
	}
	return s
}
