package datasets

import (
	"cmp"
	"fmt"
	"strings"
)

// This file keeps count of what a table's reader leaves out, converts or guesses, and writes the notes.

// skipped is what eachRow does not pass on as it stands in the file.
type skipped struct {
	empty, comments, headers sighting
	spanning                 sighting // rows that take up several lines
	nextLine                 int      // after the text
}

// findings is what is learnt from the rows, beside their values.
type findings struct {
	skipped
	dropped            sighting
	filled, noCategory sighting // of missing values; the text is the column's name
	grouped, truths    sighting // numbers with grouped thousands; TRUE and FALSE
	decimal            decimalEvidence
	otherMark          error // for the first cell that is a number only under the other decimal mark
}

// merge adds the findings of a later part of the file.
func (f *findings) merge(later findings) {
	f.empty.merge(later.empty)
	f.comments.merge(later.comments)
	f.headers.merge(later.headers)
	f.spanning.merge(later.spanning)
	f.nextLine = later.nextLine
	f.dropped.merge(later.dropped)
	f.filled.merge(later.filled)
	f.noCategory.merge(later.noCategory)
	f.grouped.merge(later.grouped)
	f.truths.merge(later.truths)
	f.decimal.merge(later.decimal)
	f.otherMark = cmp.Or(f.otherMark, later.otherMark)
}

// observeSpelling takes note of a number that was not written plainly.
func (f *findings) observeSpelling(text string, line int, decimal rune) {
	if !strings.ContainsAny(text, "0123456789-") {
		f.truths.add(line, text)
		return
	}
	otherMark := ","
	if decimal == ',' {
		otherMark = "."
	}
	if strings.Contains(text, otherMark) {
		f.grouped.add(line, text)
	}
}

// noteFindings writes a note for each kind of finding.
func (t *table) noteFindings() {
	f := t.found
	c := &t.content
	noteRows := func(s sighting, format, noun string) {
		if s.count > 0 {
			c.notef(format+", from %s on.", plural(s.count, noun), t.place(s.line))
		}
	}
	noteRows(f.empty, "Passed over %s", "empty row")
	noteRows(f.comments, "Passed over %s starting with #", "comment")
	noteRows(f.headers, "Passed over %s of the header", "repeat")
	noteRows(f.spanning, "Joined the lines of %s with a line end in quotes", "row")
	noteRows(f.dropped, "Dropped %s with missing values", "row")
	noteRows(f.filled, "Filled in %s", "missing value")
	if f.noCategory.count > 0 {
		advice := ""
		if t.converted == nil || t.converted.IsSheet {
			advice = "; if a word such as NA is a real category, use Missing()"
		}
		c.notef("Encoded as all zeros %s with a missing category, from the column %q of %s on%s.",
			plural(f.noCategory.count, "cell"), f.noCategory.text, t.place(f.noCategory.line), advice)
	}
	if t.decimal == 0 && f.decimal.comma.count > 0 {
		c.notef("Read the numbers with a decimal comma, as in %s.", f.decimal.comma)
	}
	if f.grouped.count > 0 {
		c.notef("Read %s with grouped thousands, such as %q in %s.",
			plural(f.grouped.count, "number"), f.grouped.text, t.place(f.grouped.line))
	}
	if f.truths.count > 0 {
		c.notef("Read TRUE as 1 and FALSE as 0.")
	}
	t.noteUnits()
}

func (t *table) noteUnits() {
	var units []unit
	names := map[unit][]string{}
	for _, c := range t.numericColumns() {
		if c.unit != noUnit && names[c.unit] == nil {
			units = append(units, c.unit)
		}
		names[c.unit] = append(names[c.unit], c.name)
	}
	for _, u := range units {
		t.content.notef("Read the %s in %s as %s.", u.plural(), quoteList(names[u]), u.meaning())
	}
}

// requireOneReading returns an error if some rows span lines, in a TSV file whose every line is also a whole row.
// Programs that write commas quote their texts, but many that write tabs do not.
func (t *table) requireOneReading(spanning sighting) error {
	if spanning.count == 0 || t.quotes != nil || t.data.separator != '\t' {
		return nil
	}
	byLine := t.data
	byLine.noQuotes = true
	fault := t.eachRowFrom(byLine.scan(), &skipped{}, func(record) error { return nil })
	if fault == nil {
		return fmt.Errorf("the quote on line %d could be part of a text, or could join several lines into one row; "+
			"say which with Quotes(false) or Quotes(true)", spanning.line)
	}
	return nil
}
