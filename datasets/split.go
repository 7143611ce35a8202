package datasets

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// This file draws rows from a set at random.

// Shuffle returns the rows in a random order.
func (s Set[T, Y]) Shuffle(seed int64) Set[T, Y] {
	return s.Rows(newRand(seed).Perm(len(s.X))...)
}

// Sample returns n rows drawn without replacement, or all of them if there are
// fewer, in their original order. Each class keeps its share, to within a row.
func (s Set[T, Y]) Sample(n int, seed int64) Set[T, Y] {
	n = min(max(n, 0), len(s.X))
	drawn, _ := s.stratifiedSample(n, 0, seed)
	return s.Rows(drawn...)
}

// Split divides the rows at random into a training set and a test set that
// holds testShare of them, rounded to the nearest row but at least one. Both
// keep the original order. The split is stratified: each class gives its share
// of the test rows, to within a row, but never its last training row.
//
// Split panics unless 0 < testShare < 1 and there are rows enough for both sets.
func (s Set[T, Y]) Split(testShare float64, seed int64) (train, test Set[T, Y]) {
	if !(testShare > 0 && testShare < 1) {
		failf("Split needs a test share between 0 and 1, such as 0.25; got %v", testShare)
	}
	testRows := int(math.Round(testShare * float64(len(s.X))))
	drawn, rest := s.stratifiedSample(max(1, testRows), 1, seed)
	if len(drawn) == 0 {
		failf("cannot split %d rows: no row can be spared without losing a class from the training set", len(s.X))
	}
	return s.Rows(rest...), s.Rows(drawn...)
}

// stratifiedSample draws up to n rows without replacement, from each class in proportion to its
// size, and leaves at least keep rows in each class. Both results are ascending.
func (s Set[T, Y]) stratifiedSample(n, keep int, seed int64) (drawn, rest []int) {
	r := newRand(seed)
	groups := s.strata()
	// apportion breaks ties by position, so this breaks them at random.
	r.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	quota := apportion(n, groups, keep)

	taken := make([]bool, len(s.X))
	for g, rows := range groups {
		r.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		for _, i := range rows[:quota[g]] {
			taken[i] = true
		}
	}
	for i := range taken {
		if taken[i] {
			drawn = append(drawn, i)
		} else {
			rest = append(rest, i)
		}
	}
	return drawn, rest
}

// apportion shares n rows among the groups in proportion to their sizes, by the largest remainder
// method (Hamilton's). No group gives its last keep rows, so the quotas may add up to less than n.
func apportion(n int, groups [][]int, keep int) (quota []int) {
	total := 0
	for _, rows := range groups {
		total += len(rows)
	}

	// Each group first gets its exact share, rounded down.
	quota = make([]int, len(groups))
	remainder := make([]float64, len(groups))
	left := n
	for g, rows := range groups {
		exact := float64(n) * float64(len(rows)) / float64(total)
		quota[g] = min(int(exact), len(rows)-keep)
		remainder[g] = exact - float64(quota[g])
		left -= quota[g]
	}

	// The rest go one to a group, largest remainder first. If some groups are full, that takes several rounds.
	order := seq.UpTo(len(groups))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(remainder[b], remainder[a]) })
	for left > 0 {
		before := left
		for _, g := range order {
			if left > 0 && quota[g] < len(groups[g])-keep {
				quota[g]++
				left--
			}
		}
		if left == before { // every group is full
			break
		}
	}
	return quota
}

// strata groups the rows by class; a set without classes is one group.
func (s Set[T, Y]) strata() [][]int {
	if len(s.X) == 0 {
		return nil
	}
	y, ok := any(s.Y).([]int)
	if !ok || len(y) != len(s.X) {
		return [][]int{seq.UpTo(len(s.X))}
	}
	byClass := map[int][]int{}
	for i, c := range y {
		byClass[c] = append(byClass[c], i)
	}
	var groups [][]int
	for _, c := range slices.Sorted(maps.Keys(byClass)) {
		groups = append(groups, byClass[c])
	}
	return groups
}
