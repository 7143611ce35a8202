package smo

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// The solver as a whole is tested through package kml, against its optimality
// conditions and against scikit-learn.
func TestEveryPathScansAlike(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for n := 1; n < 200; n++ {
		draw := func(rare float64) []float64 { // few distinct values, so that there are ties
			x := make([]float64, n)
			for i := range x {
				if x[i] = float64(r.IntN(5)) / 3; r.IntN(4) == 0 || n%17 == 0 {
					x[i] = rare
				}
			}
			return x
		}
		start, up, down, diag, ki, kj := draw(0), draw(-infinity), draw(infinity), draw(0), draw(0), draw(0)
		var want string
		for _, path := range simd.Paths() {
			restore, g := simd.Use(path), slices.Clone(start)
			got := fmt.Sprint(extremes(g, up, down)) + fmt.Sprintln(advance(g, up, ki, kj, 0.7)) + fmt.Sprintln(partner(g, down, diag, ki, 1.1, 1, 1e-12)) + fmt.Sprint(g)
			if restore(); path == simd.Go {
				want = got
			} else if got != want {
				t.Fatalf("n = %d: %v gives %s, plain Go %s", n, path, got, want)
			}
		}
	}
}
