package linalg

import "time"

const (
	briefWork    = 1 << 20 // a routine with less work than this ends too soon to be worth cancelling
	pollInterval = 5 * time.Millisecond
)

// Await runs a library routine that cannot be cancelled, and polls while it waits.
// If poll cancels, Await panics at once, and the routine finishes in the background
// on data that nobody reads. work is about its number of multiplications.
func Await(poll Poll, work int, routine func()) {
	if poll == nil || work < briefWork {
		routine()
		return
	}
	ended := make(chan any, 1)
	go func() {
		defer func() { ended <- recover() }()
		routine()
	}()
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		poll(0)
		select {
		case cause := <-ended:
			if cause != nil {
				panic(cause)
			}
			return
		case <-ticker.C:
		}
	}
}
