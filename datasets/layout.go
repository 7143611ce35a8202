package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// layout is where a file's table lies.
type layout struct {
	data   scanner // at the first row of data
	width  int
	titles int    // the records above the table
	header []cell // nil if there is none
	notes  []string
}

// findLayout finds the separator, the header and the first row of data. text starts on the given line.
func (r *request) findLayout(text string, line int) (layout, error) {
	p := r.bestPreview(text, line)
	if len(p.records) == 0 {
		return layout{}, cmp.Or(p.err, errors.New("there are no rows of data"))
	}
	width := p.usedWidth()
	titles := 0
	if !r.noTitles {
		titles = r.countTitles(p.records, width)
	}
	rows := p.records[titles:]

	l := layout{data: p.starts[titles], width: width, titles: titles}
	if titles > 0 {
		l.notes = append(l.notes, fmt.Sprintf("Skipped the text above line %d.", rows[0].line))
	}
	if len(rows) > 1 && isRHeader(rows[0], rows[1], width) {
		rows[0].cells = append([]cell{{}}, rows[0].cells...) // an empty name for the row names
	}
	hasHeader, err := r.startsWithHeader(rows, width)
	if err != nil {
		return layout{}, err
	}
	if hasHeader {
		err = l.takeHeader(rows[0])
	}
	return l, err
}

// startsWithHeader follows the option Header, and guesses if that was not given.
func (r *request) startsWithHeader(rows []record, width int) (bool, error) {
	if r.hasHeader != nil {
		return *r.hasHeader, nil
	}
	return r.guessHeader(rows, width)
}

// takeHeader makes the table's first record its header, so that the data starts after it.
func (l *layout) takeHeader(first record) error {
	err := first.requireFit(l.width)
	if err != nil {
		return err
	}
	l.header = first.cells[:l.width]
	_, err = l.data.next()
	l.data.buffer = nil // copies of the scanner may be in use together, and must not share one
	return err
}

// fits reports whether r has width cells, followed by none but empty ones.
func (r record) fits(width int) bool {
	return len(r.cells) >= width && countFilled(r.cells[width:]) == 0
}

func (r record) requireFit(width int) error {
	if r.fits(width) {
		return nil
	}
	return fmt.Errorf("line %d has %s, but the table has %d; "+
		"mend the line, quote any cell that holds the separator, or use Separator or SkipLines",
		r.line, plural(len(r.cells), "cell"), width)
}

// columnNames returns a name for each column. One that the header does not name is called x1, x2 and
// so on, and a repeated name gets a number, as in "size (2)".
func (l layout) columnNames() []string {
	names := defaultNames(l.width)
	for j, c := range l.header {
		name := collapseSpaces(c.name())
		if j == 0 {
			name = strings.TrimPrefix(name, "# ") // as NumPy writes it
		}
		if name != "" {
			names[j] = strings.Clone(name) // a substring would keep the whole file in memory
		}
	}
	uses := map[string]int{}
	for j, name := range names {
		uses[name]++
		if uses[name] > 1 {
			names[j] = fmt.Sprintf("%s (%d)", name, uses[name])
		}
	}
	return names
}

// eachRow calls use with every row of data, and stops at the first error.
func (l layout) eachRow(use func(record) error) error {
	s := l.data
	for {
		r, err := s.next()
		if r.cells == nil {
			return err
		}
		if l.isComment(r) || l.repeatsHeader(r) {
			continue
		}
		err = r.requireFit(l.width)
		if err != nil {
			return err
		}
		err = use(r)
		if err != nil {
			return err
		}
	}
}

// isComment reports whether r starts with # and cannot be a row of the table.
func (l layout) isComment(r record) bool {
	return r.startsWithHash() && !r.cells[0].quoted && !r.fits(l.width)
}

// repeatsHeader reports whether r is the header again, as in files that were joined end to end.
func (l layout) repeatsHeader(r record) bool {
	if l.header == nil || l.width <= 1 || !r.fits(l.width) {
		return false
	}
	return slices.Equal(r.cells[:l.width], l.header) && !r.hasNumber()
}
