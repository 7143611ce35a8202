package datasets

import (
	"cmp"
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Set is a sample X with a label or target Y for each row. In a classification
// set Y is int, and Y[i] is a position in Classes; in a regression set Y is
// float64; an unlabelled set has no Y.
//
// Methods that return a Set leave the receiver unchanged. The result has its
// own X and Y, but shares the points themselves, except after Select.
type Set[T, Y any] struct {
	X        []T      // the points
	Y        []Y      // one for each point; nil in an unlabelled set
	Features []string // the names of a point's coordinates
	Classes  []string // the names of the classes 0, 1, …
	Name     string   // what the set is called
	Target   string   // the name of the column that Y came from
	Credit   string   // who made the data, and its licence
	Notes    []string // what the reader left out, filled in or assumed

	schema *schema // how the file was read, for Like
}

// Len returns the number of rows.
func (s Set[T, Y]) Len() int { return len(s.X) }

// Rows returns the given rows, counted from 0, in the given order. It panics
// if one is out of range.
func (s Set[T, Y]) Rows(rows ...int) Set[T, Y] {
	if s.Y != nil && len(s.Y) != len(s.X) {
		failf("the set has %d points but %d labels; give each point one", len(s.X), len(s.Y))
	}
	for _, i := range rows {
		if i < 0 || i >= len(s.X) {
			failf("there is no row %d in a set of %d rows; rows are counted from 0", i, len(s.X))
		}
	}
	s.X = seq.Pick(s.X, rows)
	if s.Y != nil {
		s.Y = seq.Pick(s.Y, rows)
	}
	s.Features = slices.Clone(s.Features)
	s.Classes = slices.Clone(s.Classes)
	s.Notes = slices.Clone(s.Notes)
	return s
}

// Head returns the first n rows, or all of them if there are fewer. Many files
// are sorted by class, so Sample is the better way to shrink a set.
func (s Set[T, Y]) Head(n int) Set[T, Y] {
	n = min(max(n, 0), len(s.X))
	return s.Rows(seq.UpTo(n)...)
}

// Tail returns the last n rows, or all of them if there are fewer.
func (s Set[T, Y]) Tail(n int) Set[T, Y] {
	n = min(max(n, 0), len(s.X))
	return s.Rows(seq.UpTo(len(s.X))[len(s.X)-n:]...)
}

// SortBy returns the rows in ascending order of one feature, such as a date, which is named as for
// Select. Rows that tie keep their order.
func (s Set[T, Y]) SortBy(feature any) Set[T, Y] { return s.Rows(orderBy(s.X, s.Features, feature)...) }

func orderBy(points any, features []string, feature any) []int {
	X, ok := points.([][]float64)
	if !ok {
		failf("SortBy needs points of type []float64; this set has %T", points)
	}
	j := positions("feature", features, []any{feature})[0]
	order := seq.UpTo(len(X))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(X[a][j], X[b][j]) })
	return order
}

// Select returns a set of vectors with only the given features, each named by
// a string or by its index in Features. It panics if there is no such feature,
// or if the points are not []float64.
func (s Set[T, Y]) Select(features ...any) Set[T, Y] {
	X, ok := any(s.X).([][]float64)
	if !ok {
		failf("Select needs points of type []float64; this set has %T", *new(T))
	}
	columns := positions("feature", s.Features, features)
	out := s.Head(len(s.X))
	out.Features = seq.Pick(s.Features, columns)
	narrow := newRows(len(X), len(columns))
	for i, x := range X {
		if len(x) != len(s.Features) {
			failf("row %d has %d values but the set names %d features", i, len(x), len(s.Features))
		}
		for j, c := range columns {
			narrow[i][j] = x[c]
		}
	}
	out.X = any(narrow).([]T)
	return out
}

// Only returns the rows of the given classes, each named by a string or by its
// index in Classes, and numbers those classes 0, 1, … in the order given. It
// panics if there is no such class.
func (s Set[T, Y]) Only(classes ...any) Set[T, Y] {
	y := s.labels("Only")
	kept := positions("class", s.Classes, classes)
	var rows []int
	renumbered := []int{}
	for i, c := range y {
		if k := slices.Index(kept, c); k >= 0 {
			rows = append(rows, i)
			renumbered = append(renumbered, k)
		}
	}
	out := s.Rows(rows...)
	out.Y = any(renumbered).([]Y)
	out.Classes = seq.Pick(s.Classes, kept)
	return out
}

// Signs returns the labels of a two-class set as the yᵢ of the textbooks: −1
// for class 0 and +1 for class 1. It panics for any other set.
func (s Set[T, Y]) Signs() []float64 {
	y := s.labels("Signs")
	signs := make([]float64, len(y))
	for i, c := range y {
		if c != 0 && c != 1 {
			failf("Signs needs the classes 0 and 1, but row %d has class %d; choose two classes with Only", i, c)
		}
		signs[i] = float64(2*c - 1)
	}
	return signs
}

// labels returns Y as class numbers. If the set has none, it panics in the name of the method.
func (s Set[T, Y]) labels(method string) []int {
	y, ok := any(s.Y).([]int)
	if !ok {
		failf("%s needs a classification set; this one has no classes", method)
	}
	return y
}

// positions returns the index in names of each item wanted, which is a name or already an index.
// kind is "feature" or "class", for the message with which it panics.
func positions(kind string, names []string, wanted []any) []int {
	if len(wanted) == 0 {
		failf("name at least one %s of %s", kind, quoteList(names))
	}
	var found []int
	for _, w := range wanted {
		at := -1
		switch w := w.(type) {
		case string:
			at = slices.Index(names, w)
		case int:
			at = w
		}
		if at < 0 || at >= len(names) {
			failf("there is no %s %#v; give an index from 0 to %d or one of %s",
				kind, w, len(names)-1, quoteList(names))
		}
		if slices.Contains(found, at) {
			failf("the %s %q is named twice", kind, names[at])
		}
		found = append(found, at)
	}
	return found
}

// newRows returns n zero rows that lie together in memory.
func newRows(n, width int) [][]float64 { return rowsOf(make([]float64, n*width), n, width) }

// rowsOf cuts n rows from the start of flat.
func rowsOf(flat []float64, n, width int) [][]float64 {
	rows := make([][]float64, n)
	for i := range rows {
		end := (i + 1) * width
		rows[i] = flat[i*width : end : end] // so that appending to a row cannot overwrite the next
	}
	return rows
}
