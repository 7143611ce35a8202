package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/kernelbook/kernelbook/internal/tooling/remedy"
)

// table is the state of reading a CSV or TSV file. The rows are read twice: survey finds what
// the conversion needs to know, such as the decimal mark, and then convert stores the values.
type table struct {
	*request
	layout
	content   content
	names     []string       // of all the file's columns
	nameIndex map[string]int // the position of each name
	labelAt   int            // the label's column, or −1 for none
	rows      int            // how many are kept
}

// readTable reads CSV or TSV text, which starts on the given line of its file.
func (r *request) readTable(text string, line int) (*content, error) {
	t, err := r.newTable(text, line)
	if err != nil {
		return nil, err
	}
	for _, step := range []func() error{t.chooseColumns, t.survey, t.convert} {
		err := step()
		if err != nil {
			return nil, err
		}
	}
	t.content.labelAt = t.labelAt
	return &t.content, nil
}

// newTable finds the layout of the text, and the names of its columns.
func (r *request) newTable(text string, line int) (*table, error) {
	l, err := r.findLayout(text, line)
	if err != nil {
		return nil, err
	}
	names := l.columnNames()
	t := &table{request: r, layout: l, names: names, nameIndex: indexOf(names), labelAt: -1}
	t.content.notes = l.notes
	t.content.hadHeader = l.header != nil
	t.content.tableWidth = l.width
	t.content.gaps = r.gaps
	return t, nil
}

// where gives the place of a cell, for a message.
func (t *table) where(r record, at int) string {
	return fmt.Sprintf("line %d, column %q", r.line, shorten(t.names[at], maxQuoted))
}

// isNumeric reports whether a column of features is read as numbers.
func (t *table) isNumeric(c column) bool { return c.categories == nil && !t.textPoints }

// keeps reports whether a row is read. One that lacks a value is an error, unless the
// options say to drop the row or to fill the value in.
func (t *table) keeps(r record) (bool, error) {
	if t.labelled && t.isMissing(r.cells[t.labelAt], t.regression) {
		if t.drop {
			return false, nil
		}
		cause := fmt.Errorf("%s: the label is missing (%q); use DropMissing(), or Missing() if that is a real name",
			t.where(r, t.labelAt), r.cells[t.labelAt].text)
		return false, remedy.Error{Kind: remedy.Missing, Cause: cause}
	}
	if t.fill {
		return true, nil
	}
	for _, c := range t.content.columns {
		if !t.isMissing(r.cells[c.at], t.isNumeric(c)) {
			continue
		}
		if t.drop {
			return false, nil
		}
		cause := fmt.Errorf("%s: the value is missing (%q); use DropMissing(), FillMean() or FillMissing(v)",
			t.where(r, c.at), r.cells[c.at].text)
		return false, remedy.Error{Kind: remedy.Missing, Cause: cause}
	}
	return true, nil
}

// mostlyMissingError returns an error for the first feature that most rows lack, or nil if there
// is none. It is better to ignore such a column than to drop those rows.
func (t *table) mostlyMissingError() error {
	const minRows = 8 // fewer say too little about a column
	rows := 0
	missing := make([]int, len(t.content.columns))
	_ = t.eachRow(func(r record) error { // any fault in the file comes to light once this one is mended
		for k, c := range t.content.columns {
			if t.isMissing(r.cells[c.at], t.isNumeric(c)) {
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
	name := t.content.columns[at].name
	cause := fmt.Errorf("the column %q is missing from %s of %s; "+
		"use Ignore(%[1]q), or else DropMissing(), FillMean() or FillMissing(v)",
		name, withCommas(missing[at]), plural(rows, "row"))
	return remedy.Error{Kind: remedy.MostlyMissing, Column: name, Cause: cause}
}

// findings is what survey learns from the rows.
type findings struct {
	dropped int
	decimal decimalEvidence
	values  []map[string]bool // of each column whose categories are to be found; nil for the others
}

// survey counts the rows, and finds the decimal mark, the categories and the features' names.
func (t *table) survey() error {
	found := findings{values: make([]map[string]bool, len(t.content.columns))}
	err := t.eachRow(func(r record) error { return t.surveyRow(r, &found) })
	obstacle, _ := errors.AsType[remedy.Error](err)
	if obstacle.Kind == remedy.Missing && !t.fill {
		return cmp.Or(t.mostlyMissingError(), err)
	}
	if err != nil {
		return err
	}
	if found.dropped > 0 {
		t.content.notef("Dropped %s with missing values.", plural(found.dropped, "row"))
	}
	t.content.decimal, err = t.decimalMark(found.decimal)
	if err != nil {
		return err
	}
	for k := range t.content.columns {
		c := &t.content.columns[k]
		if found.values[k] != nil {
			values := slices.Collect(maps.Keys(found.values[k]))
			c.categories, _ = sortNames(values, t.content.decimal)
		}
		t.content.features = append(t.content.features, c.featureNames()...)
	}
	return requireDense(t.rows, len(t.content.features))
}

// surveyRow adds one row to the findings.
func (t *table) surveyRow(r record, found *findings) error {
	keep, err := t.keeps(r)
	if err != nil {
		return err
	}
	if !keep {
		found.dropped++
		return nil
	}
	t.rows++
	if t.regression {
		found.decimal.observe(r.cells[t.labelAt].text, r.line)
	}
	for k, c := range t.content.columns {
		value := r.cells[c.at]
		needsCategories := c.categories != nil && len(c.categories) == 0
		switch {
		case t.isNumeric(c):
			found.decimal.observe(value.text, r.line)
		case needsCategories && !t.isMissing(value, false):
			if found.values[k] == nil {
				found.values[k] = map[string]bool{}
			}
			found.values[k][value.name()] = true
		}
	}
	return nil
}

// decimalMark follows the option Decimal, and goes by the evidence if that was not given.
func (t *table) decimalMark(evidence decimalEvidence) (rune, error) {
	if t.decimal != 0 {
		return t.decimal, nil
	}
	var trainingMark rune
	if training := t.like.fileSchema(); training != nil {
		trainingMark = training.decimal
	}
	return evidence.decide(t.data.separator, trainingMark)
}
