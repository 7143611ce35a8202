package datasets

import (
	"encoding/csv"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// cursor is a place in a table's text. It is a value, so the text can be read from there more than once.
type cursor struct {
	text      string // what is still to be read
	line      int    // the line on which text starts
	separator rune   // ' ' stands for any run of spaces and tabs
	noQuotes  bool   // a quote is a character like any other
	byRecord  bool   // line counts records, however many lines they span
}

// cell is one field of a record, without its quotes or the spaces round it.
type cell struct {
	text   string
	quoted bool
}

// record is one row of a file. It spans several lines if a quoted cell does.
type record struct {
	line  int    // on which it starts
	text  string // as the file has it, without the line end
	cells []cell
}

func (r record) spansLines() bool { return strings.Contains(r.text, "\n") }

// scanner cuts text into records. encoding/csv does that by the rules of RFC 4180, and loose.go
// takes the records that break them.
type scanner struct {
	cursor
	strict    *csv.Reader  // nil until it is needed, and after it has refused a record
	cells     []cell       // reused for each record
	emptyRows sighting     // those that next has passed over
	plain     *plainReader // if not nil, next does not return the rows that this takes
}

func (c cursor) scan() *scanner { return &scanner{cursor: c} }

// isBlank reports whether r is white space within a line, or a zero-width space.
func isBlank(r rune) bool { return r != '\n' && (unicode.IsSpace(r) || r == '\u200b') }

// trimBlanks returns text without the blanks round it. Most cells have none, which it sees at once.
func trimBlanks(text string) string {
	isVisible := func(b byte) bool { return ' ' < b && b < utf8.RuneSelf }
	if text != "" && isVisible(text[0]) && isVisible(text[len(text)-1]) {
		return text
	}
	return strings.TrimFunc(text, isBlank)
}

func isEmpty(c cell) bool { return c.text == "" }

// countFilled returns the number of cells that are not empty.
func countFilled(cells []cell) (n int) {
	for _, c := range cells {
		if !isEmpty(c) {
			n++
		}
	}
	return n
}

// next returns the next record that is not empty. The next call overwrites its cells.
// They are nil at the end of the text, and after an error.
func (s *scanner) next() (record, error) {
	for s.text != "" {
		if s.plain != nil && s.takePlainRow() {
			continue
		}
		r, err := s.readRecord()
		if err != nil {
			return record{}, err
		}
		if countFilled(r.cells) > 0 {
			return r, nil
		}
		s.emptyRows.add(r.line, "")
	}
	return record{}, nil
}

func (s *scanner) takePlainRow() bool {
	length := s.plain.addRow(s.text, s.line)
	if length == 0 {
		return false
	}
	s.text = s.text[length:]
	s.line++
	s.strict = nil // it has been left behind
	return true
}

// errUnclosed is the cause when the text ends within a quoted cell.
var errUnclosed = errors.New("a quotation never ends")

// readRecord reads one record and its line end.
func (s *scanner) readRecord() (record, error) {
	s.cells = s.cells[:0]
	length, ok := s.splitStrictly()
	if !ok {
		s.strict = nil
		var err error
		length, err = s.splitLoosely()
		if err != nil {
			return record{}, fmt.Errorf("line %d: %w", s.line, err)
		}
	}
	r := record{line: s.line, text: s.text[:length], cells: s.cells}
	s.text = strings.TrimPrefix(s.text[length:], "\n")
	s.line++
	if !s.byRecord {
		s.line += strings.Count(r.text, "\n")
	}
	return r, nil
}

// splitStrictly appends the next record's cells, and returns its length. It reports whether encoding/csv
// could split it. That takes any number of cells, so it is not given a line that may have too many.
func (s *scanner) splitStrictly() (length int, ok bool) {
	line, _, _ := strings.Cut(s.text, "\n")
	if line == "" {
		return 0, true // the csv.Reader passes over it too
	}
	if s.separator == ' ' || s.noQuotes || len(line) > maxWidth {
		return 0, false
	}
	if s.strict == nil {
		s.strict = csv.NewReader(strings.NewReader(s.text))
		s.strict.Comma = s.separator
		s.strict.FieldsPerRecord = -1
		s.strict.ReuseRecord = true
	}
	fields, err := s.strict.Read()
	if err != nil {
		return 0, false
	}

	// The fields have lost their quotes, so follow them through the text to see which had any.
	separatorLength := utf8.RuneLen(s.separator)
	at := 0
	for _, field := range fields {
		if at < len(s.text) && s.text[at] == '"' {
			s.cells = append(s.cells, cell{text: field, quoted: true})
			at += 2 + strings.Count(field, `"`)
		} else {
			s.cells = append(s.cells, cell{text: trimBlanks(field)})
		}
		at += len(field) + separatorLength
	}
	return at - separatorLength, true
}

// sighting counts the times that something occurs in a file, and remembers the first.
type sighting struct {
	count int
	line  int
	text  string
}

func (s *sighting) add(line int, text string) {
	if s.count == 0 {
		s.line = line
		s.text = strings.Clone(text) // a substring would keep the whole file in memory
	}
	s.count++
}

// merge adds what was seen in a later part of the file.
func (s *sighting) merge(later sighting) {
	count := s.count + later.count
	if s.count == 0 {
		*s = later
	}
	s.count = count
}

// String quotes the first, for a message.
func (s sighting) String() string {
	return fmt.Sprintf("%q on line %d", shorten(s.text, maxQuoted), s.line)
}
