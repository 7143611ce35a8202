// Package seq holds the few operations on slices that package slices lacks.
package seq

import (
	"cmp"
	"slices"
)

// Pick returns from[i] for each index i in at, in a new slice.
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

// Argsort returns the indices that put the values in ascending order. The sort is stable.
func Argsort[E cmp.Ordered](values []E) []int {
	order := UpTo(len(values))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	return order
}

// Without returns the values that are not in excluded, which must be ascending.
func Without(values, excluded []int) []int {
	return slices.DeleteFunc(slices.Clone(values), func(v int) bool {
		_, found := slices.BinarySearch(excluded, v)
		return found
	})
}

// Evenly returns min(n, most) evenly spaced indices below n, starting with 0.
func Evenly(n, most int) []int {
	out := make([]int, min(n, most))
	for k := range out {
		out[k] = k * n / len(out)
	}
	return out
}

// Where returns the numbers below n for which keep is true, ascending.
func Where(n int, keep func(i int) bool) []int {
	return slices.DeleteFunc(UpTo(n), func(i int) bool { return !keep(i) })
}

// Members returns, for each of n groups g, the indices i with group[i] = g.
func Members(group []int, n int) [][]int {
	members := make([][]int, n)
	for i, g := range group {
		members[g] = append(members[g], i)
	}
	return members
}

// Classify returns the distinct labels, ascending, and each label's index among them.
func Classify(labels []int) (classes, class []int) {
	classes = Distinct(labels)
	class = make([]int, len(labels))
	for i, label := range labels {
		class[i], _ = slices.BinarySearch(classes, label)
	}
	return classes, class
}
