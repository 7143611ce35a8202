package datasets

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// This file looks for the rows of totals and means with which a spreadsheet may end.

var summaryWord = regexp.MustCompile(`(?i)\b(totals?|sums?|means?|averages?)\b`)

// adviceOnTotals returns more advice for a faulty row, if it may be one of those.
func adviceOnTotals(r record) string {
	if summaryWord.MatchString(r.text) {
		return ". If it is a last row of totals, use SkipLast(1)"
	}
	return ""
}

// checkTotals returns an error if one of the last rows has the sum or the mean of those above it, and says so
// in a word that they lack. A last row that only has the sums gets a note.
// It takes the mean and the number of each feature's values, of which none may have been filled in yet.
func (t *table) checkTotals(means []float64, counts []int) error {
	const mostRows = 6
	c := &t.content
	if len(c.lines) < 3 || t.skipLast != nil {
		return nil
	}
	for skip := mostRows; skip > 0; skip-- {
		above, last := cutLastLines(t.data.text, skip)
		text, _, _ := strings.Cut(last, "\n")
		word := summaryWord.FindString(text)
		line := t.found.nextLine - strings.Count(strings.TrimSuffix(last, "\n"), "\n") - 1
		row, isKept := slices.BinarySearch(c.lines, line)
		if word == "" || !isKept || row < 2 || strings.Contains(above, word) {
			continue
		}
		found := t.compareWithAbove(row, means, counts)
		if found.sums+found.means > 0 {
			return fmt.Errorf("%s sums up the rows above it; leave it and any after it out with SkipLast(%d), "+
				"or keep them with SkipLast(0)", t.place(line), skip)
		}
	}
	last := len(c.lines) - 1
	found := t.compareWithAbove(last, means, counts)
	if found.sums > 1 && found.sums > found.means+found.others {
		c.notef("The last row, %s, equals the sum of those above it; if it is their total, use SkipLast(1).",
			t.place(c.lines[last]))
	}
	return nil
}

// summaryCounts counts a row's numbers by whether they are the sum or the mean of those above them.
type summaryCounts struct{ sums, means, others int }

func (t *table) compareWithAbove(row int, means []float64, counts []int) (found summaryCounts) {
	c := &t.content
	compare := func(sum float64, count int, valueAt func(i int) float64) {
		for i := row; i < len(c.lines); i++ {
			if v := valueAt(i); !math.IsNaN(v) {
				sum -= v
				count--
			}
		}
		const slack = 2e-3 // a spreadsheet sums the digits that it does not show, too
		v := valueAt(row)
		switch {
		case math.IsNaN(v):
		case v != 0 && math.Abs(sum-v) <= slack*math.Abs(v):
			found.sums++
		case v != 0 && math.Abs(sum/float64(count)-v) <= 10*slack*math.Abs(v):
			found.means++
		default:
			found.others++
		}
	}
	j := 0
	for _, col := range c.columns {
		if col.categories == nil {
			compare(means[j]*float64(counts[j]), counts[j], func(i int) float64 { return c.dense[i][j] })
		}
		j += col.featureCount()
	}
	if t.regression {
		compare(floats.Sum(c.targets), len(c.targets), func(i int) float64 { return c.targets[i] })
	}
	return found
}
