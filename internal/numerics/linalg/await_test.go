package linalg

import "testing"

func TestAwaitLeavesARoutineThatIsStillRunning(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	defer func() {
		cause := recover()
		if cause != "cancelled" {
			t.Errorf("got %v, want the poll's panic", cause)
		}
	}()
	polls := 0
	cancel := func(float64) {
		polls++
		if polls == 3 {
			panic("cancelled")
		}
	}
	Await(cancel, 1<<30, func() { <-release })
}
