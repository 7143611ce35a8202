// Command simd writes the assembly of package simd.
package main

import (
	b "github.com/mmcloughlin/avo/build"

	"github.com/kernelbook/kernelbook/internal/numerics/asmgen"
)

func main() {
	for _, s := range asmgen.Sets {
		reductions(s)
		axpy(s)
		axpy4(s)
		subtract(s)
		expand(s)
		exp(s)
		sqrt(s)
		timesQuadratic(s)
		tiles(s, products)
		tiles(s, distances)
		symmetric(s, "symv", false)
		symmetric(s, "reflect", true)
		bothWays(s)
		peak(s)
	}

	// These are written for AVX2 only, and a CPU with AVX-512 runs them too.
	narrow := asmgen.Sets[0]
	tiles(narrow, manhattan)
	tiles(narrow, chiSquared)
	row(narrow, "rowProducts", false)
	row(narrow, "rowDistances", true)
	b.Generate()
}
