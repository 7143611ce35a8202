package datasets

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// modelTable is a table that is read for a model. The training set has settled its columns and their
// categories, and its first block settles its layout, so one pass is enough.
type modelTable struct {
	*table
	in      *rowReader
	encoder *encoder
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
	t := &modelTable{table: whole, in: in}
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
	return t, t.settleNotation()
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

// readRows hands on every row of the text that the table now has.
func (t *modelTable) readRows() error {
	batches, err := t.readBatches()
	if err != nil {
		return err
	}
	size := blockRows(len(t.content.features))
	for _, b := range batches {
		categories := t.encoder.translate(b)
		for from := 0; from < len(b.lines); from += size {
			err := t.handOn(b, categories, from, min(from+size, len(b.lines)))
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// handOn gives the model the batch's rows from one up to another.
func (t *modelTable) handOn(b *batch, categories [][]int, from, to int) error {
	rows := content{features: t.content.features}
	if t.textPoints {
		rows.texts = b.texts[from:to]
	} else {
		rows.dense = t.encoder.points(b, categories, from, to)
		t.fillIn(rows.dense)
	}
	out := block{lines: b.lines[from:to]}
	if t.idAt >= 0 {
		out.ids = b.ids[from:to]
		out.idName = t.names[t.idAt]
	}
	return t.in.usePoints(&rows, out)
}

func (t *modelTable) finalNotes() []string {
	t.encoder.noteUnknown()
	t.noteFindings()
	return t.content.notes
}
