package datasets

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// This file reads numbers as people write them. For their decimal mark see decimal.go, and for units units.go.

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
	if decimal != ',' || !strings.Contains(text, ".") { // most numbers need none of the work below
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
	for i := range len(text) {
		if text[i] > '9' && text[i] != 'e' && text[i] != 'E' {
			return 0, false
		}
	}
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil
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
