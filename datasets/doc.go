// Package datasets supplies data to learn from: eight classic sets that are
// built in, such as [Iris]; generators, such as [Moons]; and readers for your
// own CSV, TSV and LIBSVM files, starting with [Load].
//
// All of them give a [Set], whose X and Y go straight into package kml.
// Reading and writing files returns errors; any other misuse, such as asking
// for a feature that is not there, panics with a message that says what to do.
// kml.Try turns such a panic into an error.
package datasets
