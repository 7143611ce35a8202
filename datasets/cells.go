package datasets

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// scanner cuts text into records. encoding/csv would do, but that it refuses
// spaces round quotes and cannot split on runs of them.
type scanner struct {
	text      string
	line      int
	separator rune
	cells     []cell
}

type cell struct {
	text   string
	quoted bool
}

type record struct {
	line  int
	cells []cell
}

func blank(r rune) bool { return r != '\n' && (unicode.IsSpace(r) || r == '\u200b') }

func isEmpty(c cell) bool { return c.text == "" }

func filled(cells []cell) (n int) {
	for _, c := range cells {
		if !isEmpty(c) {
			n++
		}
	}
	return n
}

// next returns the next record that is not empty; its cells are nil at the end, and
// are overwritten by the next call.
func (s *scanner) next() (record, error) {
	for s.text != "" {
		r := record{s.line, s.cells[:0]}
		for more := true; more; {
			c, err := s.cell()
			if err != nil {
				return record{}, err
			}
			if r.cells = append(r.cells, c); len(r.cells) > maxWidth+1 {
				return record{}, fmt.Errorf("line %d has more than %s cells, the limit; store wide data in LIBSVM's format", r.line, grouped(maxWidth))
			}
			if s.separator == ' ' {
				s.text = strings.TrimLeftFunc(s.text, blank)
			}
			if more = s.text != "" && s.text[0] != '\n'; s.separator != ' ' || !more {
				_, size := utf8.DecodeRuneInString(s.text)
				s.text = s.text[size:]
			}
		}
		if s.cells, s.line = r.cells, s.line+1; filled(r.cells) > 0 {
			return r, nil
		}
	}
	return record{}, nil
}

// cell reads up to the next separator or line end.
func (s *scanner) cell() (cell, error) {
	ends := func(r rune) bool { return r == '\n' || r == s.separator || s.separator == ' ' && r == '\t' }
	padding := func(r rune) bool { return blank(r) && (s.separator == ' ' || !ends(r)) }
	s.text = strings.TrimLeftFunc(s.text, padding)
	if strings.HasPrefix(s.text, `"`) {
		end := 1
		for {
			n := strings.IndexByte(s.text[end:], '"')
			if n < 0 {
				return cell{}, fmt.Errorf(`line %d opens a quotation that never ends; close it, or write a quote within a cell as ""`, s.line)
			}
			if end += n + 1; !strings.HasPrefix(s.text[end:], `"`) {
				break
			}
			end++
		}
		inside, rest := s.text[1:end-1], strings.TrimLeftFunc(s.text[end:], padding)
		if next, _ := utf8.DecodeRuneInString(rest); rest == "" || ends(next) || s.separator == ' ' {
			s.text, s.line = rest, s.line+strings.Count(inside, "\n")
			return cell{strings.ReplaceAll(inside, `""`, `"`), true}, nil
		} // otherwise the quotes are part of the text
	}
	end := len(s.text)
	for i, r := range s.text {
		if ends(r) {
			end = i
			break
		}
	}
	text := s.text[:end]
	s.text = s.text[end:]
	return cell{text: strings.TrimRightFunc(text, blank)}, nil
}

// formulaStarts are the characters that make a spreadsheet run a cell.
const formulaStarts = "=+-@\t\r"

func isFormula(text string) bool {
	text = strings.TrimLeft(text, "' ")
	return text != "" && strings.ContainsRune(formulaStarts, rune(text[0]))
}

// literal returns the cell's text without the apostrophe that guards a formula.
func (c cell) literal() string {
	if strings.HasPrefix(c.text, "'") && isFormula(c.text) {
		return c.text[1:]
	}
	return c.text
}

// word returns the cell as a name.
func (c cell) word() string { return norm.NFC.String(strings.TrimSpace(c.literal())) }

var (
	missingWords   = []string{"NA", "N/A", "#N/A", "NaN", "null", "?"}
	missingNumbers = append([]string{"None", "-", "."}, missingWords...)
)

// isMissing reports whether a cell of numbers, or of text, stands for no value.
func (s *settings) isMissing(c cell, numeric bool) bool {
	text := strings.TrimSpace(c.text)
	words := missingNumbers
	switch {
	case text == "":
		return true
	case s.missing != nil:
		return slices.Contains(s.missing, text)
	case len(text) > 4 || !numeric && c.quoted:
		return false
	case !numeric:
		words = missingWords
	}
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, text) })
}

var (
	groupedNumber = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(?:(?:[ .,]\d{2})*[ .,]\d{3})+$`)
	numberForms   = strings.NewReplacer("−", "-", "–", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", " ", "'", " ")
)

// parseNumber reads a finite number with the given decimal mark. Thousands may be
// grouped by the other mark, a space or an apostrophe. TRUE and FALSE are 1 and 0.
func parseNumber(text string, decimal rune) (float64, bool) {
	plain := func(text string) (float64, bool) {
		v, err := strconv.ParseFloat(text, 64)
		return v, err == nil && !notFinite(v) && !strings.ContainsAny(text, "xX_")
	}
	if decimal != ',' {
		if v, ok := plain(text); ok {
			return v, true
		}
	}
	switch text = strings.TrimSpace(numberForms.Replace(text)); {
	case strings.EqualFold(text, "true"):
		return 1, true
	case strings.EqualFold(text, "false"):
		return 0, true
	}
	whole, fraction, hasFraction := strings.Cut(text, string(cmp.Or(decimal, '.')))
	if strings.ContainsAny(whole, " .,") {
		if !groupedNumber.MatchString(whole) {
			return 0, false
		}
		whole = strings.Join(strings.FieldsFunc(whole, func(r rune) bool { return strings.ContainsRune(" .,", r) }), "")
	}
	if hasFraction {
		whole += "." + fraction
	}
	return plain(whole)
}

func isNumber(text string) bool {
	_, point := parseNumber(text, '.')
	_, comma := parseNumber(text, ',')
	return point || comma
}

// marks gathers what a file's numbers say about its decimal mark.
type marks struct{ point, comma, either string } // a place that shows each

func (m *marks) see(text string, line int) {
	if !strings.Contains(text, ",") && (m.point != "" || !strings.Contains(text, ".")) || m.comma != "" && !strings.Contains(text, ".") {
		return
	}
	_, point := parseNumber(text, '.')
	_, comma := parseNumber(text, ',')
	place := &m.either
	switch {
	case !point && !comma:
		return
	case !comma:
		place = &m.point
	case !point:
		place = &m.comma
	}
	if *place == "" || place == &m.either && strings.Contains(text, ",") && !strings.Contains(*place, ",") {
		*place = fmt.Sprintf("%q on line %d", text, line)
	}
}

func (m *marks) decide(separator, known rune) (rune, error) {
	switch {
	case m.point != "" && m.comma != "":
		return 0, fmt.Errorf("the numbers mix decimal marks: %s, but %s; mend the file so that it uses one", m.point, m.comma)
	case m.comma != "":
		return ',', nil
	case m.point != "" || m.either == "":
		return '.', nil
	case known != 0:
		return known, nil
	case separator != ';' && !strings.Contains(m.either, ","):
		return '.', nil
	}
	return 0, fmt.Errorf("%s could have decimals or grouped thousands; say which with Decimal('.') or Decimal(',')", m.either)
}
