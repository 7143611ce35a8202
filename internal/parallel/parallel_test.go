package parallel

import (
	"sync/atomic"
	"testing"
)

func TestEveryTaskRunsOnce(t *testing.T) {
	for _, n := range []int{0, 1, 2, 1000} {
		runs := make([]atomic.Int32, n)
		For(n, func(i int) { runs[i].Add(1) })
		for i := range runs {
			if got := runs[i].Load(); got != 1 {
				t.Fatalf("n = %d: task %d ran %d times", n, i, got)
			}
		}
	}
}

func TestLowestPanicReachesCaller(t *testing.T) {
	defer func() {
		if r := recover(); r != 7 {
			t.Errorf("recovered %v, want 7", r)
		}
	}()
	For(100, func(i int) {
		if i >= 7 {
			panic(i)
		}
	})
}
