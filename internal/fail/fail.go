// Package fail carries the library's errors as panics of one private type.
//
// Code inside the library calls Now or If where it finds bad input, and returns no
// error. The public packages turn the panic back into an error with Try, or let it
// reach the caller. Any other panic, such as one in a user's function, passes through.
package fail

import (
	"fmt"

	"github.com/kernelbook/kernelbook/internal/origin"
)

// failure is the type of every error that the library panics with.
type failure struct {
	cause error
	made  origin.Stack
}

func (f *failure) Error() string { return f.cause.Error() }
func (f *failure) Unwrap() error { return f.cause }

// Origin makes a failure an origin.Carrier.
func (f *failure) Origin() origin.Stack { return f.made }

// ExpectedPanic makes a failure a parallel.Expected.
func (f *failure) ExpectedPanic() {}

// newFailure returns a failure that was made where its cause was, or else here.
func newFailure(cause error) *failure {
	return &failure{cause: cause, made: origin.Of(cause)}
}

// Errorf returns an error whose message starts with "kml: ". It understands %w.
func Errorf(format string, args ...any) error {
	return newFailure(fmt.Errorf("kml: "+format, args...))
}

// Now abandons the current step with the error that Errorf would return.
func Now(format string, args ...any) { If(Errorf(format, args...)) }

// If abandons the current step if err is not nil. It leaves the message as it is.
func If(err error) {
	if err == nil {
		return
	}
	f := newFailure(err)
	origin.Announce(f)
	panic(f)
}

// Try calls f. It returns the error with which f was abandoned, or nil.
func Try(f func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *failure:
			err = r
			if r.made == nil { // it may come from a helper goroutine, whose stack names no caller
				err = newFailure(r.cause)
			}
		default:
			panic(r)
		}
	}()
	f()
	return nil
}
