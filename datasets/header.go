package datasets

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// This file tells titles and a header from the rows of data.

// maxTitleRecords is how far down a file a header is looked for, below lines that do not look like titles.
const maxTitleRecords = 30

func (r record) hasNumber() bool {
	return slices.ContainsFunc(r.cells, func(c cell) bool { return isNumber(c.text) })
}

func (r record) startsWithHash() bool { return strings.HasPrefix(r.cells[0].text, "#") }

// countTitles returns the number of records that stand above the table.
func (r *request) countTitles(records []record, width int) int {
	titles := 0
	for titles < len(records)-1 && isTitle(records[titles], records[titles+1], width) {
		titles++
	}
	if records[titles].fits(width) {
		return titles
	}
	// If the first record that fits is a header, all above it are titles, whatever they look like.
	for n := titles + 1; n < min(len(records), maxTitleRecords); n++ {
		if !records[n].fits(width) {
			continue
		}
		isHeader, _ := r.guessHeader(records[n:], width) // a doubtful header is not enough
		if isHeader {
			return n
		}
		break
	}
	return titles
}

// isTitle reports whether a record above the table is plainly not part of it.
func isTitle(r, next record, width int) bool {
	// The last of the comments may be a header, as NumPy writes it.
	if r.startsWithHash() && (!r.fits(width) || next.startsWithHash()) {
		return true
	}
	if r.hasNumber() || isRHeader(r, next, width) {
		return false
	}
	filled := countFilled(r.cells)
	if !r.fits(width) && 2*filled <= width {
		return true
	}
	// A spreadsheet pads a title with empty cells. With two columns and numbers below,
	// that may instead be a header that names only one of them.
	return filled == 1 && (width > 2 || (width == 2 && !next.hasNumber()))
}

// isRHeader reports whether r is a header as R writes it, with no name for the column of row names.
func isRHeader(r, next record, width int) bool {
	namesAllButOne := width > 2 && len(r.cells) == width-1 && r.cells[0].quoted && !r.hasNumber()
	return namesAllButOne && next.fits(width) && next.cells[0].quoted && next.hasNumber()
}

// guessHeader reports whether the first row names the columns, judging by the others.
// It returns an error if the row could be either.
func (r *request) guessHeader(rows []record, width int) (bool, error) {
	top := rows[0]
	if !top.fits(width) {
		return false, nil
	}
	e := r.weighHeader(rows, width)
	switch {
	case e.words > e.numbers:
		return true, nil
	case e.words > 0 && e.words == e.numbers && e.knownValues == 0:
		return true, nil
	case e.numbers == 0 && e.newValues > 0:
		return true, nil
	}

	mixed := e.words > 0 || e.newValues > 0
	numbersTheColumns := e.columnNumbers == width && width > 2 && len(rows) > 1 // 0, 1, 2, …, as pandas writes
	allUniqueText := e.numbers == 0 && e.knownValues == 0 && countFilled(top.cells) == width
	if mixed || numbersTheColumns || allUniqueText {
		return false, fmt.Errorf(
			"line %d could be a header or a row of data; say which with Header(true) or Header(false)", top.line)
	}
	return false, nil
}

// headerEvidence counts the cells of a first row by how they compare with the columns below them.
type headerEvidence struct {
	// These suggest a header.
	words     int // text above a column that is mostly numbers, or is empty
	newValues int // text above a column of categories, which is none of them

	// These suggest a row of data.
	numbers     int
	knownValues int // text that occurs again in its column

	columnNumbers int // those of the numbers that equal their column's index
}

// weighHeader compares each cell of the first row with its column in the other rows.
func (r *request) weighHeader(rows []record, width int) headerEvidence {
	var e headerEvidence
	for j, c := range rows[0].cells[:width] {
		if r.isMissing(c, true) {
			continue
		}
		if isNumber(c.text) {
			e.numbers++
			if c.text == strconv.Itoa(j) {
				e.columnNumbers++
			}
			continue
		}
		below := r.profileColumn(rows[1:], j, width)
		fewValues := 5*len(below.values) <= below.total
		// The last column usually holds the labels, so there one repeated value is enough.
		likeLabels := j == width-1 && len(below.values) < below.total && e.numbers == 0
		switch {
		case 2*below.numbers > below.total || below.total == 0:
			e.words++
		case below.values[c.name()]:
			e.knownValues++
		case fewValues || likeLabels:
			e.newValues++
		}
	}
	return e
}

// columnProfile describes the cells of a column that are not missing.
type columnProfile struct {
	total   int
	numbers int
	values  map[string]bool
}

// profileColumn describes column j of those rows that fit the width.
func (r *request) profileColumn(rows []record, j, width int) columnProfile {
	p := columnProfile{values: map[string]bool{}}
	for _, row := range rows {
		if !row.fits(width) || r.isMissing(row.cells[j], true) {
			continue
		}
		p.total++
		p.values[row.cells[j].name()] = true
		if isNumber(row.cells[j].text) {
			p.numbers++
		}
	}
	return p
}
