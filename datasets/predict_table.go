package datasets

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// modelTable is a table that is read for a model. The training set has settled its columns and their
// categories, and its first block settles its layout, so one pass is enough.
type modelTable struct {
	*table
	in      *rowReader
	encoder *encoder
	idAt    int // or −1
	filled  int // missing values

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
	whole, err := in.newTable(text, line)
	if err != nil {
		return nil, err
	}
	t := &modelTable{table: whole, in: in, idAt: -1}
	err = t.findColumnsOf(training)
	if err != nil {
		return nil, err
	}
	if in.id != nil {
		t.idAt, err = t.findColumn(in.id)
		if err != nil {
			return nil, fmt.Errorf("for the ID, %w", err)
		}
	}
	t.content.features = featureNames(t.content.columns)
	t.encoder = newEncoder(t.table)
	return t, t.settleDecimal()
}

// findColumnsOf matches the training set's columns by name if both tables have names, and otherwise by position.
func (t *modelTable) findColumnsOf(training *schema) error {
	if !training.hadHeader || t.header == nil {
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
	lacksLabel := training.labelAt >= 0 && t.layout.width == training.tableWidth-1
	if t.layout.width != training.tableWidth && !lacksLabel {
		return fmt.Errorf("without names in both files, columns are matched by position, but the training file had %s "+
			"and this one has %d; give the same columns, with or without the label",
			plural(training.tableWidth, "column"), t.layout.width)
	}
	columns := slices.Clone(training.columns)
	for k, c := range columns {
		if lacksLabel && c.at > training.labelAt {
			columns[k].at--
		}
	}
	t.content.notef("Matched the columns by position, because they do not have names in both files.")
	return t.matchFeatures(columns, false)
}

// settleDecimal finds the decimal mark in the first block. A later number with the other mark is an error.
func (t *modelTable) settleDecimal() (err error) {
	var evidence decimalEvidence
	_ = t.eachRow(func(r record) error { // readRows reports any fault
		for _, c := range t.content.columns {
			if t.isNumeric(c) {
				evidence.observe(r.cells[c.at].text, r.line)
			}
		}
		return nil
	})
	t.content.decimal, err = t.decimalMark(evidence)
	return err
}

// readRows hands on every row of the text that the table now has.
func (t *modelTable) readRows() error {
	size := blockRows(len(t.content.features))
	err := t.eachRow(func(r record) error {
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
	if t.filled > 0 {
		t.content.notef("Filled in %s.", plural(t.filled, "missing value"))
	}
	return t.content.notes
}
