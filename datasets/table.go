package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/kernelbook/kernelbook/internal/tooling/remedy"
)

// table is the reading of a CSV or TSV file: one pass to survey it, one to convert it.
type table struct {
	*request
	layout
	content content
	names   []string
	labelAt int // −1 for none
	rows    int
}

func (r *request) readTable(text string, line int) (*content, error) {
	l, err := r.locate(text, line)
	if err != nil {
		return nil, err
	}
	t := &table{request: r, layout: l, names: l.names(), labelAt: -1}
	t.content.notes, t.content.hadHeader = l.notes, l.header != nil
	for _, step := range []func() error{t.choose, t.survey, t.convert} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return &t.content, nil
}

func (t *table) where(r record, at int) string {
	return fmt.Sprintf("line %d, column %q", r.line, shorten(t.names[at], 40))
}

// keeps reports whether a row is read, or why it is an error.
func (t *table) keeps(r record) (bool, error) {
	if t.labelled && t.isMissing(r.cells[t.labelAt], t.numeric) {
		if t.drop {
			return false, nil
		}
		return false, remedy.Error{Kind: remedy.Missing, Cause: fmt.Errorf("%s: the label is missing (%q); use DropMissing(), or Missing() if that is a real name", t.where(r, t.labelAt), r.cells[t.labelAt].text)}
	}
	for _, c := range t.content.columns {
		if t.fill || !t.isMissing(r.cells[c.at], c.categories == nil && !t.text) {
			continue
		}
		if t.drop {
			return false, nil
		}
		return false, remedy.Error{Kind: remedy.Missing, Cause: fmt.Errorf("%s: the value is missing (%q); use DropMissing(), FillMean() or FillMissing(v)", t.where(r, c.at), r.cells[c.at].text)}
	}
	return true, nil
}

// mostlyMissing reports the first feature that most rows lack, since dropping
// those rows would be the wrong mend.
func (t *table) mostlyMissing() error {
	rows, missing := 0, make([]int, len(t.content.columns))
	_ = t.each(func(r record) error { // any fault in the file comes to light once this one is mended
		for k, c := range t.content.columns {
			if t.isMissing(r.cells[c.at], c.categories == nil && !t.text) {
				missing[k]++
			}
		}
		rows++
		return nil
	})
	at := slices.IndexFunc(missing, func(n int) bool { return 2*n > rows })
	if at < 0 || len(missing) == 1 || rows < 8 {
		return nil
	}
	name := t.content.columns[at].name
	return remedy.Error{Kind: remedy.MostlyMissing, Column: name, Cause: fmt.Errorf(
		"the column %q is missing from %s of %s; use Ignore(%[1]q), or else DropMissing(), FillMean() or FillMissing(v)", name, grouped(missing[at]), count(rows, "row"))}
}

// survey counts the rows, and finds the decimal mark and the categories.
func (t *table) survey() error {
	var seen marks
	columns, dropped := t.content.columns, 0
	values := make([]map[string]bool, len(columns))
	err := t.each(func(r record) error {
		if keep, err := t.keeps(r); !keep {
			dropped++
			return err
		}
		if t.rows++; t.numeric {
			seen.see(r.cells[t.labelAt].text, r.line)
		}
		for k, c := range columns {
			switch value := r.cells[c.at]; {
			case c.categories == nil && !t.text:
				seen.see(value.text, r.line)
			case c.categories != nil && len(c.categories) == 0 && !t.isMissing(value, false):
				if values[k] == nil {
					values[k] = map[string]bool{}
				}
				values[k][value.word()] = true
			}
		}
		return nil
	})
	if obstacle, _ := errors.AsType[remedy.Error](err); obstacle.Kind == remedy.Missing && !t.fill {
		return cmp.Or(t.mostlyMissing(), err)
	}
	if dropped > 0 {
		t.content.notes = append(t.content.notes, "Dropped "+count(dropped, "row")+" with missing values.")
	}
	if t.content.decimal = t.decimal; err == nil && t.decimal == 0 {
		var known rune
		if t.like != nil && t.like.schema != nil {
			known = t.like.schema.decimal
		}
		t.content.decimal, err = seen.decide(t.data.separator, known)
	}
	for k := range columns {
		if values[k] != nil {
			columns[k].categories, _ = sortNames(slices.Collect(maps.Keys(values[k])), t.content.decimal)
		}
		if columns[k].categories == nil {
			t.content.features = append(t.content.features, columns[k].name)
		}
		for _, category := range columns[k].categories {
			t.content.features = append(t.content.features, columns[k].name+"="+category)
		}
	}
	return cmp.Or(err, requireDense(t.rows, len(t.content.features)))
}

func (t *table) convert() error {
	c := &t.content
	if !t.text {
		c.dense = newRows(t.rows, len(c.features))
	}
	indices := make([]map[string]int, len(c.columns))
	for k, col := range c.columns {
		indices[k] = indexOf(col.categories)
	}
	unknown := 0
	err := t.each(func(r record) error {
		if keep, _ := t.keeps(r); !keep { // survey has reported any error
			return nil
		}
		if c.lines = append(c.lines, r.line); t.labelled {
			c.labels = append(c.labels, r.cells[t.labelAt].word())
		}
		if t.text {
			c.texts = append(c.texts, r.cells[c.columns[0].at].literal())
			return nil
		}
		x := c.dense[len(c.lines)-1]
		for k, col := range c.columns {
			value := r.cells[col.at]
			if col.categories != nil {
				if place, known := t.category(indices[k], value); known {
					x[place] = 1
				} else if !t.isMissing(value, false) {
					unknown++
				}
				x = x[len(col.categories):]
				continue
			}
			v, ok := parseNumber(value.text, c.decimal)
			if t.fill && t.isMissing(value, true) {
				v = math.NaN()
			} else if !ok {
				return t.notNumber(r, col)
			}
			x[0], x = v, x[1:]
		}
		return nil
	})
	if unknown > 0 {
		c.notes = append(c.notes, "Encoded as all zeros "+count(unknown, "value")+" that the training set's categories lack.")
	}
	if err != nil || t.text {
		return err
	}
	return t.fillIn()
}

// notNumber reports a cell that is no number, and whether its column is mostly text.
func (t *table) notNumber(r record, col column) error {
	e := remedy.Error{Column: col.name, Cause: fmt.Errorf("%s: %q is not a finite number; mend it, or use OneHot(%[3]q), Ignore(%[3]q) or Label(%[3]q)",
		t.where(r, col.at), shorten(r.cells[col.at].text, 40), col.name)}
	words, numbers := map[string]bool{}, 0
	_ = t.each(func(r record) error { // survey has read the file without a fault
		if text := r.cells[col.at].text; isNumber(text) {
			numbers++
		} else {
			words[text] = true
		}
		return nil
	})
	switch {
	case 2*numbers > t.rows:
	case len(words) <= 20 && 2*len(words) <= t.rows:
		e.Kind = remedy.Categories
	default:
		e.Kind = remedy.Text
	}
	return e
}

func (t *table) category(index map[string]int, value cell) (place int, known bool) {
	if place, known = index[value.word()]; !known {
		if v, ok := parseNumber(value.text, t.content.decimal); ok {
			place, known = index[strconv.FormatFloat(v+0, 'f', -1, 64)]
		}
	}
	return place, known
}

// fillIn replaces the NaNs that stand for missing numbers, and records each
// column's mean for a test file.
func (t *table) fillIn() error {
	c := &t.content
	sums, counts, holes := make([]float64, len(c.features)), make([]int, len(c.features)), 0
	for _, x := range c.dense {
		for j, v := range x {
			if !math.IsNaN(v) {
				sums[j], counts[j] = sums[j]+v/float64(t.rows), counts[j]+1
			}
		}
	}
	j := 0
	for k := range c.columns {
		col := &c.columns[k]
		if col.categories != nil {
			j += len(col.categories)
			continue
		}
		filler := col.filler
		if t.like == nil || t.like.schema == nil {
			if col.filler = sums[j] * (float64(t.rows) / float64(max(counts[j], 1))); t.fillMean {
				filler = col.filler
			}
			if t.fillMean && counts[j] == 0 && t.rows > 0 {
				return fmt.Errorf("the column %q has no value to take a mean of; leave it out with Ignore", col.name)
			}
		}
		for i := 0; i < t.rows && counts[j] < t.rows; i++ {
			if math.IsNaN(c.dense[i][j]) {
				c.dense[i][j], holes = filler, holes+1
			}
		}
		j++
	}
	if holes > 0 {
		c.notes = append(c.notes, "Filled in "+count(holes, "missing value")+".")
	}
	return nil
}
