package datasets

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/internal/fail"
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
	s.Features, s.Classes, s.Notes = slices.Clone(s.Features), slices.Clone(s.Classes), slices.Clone(s.Notes)
	return s
}

// Head returns the first n rows, or all of them if there are fewer. Many files
// are sorted by class, so Sample is the better way to shrink a set.
func (s Set[T, Y]) Head(n int) Set[T, Y] {
	return s.Rows(seq.UpTo(min(max(n, 0), len(s.X)))...)
}

// Shuffle returns the rows in a random order.
func (s Set[T, Y]) Shuffle(seed int64) Set[T, Y] {
	return s.Rows(newRand(seed).Perm(len(s.X))...)
}

// Sample returns n rows drawn without replacement, or all of them if there are
// fewer, in their original order. Each class keeps its share, to within a row.
func (s Set[T, Y]) Sample(n int, seed int64) Set[T, Y] {
	drawn, _ := s.draw(min(max(n, 0), len(s.X)), 0, seed)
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
	drawn, rest := s.draw(max(1, int(math.Round(testShare*float64(len(s.X))))), 1, seed)
	if len(drawn) == 0 {
		failf("cannot split %d rows: no row can be spared without losing a class from the training set", len(s.X))
	}
	return s.Rows(rest...), s.Rows(drawn...)
}

// draw picks up to n rows, leaving at least keep in each class. Classes get
// their quotas by largest remainder, with ties broken at random.
func (s Set[T, Y]) draw(n, keep int, seed int64) (drawn, rest []int) {
	r := newRand(seed)
	groups := s.strata()
	r.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	quota, owed := make([]int, len(groups)), make([]float64, len(groups))
	left := n
	for g, rows := range groups {
		exact := float64(n) * float64(len(rows)) / float64(len(s.X))
		quota[g] = min(int(exact), len(rows)-keep)
		owed[g] = exact - float64(quota[g])
		left -= quota[g]
	}
	order := seq.UpTo(len(groups))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(owed[b], owed[a]) })
	for before := -1; left > 0 && left != before; {
		before = left
		for _, g := range order {
			if left > 0 && quota[g] < len(groups[g])-keep {
				quota[g]++
				left--
			}
		}
	}
	taken := make([]bool, len(s.X))
	for g, rows := range groups {
		r.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		for _, i := range rows[:quota[g]] {
			taken[i] = true
		}
	}
	for i, t := range taken {
		if t {
			drawn = append(drawn, i)
		} else {
			rest = append(rest, i)
		}
	}
	return drawn, rest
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
			rows, renumbered = append(rows, i), append(renumbered, k)
		}
	}
	out := s.Rows(rows...)
	out.Y, out.Classes = any(renumbered).([]Y), seq.Pick(s.Classes, kept)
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

func (s Set[T, Y]) labels(method string) []int {
	y, ok := any(s.Y).([]int)
	if !ok {
		failf("%s needs a classification set; this one has no classes", method)
	}
	return y
}

// positions resolves names and indices against the list of names.
func positions(kind string, names []string, wanted []any) []int {
	if len(wanted) == 0 {
		failf("name at least one %s of %s", kind, listed(names))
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
			failf("there is no %s %#v; give an index from 0 to %d or one of %s", kind, w, len(names)-1, listed(names))
		}
		if slices.Contains(found, at) {
			failf("the %s %q is named twice", kind, names[at])
		}
		found = append(found, at)
	}
	return found
}

// listed quotes the first few names, for a message.
func listed(names []string) string {
	const most = 12
	var quoted []string
	for _, name := range names[:min(most, len(names))] {
		quoted = append(quoted, strconv.Quote(shorten(name, 40)))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}

// newRows returns n zero rows that lie together in memory.
func newRows(n, width int) [][]float64 {
	flat, rows := make([]float64, n*width), make([][]float64, n)
	for i := range rows {
		rows[i] = flat[i*width : (i+1)*width : (i+1)*width]
	}
	return rows
}

func newRand(seed int64) *rand.Rand {
	var key [32]byte // ChaCha8 keeps neighbouring seeds unrelated
	binary.LittleEndian.PutUint64(key[:], uint64(seed))
	return rand.New(rand.NewChaCha8(key))
}

// failf panics with an error that kml.Try returns.
func failf(format string, args ...any) { fail.If(fmt.Errorf("datasets: "+format, args...)) }
