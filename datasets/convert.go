package datasets

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
)

// This file turns a batch's values into points: it one-hot encodes categories, and fills in missing numbers.

// findCategories gives each column whose categories are not known the words that the batches have in it.
func (t *table) findCategories(batches []*batch) {
	for k := range t.content.columns {
		c := &t.content.columns[k]
		if c.categories == nil || len(c.categories) > 0 {
			continue
		}
		words := map[string]int{}
		for _, b := range batches {
			maps.Copy(words, b.words[k].index)
		}
		if len(words) > 0 {
			c.categories, _ = sortNames(slices.Collect(maps.Keys(words)), t.content.decimal)
		}
		one, other, found := findSimilar(c.categories)
		if found {
			t.content.notef("Some categories of %q may be one, spelt in two ways, such as %q and %q.", c.name, one, other)
		}
	}
}

// encoder turns a table's rows into vectors.
type encoder struct {
	table      *table
	categories []map[string]int // for each column, the position of each of its categories
	unknown    []unknownValues  // for each column
}

// unknownValues are those of a column that were none of its categories.
type unknownValues struct {
	sighting
	names []string // the first few
}

func (u *unknownValues) add(word sighting) {
	u.merge(word)
	if len(u.names) < 100 && !slices.Contains(u.names, word.text) {
		u.names = append(u.names, word.text)
	}
}

// noteUnknown names the values that were in none of their column's categories.
func (e *encoder) noteUnknown() {
	c := &e.table.content
	for k, u := range e.unknown {
		if u.count > 0 {
			c.notef("Encoded as all zeros %s that the training set's categories lack: %s in the column %q, from %s on.",
				plural(u.count, "value"), quoteList(u.names), c.columns[k].name, e.table.place(u.line))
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

// translate returns, for each column, the category of each of the batch's words, or −1 if it has none.
func (e *encoder) translate(b *batch) [][]int {
	categories := make([][]int, len(b.words))
	for k, words := range b.words {
		for _, word := range words.seen {
			category := e.findCategory(k, word.text)
			if category < 0 {
				e.unknown[k].add(word)
			}
			categories[k] = append(categories[k], category)
		}
	}
	return categories
}

// findCategory returns the position of a word among the categories of column k, or −1. A number matches
// however it is spelt, and so do TRUE and FALSE, which each program spells in its own way.
func (e *encoder) findCategory(k int, word string) int {
	category, known := e.categories[k][word]
	if known {
		return category
	}
	v, ok := parseNumber(word, e.table.content.decimal)
	if !ok {
		return -1
	}
	category, known = e.categories[k][canonicalNumber(v)]
	if known {
		return category
	}
	return slices.IndexFunc(e.table.content.columns[k].categories, func(name string) bool {
		return strings.EqualFold(name, word)
	})
}

// points returns the vectors of the batch's rows from one up to another. A missing number stays NaN.
func (e *encoder) points(b *batch, categories [][]int, from, to int) [][]float64 {
	columns := e.table.content.columns
	values := rowsOf(b.values[from*len(columns):], to-from, len(columns))
	if !slices.ContainsFunc(columns, func(c column) bool { return c.categories != nil }) {
		return values
	}
	X := newRows(to-from, len(e.table.content.features))
	for i, x := range X {
		j := 0 // the column's first feature
		for k, c := range columns {
			v := values[i][k]
			if c.categories == nil {
				x[j] = v
			} else if !math.IsNaN(v) && categories[k][int(v)] >= 0 {
				x[j+categories[k][int(v)]] = 1
			}
			j += c.featureCount()
		}
	}
	return X
}

// impute replaces the NaNs that stand for missing numbers, by a constant or by the column's mean.
// In a training file it records the means in either case, since a test file may ask for them.
func (t *table) impute(means []float64, counts []int) error {
	c := &t.content
	isTraining := t.like.fileSchema() == nil
	if isTraining {
		j := 0
		for k := range c.columns {
			col := &c.columns[k]
			if col.categories == nil && t.fillMean && counts[j] == 0 && len(c.dense) > 0 {
				return fmt.Errorf("the column %q has no value to take a mean of; leave it out with Ignore", col.name)
			}
			if col.categories == nil {
				col.mean = means[j]
			}
			j += col.featureCount()
		}
	}
	t.fillIn(c.dense)
	return nil
}

// fillIn puts each column's filler for its NaNs.
func (t *table) fillIn(X [][]float64) {
	if t.found.filled.count == 0 {
		return
	}
	for _, x := range X {
		j := 0
		for _, c := range t.content.columns {
			if c.categories == nil && math.IsNaN(x[j]) {
				x[j] = t.fillerOf(c)
			}
			j += c.featureCount()
		}
	}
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

	// The parts are fixed, so that the sums do not depend on the number of cores.
	const rowsInPart = 1 << 14
	parts := slices.Collect(slices.Chunk(X, rowsInPart))
	shares := make([][]float64, len(parts))
	lacking := make([][]int, len(parts))
	parallel.For(len(parts), func(i int) { shares[i], lacking[i] = sumShares(parts[i], width, rows) })
	for i, part := range parts {
		for j := range width {
			means[j] += shares[i][j]
			counts[j] += len(part) - lacking[i][j]
		}
	}
	for j := range means {
		means[j] *= rows / float64(max(counts[j], 1))
	}
	return means, counts
}

// sumShares returns the sum of each feature's values over n, and the number of its NaNs.
func sumShares(X [][]float64, width int, n float64) (sums []float64, lacking []int) {
	sums = make([]float64, width)
	lacking = make([]int, width)
	for _, x := range X {
		for j, v := range x {
			if math.IsNaN(v) {
				lacking[j]++
			} else {
				sums[j] += v / n // dividing first keeps the sum from overflowing
			}
		}
	}
	return sums, lacking
}
