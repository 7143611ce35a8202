package parallel

import (
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"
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

// Helpers are handed from one job to the next, also between callers and within tasks.
func TestNestedJobsKeepTheirWorkersApart(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	var total atomic.Int32
	For(300, func(round int) {
		if round%50 == 0 {
			time.Sleep(2 * patience)
		}
		var busy [4]atomic.Bool
		done := make([]bool, 9)
		ForWorker(len(done), func(worker, i int) {
			if busy[worker].Swap(true) {
				t.Error("two tasks share a worker")
			}
			runtime.Gosched()
			done[i] = true
			total.Add(1)
			busy[worker].Store(false)
		})
		if slices.Contains(done, false) {
			t.Error("ForWorker returned before its tasks had")
		}
	})
	if total.Load() != 2700 {
		t.Errorf("%d tasks ran, want 2700", total.Load())
	}
}
