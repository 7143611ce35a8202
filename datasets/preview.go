package datasets

import (
	"cmp"
	"slices"
	"strings"
)

// This file finds a table's separator and width from its first records.

// The size of a preview. It stops early in a very wide file, but not before it has a few records.
const (
	maxPreviewRecords = 300
	minPreviewRecords = 5
	maxPreviewCells   = 1 << 20
)

// preview is a file's first records under one separator.
type preview struct {
	records []record
	starts  []cursor // starts[i] reads on from records[i]
	width   int      // the commonest number of cells; the largest, if several are as common
	err     error    // what ended the preview early, if anything did

	regroupsTabs bool // runs of spaces were chosen, although tabs split the lines too
}

func newPreview(from cursor) preview {
	s := from.scan()
	var p preview
	frequency := map[int]int{} // of each width
	cells := 0
	for len(p.records) < maxPreviewRecords && (cells < maxPreviewCells || len(p.records) < minPreviewRecords) {
		start := s.cursor
		r, err := s.next()
		if r.cells == nil {
			p.err = err
			break
		}
		s.cells = nil // the record is kept, so the next must not overwrite it
		p.records = append(p.records, r)
		p.starts = append(p.starts, start)

		width := len(r.cells)
		cells += width
		frequency[width]++
		if frequency[width] > frequency[p.width] || (frequency[width] == frequency[p.width] && width > p.width) {
			p.width = width
		}
	}
	return p
}

// bestPreview returns the preview under the separator that the user or the file names. Failing
// that it tries each separator, and keeps the first under which most records agree on a width above one.
func (r *request) bestPreview(text string, line int) preview {
	separator := r.separator
	hinted, rest, hasHint := cutSeparatorHint(text)
	if hasHint {
		separator = cmp.Or(separator, hinted)
		text = rest
		line++
	}
	previewWith := func(separator rune) preview {
		noQuotes := r.quotes != nil && !*r.quotes
		return newPreview(cursor{text: text, line: line, separator: separator, noQuotes: noQuotes, byRecord: r.converted != nil})
	}
	if separator != 0 {
		return previewWith(separator)
	}

	best := previewWith('\t')
	for _, candidate := range ";|, " {
		if best.records == nil && candidate != ';' {
			break // the file is empty, or its first record is faulty
		}
		p := previewWith(candidate)
		if p.isBetter(best, candidate) {
			best = p
		} else if candidate == ' ' && !r.textPoints && p.mendsTabs(best) {
			best = p
			best.regroupsTabs = true
		}
	}
	return best
}

// mendsTabs reports whether p, which was split at runs of spaces and tabs, reads a table of numbers that
// tabs alone do not. Under tabs, its rows have different widths, or a cell holds a whole row of numbers.
func (p preview) mendsTabs(tabs preview) bool {
	if len(tabs.records) == 0 || tabs.starts[0].separator != '\t' {
		return false
	}
	// Titles and a header, which may have spaces of their own, have no say.
	isRow := func(r record) bool { return strings.Contains(r.text, "\t") && !r.startsWithHash() }
	spacesWidth, tabsWidth := p.usedWidth(), tabs.usedWidth()
	spacesFail := slices.ContainsFunc(p.records, func(r record) bool {
		return isRow(r) && r.hasNumber() && !r.fits(spacesWidth)
	})
	tabsFail := slices.ContainsFunc(tabs.records, func(r record) bool {
		return isRow(r) && r.hasNumber() && !r.fits(tabsWidth)
	})
	last := tabs.records[len(tabs.records)-1]
	return !spacesFail && (tabsFail || slices.ContainsFunc(last.cells, holdsNumbers))
}

// holdsNumbers reports whether a cell is several numbers with spaces between them.
func holdsNumbers(c cell) bool {
	fields := strings.Fields(c.text)
	isWord := func(field string) bool { return !isNumber(field) }
	return len(fields) > 1 && !c.quoted && isWord(c.text) && !slices.ContainsFunc(fields, isWord)
}

// cutSeparatorHint takes off a first line such as sep=; which tells Excel the separator.
func cutSeparatorHint(text string) (separator rune, rest string, found bool) {
	first, rest, _ := strings.Cut(text, "\n")
	hint, found := strings.CutPrefix(strings.Trim(first, `"`), "sep=")
	if !found || len(hint) != 1 {
		return 0, text, false
	}
	return rune(hint[0]), rest, true
}

// isBetter reports whether p, which was made with the given separator, should replace the best so far.
func (p preview) isBetter(best preview, separator rune) bool {
	if best.width <= 1 {
		// Nothing has split the lines yet. A preview without records is taken too, so that its error is reported.
		return p.width > 1 || p.records == nil
	}
	// Spaces are common within cells, so they count only if no other separator splits the lines.
	return p.width > 1 && separator != ' ' && p.countFitting() > best.countFitting()
}

// countFitting returns the number of records that fit the table's width.
func (p preview) countFitting() (n int) {
	width := p.usedWidth()
	for _, r := range p.records {
		if r.fits(width) {
			n++
		}
	}
	return n
}

// usedWidth returns the commonest width, less any last columns that are always empty.
func (p preview) usedWidth() int {
	width := p.width
	fillsLastColumn := func(r record) bool { return len(r.cells) >= width && !isEmpty(r.cells[width-1]) }
	for width > 1 && !slices.ContainsFunc(p.records, fillsLastColumn) {
		width--
	}
	return width
}
