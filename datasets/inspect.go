package datasets

import (
	"cmp"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kernelbook/kernelbook/kml"
)

// maxDistinct is how many different values of a column Inspect counts.
const maxDistinct = 10000

// Profile describes a data file, before any column has been chosen or converted.
type Profile struct {
	_       [0]func()
	Name    string
	Format  string // as the option Format names it
	Rows    int
	Columns []ColumnProfile // a LIBSVM file has one, for its labels
	Width   int             // the number of columns, or of a LIBSVM file's features
	Notes   []string
}

// ColumnKind says what a column holds.
type ColumnKind string

// The kinds of column. One is of the first three if most of its values are.
const (
	NumberColumn        ColumnKind = "numbers"
	DateColumn          ColumnKind = "dates"
	AmbiguousDateColumn ColumnKind = "dates that need the option Dates"
	TextColumn          ColumnKind = "text"
	CategoryColumn      ColumnKind = "categories" // as the file's format declares
	EmptyColumn         ColumnKind = "nothing"
)

// ColumnProfile describes one column.
type ColumnProfile struct {
	_           [0]func()
	Name        string
	Kind        ColumnKind
	Unit        string // of numbers: "%", a currency's symbol, or "time" for hours since midnight
	Missing     int
	Distinct    int  // counted up to 10,000
	RarestCount int  // the number of rows that have the least common of those values
	Unique      bool // no value was seen twice
	IsRowIndex  bool // the readers leave it out, unless the option Columns names it

	NonNumeric int    // the values that are not numbers or dates
	Example    string // the first of those

	// These describe the other values. Dates are in days since 1970.
	Min, Max float64
	Whole    bool
	Sorted   bool // they never fall, or never rise
}

// Inspect describes each column of a file: what it holds, its range, and how many values are missing.
// It takes the options that say how the file is written, and ignores those that choose columns.
func Inspect(path string, options ...Option) (Profile, error) {
	p, err := inspect(path, options)
	if err != nil {
		return Profile{}, inFile(path, err)
	}
	p.Name = filepath.Base(path)
	return p, nil
}

func inspect(path string, options []Option) (Profile, error) {
	s, err := newSettings(settings{}, options)
	if err != nil {
		return Profile{}, err
	}
	s.label, s.columns, s.ignore, s.oneHot = nil, nil, nil, nil
	r := &request{settings: s}
	text, line, err := r.readAll(path)
	if err != nil {
		return Profile{}, err
	}
	var p Profile
	if r.isLIBSVM(text) {
		p, err = r.inspectLIBSVM(text, line)
	} else {
		p, err = r.inspectTable(text, line)
	}
	if err == nil && p.Rows == 0 {
		err = errors.New("there are no rows of data")
	}
	p.Notes = append(r.notes, p.Notes...)
	return p, err
}

func (r *request) inspectLIBSVM(text string, line int) (Profile, error) {
	r.labelled = true
	c, err := r.readLIBSVM(text, line)
	if err != nil {
		return Profile{}, err
	}
	labels := newColumnTally("label", notation{decimal: '.'})
	for _, label := range c.labels {
		labels.add(cell{text: label})
	}
	return Profile{Format: "libsvm", Rows: len(c.lines), Width: c.width, Columns: []ColumnProfile{labels.profile()}}, nil
}

func (r *request) inspectTable(text string, line int) (Profile, error) {
	t, err := r.newTable(text, line)
	if err != nil {
		return Profile{}, err
	}
	var tallies []*columnTally
	for _, name := range t.names {
		tallies = append(tallies, newColumnTally(name, notation{decimal: cmp.Or(r.decimal, '.'), dates: r.dates}))
	}
	p := Profile{Format: cmp.Or(r.format, "csv"), Width: t.width}
	err = t.eachRowFrom(t.data.scan(), &t.found.skipped, func(row record) error {
		p.Rows++
		for j, tally := range tallies {
			switch c := row.cells[j]; {
			case r.isMissing(c, false):
				tally.Missing++
			case r.isMissing(c, true):
				tally.missingIfNumeric[c.text]++
			default:
				tally.add(c)
			}
		}
		return nil
	})
	err = cmp.Or(err, t.requireOneReading(t.found.spanning))
	if err != nil {
		return Profile{}, err
	}
	t.noteFindings()
	p.Notes = t.content.notes
	rowNames := t.rowNameColumns(nil)
	for j, tally := range tallies {
		c := tally.profile()
		if t.declaresCategories(j) {
			c.Kind = CategoryColumn
		}
		c.IsRowIndex = slices.Contains(rowNames, j)
		p.Columns = append(p.Columns, c)
	}
	return p, nil
}

// columnTally gathers a column's profile.
type columnTally struct {
	ColumnProfile
	notation
	counts           map[string]int
	missingIfNumeric map[string]int // words such as None, which may also be categories
	kinds            map[ColumnKind]int
	previous         float64
	rises, falls     bool
}

func newColumnTally(name string, n notation) *columnTally {
	return &columnTally{
		ColumnProfile:    ColumnProfile{Name: name, Unique: true, Whole: true},
		notation:         n,
		counts:           map[string]int{},
		missingIfNumeric: map[string]int{},
		kinds:            map[ColumnKind]int{},
		previous:         math.NaN(),
	}
}

func (t *columnTally) add(c cell) {
	t.count(c.name(), 1)
	v, u, ok := t.parse(c.text)
	if days, isCompact := t.compactDate(c.text); isCompact {
		v, u = days, date
	}
	kind := NumberColumn
	if !ok {
		v, u, ok = quantityOf(c.text)
		if ok && u == date {
			kind = AmbiguousDateColumn
		}
	} else if u == date {
		kind = DateColumn
	}
	if !ok {
		t.NonNumeric++
		t.Example = cmp.Or(t.Example, c.text)
		return
	}

	t.kinds[kind]++
	if u != date {
		t.Unit = cmp.Or(t.Unit, string(u))
	}
	if math.IsNaN(t.previous) {
		t.Min = v
		t.Max = v
	}
	t.Min = min(t.Min, v)
	t.Max = max(t.Max, v)
	t.Whole = t.Whole && v == math.Trunc(v)
	t.rises = t.rises || v > t.previous
	t.falls = t.falls || v < t.previous
	t.previous = v
}

func (t *columnTally) count(value string, times int) {
	if t.counts[value] > 0 {
		t.counts[value] += times
		t.Unique = false
	} else if len(t.counts) < maxDistinct {
		t.counts[value] = times
	}
}

func (t *columnTally) profile() ColumnProfile {
	t.Kind = TextColumn
	values := t.NonNumeric + t.kinds[NumberColumn] + t.kinds[DateColumn] + t.kinds[AmbiguousDateColumn]
	switch {
	case values == 0:
		t.Kind = EmptyColumn
	case 2*t.kinds[NumberColumn] > values:
		t.Kind = NumberColumn
	case 2*t.kinds[AmbiguousDateColumn] > values:
		t.Kind = AmbiguousDateColumn
	case 2*t.kinds[DateColumn] > values:
		t.Kind = DateColumn
	}
	for word, n := range t.missingIfNumeric {
		if t.Kind == TextColumn {
			t.count(word, n)
			t.NonNumeric += n
		} else {
			t.Missing += n
		}
	}
	t.Distinct = len(t.counts)
	for _, n := range t.counts {
		t.RarestCount = min(n, cmp.Or(t.RarestCount, n))
	}
	t.Sorted = t.rises != t.falls
	return t.ColumnProfile
}

// Summary has a row for each column. It is what display.Show draws.
func (p Profile) Summary() kml.Summary {
	const mostRows = 60
	s := kml.Summary{
		Title:   p.Name + ": " + plural(p.Rows, "row") + " × " + plural(p.Width, "column"),
		Columns: []string{"column", "holds", "missing", "distinct", "values"},
		Note:    strings.Join(p.Notes, " "),
	}
	for _, c := range p.Columns[:min(len(p.Columns), mostRows)] {
		distinct := withCommas(c.Distinct)
		if c.Distinct == maxDistinct {
			distinct += " or more"
		}
		s.Rows = append(s.Rows, []string{shorten(c.Name, headText), string(c.Kind), withCommas(c.Missing), distinct, c.values()})
	}
	if len(p.Columns) > mostRows {
		s.Rows = append(s.Rows, []string{"and " + withCommas(len(p.Columns)-mostRows) + " more", "", "", "", ""})
	}
	return s
}

// String lays the summary out for a terminal.
func (p Profile) String() string { return p.Summary().String() }

// values gives a column's range, or an example of its text.
func (c ColumnProfile) values() string {
	var parts []string
	switch c.Kind {
	case NumberColumn:
		spell := func(v float64) string { return strconv.FormatFloat(v, 'g', headDigits, 64) }
		parts = append(parts, spell(c.Min)+" to "+spell(c.Max))
	case DateColumn:
		spell := func(days float64) string { return time.Unix(int64(days*24*60*60), 0).UTC().Format(time.DateOnly) }
		parts = append(parts, spell(c.Min)+" to "+spell(c.Max))
	}
	if c.Example != "" {
		parts = append(parts, "such as "+strconv.Quote(shorten(c.Example, maxQuoted)))
	}
	return strings.Join(parts, "; text ")
}
