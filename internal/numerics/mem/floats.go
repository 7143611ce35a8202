// Package mem allocates large arrays and says beforehand whether they fit,
// because running out of memory is fatal in Go.
package mem

import "unsafe"

const (
	floatBytes = 8
	lineBytes  = 64      // a line of the CPU's cache
	hugeBytes  = 2 << 20 // a huge page
)

// Floats returns n zeros that start on a cache line. The garbage collector
// owns them. Large arrays ask the system for huge pages, which makes first
// touching them several times cheaper.
func Floats(n int) []float64 {
	// Allocate nearly a line more than is needed, and skip to where a line starts.
	s := make([]float64, n+lineBytes/floatBytes-1)
	address := uintptr(unsafe.Pointer(&s[0]))
	skip := int(-address % lineBytes / floatBytes)
	s = s[skip : skip+n : skip+n]

	size := n * floatBytes
	if size >= 2*hugeBytes { // wherever it starts, it then covers a whole huge page
		adviseHuge(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size))
	}
	return s
}

// Bytes is Floats for n bytes.
func Bytes(n int) []byte {
	words := Floats(n/8 + 1)
	return unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), n)
}
