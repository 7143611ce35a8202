package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// Waking a sleeping core takes longer than many of a solver's steps do. So while a
// solver runs, a goroutine that has helped spins for a moment in case there is more
// work. At other times it ends at once, and a single prediction burns no spare CPU.

const patience = 300 * time.Microsecond

// solvers counts the calls of KeepAwake that have not been released.
var solvers atomic.Int32

// KeepAwake lets helpers spin between jobs until release is called. A solver whose
// loop makes many short parallel steps starts with
//
//	defer parallel.KeepAwake()()
func KeepAwake() (release func()) {
	solvers.Add(1)
	return func() { solvers.Add(-1) }
}

var (
	idle   atomic.Int32 // helpers that are awake and have not been promised work
	offers = make(chan func(), 1024)
)

// start runs work on another goroutine.
func start(work func()) {
	if claimIdle() {
		offers <- work
		return
	}
	go help(work)
}

// help holds nothing of finished work while it lingers, so its matrices can be collected.
func help(work func()) {
	for work != nil {
		work()
		work = linger()
	}
}

func claimIdle() bool { return change(&idle, -1, func(v int32) bool { return v > 0 }) }

// linger returns a helper's next work, or nil if none comes soon.
func linger() (work func()) {
	if !change(&idle, +1, func(v int32) bool { return int(v) < Workers()-1 }) {
		return nil
	}
	spin(func() bool {
		select {
		case work = <-offers:
		default:
		}
		return work != nil
	})
	if work != nil || claimIdle() {
		return work
	}
	return <-offers // it has been promised
}

// spin waits for done while a solver runs, until patience runs out. It lets other
// goroutines run meanwhile.
func spin(done func() bool) {
	for since := time.Now(); solvers.Load() > 0 && time.Since(since) < patience; runtime.Gosched() {
		for range 256 {
			if done() {
				return
			}
		}
	}
}

// change adds to a counter if its value allows, and reports whether it did.
func change(counter *atomic.Int32, by int32, allows func(v int32) bool) bool {
	for v := counter.Load(); allows(v); v = counter.Load() {
		if counter.CompareAndSwap(v, v+by) {
			return true
		}
	}
	return false
}
