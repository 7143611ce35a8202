package datasets

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/internal/fail"
)

// This file has the helpers that write messages and names.

// maxQuoted is how many letters of a user's text a message quotes.
const maxQuoted = 40

// failf panics with an error that kml.Try returns.
func failf(format string, args ...any) { fail.If(fmt.Errorf("datasets: "+format, args...)) }

// quoteList quotes the first few names, for a message.
func quoteList(names []string) string {
	const most = 12
	var quoted []string
	for _, name := range names[:min(most, len(names))] {
		quoted = append(quoted, strconv.Quote(shorten(name, maxQuoted)))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}

// shorten cuts text to at most n letters and an ellipsis.
func shorten(text string, n int) string {
	letters := 0
	for at := range text {
		if letters == n {
			return text[:at] + "…"
		}
		letters++
	}
	return text
}

// collapseSpaces trims text, and puts one space for each run of white space within it.
func collapseSpaces(text string) string { return strings.Join(strings.Fields(text), " ") }

// defaultNames returns the names x1, …, xn.
func defaultNames(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = "x" + strconv.Itoa(i+1)
	}
	return names
}

// plural writes a number with its noun, as in "1 row" and "2,000 rows".
func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return withCommas(n) + " " + noun
}

// withCommas writes 12345 as 12,345.
func withCommas(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", withCommas(n/1000), n%1000)
}
