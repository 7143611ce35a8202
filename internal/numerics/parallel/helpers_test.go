package parallel

import "testing"

// spins reports whether spin calls its done function. A goroutine that is put off
// for all of spinTime makes no call, so spin gets many chances.
func spins() bool {
	calls := 0
	for range 1000 {
		spin(func() bool {
			calls++
			return true
		})
	}
	return calls > 0
}

func TestSpinningNeedsKeepAwake(t *testing.T) {
	if spins() {
		t.Error("it spins before KeepAwake")
	}
	releaseFirst := KeepAwake()
	releaseSecond := KeepAwake()
	releaseFirst()
	if !spins() {
		t.Error("it does not spin while one of two calls of KeepAwake is held")
	}
	releaseSecond()
	if spins() {
		t.Error("it spins after the last release")
	}
}

func TestSpinningEndsOnRelease(t *testing.T) {
	release := KeepAwake()
	calls := 0
	for try := 0; try < 1000 && calls == 0; try++ {
		spin(func() bool {
			calls++
			if calls == 1 {
				release()
			}
			return false
		})
	}
	if calls != checksPerTurn {
		t.Errorf("done was called %d times, want the %d of one turn", calls, checksPerTurn)
	}
}
