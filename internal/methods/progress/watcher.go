package progress

import (
	"context"
	"sync"

	"github.com/kernelbook/kernelbook/internal/fail"
)

// Poll is told the share of some work that is done. It is the same type as linalg.Poll.
type Poll = func(done float64)

// Watcher is how a user follows long work and cancels it. Either field may be nil.
type Watcher struct {
	Context context.Context
	Report  func(done float64)
}

// Run does work under a bar. The work calls poll often, from any goroutine, with the share
// that is done; poll fails once the context is done. Report hears of progress one call at
// a time, with rising values that end at 1.
func (w Watcher) Run(label string, work func(poll Poll)) {
	bar := Start(label)
	defer bar.Close()
	var mu sync.Mutex
	reported := 0.0
	poll := func(done float64) {
		if w.Context != nil && w.Context.Err() != nil {
			fail.Now("%s was stopped: %w", label, w.Context.Err())
		}
		mu.Lock()
		defer mu.Unlock()
		done = min(done, 1)
		isNews := done >= reported+0.001 || done == 1 && reported < 1
		if !isNews {
			return
		}
		reported = done
		bar.Set(done)
		if w.Report != nil {
			w.Report(done)
		}
	}
	poll(0)
	work(poll)
	poll(1)
}

// Run does work that only a bar follows.
func Run(label string, work func(poll Poll)) { Watcher{}.Run(label, work) }

// Ignore is the Poll of work that nobody follows.
func Ignore(float64) {}

// Part returns the Poll of a step that takes the whole work from one share to another.
func Part(poll Poll, from, to float64) Poll {
	return func(done float64) { poll(from + done*(to-from)) }
}

// CancelOnly returns the Poll of a step that can be cancelled, but reports no progress.
func CancelOnly(poll Poll) Poll { return Part(poll, 0, 0) }
