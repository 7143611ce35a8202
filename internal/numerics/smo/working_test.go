package smo

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRankingAgreesWithSorting(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for n := range 100 {
		for _, size := range []int{1, 2, 7} {
			values := make([]float64, n)
			best := newRanking(size)
			for i := range values {
				values[i] = float64(r.IntN(30)) // with ties
				if values[i] > best.threshold {
					best.add(i, values[i])
				}
			}
			best.trim()
			var got []float64
			for _, e := range best.entries {
				got = append(got, values[e.index])
			}
			slices.Sort(got)
			slices.Sort(values)
			want := values[max(0, n-size):]
			if !slices.Equal(got, want) {
				t.Fatalf("the %d largest of %v: got %v", size, values, got)
			}
		}
	}
}
