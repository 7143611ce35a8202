// Package simd holds the vector routines under kml's hot loops. Each exists in
// plain Go, and most in AVX-512, AVX2 and NEON assembly, which internal/numerics/asmgen writes.
//
// The fastest path that the CPU runs is picked at start. The environment
// variable KERNELBOOK_CPU (avx512, avx2, neon or go) caps the choice. Paths round
// differently, so results agree between them to rounding error only.
package simd

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// Path is an instruction set.
type Path int

// The paths, slowest first.
const (
	Go Path = iota
	NEON
	AVX2
	AVX512
)

// The number of float64 values in a vector.
const (
	lanesAVX2   = 4
	lanesAVX512 = 8
)

// String returns the path's name as KERNELBOOK_CPU spells it.
func (p Path) String() string { return [...]string{"go", "neon", "avx2", "avx512"}[p] }

// current is the path in use.
var current = choose(os.Getenv("KERNELBOOK_CPU"))

// choose returns the fastest path that is no faster than the one named.
func choose(limit string) Path {
	all := paths()
	for p := Go; p <= AVX512; p++ {
		if strings.EqualFold(limit, p.String()) {
			return slices.Max(slices.DeleteFunc(all, func(other Path) bool { return other > p }))
		}
	}
	if limit != "" {
		fmt.Fprintf(os.Stderr, "kernelbook: ignoring KERNELBOOK_CPU=%q: use avx512, avx2, neon or go\n", limit)
	}
	return slices.Max(all)
}

// Current returns the path in use.
func Current() Path { return current }

// Paths returns the paths that this CPU runs, slowest first.
func Paths() []Path { return paths() }

// Use switches to p until restore is called. It is for tests and benchmarks:
// no other goroutine may be computing meanwhile. It panics if the CPU does not
// run p.
func Use(p Path) (restore func()) {
	if !slices.Contains(paths(), p) {
		panic("simd: this CPU does not run " + p.String())
	}
	previous := current
	current = p
	return func() { current = previous }
}
