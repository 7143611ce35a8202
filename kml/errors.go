package kml

import "github.com/kernelbook/kernelbook/internal/fail"

// Try calls f and returns the error that this package panicked with, if it did. It also catches
// those of the packages datasets, vec and matrix. Any other panic, such as one in
// a [Custom] kernel, passes through.
func Try(f func()) error { return fail.Try(f) }

// Must returns v, or panics with err if that is not nil. It suits a cell:
//
//	var set = kml.Must(datasets.Load("tumours.csv"))
func Must[T any](v T, err error) T {
	fail.If(err)
	return v
}
