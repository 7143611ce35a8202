// Package datasets supplies data to learn from: classic sets that are built in, such as [Iris];
// generators, such as [Moons]; and readers for your own files, starting with [Load]. [Inspect]
// describes a file, and [SaveModel] stores a model together with how its data was read.
//
// The readers give a [Set], whose X and Y go straight into package kml.
// Reading and writing files returns errors; any other misuse, such as asking
// for a feature that is not there, panics with a message that says what to do.
// kml.Try turns such a panic into an error.
package datasets
