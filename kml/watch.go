package kml

import (
	"context"
	"sync"

	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// watcher is how a user follows long work and cancels it.
type watcher struct {
	ctx      context.Context
	progress func(done float64)
}

// run does work under a notebook's progress bar. The user's function hears of
// progress one call at a time, with rising values that end at 1.
func (w watcher) run(label string, work func(poll linalg.Poll)) {
	bar := progress.Start(label)
	defer bar.Close()
	var mu sync.Mutex
	reported := 0.0
	poll := func(done float64) {
		if w.ctx != nil && w.ctx.Err() != nil {
			failf("%s was stopped: %w", label, w.ctx.Err())
		}
		mu.Lock()
		defer mu.Unlock()
		if done = min(done, 1); done >= reported+0.001 || done == 1 && reported < 1 {
			reported = done
			if bar.Set(done); w.progress != nil {
				w.progress(done)
			}
		}
	}
	poll(0)
	work(poll)
	poll(1)
}

// watch runs work that only a notebook follows.
func watch(label string, work func(poll linalg.Poll)) { watcher{}.run(label, work) }

func unwatched(float64) {}

// part returns the Poll of a step that takes the whole from one share to another.
func part(poll linalg.Poll, from, to float64) linalg.Poll {
	return func(done float64) { poll(from + done*(to-from)) }
}
