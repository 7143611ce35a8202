package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// Waking a sleeping core takes longer than many of a solver's steps do. So while a
// solver runs, a goroutine that has helped with a job spins for a moment in case
// there is another. At other times it ends at once, so that a single prediction
// wastes no CPU time.

const (
	spinTime      = 300 * time.Microsecond // how long a goroutine spins before it gives up
	checksPerTurn = 256                    // how often it checks between two looks at the clock
	offerCapacity = 1024                   // how much work can wait for helpers without blocking its sender
)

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
	// idle counts the helpers that are waiting and have not been promised work.
	idle atomic.Int32

	// offers carries work to the helpers that have been promised it.
	offers = make(chan func(), offerCapacity)
)

// start runs work on another goroutine: an idle helper if there is one, or else a new one.
func start(work func()) {
	claimed := claimIdle()
	if claimed {
		offers <- work
		return
	}
	go help(work)
}

// help runs work, and then any more that it is offered. It keeps no reference to
// finished work while it waits, so that the work's matrices can be collected.
func help(work func()) {
	for work != nil {
		work()
		work = awaitWork()
	}
}

// claimIdle takes one helper off the idle count, and reports whether there was one.
func claimIdle() bool { return addIf(&idle, -1, isPositive) }

// awaitWork returns a helper's next work, or nil if none comes soon.
func awaitWork() (work func()) {
	// A job's caller works too, so one helper fewer than Workers is enough.
	needed := addIf(&idle, +1, func(count int32) bool { return int(count) < Workers()-1 })
	if !needed {
		return nil
	}
	spin(func() bool {
		select {
		case work = <-offers:
		default:
		}
		return work != nil
	})
	if work != nil {
		return work
	}
	withdrawn := claimIdle()
	if withdrawn {
		return nil
	}
	// A call of start has claimed this helper in the meantime, so work is on its way.
	return <-offers
}

// spin calls done until it returns true, spinTime has passed, or no KeepAwake is
// held. It lets other goroutines run meanwhile.
func spin(done func() bool) {
	began := time.Now()
	for solvers.Load() > 0 && time.Since(began) < spinTime {
		for range checksPerTurn {
			if done() {
				return
			}
		}
		runtime.Gosched()
	}
}

// addIf atomically adds delta to a counter if allowed accepts its value, and
// reports whether it did.
func addIf(counter *atomic.Int32, delta int32, allowed func(count int32) bool) bool {
	for {
		count := counter.Load()
		if !allowed(count) {
			return false
		}
		swapped := counter.CompareAndSwap(count, count+delta)
		if swapped {
			return true
		}
	}
}

func isPositive(count int32) bool { return count > 0 }
