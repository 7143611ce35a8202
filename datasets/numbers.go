package datasets

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// This file reads numbers as people write them, and finds a file's decimal mark.

// groupMarks are the characters that may stand between groups of digits.
const groupMarks = " .,"

var (
	// groupedNumber matches a whole number in groups, such as 1,234,567 or the Indian 12,34,567.
	groupedNumber = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(?:(?:[ .,]\d{2})*[ .,]\d{3})+$`)

	// toASCII turns typographic minus signs into hyphens, and other marks between groups into spaces.
	toASCII = strings.NewReplacer(
		"−", "-", "–", "-",
		"\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", " ", "'", " ",
	)
)

// parseNumber reads a finite number with the given decimal mark. Thousands may be
// grouped by the other mark, a space or an apostrophe. TRUE and FALSE are 1 and 0.
func parseNumber(text string, decimal rune) (float64, bool) {
	if decimal != ',' { // most numbers need none of the work below
		v, ok := parsePlain(text)
		if ok {
			return v, true
		}
	}
	text = strings.TrimSpace(toASCII.Replace(text))
	switch {
	case strings.EqualFold(text, "true"):
		return 1, true
	case strings.EqualFold(text, "false"):
		return 0, true
	}
	whole, fraction, hasFraction := strings.Cut(text, string(cmp.Or(decimal, '.')))
	if strings.ContainsAny(whole, groupMarks) {
		if !groupedNumber.MatchString(whole) {
			return 0, false
		}
		groups := strings.FieldsFunc(whole, func(r rune) bool { return strings.ContainsRune(groupMarks, r) })
		whole = strings.Join(groups, "")
	}
	if hasFraction {
		return parsePlain(whole + "." + fraction)
	}
	return parsePlain(whole)
}

// parsePlain is strconv.ParseFloat, but refuses NaN, infinities, hexadecimals and underscores.
func parsePlain(text string) (float64, bool) {
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil && !notFinite(v) && !strings.ContainsAny(text, "xX_")
}

func notFinite(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }

// isNumber reports whether text is a number under either decimal mark.
func isNumber(text string) bool {
	_, withPoint := parseNumber(text, '.')
	_, withComma := parseNumber(text, ',')
	return withPoint || withComma
}

// canonicalNumber spells a number that names a class or a category, so that 1, +1 and 1.0 are one name.
func canonicalNumber(v float64) string {
	return strconv.FormatFloat(v+0, 'f', -1, 64) // adding 0 turns −0 into 0
}

// decimalEvidence gathers what a file's numbers say about its decimal mark. Each field
// quotes one example and its line, for an error message, or is empty if there is none.
type decimalEvidence struct {
	point     string // a number only if the mark is a point, such as 1.5
	comma     string // a number only if the mark is a comma, such as 1,5
	ambiguous string // a number under either mark, such as 1,234
}

// observe takes note of one cell.
func (e *decimalEvidence) observe(text string, line int) {
	// Parsing twice is slow, so skip the cells that can show nothing new.
	hasPoint := strings.Contains(text, ".")
	hasComma := strings.Contains(text, ",")
	switch {
	case !hasPoint && !hasComma:
		return
	case !hasComma && e.point != "":
		return
	case !hasPoint && e.comma != "":
		return
	}

	_, withPoint := parseNumber(text, '.')
	_, withComma := parseNumber(text, ',')
	example := func() string { return fmt.Sprintf("%q on line %d", text, line) }
	switch {
	case withPoint && withComma:
		// An example with a comma replaces one without, because decide never guesses at a comma.
		if e.ambiguous == "" || (hasComma && !strings.Contains(e.ambiguous, ",")) {
			e.ambiguous = example()
		}
	case withPoint && e.point == "":
		e.point = example()
	case withComma && e.comma == "":
		e.comma = example()
	}
}

// decide returns the decimal mark. trainingMark is that of the training file, or 0 if there is none.
func (e *decimalEvidence) decide(separator, trainingMark rune) (rune, error) {
	switch {
	case e.point != "" && e.comma != "":
		return 0, fmt.Errorf("the numbers mix decimal marks: %s, but %s; mend the file so that it uses one",
			e.point, e.comma)
	case e.comma != "":
		return ',', nil
	case e.point != "" || e.ambiguous == "":
		return '.', nil
	case trainingMark != 0:
		return trainingMark, nil
	case separator != ';' && !strings.Contains(e.ambiguous, ","):
		// 1.234 is taken as a decimal, except beside semicolons, which usually go with decimal commas.
		return '.', nil
	}
	return 0, fmt.Errorf("%s could have decimals or grouped thousands; say which with Decimal('.') or Decimal(',')",
		e.ambiguous)
}
