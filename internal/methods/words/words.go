// Package words writes numbers for messages, names and summaries.
package words

import (
	"fmt"
	"strconv"
	"strings"
)

// Number writes v to six significant digits.
func Number(v float64) string { return strconv.FormatFloat(v, 'g', 6, 64) }

// Count writes a number of things, such as "1 row" or "3 rows".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// PlusMinus writes an estimate with its standard error.
func PlusMinus(value, stdErr float64) string { return fmt.Sprintf("%.4g ± %.2g", value, stdErr) }

// Call writes a call as it would stand in Go, such as "Poly(2, 1)".
func Call(function string, arguments ...any) string {
	texts := make([]string, len(arguments))
	for i, argument := range arguments {
		v, isFloat := argument.(float64)
		if isFloat {
			texts[i] = Number(v)
		} else {
			texts[i] = fmt.Sprint(argument)
		}
	}
	return function + "(" + strings.Join(texts, ", ") + ")"
}
