package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// layout is where a file's table lies.
type layout struct {
	data   scanner // at the first row of data
	width  int
	header []cell // nil if there is none
	notes  []string
}

// preview is a file's first records under one separator.
type preview struct {
	records []record
	before  []scanner
	width   int // the commonest number of cells
	agree   int // the records that have it
	err     error
}

func previewOf(s scanner) (p preview) {
	widths := map[int]int{}
	for cells := 0; len(p.records) < 300 && (cells < 1<<20 || len(p.records) < 5); {
		before := s
		r, err := s.next()
		if r.cells == nil {
			p.err = err
			break
		}
		s.cells, cells = nil, cells+len(r.cells)
		p.records, p.before = append(p.records, r), append(p.before, before)
		if widths[len(r.cells)]++; widths[len(r.cells)] > p.agree || widths[len(r.cells)] == p.agree && len(r.cells) > p.width {
			p.width, p.agree = len(r.cells), widths[len(r.cells)]
		}
	}
	return p
}

// previewBest tries each separator, and keeps the first under which most records
// agree on a width above one.
func (r *request) previewBest(text string, line int) preview {
	separator := r.separator
	if first, rest, _ := strings.Cut(text, "\n"); len(strings.Trim(first, `"`)) == 5 && strings.HasPrefix(strings.Trim(first, `"`), "sep=") { // Excel's hint
		separator, text, line = cmp.Or(separator, rune(strings.Trim(first, `"`)[4])), rest, line+1
	}
	best := previewOf(scanner{text: text, line: line, separator: cmp.Or(separator, '\t')})
	for _, other := range ";|, " {
		if separator != 0 || best.records == nil && other != ';' {
			break
		}
		p := previewOf(scanner{text: text, line: line, separator: other})
		if p.records == nil && best.width <= 1 || p.width > 1 && (best.width <= 1 || p.fitting() > best.fitting() && other != ' ') {
			best = p
		}
	}
	return best
}

// fitting counts the records that have the width, give or take a closing separator.
func (p preview) fitting() (n int) {
	width := p.usedWidth()
	for _, r := range p.records {
		if fits(r, width) {
			n++
		}
	}
	return n
}

// usedWidth is the commonest width without closing columns that are always empty.
func (p preview) usedWidth() int {
	width := p.width
	for width > 1 && !slices.ContainsFunc(p.records, func(r record) bool { return len(r.cells) >= width && !isEmpty(r.cells[width-1]) }) {
		width--
	}
	return width
}

func fits(r record, width int) bool { return len(r.cells) >= width && filled(r.cells[width:]) == 0 }

// locate finds the separator, the first row of data and the header.
func (r *request) locate(text string, line int) (layout, error) {
	p := r.previewBest(text, line)
	if len(p.records) == 0 {
		return layout{}, cmp.Or(p.err, errors.New("there are no rows of data"))
	}
	l := layout{width: p.usedWidth()}
	first := 0
	for first < len(p.records)-1 && isTitle(p.records[first], p.records[first+1], l.width) {
		first++
	}
	for n := range p.records { // a header ends the titles, whatever they look like
		if row := p.records[n]; n > first && n < 30 && fits(row, l.width) && !fits(p.records[first], l.width) {
			if named, _ := r.isHeader(p.records[n:], l.width); named {
				first = n
			}
			break
		}
	}
	if first > 0 {
		l.notes = append(l.notes, fmt.Sprintf("Skipped the text above line %d.", p.records[first].line))
	}
	rows := p.records[first:]
	if len(rows) > 1 && namesAllButFirst(rows[0], rows[1], l.width) {
		rows[0].cells = append([]cell{{}}, rows[0].cells...)
	}
	named, err := r.isHeader(rows, l.width)
	if r.hasHeader != nil {
		named, err = *r.hasHeader, nil
	}
	if l.data = p.before[first]; named && err == nil {
		if err = requireFit(rows[0], l.width); err == nil {
			l.header = rows[0].cells[:l.width]
			_, err = l.data.next()
		}
	}
	l.data.cells = nil
	return l, err
}

func hasNumber(r record) bool {
	return slices.ContainsFunc(r.cells, func(c cell) bool { return isNumber(c.text) })
}

// isTitle reports whether a record above the table is plainly not part of it.
func isTitle(r, next record, width int) bool {
	if strings.HasPrefix(r.cells[0].text, "#") && (!fits(r, width) || strings.HasPrefix(next.cells[0].text, "#")) {
		return true
	}
	return !hasNumber(r) && !namesAllButFirst(r, next, width) && (!fits(r, width) && 2*filled(r.cells) <= width || width > 1 && filled(r.cells) == 1 && (width > 2 || !hasNumber(next)))
}

// namesAllButFirst reports whether r is a header as R writes it, with no name for
// the column of row names.
func namesAllButFirst(r, next record, width int) bool {
	return width > 2 && len(r.cells) == width-1 && !hasNumber(r) && fits(next, width) && hasNumber(next) && r.cells[0].quoted && next.cells[0].quoted
}

func requireFit(r record, width int) error {
	if fits(r, width) {
		return nil
	}
	return fmt.Errorf("line %d has %s, but the table has %d; mend the line, quote any cell that holds the separator, or use Separator or SkipLines",
		r.line, count(len(r.cells), "cell"), width)
}

// isHeader reports whether the first row names the columns, judging by the others.
func (r *request) isHeader(rows []record, width int) (bool, error) {
	top := rows[0]
	if !fits(top, width) {
		return false, nil
	}
	var words, numbers, strangers, familiar, counting int
	for j, c := range top.cells[:width] {
		seen, numeric, total := map[string]bool{}, 0, 0
		for _, row := range rows[1:] {
			if fits(row, width) && !r.isMissing(row.cells[j], true) {
				if seen[row.cells[j].word()], total = true, total+1; isNumber(row.cells[j].text) {
					numeric++
				}
			}
		}
		switch {
		case r.isMissing(c, true):
		case isNumber(c.text):
			if numbers++; c.text == strconv.Itoa(j) {
				counting++
			}
		case 2*numeric > total || total == 0:
			words++
		case seen[c.word()]:
			familiar++
		case 5*len(seen) <= total || j == width-1 && len(seen) < total && numbers == 0: // a column of a few words, and this is none of them
			strangers++
		}
	}
	switch {
	case words > numbers || words > 0 && words == numbers && familiar == 0 || numbers == 0 && strangers > 0:
		return true, nil
	case words > 0 || strangers > 0 || counting == width && width > 2 && len(rows) > 1 || numbers == 0 && familiar == 0 && filled(top.cells) == width:
		return false, fmt.Errorf("line %d could be a header or a row of data; say which with Header(true) or Header(false)", top.line)
	}
	return false, nil
}

// names returns a distinct name for each column.
func (l layout) names() []string {
	names, taken := numbered(l.width), map[string]int{}
	for j, c := range l.header {
		name := strings.Join(strings.Fields(c.word()), " ")
		if j == 0 {
			name = strings.TrimPrefix(name, "# ") // as NumPy writes it
		}
		names[j] = strings.Clone(cmp.Or(name, names[j]))
	}
	for j, name := range names {
		if taken[name]++; taken[name] > 1 {
			names[j] = fmt.Sprintf("%s (%d)", name, taken[name])
		}
	}
	return names
}

// each calls use with every row of data.
func (l layout) each(use func(record) error) error {
	for s := l.data; ; {
		r, err := s.next()
		switch {
		case r.cells == nil:
			return err
		case !fits(r, l.width) && strings.HasPrefix(r.cells[0].text, "#") && !r.cells[0].quoted:
			continue
		case !fits(r, l.width):
			return requireFit(r, l.width)
		case l.header != nil && l.width > 1 && slices.Equal(r.cells[:l.width], l.header) && !hasNumber(r): // files that were joined
			continue
		}
		if err := use(r); err != nil {
			return err
		}
	}
}
