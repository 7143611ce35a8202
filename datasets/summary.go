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
	headText     = 60
)

// Summary describes the set: its size, first rows, class counts, notes and
// credit. It is what display.Show draws.
func (s Set[T, Y]) Summary() kml.Summary {
	sum := kml.Summary{Title: count(len(s.X), "row")}
	if s.Name != "" {
		sum.Title = s.Name + ": " + sum.Title
	}
	sum.Columns = []string{"row", "x"}
	switch X := any(s.X).(type) {
	case [][]float64:
		names := s.Features
		if len(X) > 0 && len(names) != len(X[0]) {
			names = numbered(len(X[0]))
		}
		sum.Title += " × " + count(len(names), "feature")
		sum.Columns = append([]string{"row"}, elide(names, func(name string) string { return shorten(name, headText) })...)
	default:
		if len(s.Features) == 1 {
			sum.Columns[1] = s.Features[0]
		} else if len(s.Features) > 1 {
			sum.Title += " × " + count(len(s.Features), "feature")
		}
	}
	labelled := len(s.Y) == len(s.X) && s.Y != nil
	if labelled {
		sum.Columns = append(sum.Columns, s.targetName())
	}
	for i, x := range s.X[:min(headRows, len(s.X))] {
		row := append([]string{strconv.Itoa(i)}, pointCells(x)...)
		if labelled {
			row = append(row, shorten(s.labelText(i, 6), headText))
		}
		sum.Rows = append(sum.Rows, row)
	}
	notes := append([]string{s.classCounts()}, s.Notes...)
	sum.Note = strings.TrimSpace(strings.Join(append(notes, s.Credit), " "))
	return sum
}

// String lays the summary out for a terminal.
func (s Set[T, Y]) String() string { return s.Summary().String() }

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

func (s Set[T, Y]) classCounts() string {
	if _, ok := any(s.Y).([]int); !ok || len(s.Y) != len(s.X) || len(s.X) == 0 {
		return ""
	}
	groups := s.strata()
	var parts []string
	for _, rows := range groups[:min(headClasses, len(groups))] {
		parts = append(parts, fmt.Sprintf("%s (%s)", shorten(s.labelText(rows[0], 6), headText), grouped(len(rows))))
	}
	if len(groups) > headClasses {
		parts = append(parts, fmt.Sprintf("and %s more", grouped(len(groups)-headClasses)))
	}
	return "Classes: " + strings.Join(parts, ", ") + "."
}

func pointCells(point any) []string {
	number := func(v float64) string { return strconv.FormatFloat(v, 'g', 6, 64) }
	switch x := point.(type) {
	case []float64:
		return elide(x, number)
	case kml.SparseVec:
		entry := func(k int) string { return fmt.Sprintf("%d:%s", x.Index[k], number(x.Value[k])) }
		return []string{strings.Join(elide(seq.UpTo(min(len(x.Index), len(x.Value))), entry), " ")}
	}
	return []string{shorten(strings.Join(strings.Fields(fmt.Sprint(point)), " "), headText)}
}

// elide spells a few items in full, and of many the first ones and the last.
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

// shorten cuts text to at most n letters and an ellipsis.
func shorten(text string, n int) string {
	for at := range text {
		if n--; n < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

// numbered returns the names x1, …, xn.
func numbered(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = "x" + strconv.Itoa(i+1)
	}
	return names
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(n) + " " + noun
}

// grouped writes 12345 as 12,345.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}
