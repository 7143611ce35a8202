package datasets

import (
	"slices"
	"strconv"
	"strings"
)

// This file finds the titles and comments that stand above a table.

// maxTitleRecords is how far down a file a header is looked for, below lines that do not look like titles.
const maxTitleRecords = 30

func (r record) hasNumber() bool {
	return slices.ContainsFunc(r.cells, func(c cell) bool { return isNumber(c.text) })
}

func (r record) startsWithHash() bool { return strings.HasPrefix(r.cells[0].text, "#") }

// countTitles returns the number of records that stand above the table.
func (r *request) countTitles(records []record, width int) int {
	titles := 0
	for titles < len(records)-1 && isTitle(records[titles:], width) {
		titles++
	}
	if records[titles].fits(width) || isRHeader(records[titles:], width) {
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

// isTitle reports whether the first of several records is plainly not part of the table.
func isTitle(records []record, width int) bool {
	r, next := records[0], records[1]
	if r.startsWithHash() && !r.fits(width) {
		return true
	}
	// A line that fits may be a row, such as "#101,1.5". It is a comment if the next line is one too,
	// or is a header as NumPy writes it.
	if r.startsWithHash() && next.startsWithHash() {
		aboveNumbers := !next.hasNumber() && slices.ContainsFunc(records[2:], record.hasNumber)
		return !next.fits(width) || aboveNumbers
	}
	if r.hasNumber() || isRHeader(records, width) {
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

// isRHeader reports whether the first record is a header as R writes it, with no name for the column
// of row names. Those all differ, and are quoted, or are text, or count the rows.
func isRHeader(records []record, width int) bool {
	top, rows := records[0], records[1:]
	if width < 3 || len(top.cells) != width-1 || top.hasNumber() || len(rows) == 0 || !rows[0].hasNumber() {
		return false
	}
	if top.cells[0].quoted && rows[0].cells[0].quoted {
		return rows[0].fits(width)
	}
	seen := map[string]bool{}
	for i, row := range rows {
		name := row.cells[0].text
		if seen[name] || isNumber(name) && name != strconv.Itoa(i+1) {
			return false
		}
		seen[name] = true
	}
	return rows[0].fits(width) && countFilled(top.cells) == width-1
}
