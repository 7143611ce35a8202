package seq

import (
	"reflect"
	"slices"
	"testing"
)

func check[E comparable](t *testing.T, what string, got, want []E) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestIndices(t *testing.T) {
	check(t, "UpTo", UpTo(4), []int{0, 1, 2, 3})
	check(t, "UpTo 0", UpTo(0), nil)
	check(t, "Where", Where(7, func(i int) bool { return i%3 == 0 }), []int{0, 3, 6})
	check(t, "Evenly", Evenly(10, 4), []int{0, 2, 5, 7})
	check(t, "Evenly of too few", Evenly(3, 5), []int{0, 1, 2})
	check(t, "Evenly of none", Evenly(0, 5), nil)
}

func TestSelectionsLeaveTheirArgumentAlone(t *testing.T) {
	values := []int{5, 2, 9, 2, 7}
	check(t, "Pick", Pick(values, []int{2, 0, 2}), []int{9, 5, 9})
	check(t, "Distinct", Distinct(values), []int{2, 5, 7, 9})
	check(t, "Without", Without(values, []int{2, 3, 7}), []int{5, 9})
	check(t, "Argsort", Argsort(values), []int{1, 3, 0, 4, 2})
	check(t, "the argument", values, []int{5, 2, 9, 2, 7})
}

func TestArgsortIsStable(t *testing.T) {
	const n = 100 // any sort is stable on a handful of values
	values := make([]int, n)
	for i := range values {
		values[i] = i % 3
	}
	var want []int
	for first := range 3 {
		for i := first; i < n; i += 3 {
			want = append(want, i)
		}
	}
	check(t, "Argsort", Argsort(values), want)
}

func TestClassifyAndMembers(t *testing.T) {
	classes, class := Classify([]int{7, -1, 7, 3})
	check(t, "the classes", classes, []int{-1, 3, 7})
	check(t, "each label's class", class, []int{2, 0, 2, 1})

	got := Members([]int{2, 0, 2, 1}, 4)
	want := [][]int{{1}, {3}, {0, 2}, nil}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("Members: got %v, want %v", got, want)
	}
}
