// Package parallel runs independent tasks on every core.
//
// The caller's goroutine works on the tasks too, with the help of others. A panic in
// a task reaches the caller, which is how a long computation is cancelled.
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
// so a failure does not depend on the number of cores. Unless that value is
// Expected, the task is called once more first, so that the trace shows its frames.
func For(n int, task func(i int)) {
	ForWorker(n, func(_, i int) { task(i) })
}

// leastSharedWork is the least work, in vectorised multiplications, that repays
// starting other goroutines.
const leastSharedWork = 1 << 18

// ForSized is For, but stays on the caller's goroutine when the whole work,
// counted in vectorised multiplications, is too little to share. For slower
// operations, such as copying from main memory, callers multiply their count by a
// rough factor.
func ForSized(n, work int, task func(i int)) {
	if work >= leastSharedWork {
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
	j := &job{n: n, task: task, failedAt: n, finished: make(chan struct{})}
	j.present.Store(1)
	for w := 1; w < workers; w++ {
		start(func() {
			joined := j.join()
			if joined {
				j.work(w)
			}
		})
	}
	func() {
		defer j.wait() // even if a task ends this goroutine
		j.work(0)
	}()
	j.raiseFailure()
}

// raiseFailure ends the caller's goroutine in the way that the lowest failed task
// ended. It returns if no task failed.
func (j *job) raiseFailure() {
	_, expected := j.failure.(Expected)
	switch {
	case expected:
		panic(j.failure)
	case j.failure != nil:
		j.replay()
	case j.failedAt < j.n:
		runtime.Goexit() // the task called it, as testing.T.Fatal does
	}
}

// Expected marks a panic that carries an error to its handler, and needs no trace.
type Expected interface{ ExpectedPanic() }

// replay panics with the job's failure. Go cannot carry a stack from one goroutine
// to another, so the task runs again on this one, and the panic is raised while
// the task's frames are still on the stack.
func (j *job) replay() {
	defer func() {
		_ = recover() // a second run may fail in another way, or not at all
		panic(j.failure)
	}()
	j.task(0, j.failedAt)
}

// job is one call of ForWorker.
type job struct {
	n        int
	task     func(worker, i int)
	next     atomic.Int64  // the first task that no worker has taken
	present  atomic.Int32  // workers at work; once there are none, none may join
	finished chan struct{} // closed by the last worker to leave

	mu       sync.Mutex
	failedAt int // the lowest task that did not return, or n
	failure  any // its panic's value, or nil if it called runtime.Goexit
}

// join admits a worker unless the job is over, so nobody waits for one that starts late.
func (j *job) join() bool { return addIf(&j.present, +1, isPositive) }

// work runs tasks until none are left or one fails, and then leaves the job.
func (j *job) work(worker int) {
	i := 0
	defer func() {
		if i < j.n { // task i did not return
			j.fail(i, recover())
		}
		remaining := j.present.Add(-1)
		if remaining == 0 {
			close(j.finished)
		}
	}()
	for {
		i = int(j.next.Add(1) - 1)
		if i >= j.n {
			return
		}
		j.task(worker, i)
	}
}

// fail records that task i failed, and keeps further tasks from starting.
func (j *job) fail(i int, failure any) {
	j.next.Store(int64(j.n))
	j.mu.Lock()
	defer j.mu.Unlock()
	if i < j.failedAt {
		j.failedAt = i
		j.failure = failure
	}
}

// wait returns once every worker has left.
func (j *job) wait() {
	spin(func() bool { return j.present.Load() == 0 })
	<-j.finished
}
