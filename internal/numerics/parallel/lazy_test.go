package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

func TestLazyComputesOnce(t *testing.T) {
	var calls atomic.Int32
	get := Lazy(func() int {
		calls.Add(1)
		runtime.Gosched() // lets the other callers arrive meanwhile
		return 42
	})
	if calls.Load() != 0 {
		t.Fatal("the value was computed before it was asked for")
	}
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			got := get()
			if got != 42 {
				t.Errorf("got %d, want 42", got)
			}
		})
	}
	callers.Wait()
	if calls.Load() != 1 {
		t.Errorf("the value was computed %d times", calls.Load())
	}
}

func TestLazyTriesAgainAfterAPanic(t *testing.T) {
	calls := 0
	get := Lazy(func() int {
		calls++
		if calls == 1 {
			panic("refused")
		}
		return calls
	})
	cause := panicOf(func() { get() })
	if cause != "refused" {
		t.Fatalf("recovered %v, want the computation's panic", cause)
	}
	for range 2 {
		got := get()
		if got != 2 {
			t.Errorf("got %d, want the result of the second try", got)
		}
	}
}
