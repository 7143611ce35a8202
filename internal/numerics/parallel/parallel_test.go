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
		r := recover()
		if r != 7 {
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
	defer KeepAwake()() // without it, helpers do not wait for the next job
	var total atomic.Int32
	For(300, func(round int) {
		if round%50 == 0 {
			time.Sleep(2 * spinTime)
		}
		var busy [4]atomic.Bool
		done := make([]bool, 9)
		ForWorker(len(done), func(worker, i int) {
			wasBusy := busy[worker].Swap(true)
			if wasBusy {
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

// panicOf calls f and returns the value that it panics with, if any.
func panicOf(f func()) (cause any) {
	defer func() { cause = recover() }()
	f()
	return nil
}

type cancellation struct{}

func (cancellation) ExpectedPanic() {}

func TestOnlyAnUnexpectedPanicIsReplayed(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for value, wantRuns := range map[any]int{"a fault": 2, cancellation{}: 1} {
		runs := 0
		cause := panicOf(func() {
			For(10, func(i int) {
				if i == 5 {
					runs++
					panic(value)
				}
			})
		})
		if cause != value || runs != wantRuns {
			t.Errorf("recovered %#v after %d runs, want %#v after %d", cause, runs, value, wantRuns)
		}
	}
}

func TestForSizedRunsEveryTaskOnce(t *testing.T) {
	for _, work := range []int{0, leastSharedWork} {
		runs := make([]int, 5)
		ForSized(len(runs), work, func(i int) { runs[i]++ })
		if !slices.Equal(runs, []int{1, 1, 1, 1, 1}) {
			t.Errorf("with the work %d, the tasks ran %v times", work, runs)
		}
	}
}
