// Package progress carries news of long work from the library to whatever
// shows it, so that the library need not import a notebook's packages.
package progress

import "sync/atomic"

// A Bar follows one piece of work. Its methods may be called from any goroutine.
type Bar interface {
	// Set records the share of the work that is done, from 0 to 1.
	Set(done float64)
	// Close ends the work and removes any trace of the bar.
	Close()
}

var opener atomic.Pointer[func(label string) Bar]

// Install makes open the source of every later bar.
func Install(open func(label string) Bar) { opener.Store(&open) }

// Start announces a piece of work. The bar does nothing unless Install was called.
func Start(label string) Bar {
	if open := opener.Load(); open != nil {
		return (*open)(label)
	}
	return silent{}
}

type silent struct{}

func (silent) Set(float64) {}
func (silent) Close()      {}
