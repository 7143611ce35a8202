package starter

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/internal/formats"
	"github.com/kernelbook/kernelbook/internal/tooling/dataflags"
)

// plan is how to read the file and what to learn from it. The notebook's template is filled from it.
type plan struct {
	Path, Model string
	Package     string            // the one below datasets that reads the file, if it needs one
	Reading     dataflags.Options // how the file is written
	Choices     dataflags.Options // which columns are read

	Regression, Strings, Sparse bool
	Prose                       bool   // the strings are made of words
	Time                        string // the feature that orders a time series
	Rows                        int
	Common                      []int // the classes to keep, if some have too few rows

	request Request
	profile datasets.Profile
	columns []column
	label   *column
	notes   []string
}

// Dense reports whether the points are dense vectors.
func (p *plan) Dense() bool { return !p.Strings && !p.Sparse }

// Options returns the code of all the loader's options.
func (p *plan) Options() []string { return slices.Concat(p.Reading.Code, p.Choices.Code) }

// Loader returns the name of the function that reads the file.
func (p *plan) Loader() string {
	switch {
	case p.Strings:
		return "LoadText"
	case p.Sparse && p.Regression:
		return "LoadSparseRegression"
	case p.Sparse:
		return "LoadSparse"
	case p.Regression:
		return "LoadRegression"
	}
	return "Load"
}

// plan decides everything. With an error, it returns what it had decided by then.
func (r Request) plan() (*plan, error) {
	p := &plan{request: r, Model: strings.TrimSuffix(filepath.Base(r.Output), ".ipynb") + ".kml"}
	steps := []func() error{p.locate, p.inspect, p.chooseLabel, p.chooseTask, p.chooseFeatures, p.chooseTime, p.load}
	for _, step := range steps {
		err := step()
		if err != nil {
			return p, err
		}
	}
	return p, nil
}

// locate finds the data's path from the notebook's folder.
func (p *plan) locate() error {
	data, err := filepath.Abs(p.request.Data)
	if err != nil {
		return err
	}
	folder, err := filepath.Abs(filepath.Dir(p.request.Output))
	if err != nil {
		return err
	}
	p.Path, err = filepath.Rel(folder, data)
	return err
}

func (p *plan) inspect() (err error) {
	p.Reading, err = p.request.Options()
	if err != nil {
		return err
	}
	p.profile, err = datasets.Inspect(p.request.Data, p.Reading.Values...)
	if err != nil {
		return err
	}
	if p.request.Dates == "" && slices.ContainsFunc(p.profile.Columns, hasCompactDates) {
		p.request.Dates = "ymd"
		return p.inspect()
	}
	p.notes = p.profile.Notes
	p.Package = formats.Packages[p.profile.Format]
	const widestDense = 2000
	p.Sparse = p.isLIBSVM() && p.profile.Width > widestDense
	for at, c := range p.profile.Columns {
		p.columns = append(p.columns, column{ColumnProfile: c, at: at, rows: p.profile.Rows})
	}
	return nil
}

// hasCompactDates reports whether a column is named like a date, and has numbers such as 20240229.
func hasCompactDates(c datasets.ColumnProfile) bool {
	isNamed := strings.Contains(strings.ToLower(c.Name), "date") || strings.EqualFold(c.Name, "day")
	return isNamed && c.Kind == datasets.NumberColumn && c.Whole && c.Min >= 1800_01_01 && c.Max < 2200_00_00
}

func (p *plan) isLIBSVM() bool { return p.profile.Format == "libsvm" }

// writeChoices turns the columns' roles into options.
func (p *plan) writeChoices() {
	if p.isLIBSVM() {
		return
	}
	o := &p.Choices
	o.Add(datasets.Label(p.label.Name), "Label(%q),", p.label.Name)
	lacksValues := false
	for _, c := range p.columns {
		switch {
		case c.role == asText:
			o.Add(datasets.Columns(c.Name), "Columns(%q),", c.Name)
		case c.role == leftOut && !p.Strings && !c.IsRowIndex:
			o.Add(datasets.Ignore(c.Name), "Ignore(%q), // %s", c.Name, c.why)
		case c.role == oneHot:
			o.Add(datasets.OneHot(c.Name), "OneHot(%q), // a feature for each value", c.Name)
		}
		lacksValues = lacksValues || c.Missing > 0 && c.role != leftOut && c.role != asLabel
	}
	if slices.ContainsFunc(p.columns, func(c column) bool { return c.IsRowIndex && c.isFeature() }) {
		var names []string
		var chosen []any
		for _, c := range p.columns {
			if c.isFeature() {
				names = append(names, c.Name)
				chosen = append(chosen, c.Name)
			}
		}
		o.Add(datasets.Columns(chosen...), "Columns(%s), // or the rows' names would be left out", dataflags.Quote(names))
	}
	fills := lacksValues && !p.request.DropMissing && !p.Strings
	if fills {
		o.Add(datasets.FillMean(), "FillMean(), // a missing number becomes its column's mean")
	}
	if p.label.Missing > 0 || lacksValues && !fills {
		o.Add(datasets.DropMissing(), "DropMissing(), // leaves out the rows that still lack a value")
	}
}

// load reads the file as the notebook will, and checks that there is enough to learn from.
func (p *plan) load() (err error) {
	p.writeChoices()
	path := p.request.Data
	options := slices.Concat(p.Reading.Values, p.Choices.Values)
	var y []int
	switch {
	case p.Strings:
		var set datasets.Set[string, int]
		set, err = datasets.LoadText(path, options...)
		p.Rows, p.notes, y = set.Len(), set.Notes, set.Y
		p.Prose = isProse(set.X)
	case p.Regression:
		p.Rows, p.notes, _, err = outline(datasets.LoadSparseRegression(path, options...))
	default:
		p.Rows, p.notes, y, err = outline(datasets.LoadSparse(path, options...))
	}
	if err != nil {
		return err
	}
	return p.requireEnough(y)
}

func outline[T, Y any](set datasets.Set[T, Y], err error) (rows int, notes []string, y []Y, _ error) {
	return set.Len(), set.Notes, set.Y, err
}

// isProse reports whether the texts have several words each, on average.
func isProse(texts []string) bool {
	spaces := 0
	for _, text := range texts {
		spaces += strings.Count(text, " ")
	}
	return spaces >= 3*len(texts)
}

// requireEnough checks that some rows can be held out, and sets aside the classes that are too rare for that.
func (p *plan) requireEnough(y []int) error {
	const minRows, minInClass = 8, 4
	var counts, common []int
	for _, class := range y {
		for class >= len(counts) {
			counts = append(counts, 0)
		}
		counts[class]++
	}
	for class, n := range counts {
		if n >= max(minInClass, p.Rows/1000) { // a rarer one would not reach the sample that the search runs on
			common = append(common, class)
		}
	}
	switch {
	case p.Rows < minRows && p.request.DropMissing:
		return fmt.Errorf("only %d rows have every value, and it takes eight; leave out -drop-missing", p.Rows)
	case p.Rows < minRows:
		return fmt.Errorf("only %d rows have a label in the column %q, and it takes eight; add rows, or use -label",
			p.Rows, p.label.Name)
	case !p.Regression && len(common) < 2:
		return fmt.Errorf("the column %q has %d classes in %d rows, and it takes two classes of four rows each; "+
			"give the file a column of classes and name it with -label, or use -task number", p.label.Name, len(counts), p.Rows)
	}
	if len(common) < len(counts) {
		p.Common = common
		p.notes = append(p.notes, fmt.Sprintf("Of the %d classes, the notebook leaves out %d with too few rows to cross-validate.",
			len(counts), len(counts)-len(common)))
	}
	return nil
}
