package datasets

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// This file splits the records that encoding/csv cannot: those that are parted by runs of spaces,
// have spaces round their quotes, or have quotes that are just part of a text.

// quotation matches a quoted cell, in which two quotes stand for one.
var quotation = regexp.MustCompile(`^"[^"]*"(?:"[^"]*")*`)

// splitLoosely appends the next record's cells, and returns its length.
func (s *scanner) splitLoosely() (length int, err error) {
	rest := s.skipPadding(s.text)
	for {
		var c cell
		c, rest, err = s.cutCell(rest)
		if err != nil {
			return 0, err
		}
		s.cells = append(s.cells, c)
		if len(s.cells) > maxWidth+1 { // the features and a label
			return 0, fmt.Errorf("there are more than %s cells, the limit; store wide data in LIBSVM's format",
				withCommas(maxWidth))
		}
		rest = s.skipPadding(rest)
		if rest == "" || rest[0] == '\n' {
			return len(s.text) - len(rest), nil
		}
		if s.separator != ' ' {
			rest = s.skipPadding(rest[utf8.RuneLen(s.separator):])
		}
	}
}

// cutCell cuts text after its first cell.
func (s *scanner) cutCell(text string) (c cell, rest string, err error) {
	if !s.noQuotes && strings.HasPrefix(text, `"`) {
		quoted := quotation.FindString(text)
		rest = text[len(quoted):]
		if quoted == "" || strings.HasPrefix(rest, `"`) {
			return cell{}, "", fmt.Errorf("%w; close it, or use Quotes(false) if quotes are part of the text", errUnclosed)
		}
		following, _ := utf8.DecodeRuneInString(s.skipPadding(rest))
		// If the cell goes on after the closing quote, the quotes are part of its text.
		if s.skipPadding(rest) == "" || s.endsCell(following) || s.separator == ' ' {
			inside := quoted[1 : len(quoted)-1]
			return cell{text: strings.ReplaceAll(inside, `""`, `"`), quoted: true}, rest, nil
		}
	}
	end := strings.IndexFunc(text, s.endsCell)
	if end < 0 {
		end = len(text)
	}
	return cell{text: trimBlanks(text[:end])}, text[end:], nil
}

// endsCell reports whether r is a separator or a line end.
func (s *scanner) endsCell(r rune) bool {
	return r == '\n' || r == s.separator || (s.separator == ' ' && r == '\t')
}

// skipPadding passes over the blanks beside a cell. A tab is not one if tabs separate the cells.
func (s *scanner) skipPadding(text string) string {
	return strings.TrimLeftFunc(text, func(r rune) bool {
		return isBlank(r) && (s.separator == ' ' || !s.endsCell(r))
	})
}
