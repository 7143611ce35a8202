// Package kml is kernel methods in a form made for notebook cells:
//
//	K := kml.RBF(1.5).Gram(X).Center()
//	svm := kml.SVM(kml.Poly(2, 1)).C(10).Fit(X, y)
//
// A sample is a []T, so strings, sets and graphs go through the same learners
// as vectors. Labels are any ints.
//
// # Values
//
// Kernels, Gram matrices, functions and models never change, and are safe for
// concurrent use. A learner's option returns a copy. Arguments are not changed,
// and points that are kept are copied, but for what lies behind a pointer.
//
// # Errors
//
// A step that returns a value of this package carries the chain's first error,
// which its Err method reads. A step that returns plain numbers panics with
// that error, or with its own; [Try] turns such a panic into an error. A panic
// in a user's function reaches the caller unchanged; to give it a trace, the step
// that panicked may be run once more. File I/O returns errors.
//
// Every fit checks its result. One that rounding would make wrong is refined, or
// carries an error that says so.
//
// # Repeatability
//
// Everything random takes a seed or defaults to one. On one kind of CPU, results
// do not depend on the number of cores.
package kml
