package datasets

import (
	"io"
	"slices"
	"strings"
)

// This file finds the columns that hold no data: row names, and a spreadsheet's empty margin.

// declaresRowNames reports whether the file's format says that a column only names the rows.
func (t *table) declaresRowNames(at int) bool {
	return t.converted != nil && t.converted.Names != nil && slices.Contains(t.converted.RowNames, t.converted.Names[at])
}

// rowNameColumns returns the columns to leave out unasked, and notes them. They are those that the format
// declares, and the leading ones that are empty, or have no name and only name the rows, as pandas and R write
// them. The user has decided about the columns in settled.
func (t *table) rowNameColumns(settled []int) (indices []int) {
	leaveOut := func(at int, format string) {
		if !slices.Contains(settled, at) {
			indices = append(indices, at)
			t.content.notef(format, t.names[at])
		}
	}
	for at := range t.names {
		if t.declaresRowNames(at) && at != t.labelAt {
			leaveOut(at, "Left out the column %q, which only names the rows.")
		}
	}
	for at := range t.names {
		named := t.header != nil && !isEmpty(t.header[at]) && t.names[at] != "Unnamed: 0"
		if named || at == t.labelAt {
			break
		}
		empty, rowNames := t.inspectUnnamed(at)
		if empty {
			leaveOut(at, "Left out the column %q, which is empty.")
			continue
		}
		if rowNames {
			leaveOut(at, "Left out the column %q, which has no name in the file and only names the rows.")
		}
		break
	}
	return indices
}

// inspectUnnamed reports whether a column is empty, and whether it could hold row names: the
// table has a header, and the column's values are distinct and are not numbers with a decimal mark.
func (t *table) inspectUnnamed(at int) (empty, rowNames bool) {
	empty = true
	rowNames = t.header != nil
	seen := map[string]bool{}
	err := t.eachRow(func(r record) error {
		c := r.cells[at]
		isMeasurement := strings.ContainsAny(c.text, ".,") && isNumber(c.text)
		empty = empty && isEmpty(c)
		rowNames = rowNames && !seen[c.text] && !isMeasurement
		seen[strings.Clone(c.text)] = true
		if !empty && !rowNames {
			return io.EOF // there is no need to read on
		}
		return nil
	})
	if err != nil { // readBatches reports any fault in the file
		return false, false
	}
	return empty, rowNames
}
