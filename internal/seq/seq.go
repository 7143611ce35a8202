// Package seq holds the few operations on slices that package slices lacks.
package seq

import (
	"cmp"
	"slices"
)

// Pick returns the elements at the given places.
func Pick[E any](from []E, at []int) []E {
	out := make([]E, len(at))
	for k, i := range at {
		out[k] = from[i]
	}
	return out
}

// UpTo returns 0, 1, …, n−1.
func UpTo(n int) []int {
	out := make([]int, n)
	for i := range out {
		out[i] = i
	}
	return out
}

// Distinct returns each value once, ascending.
func Distinct[E cmp.Ordered](values []E) []E {
	out := slices.Clone(values)
	slices.Sort(out)
	return slices.Clip(slices.Compact(out))
}
