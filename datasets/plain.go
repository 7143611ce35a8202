package datasets

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// This file is the shortcut for the commonest row: plain numbers, without quotes or spaces. It splits and
// converts in one go, which is several times faster than encoding/csv and then strconv. It leaves any other
// row to them, so it decides nothing of its own.

// What a plainReader does with a column that is not a feature.
const (
	passOver = -1
	isLabel  = -2
)

// plainReader adds such rows to a batch.
type plainReader struct {
	table     *table
	batch     *batch
	separator byte
	slots     []int // for each column of the file, its place among the features
}

// newPlainReader returns nil if the table's rows are not of that kind.
func (t *table) newPlainReader(b *batch) *plainReader {
	separator := t.data.separator
	isOneByte := separator < utf8.RuneSelf && strings.ContainsRune(",;|\t", separator)
	if !isOneByte || t.content.decimal != '.' || t.missing != nil || t.idAt >= 0 || t.target.unit != noUnit {
		return nil
	}
	p := &plainReader{table: t, batch: b, separator: byte(separator), slots: slices.Repeat([]int{passOver}, t.width)}
	for k := range t.content.columns {
		c := &t.content.columns[k]
		if !t.isNumeric(c) || c.unit != noUnit || p.slots[c.at] != passOver {
			return nil
		}
		p.slots[c.at] = k
	}
	if t.labelled {
		p.slots[t.labelAt] = isLabel
	}
	return p
}

// addRow adds the row at the start of text, and returns its length with its line end. It returns 0 for any other kind of row.
func (p *plainReader) addRow(text string, line int) int {
	t, b := p.table, p.batch
	start := len(b.values)
	values := slices.Grow(b.values, len(t.content.columns))[:start+len(t.content.columns)]
	row := values[start:]
	label := ""
	at := 0
	for j, slot := range p.slots {
		end := p.separator
		if j == len(p.slots)-1 {
			end = '\n'
		}
		length := 0
		if slot >= 0 {
			row[slot], length = leadingNumber(text[at:])
			if length == 0 {
				return 0
			}
		} else {
			length = p.bareLength(text[at:])
		}
		if slot == isLabel {
			label = text[at : at+length]
		}
		at += length
		if at == len(text) || text[at] != end {
			return 0
		}
		at++
	}
	// Until the decimal point is certain, each number that has one is evidence.
	if t.decimal == 0 && !b.decimal.showsPoint() && strings.Contains(text[:at], ".") || !p.addLabel(label) {
		return 0
	}
	b.values = values
	b.lines = append(b.lines, line)
	return at
}

// bareLength returns the length of the text before a separator, a line end or a quote.
func (p *plainReader) bareLength(text string) int {
	for i := range len(text) {
		if c := text[i]; c == p.separator || c == '\n' || c == '"' {
			return i
		}
	}
	return len(text)
}

// addLabel reports whether the label needs nothing more than to be added.
func (p *plainReader) addLabel(text string) bool {
	t, b := p.table, p.batch
	label := cell{text: trimBlanks(text)}
	switch {
	case t.regression:
		v, ok := parsePlain(text)
		if ok {
			b.targets = append(b.targets, v)
		}
		return ok
	case t.labelled && t.isMissing(label, false):
		return false
	case t.labelled:
		b.labels = append(b.labels, label.name())
	}
	return true
}

// exactPowers are the powers of ten that divide a number of up to 15 digits with a single rounding.
var exactPowers = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// leadingNumber returns the plain number at the start of text, and its length, which is 0 if there is none.
// Short decimals take Clinger's fast path, and give the same bits as strconv, which takes the others.
func leadingNumber(text string) (v float64, length int) {
	if text == "" {
		return 0, 0
	}
	var negative uint64 // a number and not a branch, as signs are hard to predict
	if text[0] == '-' {
		negative = 1
	}
	i := int(negative)
	var digits uint64
	for i < len(text) && text[i]-'0' <= 9 {
		digits = 10*digits + uint64(text[i]-'0')
		i++
	}
	count := i - int(negative)
	decimals := 0
	if i < len(text) && text[i] == '.' {
		i++
		first := i
		for i < len(text) && text[i]-'0' <= 9 {
			digits = 10*digits + uint64(text[i]-'0')
			i++
		}
		decimals = i - first
	}
	count += decimals
	hasExponent := i < len(text) && (text[i] == 'e' || text[i] == 'E')
	if 0 < count && count < len(exactPowers) && !hasExponent {
		v = float64(int64(digits)) / exactPowers[decimals]
		return math.Float64frombits(math.Float64bits(v) | negative<<63), i
	}

	for hasExponent && i < len(text) && strings.IndexByte("eE+-0123456789", text[i]) >= 0 {
		i++
	}
	v, err := strconv.ParseFloat(text[:i], 64)
	if err != nil {
		return 0, 0
	}
	return v, i
}
