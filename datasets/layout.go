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
	data    cursor // at the first row of data
	width   int
	titles  int      // the records above the table
	header  []cell   // nil if there is none
	remarks []string // for the set's notes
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
		l.remarks = append(l.remarks, fmt.Sprintf("Skipped the text above %s.", r.place(rows[0].line)))
	}
	if p.regroupsTabs {
		l.remarks = append(l.remarks, "Took any run of tabs and spaces for one separator.")
	}
	if isRHeader(rows, width) {
		rows[0].cells = append([]cell{{}}, rows[0].cells...) // an empty name for the row names
	}
	hasHeader, err := r.startsWithHeader(rows, width)
	if err != nil {
		return layout{}, err
	}
	if hasHeader {
		if r.hasHeader == nil && !r.forModel && r.weighHeader(rows, width).words == 0 {
			l.remarks = append(l.remarks, fmt.Sprintf("Took %s for a header, as its words do not occur below.", r.place(rows[0].line)))
		}
		err = l.takeHeader(rows[0])
		return l, err
	}
	if r.hasHeader == nil {
		l.remarks = append(l.remarks, "Found no header, so the columns are called x1, x2 and so on.")
	}
	return l, nil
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
	s := l.data.scan()
	_, err = s.next()
	l.data = s.cursor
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
	advice := "mend the line, quote any cell that holds the separator, or use Separator, SkipLines or SkipLast"
	if r.spansLines() {
		advice = "close its quote, or use Quotes(false) if quotes are part of the text"
	}
	return fmt.Errorf("line %d has %s, but the table has %d; %s", r.line, plural(len(r.cells), "cell"), width, advice)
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
	return l.eachRowFrom(l.data.scan(), &skipped{}, use)
}

// eachRowFrom is eachRow for a part of the text. It counts what it passes over.
func (l layout) eachRowFrom(s *scanner, passed *skipped, use func(record) error) error {
	for {
		r, err := s.next()
		if r.cells == nil {
			passed.empty = s.emptyRows
			passed.nextLine = s.line
			return err
		}
		if l.isComment(r) {
			passed.comments.add(r.line, "")
			continue
		}
		if l.repeatsHeader(r) {
			passed.headers.add(r.line, "")
			continue
		}
		if !s.byRecord && r.spansLines() {
			passed.spanning.add(r.line, "")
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
