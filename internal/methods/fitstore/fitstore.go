// Package fitstore is the hook by which a notebook's side gives the library a place to keep slow
// results, so that the library need not know of notebooks. Package memo installs a store, and
// package fitcache uses it.
package fitstore

import (
	"sync/atomic"
	"time"
)

// Store keeps entries under keys. It may lose any of them, but must not return a wrong one.
type Store interface {
	// Get returns an entry, or nil.
	Get(key []byte) []byte
	// Put offers an entry that took so long to compute. The store calls encode if it wants
	// the entry, and gets nil if it cannot be encoded.
	Put(key []byte, took time.Duration, encode func() []byte)
}

var opener atomic.Pointer[func() Store]

// Install has every later fit call open for its store. open returns nil if there is none for now.
func Install(open func() Store) { opener.Store(&open) }

// Open returns the store, or nil.
func Open() Store {
	open := opener.Load()
	if open == nil {
		return nil
	}
	return (*open)()
}
