package datasets

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// This file interprets a cell as text, as a name or as a missing value. For numbers, see numbers.go.

// formulaStarts are the characters that make a spreadsheet run a cell as a formula.
const formulaStarts = "=+-@\t\r"

// isFormula reports whether text starts as a formula does, after any apostrophes and spaces.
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

// name returns the cell as the name of a column, a class or a category. It is put in Unicode's
// normal form C, so that the two ways to encode a letter such as é give the same name.
func (c cell) name() string { return norm.NFC.String(strings.TrimSpace(c.literal())) }

// The words that stand for a missing value by default, in a column of text and in one of numbers.
var (
	missingWords   = []string{"NA", "N/A", "#N/A", "NaN", "null", "?"}
	missingNumbers = append([]string{"None", "-", "."}, missingWords...)
)

// longestMissingWord is the length of the longest of those words, in bytes.
const longestMissingWord = 4

// isMissing reports whether a cell stands for no value. numeric says whether its column holds numbers.
func (r *request) isMissing(c cell, numeric bool) bool {
	text := strings.TrimSpace(c.text)
	switch {
	case text == "":
		return true
	case r.missing != nil:
		return slices.ContainsFunc(r.missing, func(word string) bool { return word == text || isSameNumber(word, text) })
	case len(text) > longestMissingWord:
		return false
	case numeric:
		return containsFold(missingNumbers, text)
	case c.quoted: // the quotes show that "NA" is real text
		return false
	case r.converted != nil && !r.converted.IsSheet: // its format marks missing values in a way of its own
		return false
	}
	return containsFold(missingWords, text)
}

// containsFold reports whether text is one of the words, ignoring case.
func containsFold(words []string, text string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, text) })
}

// isSameNumber reports whether two texts spell one number, as -999 and -999.0 do.
func isSameNumber(a, b string) bool {
	first, ok := parsePlain(a)
	if !ok {
		return false
	}
	second, ok := parsePlain(b)
	return ok && first == second
}
