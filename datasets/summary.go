package datasets

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/kml"
)

// How much of a set its summary shows.
const (
	headRows     = 5
	headFeatures = 8
	headClasses  = 10
	headText     = 60 // letters
	headDigits   = 6
)

// Summary describes the set: its size, first rows, class counts, notes and
// credit. It is what display.Show draws.
func (s Set[T, Y]) Summary() kml.Summary {
	sum := kml.Summary{Title: plural(len(s.X), "row")}
	if s.Name != "" {
		sum.Title = s.Name + ": " + sum.Title
	}
	headings, features := s.pointHeadings()
	if features != "" {
		sum.Title += " × " + features
	}
	sum.Columns = append([]string{"row"}, headings...)
	labelled := len(s.Y) == len(s.X) && s.Y != nil
	if labelled {
		sum.Columns = append(sum.Columns, s.targetName())
	}
	for i, x := range s.X[:min(headRows, len(s.X))] {
		row := append([]string{strconv.Itoa(i)}, pointCells(x)...)
		if labelled {
			row = append(row, shorten(s.labelText(i, headDigits), headText))
		}
		sum.Rows = append(sum.Rows, row)
	}
	notes := append([]string{s.classCounts()}, s.Notes...)
	notes = append(notes, s.Credit)
	sum.Note = strings.TrimSpace(strings.Join(notes, " "))
	return sum
}

// pointHeadings returns the headings of the columns that show a point. It also returns the number
// of features in words, or "" if a point is a single thing, such as a string.
func (s Set[T, Y]) pointHeadings() (headings []string, features string) {
	X, isDense := any(s.X).([][]float64)
	names := s.Features
	switch {
	case isDense:
		if len(X) > 0 && len(names) != len(X[0]) {
			names = defaultNames(len(X[0]))
		}
		headings = elide(names, func(name string) string { return shorten(name, headText) })
		return headings, plural(len(names), "feature")
	case len(names) == 0:
		return []string{"x"}, ""
	case len(names) == 1:
		return names, ""
	}
	return []string{"x"}, plural(len(names), "feature")
}

// String lays the summary out for a terminal.
func (s Set[T, Y]) String() string { return s.Summary().String() }

// targetName returns the heading of the labels' column.
func (s Set[T, Y]) targetName() string {
	if s.Target != "" {
		return s.Target
	}
	if _, classes := any(s.Y).([]int); classes {
		return "label"
	}
	return "target"
}

// labelText spells row i's class, or its target to the given number of digits.
func (s Set[T, Y]) labelText(i, digits int) string {
	switch y := any(s.Y[i]).(type) {
	case int:
		if y >= 0 && y < len(s.Classes) {
			return s.Classes[y]
		}
	case float64:
		return strconv.FormatFloat(y, 'g', digits, 64)
	}
	return fmt.Sprint(s.Y[i])
}

// classCounts returns a sentence with the sizes of the first few classes, or "" if the set has none.
func (s Set[T, Y]) classCounts() string {
	_, hasClasses := any(s.Y).([]int)
	if !hasClasses || len(s.Y) != len(s.X) || len(s.X) == 0 {
		return ""
	}
	groups := s.strata()
	var parts []string
	for _, rows := range groups[:min(headClasses, len(groups))] {
		name := shorten(s.labelText(rows[0], headDigits), headText)
		parts = append(parts, fmt.Sprintf("%s (%s)", name, withCommas(len(rows))))
	}
	if len(groups) > headClasses {
		parts = append(parts, fmt.Sprintf("and %s more", withCommas(len(groups)-headClasses)))
	}
	return "Classes: " + strings.Join(parts, ", ") + "."
}

// pointCells returns the cells that show one point.
func pointCells(point any) []string {
	number := func(v float64) string { return strconv.FormatFloat(v, 'g', headDigits, 64) }
	switch x := point.(type) {
	case []float64:
		return elide(x, number)
	case kml.SparseVec:
		entry := func(k int) string { return fmt.Sprintf("%d:%s", x.Index[k], number(x.Value[k])) }
		n := min(len(x.Index), len(x.Value))
		entries := elide(seq.UpTo(n), entry)
		return []string{strings.Join(entries, " ")}
	}
	text := collapseSpaces(fmt.Sprint(point))
	return []string{shorten(text, headText)}
}

// elide spells all the items if they are few. Otherwise it gives the first ones, an ellipsis and the last.
func elide[E any](items []E, spell func(E) string) []string {
	var out []string
	for i, item := range items {
		if len(items) > headFeatures && i == headFeatures-2 {
			return append(out, "…", spell(items[len(items)-1]))
		}
		out = append(out, spell(item))
	}
	return out
}
