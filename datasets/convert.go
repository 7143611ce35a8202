package datasets

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/remedy"
)

// This file is the second pass over a table, which turns its cells into points and labels.

// convert stores the point and the label of each row that is kept.
func (t *table) convert() error {
	c := &t.content
	if !t.textPoints {
		c.dense = newRows(t.rows, len(c.features))
	}
	e := newEncoder(t)
	err := t.eachRow(func(r record) error {
		keep, _ := t.keeps(r) // survey has reported any error
		if !keep {
			return nil
		}
		c.lines = append(c.lines, r.line)
		if t.labelled {
			c.labels = append(c.labels, r.cells[t.labelAt].name())
		}
		if t.textPoints {
			c.texts = append(c.texts, r.cells[c.columns[0].at].literal())
			return nil
		}
		return e.encode(r, c.dense[len(c.lines)-1])
	})
	if err != nil || t.textPoints {
		return err
	}
	e.noteUnknown()
	return t.impute()
}

// encoder turns a table's rows into vectors.
type encoder struct {
	table      *table
	categories []map[string]int // for each column, the position of each of its categories
	unknown    []unknownValues  // for each column
}

// unknownValues are those of a column that were none of its categories.
type unknownValues struct {
	count     int
	firstLine int
	names     []string // the first few
}

func (u *unknownValues) add(name string, line int) {
	if u.count == 0 {
		u.firstLine = line
	}
	u.count++
	if len(u.names) < 100 && !slices.Contains(u.names, name) {
		u.names = append(u.names, strings.Clone(name))
	}
}

// noteUnknown names the values that were in none of their column's categories.
func (e *encoder) noteUnknown() {
	c := &e.table.content
	for k, u := range e.unknown {
		if u.count > 0 {
			c.notef("Encoded as all zeros %s that the training set's categories lack: %s in the column %q, from line %d on.",
				plural(u.count, "value"), quoteList(u.names), c.columns[k].name, u.firstLine)
		}
	}
}

func newEncoder(t *table) *encoder {
	e := &encoder{table: t, unknown: make([]unknownValues, len(t.content.columns))}
	for _, col := range t.content.columns {
		e.categories = append(e.categories, indexOf(col.categories))
	}
	return e
}

// encode writes a row's features into x, which starts as zeros. A column of categories is
// one-hot encoded. A missing number becomes NaN, for impute to replace.
func (e *encoder) encode(r record, x []float64) error {
	t := e.table
	j := 0 // the column's first feature
	for k, col := range t.content.columns {
		value := r.cells[col.at]
		switch {
		case col.categories != nil:
			category, known := e.findCategory(k, value)
			if known {
				x[j+category] = 1
			} else if !t.isMissing(value, false) {
				e.unknown[k].add(value.name(), r.line)
			}
		case t.fill && t.isMissing(value, true):
			x[j] = math.NaN()
		default:
			v, ok := parseNumber(value.text, t.content.decimal)
			if !ok {
				return t.notNumberError(r, col)
			}
			x[j] = v
		}
		j += col.featureCount()
	}
	return nil
}

// findCategory returns the position of a value among the categories of column k.
// A number matches however it is spelt.
func (e *encoder) findCategory(k int, value cell) (category int, known bool) {
	category, known = e.categories[k][value.name()]
	if known {
		return category, true
	}
	v, ok := parseNumber(value.text, e.table.content.decimal)
	if !ok {
		return 0, false
	}
	category, known = e.categories[k][canonicalNumber(v)]
	return category, known
}

// notNumberError returns the error for a cell that should be a number and is not.
func (t *table) notNumberError(r record, col column) error {
	if t.like.fileSchema() != nil {
		text := r.cells[col.at].text
		advice := "mend it, or leave it empty if it is missing"
		if isNumber(text) {
			advice = "name the file's Decimal mark"
		}
		return fmt.Errorf("%s: %q is not a finite number, but the training set has numbers there; %s",
			t.where(r, col.at), shorten(text, maxQuoted), advice)
	}
	cause := fmt.Errorf("%s: %q is not a finite number; mend it, or use OneHot(%[3]q), Ignore(%[3]q) or Label(%[3]q)",
		t.where(r, col.at), shorten(r.cells[col.at].text, maxQuoted), col.name)
	return remedy.Error{Kind: t.kindOfText(col), Column: col.name, Cause: cause}
}

// kindOfText says whether a column that is not all numbers holds categories or free text.
// If most of it is numbers the rest are probably slips, and the kind is unknown.
func (t *table) kindOfText(col column) remedy.Kind {
	const maxCategories = 20
	numbers := 0
	words := map[string]bool{}
	_ = t.eachRow(func(r record) error { // survey has read the file without a fault
		text := r.cells[col.at].text
		if isNumber(text) {
			numbers++
		} else {
			words[text] = true
		}
		return nil
	})
	switch {
	case 2*numbers > t.rows:
		return remedy.Unknown
	case len(words) <= maxCategories && 2*len(words) <= t.rows:
		return remedy.Categories
	}
	return remedy.Text
}

// impute replaces the NaNs that stand for missing numbers, by a constant or by the column's mean.
// In a training file it records the means in either case, since a test file may ask for them.
func (t *table) impute() error {
	c := &t.content
	isTraining := t.like.fileSchema() == nil
	means, counts := featureMeans(c.dense, len(c.features))
	filled := 0
	next := 0 // the first feature of the next column
	for k := range c.columns {
		col := &c.columns[k]
		j := next
		next += col.featureCount()
		if col.categories != nil {
			continue
		}
		if isTraining {
			col.mean = means[j]
		}
		if isTraining && t.fillMean && counts[j] == 0 && t.rows > 0 {
			return fmt.Errorf("the column %q has no value to take a mean of; leave it out with Ignore", col.name)
		}
		if counts[j] < t.rows {
			replaceNaNs(c.dense, j, t.fillerOf(*col))
			filled += t.rows - counts[j]
		}
	}
	if filled > 0 {
		c.notef("Filled in %s.", plural(filled, "missing value"))
	}
	return nil
}

// fillerOf returns what replaces a missing number in the column.
func (g gaps) fillerOf(c column) float64 {
	if g.fillMean {
		return c.mean
	}
	return g.fillValue
}

// featureMeans returns the mean and the number of each feature's values that are not NaN.
// A feature that has no such value gets the mean 0.
func featureMeans(X [][]float64, width int) (means []float64, counts []int) {
	means = make([]float64, width)
	counts = make([]int, width)
	rows := float64(len(X))
	for _, x := range X {
		for j, v := range x {
			if !math.IsNaN(v) {
				means[j] += v / rows // dividing first keeps the sum from overflowing
				counts[j]++
			}
		}
	}
	for j := range means {
		means[j] *= rows / float64(max(counts[j], 1))
	}
	return means, counts
}

// replaceNaNs puts v for each NaN in feature j.
func replaceNaNs(X [][]float64, j int, v float64) {
	for _, x := range X {
		if math.IsNaN(x[j]) {
			x[j] = v
		}
	}
}
