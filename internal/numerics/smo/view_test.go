package smo

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestOnlyStaleRowsAreEvicted(t *testing.T) {
	m, _ := largeProblem()
	k := m.kernel()
	v := newView(&k, k.Points, 3*largeSize) // three quarters of this hold two rows
	defer v.release()

	// use adds up some rows, checks the sum, and then checks which rows are cached.
	use := func(rows, wantCached []int) {
		t.Helper()
		weights := make([]float64, len(rows))
		β := make([]float64, m.n)
		for r, i := range rows {
			weights[r] = float64(r + 1)
			β[i] = weights[r]
		}
		got := make([]float64, m.n)
		v.accumulate(got, rows, weights, func() {})
		if !floats.EqualApprox(got, m.times(β), 1e-14) {
			t.Fatalf("the sum of the rows %v is wrong", rows)
		}
		cached := slices.Sorted(slices.Values(v.cached))
		if !slices.Equal(cached, wantCached) {
			t.Fatalf("after using the rows %v, the cache holds %v, want %v", rows, cached, wantCached)
		}
	}

	use([]int{10, 20}, []int{10, 20})
	for range staleAfter {
		use([]int{10, 30}, []int{10, 20})
	}
	use([]int{10, 30}, []int{10, 30})

	m.computed.Store(0)
	use([]int{10, 20, 30}, []int{10, 30})
	if got := m.computed.Load(); got != largeSize {
		t.Errorf("%d values were computed, want only the %d of the evicted row", got, largeSize)
	}
}
