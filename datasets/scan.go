package datasets

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// scanner cuts text into records, with the quoting rules of RFC 4180. It is used in place of
// encoding/csv, which refuses spaces round quotes and cannot split on runs of spaces.
//
// A copy of a scanner reads on from the same place, so the text can be read more than once.
type scanner struct {
	text      string // what is still to be read
	line      int    // the line on which text starts, counted from 1
	separator rune   // ' ' stands for any run of spaces and tabs
	buffer    []cell // reused for each record's cells
	emptyRows *int   // if not nil, it counts those that next passes over
}

// cell is one field of a record, without its quotes or the spaces round it.
type cell struct {
	text   string
	quoted bool
}

// record is one row of a file. It spans several lines if a quoted cell does.
type record struct {
	line  int // on which it starts
	cells []cell
}

// isBlank reports whether r is white space within a line, or a zero-width space.
func isBlank(r rune) bool { return r != '\n' && (unicode.IsSpace(r) || r == '\u200b') }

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
		r, err := s.readRecord()
		if err != nil {
			return record{}, err
		}
		if countFilled(r.cells) > 0 {
			return r, nil
		}
		if s.emptyRows != nil {
			*s.emptyRows++
		}
	}
	return record{}, nil
}

// readRecord reads one record and its line end.
func (s *scanner) readRecord() (record, error) {
	r := record{line: s.line, cells: s.buffer[:0]}
	for {
		c, err := s.readCell()
		if err != nil {
			return record{}, err
		}
		r.cells = append(r.cells, c)
		if len(r.cells) > maxWidth+1 { // the features and a label
			return record{}, fmt.Errorf("line %d has more than %s cells, the limit; store wide data in LIBSVM's format",
				r.line, withCommas(maxWidth))
		}
		more := s.skipSeparator()
		if !more {
			break
		}
	}
	s.text = strings.TrimPrefix(s.text, "\n")
	s.line++
	s.buffer = r.cells
	return r, nil
}

// skipSeparator passes over the separator after a cell, and reports whether another cell follows.
func (s *scanner) skipSeparator() bool {
	if s.separator == ' ' {
		s.text = strings.TrimLeftFunc(s.text, isBlank)
		return !s.atLineEnd()
	}
	if s.atLineEnd() {
		return false
	}
	_, size := utf8.DecodeRuneInString(s.text)
	s.text = s.text[size:]
	return true
}

func (s *scanner) atLineEnd() bool { return s.text == "" || s.text[0] == '\n' }

// endsCell reports whether r is a separator or a line end.
func (s *scanner) endsCell(r rune) bool {
	return r == '\n' || r == s.separator || (s.separator == ' ' && r == '\t')
}

// isPadding reports whether r can be skipped beside a cell. A tab cannot if tabs separate the cells.
func (s *scanner) isPadding(r rune) bool {
	return isBlank(r) && (s.separator == ' ' || !s.endsCell(r))
}

// readCell reads up to the next separator or line end.
func (s *scanner) readCell() (cell, error) {
	s.text = strings.TrimLeftFunc(s.text, s.isPadding)
	if !strings.HasPrefix(s.text, `"`) {
		return s.readUnquoted(), nil
	}
	end := closingQuote(s.text)
	if end < 0 {
		return cell{}, fmt.Errorf(
			`line %d opens a quotation that never ends; close it, or write a quote within a cell as ""`, s.line)
	}
	inside := s.text[1:end]
	rest := strings.TrimLeftFunc(s.text[end+1:], s.isPadding)
	following, _ := utf8.DecodeRuneInString(rest)
	if rest != "" && !s.endsCell(following) && s.separator != ' ' {
		// The cell goes on after the closing quote, so the quotes are part of its text.
		return s.readUnquoted(), nil
	}
	s.text = rest
	s.line += strings.Count(inside, "\n")
	return cell{text: strings.ReplaceAll(inside, `""`, `"`), quoted: true}, nil
}

// readUnquoted reads a cell in which quotes have no special meaning.
func (s *scanner) readUnquoted() cell {
	end := len(s.text)
	for i, r := range s.text {
		if s.endsCell(r) {
			end = i
			break
		}
	}
	text := s.text[:end]
	s.text = s.text[end:]
	return cell{text: strings.TrimRightFunc(text, isBlank)}
}

// closingQuote returns the index of the quote that matches the one at the start of text, or −1.
// Two quotes together stand for one within the cell, and do not close it.
func closingQuote(text string) int {
	from := 1
	for {
		offset := strings.IndexByte(text[from:], '"')
		if offset < 0 {
			return -1
		}
		at := from + offset
		if !strings.HasPrefix(text[at+1:], `"`) {
			return at
		}
		from = at + 2
	}
}
