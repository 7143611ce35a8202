package datasets

import (
	"errors"
	"fmt"
	"slices"
)

// This file words the errors for cells that cannot be read.

var errMissing = errors.New("the value is missing")

// missingError returns the error for a feature's cell that is missing, when none is filled in.
func (t *table) missingError(r record, c *column) error {
	place := t.where(r, c.at)
	text := r.cells[c.at].text
	switch {
	case t.forModel && t.textPoints:
		return fmt.Errorf("%s: the text is missing (%q); give it one, or remove the row", place, text)
	case t.forModel:
		return fmt.Errorf("%s: the value is missing (%q), and the model's training set filled none in; "+
			"give it a value, or use FillMean() for the training set's means", place, text)
	}
	return fmt.Errorf("%s: %w (%q); use DropMissing(), FillMean() or FillMissing(v)%s",
		place, errMissing, text, adviceOnTotals(r))
}

// mostlyMissingError returns an error for the first feature that most rows lack, or nil if there
// is none. It is better to ignore such a column than to drop those rows.
func (t *table) mostlyMissingError() error {
	const minRows = 8 // fewer say too little about a column
	rows := 0
	missing := make([]int, len(t.content.columns))
	_ = t.eachRow(func(r record) error { // any fault in the file comes to light once this one is mended
		for k, c := range t.content.columns {
			if t.isMissing(r.cells[c.at], t.isNumeric(&c)) {
				missing[k]++
			}
		}
		rows++
		return nil
	})
	at := slices.IndexFunc(missing, func(n int) bool { return 2*n > rows })
	if at < 0 || len(missing) == 1 || rows < minRows {
		return nil
	}
	return fmt.Errorf("the column %q is missing from %s of %s; "+
		"use Ignore(%[1]q), or else DropMissing(), FillMean() or FillMissing(v)",
		t.content.columns[at].name, withCommas(missing[at]), plural(rows, "row"))
}

// notNumberError returns the error for a cell that should be a number and is not.
func (t *table) notNumberError(r record, c *column) error {
	text := r.cells[c.at].text
	start := fmt.Sprintf("%s: %q", t.where(r, c.at), shorten(text, maxQuoted))
	_, u, couldBeRead := quantityOf(text)
	isDate := couldBeRead && u == date
	switch {
	case isDate && t.content.dates == "":
		return fmt.Errorf(`%s is a date, and the order of its day and month is never guessed; `+
			`use Dates("dmy"), Dates("mdy") or Dates("ymd")`, start)
	case isDate:
		return fmt.Errorf("%s is no date in the order %q; mend it, or name the order with Dates", start, t.content.dates)
	case c == &t.target:
		return fmt.Errorf("%s is not a number, so it cannot be a target; "+
			"for classes use Load, or name another column with Label", start)
	case t.like.fileSchema() == nil:
		return fmt.Errorf("%s is not a finite number; mend it, or use OneHot(%[2]q), Ignore(%[2]q) or Label(%[2]q)%[3]s",
			start, c.name, adviceOnTotals(r))
	case couldBeRead:
		return fmt.Errorf("%s is not a finite number, but the training set has numbers there; name the file's Decimal mark",
			start)
	}
	return fmt.Errorf("%s is not a finite number, but the training set has numbers there; "+
		"mend it, or leave it empty if it is missing%s", start, adviceOnTotals(r))
}
