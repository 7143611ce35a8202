// Package parallel runs independent tasks on every core.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns the number of goroutines that For uses at most.
func Workers() int { return runtime.GOMAXPROCS(0) }

// For calls task(i) for each i in [0, n) and waits for all the calls. Tasks
// start in ascending order. If one panics, no later task starts, and For
// panics in the caller's goroutine with the value of the lowest task that did,
// so a failure does not depend on the number of cores.
func For(n int, task func(i int)) {
	ForWorker(n, func(_, i int) { task(i) })
}

// ForSized is For, but stays on the caller's goroutine when the whole work,
// counted in vectorised multiplications, is too little to wake another core for.
func ForSized(n, work int, task func(i int)) {
	if work >= 1<<21 {
		For(n, task)
		return
	}
	for i := range n {
		task(i)
	}
}

// ForWorker is For for tasks that need scratch space: worker is below
// min(n, Workers()), and calls with one worker never overlap.
func ForWorker(n int, task func(worker, i int)) {
	workers := min(n, Workers())
	if workers <= 1 {
		for i := range n {
			task(0, i)
		}
		return
	}
	var (
		next     atomic.Int64
		wg       sync.WaitGroup
		mu       sync.Mutex
		failedAt = n
		failure  any
	)
	work := func(worker int) {
		i := 0
		defer func() {
			if i >= n {
				return
			}
			r := recover()
			next.Store(int64(n))
			mu.Lock()
			defer mu.Unlock()
			if i < failedAt {
				failedAt, failure = i, r
			}
		}()
		for i = int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
			task(worker, i)
		}
	}
	for w := 1; w < workers; w++ {
		wg.Go(func() { work(w) })
	}
	func() {
		defer wg.Wait() // even if a task ends this goroutine
		work(0)
	}()
	switch {
	case failure != nil:
		panic(failure)
	case failedAt < n:
		runtime.Goexit() // the task called it, as testing.T.Fatal does
	}
}
