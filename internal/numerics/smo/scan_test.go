package smo

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

func TestEveryPathScansAlike(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for n := 1; n < 200; n++ {
		// There are few distinct values, so that there are ties. At some lengths all are special.
		draw := func(special float64) []float64 {
			x := make([]float64, n)
			for i := range x {
				x[i] = float64(r.IntN(5)) / 3
				isSpecial := r.IntN(4) == 0
				if isSpecial || n%17 == 0 {
					x[i] = special
				}
			}
			return x
		}
		start := draw(0)
		up := draw(-infinity)
		down := draw(infinity)
		diag := draw(0)
		ki := draw(0)
		kj := draw(0)
		scan := func(path simd.Path) string {
			defer simd.Use(path)()
			g := slices.Clone(start)
			results := fmt.Sprintln(extremes(g, up, down))
			results += fmt.Sprintln(advance(g, up, ki, kj, 0.7))
			results += fmt.Sprintln(partner(g, down, diag, ki, 1.1, 1, 1e-12))
			return results + fmt.Sprint(g)
		}
		want := scan(simd.Go)
		for _, path := range simd.Paths()[1:] {
			got := scan(path)
			if got != want {
				t.Fatalf("n = %d: %v gives %s, plain Go %s", n, path, got, want)
			}
		}
	}
}
