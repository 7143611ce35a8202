package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
)

// table is the state of reading a CSV or TSV text.
type table struct {
	*request
	layout
	content   content
	names     []string       // of all the file's columns
	nameIndex map[string]int // the position of each name
	labelAt   int            // the label's column, or −1 for none
	idAt      int            // the column that a model copies into its predictions, or −1
	target    column         // the label's, in a regression
	found     findings
}

// readTable reads CSV or TSV text, which starts on the given line of its file.
func (r *request) readTable(text string, line int) (*content, error) {
	t, err := r.newTable(text, line)
	if err != nil {
		return nil, err
	}
	for _, step := range []func() error{t.chooseColumns, t.requireMemory, t.settleNotation, t.readRows} {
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
	t := &table{request: r, layout: l, names: names, nameIndex: indexOf(names), labelAt: -1, idAt: -1}
	t.content.notes = l.remarks
	t.content.hadHeader = l.header != nil
	t.content.tableWidth = l.width
	t.content.gaps = r.gaps
	t.content.dates = r.dates
	if training := r.like.fileSchema(); training != nil {
		t.content.dates = cmp.Or(r.dates, training.dates)
	}
	return t, nil
}

// where gives the place of a cell, for a message.
func (t *table) where(r record, at int) string {
	return fmt.Sprintf("%s, column %q", t.place(r.line), shorten(t.names[at], maxQuoted))
}

// isNumeric reports whether a column of features is read as numbers.
func (t *table) isNumeric(c *column) bool { return c.categories == nil && !t.textPoints }

// numericColumns returns the features and the target that are read as numbers.
func (t *table) numericColumns() (columns []*column) {
	for k := range t.content.columns {
		if c := &t.content.columns[k]; t.isNumeric(c) {
			columns = append(columns, c)
		}
	}
	if t.regression {
		columns = append(columns, &t.target)
	}
	return columns
}

func (t *table) notation() notation {
	return notation{decimal: t.content.decimal, dates: t.content.dates}
}

// trainingMark returns the decimal mark of the training file, or 0 if it is not known.
func (t *table) trainingMark() rune {
	if training := t.like.fileSchema(); training != nil {
		return training.decimal
	}
	return 0
}

func (t *table) requireMemory() error {
	if mem.Fits(8*float64(len(t.data.text))) == nil { // a cell takes at least one byte of the text
		return nil
	}
	rows := strings.Count(t.data.text, "\n")
	cells := min(float64(rows)*float64(len(t.content.columns)), float64(len(t.data.text)))
	err := mem.Fits(8 * cells)
	if err != nil {
		return fmt.Errorf("the table %w; take fewer rows or columns", err)
	}
	return nil
}

// settleNotation guesses the decimal mark from the first rows. It also takes each column's unit from its first
// value that is not zero, and compares that with the training set's.
func (t *table) settleNotation() error {
	const minRows = 20
	var evidence decimalEvidence
	var mismatch error
	columns := t.numericColumns()
	unsettled := slices.Clone(columns)
	rows := 0
	_ = t.eachRow(func(r record) error { // readBatches reports any fault
		rows++
		if rows <= minRows {
			for _, c := range columns {
				evidence.observe(r.cells[c.at].text, r.line)
			}
		} else if len(unsettled) == 0 {
			return io.EOF
		}
		unsettled = slices.DeleteFunc(unsettled, func(c *column) bool {
			value := r.cells[c.at]
			v, u, ok := quantityOf(value.text)
			if t.isMissing(value, true) || ok && v == 0 && u == noUnit {
				return false
			}
			if _, isCompact := t.notation().compactDate(value.text); isCompact {
				u = date
			}
			if ok {
				mismatch = cmp.Or(mismatch, t.takeUnit(r, c, u))
			}
			return true
		})
		return mismatch
	})
	guess, _ := evidence.decide(t.data.separator, t.trainingMark())
	t.content.decimal = cmp.Or(t.decimal, guess, '.')
	return mismatch
}

// takeUnit gives a column its unit, which must mean what the training set's did.
func (t *table) takeUnit(r record, c *column, u unit) error {
	trained := c.unit
	c.unit = u
	bareMoney := trained.isMoney() && u == noUnit || trained == noUnit && u.isMoney()
	if t.like.fileSchema() == nil || c == &t.target || u == trained || bareMoney {
		return nil
	}
	if trained == percent && u == noUnit && t.converted != nil && !t.converted.IsSheet { // the format has no percent sign
		t.content.notef("Took the numbers in %q for fractions, such as 0.07 for the training set's 7%%.", c.name)
		return nil
	}
	return fmt.Errorf("%s: the file has %s, such as %q, but the training set had %s; write them in the same way",
		t.where(r, c.at), u.plural(), shorten(r.cells[c.at].text, maxQuoted), trained.plural())
}

// readRows reads the whole table into its content.
func (t *table) readRows() error {
	batches, err := t.readBatches()
	if errors.Is(err, errMissing) {
		return cmp.Or(t.mostlyMissingError(), err)
	}
	if err != nil {
		return err
	}
	c := &t.content
	rows := 0
	for _, b := range batches {
		rows += len(b.lines)
	}
	c.lines = make([]int, 0, rows)
	for _, b := range batches {
		c.lines = append(c.lines, b.lines...)
		c.labels = append(c.labels, b.labels...)
		c.targets = append(c.targets, b.targets...)
		c.texts = append(c.texts, b.texts...)
	}
	t.findCategories(batches)
	c.features = featureNames(c.columns)
	t.noteFindings()
	if t.textPoints {
		return nil
	}

	err = requireDense(len(c.lines), len(c.features))
	if err != nil {
		return err
	}
	e := newEncoder(t)
	c.dense = make([][]float64, 0, len(c.lines))
	for _, b := range batches {
		c.dense = append(c.dense, e.points(b, e.translate(b), 0, len(b.lines))...)
	}
	e.noteUnknown()
	means, counts := featureMeans(c.dense, len(c.features))
	err = t.checkTotals(means, counts)
	if err != nil {
		return err
	}
	return t.impute(means, counts)
}
