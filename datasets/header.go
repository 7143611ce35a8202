package datasets

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// This file tells a header from a first row of data.

// guessHeader reports whether the first row names the columns, judging by the others.
// It returns an error if the row could be either.
func (r *request) guessHeader(rows []record, width int) (bool, error) {
	top := rows[0]
	if !top.fits(width) {
		return false, nil
	}
	e := r.weighHeader(rows, width)
	forHeader := e.words + e.newValues
	forData := len(e.numbers) + e.knownValues
	switch {
	case e.words > 0 && e.words >= forData && (e.words > forData || e.knownValues == 0):
		return true, nil
	case e.words > len(e.numbers):
		return true, nil
	case forHeader > 0 && forData == 0:
		return true, nil
	case e.words == 0 && e.knownValues > 0 && e.knownValues >= e.newValues:
		return false, nil
	case forHeader == 0 && forData > 0 && !e.numbersCouldBeNames():
		return false, nil
	case forHeader+forData == 0 && countFilled(top.cells) < width:
		return false, nil
	}
	return false, fmt.Errorf(
		"%s could be a header or a row of data; say which with Header(true) or Header(false)", r.place(top.line))
}

// headerEvidence sorts the cells of a first row by how they compare with the columns below them.
type headerEvidence struct {
	// These suggest a header.
	words     int // text above a column of numbers or an empty one; a date above plain numbers
	newValues int // text above a column of categories, which is none of them

	// These suggest a row of data.
	knownValues int // text that occurs again in its column
	numbers     []float64

	otherTexts int       // text above a column whose texts all differ
	strangers  int       // those of the numbers that are unlike their columns
	below      []float64 // what stands under each of the numbers
}

// numbersCouldBeNames reports whether the numbers could head columns, as years and wavelengths do. They are
// then in order, and either unlike the numbers below them or evenly spaced where the next row's are not.
func (e headerEvidence) numbersCouldBeNames() bool {
	n := len(e.numbers)
	if n < 2 || n+e.otherTexts < 3 || len(e.below) < n {
		return false
	}
	if isEvenlySpaced(e.numbers) && e.numbers[0] == 0 && e.numbers[1] == 1 { // as pandas writes
		return true
	}
	if e.otherTexts > 0 && isEvenlySpaced(e.numbers) && !isEvenlySpaced(e.below) {
		return true
	}
	return e.strangers == n && isMonotonic(e.numbers)
}

// isMonotonic reports whether the numbers always rise, or always fall.
func isMonotonic(v []float64) bool {
	for i := 1; i < len(v); i++ {
		if (v[i]-v[i-1])*(v[1]-v[0]) <= 0 {
			return false
		}
	}
	return true
}

func isEvenlySpaced(v []float64) bool {
	for i := 2; i < len(v); i++ {
		if v[i]-v[i-1] != v[1]-v[0] {
			return false
		}
	}
	return len(v) > 2 && v[1] != v[0]
}

// weighHeader compares each cell of the first row with its column in the other rows.
func (r *request) weighHeader(rows []record, width int) headerEvidence {
	var e headerEvidence
	for j, c := range rows[0].cells[:width] {
		if r.isMissing(c, true) {
			continue
		}
		below := r.sampleColumn(rows[1:], j, width)
		mostlyNumbers := 2*len(below.numbers) > below.total
		v, u, isQuantity := quantityOf(c.text)
		fewValues := 5*len(below.values) <= below.total
		// In the column of labels, which is usually the last, one repeated value is enough.
		likeLabels := (j == width-1 || r.label == j) && len(below.values) < below.total && len(e.numbers) == 0
		switch {
		case isQuantity && (u == noUnit || below.units[u] || below.total == 0):
			e.numbers = append(e.numbers, v)
			e.below = append(e.below, below.numbers[:min(1, len(below.numbers))]...)
			if below.isStranger(v, c.text) {
				e.strangers++
			}
		case mostlyNumbers || below.total == 0 || r.label == c.name():
			e.words++
		case below.values[c.name()]:
			e.knownValues++
		case fewValues || likeLabels:
			e.newValues++
		default:
			e.otherTexts++
		}
	}
	return e
}

// columnSample describes the cells of a column that are not missing, in a table's first rows.
type columnSample struct {
	total     int
	values    map[string]bool
	numbers   []float64
	units     map[unit]bool
	fractions int // the numbers that are written with a decimal mark
}

// isStranger reports whether a number is unlike the column's: whole where they are not, or far from them.
func (s columnSample) isStranger(v float64, text string) bool {
	if len(s.numbers) < 2 {
		return false
	}
	if !strings.ContainsAny(text, ".,") && 10*s.fractions >= 8*len(s.numbers) {
		return true
	}
	low, high := slices.Min(s.numbers), slices.Max(s.numbers)
	return math.Max(low-v, v-high) > 3*(high-low)
}

// sampleColumn describes column j of those rows that fit the width.
func (r *request) sampleColumn(rows []record, j, width int) columnSample {
	s := columnSample{values: map[string]bool{}, units: map[unit]bool{}}
	for _, row := range rows {
		if !row.fits(width) || r.isMissing(row.cells[j], true) {
			continue
		}
		c := row.cells[j]
		s.total++
		s.values[c.name()] = true
		v, u, isQuantity := quantityOf(c.text)
		if !isQuantity {
			continue
		}
		s.numbers = append(s.numbers, v)
		s.units[u] = true
		if strings.ContainsAny(c.text, ".,") {
			s.fractions++
		}
	}
	return s
}
