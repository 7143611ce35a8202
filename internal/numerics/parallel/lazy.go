package parallel

import "sync"

// Lazy is sync.OnceValue for work that may be refused or cancelled: after a
// panic, the next call tries again.
func Lazy[V any](compute func() V) func() V {
	var mu sync.Mutex
	var value V
	known := false
	return func() V {
		mu.Lock()
		defer mu.Unlock()
		if !known {
			value = compute()
			known = true
		}
		return value
	}
}
