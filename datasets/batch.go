package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
)

// This file is the one pass over a table's rows. It reads pieces of the text on every core.

// pieceBytes is about how much text one task reads. Tests lower it.
var pieceBytes = 1 << 18

// batch is the rows of one piece of the text.
type batch struct {
	// values has a number for each row and each column of features. A missing value is NaN, and a
	// category is its position in the column's words.
	values []float64
	words  []wordList

	texts, labels, ids []string
	targets            []float64
	lines              []int

	findings
	err error // what stopped the reading
}

// wordList is the distinct texts of a column, in the order in which they came.
type wordList struct {
	index map[string]int
	seen  []sighting
}

// add counts a word, and returns its position.
func (w *wordList) add(word string, line int) int {
	at, isKnown := w.index[word]
	if !isKnown {
		if w.index == nil {
			w.index = map[string]int{}
		}
		at = len(w.seen)
		w.seen = append(w.seen, sighting{})
	}
	w.seen[at].add(line, word)
	if !isKnown {
		w.index[w.seen[at].text] = at
	}
	return at
}

// readBatches reads the table's text under its decimal mark, and adds to its findings. The mark is a guess from
// the first rows, so the text is read again if the others overturn it.
func (t *table) readBatches() ([]*batch, error) {
	batches, found, err := t.readPieces()
	if err != nil {
		return nil, err
	}
	if t.decimal == 0 {
		evidence := t.found.decimal
		evidence.merge(found.decimal)
		mark, err := evidence.decide(t.data.separator, t.trainingMark())
		if err != nil {
			return nil, err
		}
		if mark != t.content.decimal {
			earlier := t.found.decimal.eitherPoint // in a block that has been handed on
			if earlier.count > 0 {
				return nil, fmt.Errorf("%s was read with a decimal point, but later comes %s; name the file's Decimal mark",
					earlier, evidence.comma)
			}
			t.content.decimal = mark
			batches, found, err = t.readPieces()
			if err != nil {
				return nil, err
			}
		}
	}
	t.found.merge(found)
	return batches, cmp.Or(found.otherMark, t.requireOneReading(found.spanning))
}

// readPieces returns a batch for each piece of the text, and their findings together.
func (t *table) readPieces() (batches []*batch, found findings, err error) {
	pieces := cutPieces(t.data)
	batches = t.newBatches(pieces)
	parallel.For(len(pieces), func(i int) { t.readPiece(pieces[i], batches[i]) })
	for _, b := range batches {
		if errors.Is(b.err, errUnclosed) && len(pieces) > 1 { // a cut may have fallen within a quoted cell
			batches = t.newBatches([]cursor{t.data})
			t.readPiece(t.data, batches[0])
			return batches, batches[0].findings, batches[0].err
		}
		if b.err != nil {
			return nil, found, b.err
		}
		found.merge(b.findings)
	}
	return batches, found, nil
}

// cutPieces cuts a text after some of its line ends.
func cutPieces(c cursor) (pieces []cursor) {
	if c.byRecord && strings.Contains(c.text, `"`) { // its line ends do not count its records
		return []cursor{c}
	}
	for len(c.text) > pieceBytes {
		toLineEnd := strings.IndexByte(c.text[pieceBytes:], '\n')
		if toLineEnd < 0 {
			break
		}
		end := pieceBytes + toLineEnd + 1
		piece := c
		piece.text = c.text[:end]
		pieces = append(pieces, piece)
		c.text = c.text[end:]
		c.line += strings.Count(piece.text, "\n")
	}
	return append(pieces, c)
}

// newBatches returns an empty batch for each piece. Their values share one array, which is quicker to get than many.
func (t *table) newBatches(pieces []cursor) []*batch {
	columns := len(t.content.columns)
	batches := make([]*batch, len(pieces))
	sizes := make([]int, len(pieces))
	total := 0
	for i, piece := range pieces {
		var lines int
		if i+1 < len(pieces) {
			lines = pieces[i+1].line - piece.line
		} else {
			lines = strings.Count(piece.text, "\n") + 1
		}
		rows := min(lines, len(piece.text)/t.width+1) // a cell takes at least one byte
		batches[i] = &batch{words: make([]wordList, columns), lines: make([]int, 0, rows)}
		if !t.textPoints {
			sizes[i] = rows * columns
		}
		total += sizes[i]
	}
	values := mem.Floats(total)
	for i, b := range batches {
		b.values = values[:0:sizes[i]]
		values = values[sizes[i]:]
	}
	return batches
}

func (t *table) readPiece(piece cursor, b *batch) {
	s := piece.scan()
	s.plain = t.newPlainReader(b)
	b.err = t.eachRowFrom(s, &b.skipped, func(r record) error { return t.addRow(b, r) })
}

// addRow appends a row to the batch, unless it is dropped.
func (t *table) addRow(b *batch, r record) error {
	if t.drop && t.lacksValue(r) {
		b.dropped.add(r.line, "")
		return nil
	}
	err := t.addLabel(b, r)
	if err != nil {
		return err
	}
	for k := range t.content.columns {
		c := &t.content.columns[k]
		value := r.cells[c.at]
		switch {
		case t.isNumeric(c):
			var v float64
			v, err = t.number(b, r, c)
			b.values = append(b.values, v)
		case t.isMissing(value, false) && !t.fill:
			err = t.missingError(r, c)
		case t.textPoints:
			b.texts = append(b.texts, value.literal())
		case t.isMissing(value, false):
			b.noCategory.add(r.line, c.name)
			b.values = append(b.values, math.NaN())
		default:
			b.values = append(b.values, float64(b.words[k].add(value.name(), r.line)))
		}
		if err != nil {
			return err
		}
	}
	if t.idAt >= 0 {
		b.ids = append(b.ids, strings.Clone(r.cells[t.idAt].literal())) // a substring would keep its row in memory
	}
	b.lines = append(b.lines, r.line)
	return nil
}

// lacksValue reports whether a row lacks its label, or a feature that cannot be filled in.
func (t *table) lacksValue(r record) bool {
	if t.labelled && t.isMissing(r.cells[t.labelAt], t.regression) {
		return true
	}
	return !t.fill && slices.ContainsFunc(t.content.columns, func(c column) bool {
		return t.isMissing(r.cells[c.at], t.isNumeric(&c))
	})
}

func (t *table) addLabel(b *batch, r record) error {
	if !t.labelled {
		return nil
	}
	label := r.cells[t.labelAt]
	isMissing := t.isMissing(label, t.regression)
	if isMissing && t.regression {
		return fmt.Errorf("%s: the target is missing (%q); use DropMissing()%s",
			t.where(r, t.labelAt), label.text, adviceOnTotals(r))
	}
	if isMissing {
		return fmt.Errorf("%s: the label is missing (%q); use DropMissing(), or Missing() if that is a real name%s",
			t.where(r, t.labelAt), label.text, adviceOnTotals(r))
	}
	if !t.regression {
		b.labels = append(b.labels, strings.Clone(label.name()))
		return nil
	}
	v, err := t.number(b, r, &t.target)
	b.targets = append(b.targets, v)
	return err
}

// number returns a cell of a column of numbers, or NaN if it is missing and will be filled in.
func (t *table) number(b *batch, r record, c *column) (float64, error) {
	value := r.cells[c.at]
	if t.decimal == 0 && !b.decimal.showsPoint() {
		b.decimal.observe(value.text, r.line)
	}
	if t.content.decimal == '.' && c.unit == noUnit && t.missing == nil { // most cells need no more than this
		v, ok := parsePlain(value.text)
		if ok {
			return v, nil
		}
	}

	if t.isMissing(value, true) {
		if !t.fill {
			return 0, t.missingError(r, c)
		}
		b.filled.add(r.line, c.name)
		return math.NaN(), nil
	}
	if t.decimal == 0 && b.decimal.showsPoint() {
		b.decimal.observe(value.text, r.line)
	}
	days, isCompact := t.notation().compactDate(value.text)
	if isCompact && c.unit == date {
		return days, nil
	}
	v, u, ok := t.notation().parse(value.text)
	if !ok {
		return 0, t.notNumber(b, r, c)
	}
	// A zero needs no percent sign, and an amount no symbol.
	needsNoUnit := u == noUnit && (c.unit.isMoney() || c.unit == percent && v == 0)
	if u != c.unit && !needsNoUnit {
		return 0, fmt.Errorf("%s: %q is among %s; give the whole column one unit, or use Ignore(%q)",
			t.where(r, c.at), shorten(value.text, maxQuoted), c.unit.plural(), c.name)
	}
	if u != date && u != clock {
		b.observeSpelling(value.text, r.line, t.content.decimal)
	}
	return v, nil
}

// notNumber returns the error for a cell that should be a number. If it is one under the other decimal
// mark, the error waits in the batch until all the rows have had their say on that.
func (t *table) notNumber(b *batch, r record, c *column) error {
	number, _ := cutUnit(r.cells[c.at].text)
	if t.decimal != 0 || !isNumber(number) {
		return t.notNumberError(r, c)
	}
	if b.otherMark == nil {
		b.otherMark = t.notNumberError(r, c)
	}
	return nil
}
