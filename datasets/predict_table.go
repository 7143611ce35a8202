package datasets

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// modelTable is a table that is read for a model. The training set has settled its columns and their
// categories, and its first block settles its layout, so one pass is enough.
type modelTable struct {
	*table
	in       *rowReader
	encoder  *encoder
	idAt     int             // or −1
	filled   int             // missing values
	empty    int             // rows
	evidence decimalEvidence // from all the blocks so far

	pending content // the rows that have not been handed on
	ids     []string
}

// openTable finds the layout and the model's columns in a file's first block.
func (in *rowReader) openTable(text string, line int) (*modelTable, error) {
	training := in.like.schema
	if training.hadHeader && in.hasHeader == nil {
		in.hasHeader = new(true)
	}
	firstLine, _, _ := strings.Cut(text, "\n")
	isOneColumn := strings.EqualFold(strings.Trim(firstLine, `" `), training.columns[0].name)
	if isOneColumn && in.separator == 0 {
		in.separator = '\t' // or the spaces in its texts would be taken to part columns
	}
	in.noTitles = in.hasHeader != nil && !*in.hasHeader
	whole, err := in.newTable(text, line)
	if err != nil {
		return nil, err
	}
	if whole.header == nil && whole.titles > 0 {
		return nil, fmt.Errorf("the text above line %d could be a title or rows of data; "+
			"say which with SkipLines or Header(false)", whole.data.line)
	}
	t := &modelTable{table: whole, in: in, idAt: -1}
	err = t.findID()
	if err != nil {
		return nil, fmt.Errorf("for the ID, %w", err)
	}
	err = t.findColumnsOf(training)
	if err != nil {
		return nil, err
	}
	t.content.features = featureNames(t.content.columns)
	t.encoder = newEncoder(t.table)
	return t, nil
}

// findID finds the ID's column. Digits that are no column's name are its number, as on a command line.
func (t *modelTable) findID() (err error) {
	wanted := t.id
	if wanted == nil {
		return nil
	}
	name, isName := wanted.(string)
	number, err := strconv.Atoi(name)
	if isName && err == nil && t.columnNamed(name) < 0 {
		wanted = number
	}
	t.idAt, err = t.findColumn(wanted)
	return err
}

// findColumnsOf matches the training set's columns by name if both tables have names, and otherwise by position.
func (t *modelTable) findColumnsOf(training *schema) error {
	lacksOne := slices.ContainsFunc(training.columns, func(c column) bool { return t.columnNamed(c.name) < 0 })
	if t.header == nil || !training.hadHeader && lacksOne {
		return t.matchByPosition(training)
	}
	var missing []string
	isNeeded := func(name string) bool {
		return slices.ContainsFunc(training.columns, func(c column) bool { return c.name == name })
	}
	for _, c := range training.columns {
		second := c.name + " (2)"
		if t.columnNamed(second) >= 0 && !isNeeded(second) {
			return fmt.Errorf("the file has two columns called %q; rename or remove the one that the model is not to read",
				c.name)
		}
	}
	for _, c := range t.regroup(training.columns) {
		if t.columnNamed(c.name) < 0 {
			missing = append(missing, c.name)
		}
	}
	if missing != nil {
		return fmt.Errorf("the model needs %s that the file lacks: %s. The file has %s. "+
			"Add or rename them; or, if the first row is data, use Header(false)",
			plural(len(missing), "column"), quoteList(missing), quoteList(t.names))
	}
	return t.matchFeatures(training.columns, true)
}

// matchByPosition takes a table with the training table's columns, or with all of them but the label's.
func (t *modelTable) matchByPosition(training *schema) error {
	if t.textPoints && t.separator == 0 {
		return errors.New("without a header, a comma or a space could be part of a text or end it; " +
			"name the Separator, which is a tab if each line is one text")
	}
	lacksLabel := training.labelAt >= 0 && t.width == training.tableWidth-1
	if t.width != training.tableWidth && !lacksLabel {
		return fmt.Errorf("without names in both files, columns are matched by position, but the training file had %s "+
			"and this one has %d; give the same columns, with or without the label",
			plural(training.tableWidth, "column"), t.width)
	}
	columns := slices.Clone(training.columns)
	for k, c := range columns {
		if lacksLabel && c.at > training.labelAt {
			columns[k].at--
		}
		if columns[k].at == t.idAt {
			return fmt.Errorf("by its position, the ID's column would be read as the feature %q; "+
				"give the file a header that names the columns", c.name)
		}
	}
	t.content.notef("Matched the columns by position, because they do not have names in both files.")
	return t.matchFeatures(columns, false)
}

// settleDecimal finds the decimal mark from the rows so far. The training file's says nothing about it.
func (t *modelTable) settleDecimal() error {
	if t.decimal != 0 {
		t.content.decimal = t.decimal
		return nil
	}
	guessed := t.evidence.ambiguous      // an earlier block has been read under the mark as it stands
	_ = t.eachRow(func(r record) error { // readRows reports any fault
		for _, c := range t.content.columns {
			if t.isNumeric(c) {
				t.evidence.observe(r.cells[c.at].text, r.line)
			}
		}
		return nil
	})
	mark, err := t.evidence.decide(t.data.separator, 0)
	if err == nil && guessed != "" && mark != t.content.decimal {
		return fmt.Errorf("%s was read with a decimal point, but later comes %s; name the file's Decimal mark",
			guessed, t.evidence.comma)
	}
	t.content.decimal = mark
	return err
}

// readRows hands on every row of the text that the table now has.
func (t *modelTable) readRows() error {
	err := t.settleDecimal()
	if err != nil {
		return err
	}
	size := blockRows(len(t.content.features))
	counting := t.layout
	counting.data.emptyRows = &t.empty
	err = counting.eachRow(func(r record) error {
		err := t.add(r)
		if err != nil || len(t.pending.lines) < size {
			return err
		}
		return t.flush()
	})
	if err != nil {
		return err
	}
	return t.flush()
}

func (t *modelTable) add(r record) error {
	for _, c := range t.content.columns {
		if !t.isMissing(r.cells[c.at], t.isNumeric(c)) {
			continue
		}
		if !t.fill && t.textPoints {
			return fmt.Errorf("%s: the text is missing (%q); give it one, or remove the row",
				t.where(r, c.at), r.cells[c.at].text)
		}
		if !t.fill {
			return fmt.Errorf("%s: the value is missing (%q), and the model's training set filled none in; "+
				"give it a value, or use FillMean() for the training set's means", t.where(r, c.at), r.cells[c.at].text)
		}
		t.filled++
	}
	t.pending.lines = append(t.pending.lines, r.line)
	if t.idAt >= 0 {
		t.ids = append(t.ids, strings.Clone(r.cells[t.idAt].literal())) // a substring would keep its block in memory
	}
	if t.textPoints {
		t.pending.texts = append(t.pending.texts, r.cells[t.content.columns[0].at].literal())
		return nil
	}
	x := make([]float64, len(t.content.features))
	err := t.encoder.encode(r, x)
	j := 0
	for _, c := range t.content.columns {
		if c.categories == nil && math.IsNaN(x[j]) {
			x[j] = t.fillerOf(c)
		}
		j += c.featureCount()
	}
	t.pending.dense = append(t.pending.dense, x)
	return err
}

func (t *modelTable) flush() error {
	if len(t.pending.lines) == 0 {
		return nil
	}
	rows := t.pending
	rows.features = t.content.features
	b := block{lines: rows.lines, ids: t.ids}
	if t.idAt >= 0 {
		b.idName = t.names[t.idAt]
	}
	t.pending = content{}
	t.ids = nil
	return t.in.usePoints(&rows, b)
}

func (t *modelTable) finalNotes() []string {
	t.encoder.noteUnknown()
	if t.empty > 0 {
		t.content.notef("Passed over %s, without a prediction.", plural(t.empty, "empty row"))
	}
	if t.filled > 0 {
		t.content.notef("Filled in %s.", plural(t.filled, "missing value"))
	}
	return t.content.notes
}
