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
		tiles(s, "products", false)
		tiles(s, "distances", true)
		symmetric(s, "symv", false)
		symmetric(s, "reflect", true)
		bothWays(s)
		peak(s)
	}
	b.Generate()
}
