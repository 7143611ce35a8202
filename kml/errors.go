package kml

import (
	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
)

func errorf(format string, args ...any) error { return fail.Errorf(format, args...) }
func failf(format string, args ...any)        { fail.Now(format, args...) }
func raise(err error)                         { fail.If(err) }

// Try calls f and returns the error that this package panicked with, if it did.
// Any other panic, such as one in a [Custom] kernel, passes through.
func Try(f func()) error { return fail.Try(f) }

// Must returns v, or panics with err if that is not nil. It suits a cell:
//
//	var set = kml.Must(datasets.Load("tumours.csv"))
func Must[T any](v T, err error) T {
	raise(err)
	return v
}

// requirePositive fails unless the parameter called name is a finite number above 0.
func requirePositive(name string, v float64) {
	if !finite(v) || v <= 0 {
		failf("%s is %v; give a finite number above 0", name, v)
	}
}

// requireNonNegative fails unless the parameter called name is finite and at least 0.
func requireNonNegative(name string, v float64) {
	if !finite(v) || v < 0 {
		failf("%s is %v; give a finite number that is 0 or more", name, v)
	}
}

// requireFinite fails if the parameter called name is NaN or infinite.
func requireFinite(name string, v float64) {
	if !finite(v) {
		failf("%s is %v; give a finite number", name, v)
	}
}

// requireAtLeast fails if the count called name is below least.
func requireAtLeast(name string, v, least int) {
	if v < least {
		failf("%s is %d; give %d or more", name, v, least)
	}
}

// requireNumbers fails at the first NaN or infinity in the slice called name.
func requireNumbers(name string, values []float64) {
	for i, v := range values {
		if !finite(v) {
			failf("%s[%d] is %v; drop that row or fill the value in", name, i, v)
		}
	}
}

// requireMemory fails if what, which takes so many bytes, would not fit.
// Running out of memory ends a Go program, so it is called before allocating.
func requireMemory(what string, bytes float64, alternative string) {
	if err := mem.Fits(bytes); err != nil {
		failf("%s %w; %s", what, err, alternative)
	}
}
