package starter

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/datasets"
)

// This file decides what each column is for.

// role is what the notebook does with a column.
type role string

const (
	asLabel  role = "label"
	asNumber role = "feature"
	oneHot   role = "one-hot"
	asText   role = "text"
	leftOut  role = "left out"
)

// column is a column of the file, with what was decided about it.
type column struct {
	datasets.ColumnProfile
	at, rows int
	role     role
	why      string // one line, in which any text of the user's is quoted
}

func (c *column) decide(r role, format string, args ...any) {
	c.role = r
	c.why = fmt.Sprintf(format, args...)
}

func (c *column) isFeature() bool { return c.role == asNumber || c.role == oneHot }

// values returns the number of rows that have one.
func (c *column) values() int { return c.rows - c.Missing }

// isCategorical reports whether a column is text with few enough values to give each a feature.
func (c *column) isCategorical() bool {
	few := c.Distinct <= 20 && 2*c.Distinct <= c.values() || c.Distinct <= 100 && 10*c.Distinct <= c.values()
	return c.Kind == datasets.CategoryColumn || c.Kind == datasets.TextColumn && few
}

var (
	identifierName = regexp.MustCompile(`(?i:(^|[^\pL])id($|[^\pL])|^(index|row|rownames|no\.?|#)$)|\p{Ll}(ID|Id)$`)
	timeName       = regexp.MustCompile(`(?i)^(years?|date|timestamp)$`)
	labelName      = regexp.MustCompile(`(?i)^(label|target)$`)
)

// identifiesRows reports whether a column of whole numbers counts the rows, or is named like an identifier.
// In a file that is sorted by class, it would give the answer away.
func (c *column) identifiesRows() bool {
	if c.Kind != datasets.NumberColumn || !c.Whole || timeName.MatchString(c.Name) {
		return false
	}
	countsRows := c.Unique && c.Sorted && c.Max-c.Min+1 == float64(c.rows)
	return countsRows || identifierName.MatchString(c.Name) && (c.Unique || 2*c.Distinct > c.rows)
}

// couldBeLabel reports whether a column holds classes or measurements.
func (c *column) couldBeLabel() bool {
	isClasses := c.isCategorical() || c.Kind == datasets.TextColumn && 5*c.Distinct <= c.values() && c.Distinct < 1000
	isNumbers := c.Kind == datasets.NumberColumn && !c.identifiesRows() && !timeName.MatchString(c.Name)
	return (isClasses || isNumbers) && !c.IsRowIndex && c.Distinct > 1 && c.Missing <= c.values()
}

// find returns the column that a flag names. Digits that are no column's name are its number.
func (p *plan) find(flag, name string) (*column, error) {
	at := slices.IndexFunc(p.columns, func(c column) bool { return c.Name == name })
	if at < 0 {
		at = slices.IndexFunc(p.columns, func(c column) bool { return strings.EqualFold(c.Name, strings.TrimSpace(name)) })
	}
	number, err := strconv.Atoi(name)
	if at < 0 && err == nil && -len(p.columns) <= number && number < len(p.columns) {
		at = (number + len(p.columns)) % len(p.columns)
	}
	if p.isLIBSVM() {
		return nil, fmt.Errorf("a LIBSVM file has no columns to choose; leave out %s", flag)
	}
	if at < 0 {
		return nil, fmt.Errorf("%s: there is no column %q; give a number from 0 to %d, or one of %s",
			flag, name, len(p.columns)-1, p.names(func(*column) bool { return true }))
	}
	return &p.columns[at], nil
}

// findAll is find for a flag that may be repeated, or list several columns with commas.
func (p *plan) findAll(flag string, values []string) (found []*column, err error) {
	for _, value := range values {
		names := []string{value}
		_, err := p.find(flag, value)
		if err != nil {
			names = strings.Split(value, ",")
		}
		for _, name := range names {
			c, err := p.find(flag, name)
			if err != nil {
				return nil, err
			}
			found = append(found, c)
		}
	}
	return found, nil
}

// chooseLabel follows -label. Otherwise it takes a column that is called so, or else the last that could be one.
func (p *plan) chooseLabel() (err error) {
	if p.request.Label != "" {
		p.label, err = p.find("-label", p.request.Label)
		if err == nil {
			p.label.decide(asLabel, "named by -label")
		}
		return err
	}
	ignored, err := p.findAll("-ignore", p.request.Ignore)
	if err != nil {
		return err
	}
	for i := range p.columns {
		c := &p.columns[i]
		if slices.Contains(ignored, c) || !c.couldBeLabel() {
			continue
		}
		if p.label == nil || !labelName.MatchString(p.label.Name) {
			p.label = c
		}
	}
	p.label = cmp.Or(p.label, &p.columns[len(p.columns)-1])
	switch {
	case labelName.MatchString(p.label.Name):
		p.label.decide(asLabel, "by its name")
	case p.label.at == len(p.columns)-1:
		p.label.decide(asLabel, "the last column")
	default:
		p.label.decide(asLabel, "the last column that holds classes or measurements")
	}
	return nil
}

// chooseTask follows -task. Otherwise numbers are classes if they are few and each has several rows.
func (p *plan) chooseTask() error {
	c := p.label
	isNumbers := c.Kind == datasets.NumberColumn || c.Kind == datasets.DateColumn || c.Kind == datasets.AmbiguousDateColumn
	switch p.request.Task {
	case "classes":
	case "number":
		p.Regression = true
	case "":
		few := c.Distinct <= 2 || 4*c.Distinct <= c.values() && (c.Distinct <= 5 || c.Whole && c.Distinct <= 20)
		balanced := c.Whole && c.Distinct <= 200 && 3*c.RarestCount*c.Distinct >= c.values() && c.RarestCount >= 8
		p.Regression = isNumbers && !few && !balanced
	default:
		return fmt.Errorf("-task takes classes or number, not %q", p.request.Task)
	}
	switch {
	case c.Kind == datasets.EmptyColumn:
		return fmt.Errorf("the column %q is empty; name another with -label", c.Name)
	case p.Regression && c.NonNumeric > 0:
		return fmt.Errorf("the column %q cannot be predicted as a number, because it has %q; "+
			"use -skip-lines if that is its name and titles stand above it, -skip-last if it is in a footer, "+
			"-missing if it stands for no value, or else -task classes or -label",
			c.Name, c.Example)
	case !p.Regression && isNumbers && !c.Whole && c.Distinct > 20 && 4*c.Distinct > c.values():
		return fmt.Errorf("the column %q has %d different numbers, so they are not classes; leave out -task, or use -label",
			c.Name, c.Distinct)
	}
	return nil
}

// chooseFeatures gives every other column its role.
func (p *plan) chooseFeatures() error {
	for i := range p.columns {
		if c := &p.columns[i]; c != p.label {
			c.chooseRole()
		}
	}
	err := p.followFlags()
	if err != nil || p.isLIBSVM() {
		return err
	}
	for _, c := range p.columns {
		if c.role == asNumber && c.Kind == datasets.AmbiguousDateColumn {
			return fmt.Errorf("the column %q has dates, and the order of their day and month is never guessed; "+
				"use -dates dmy, -dates mdy or -dates ymd, or -ignore the column", c.Name)
		}
	}
	if p.request.Text != "" {
		c, err := p.find("-text", p.request.Text)
		if err != nil {
			return err
		}
		return p.useText(c, "named by -text")
	}
	if slices.ContainsFunc(p.columns, func(c column) bool { return c.isFeature() }) {
		return nil
	}
	return p.useLastResort()
}

// chooseRole goes by what the column holds.
func (c *column) chooseRole() {
	switch {
	case c.Kind == datasets.EmptyColumn:
		c.decide(leftOut, "it is empty")
	case c.IsRowIndex && c.Kind != datasets.DateColumn:
		c.decide(leftOut, "it only names the rows")
	case c.Distinct == 1 && c.Missing == 0:
		c.decide(leftOut, "it is the same in every row")
	case c.Missing > c.values():
		c.decide(leftOut, "%d of the %d rows lack it", c.Missing, c.rows)
	case c.isCategorical():
		c.decide(oneHot, "%d categories", c.Distinct)
	case c.Kind == datasets.TextColumn:
		c.decide(leftOut, "text with too many different values for categories")
	case c.NonNumeric > 0 && c.Distinct <= 20 && 2*c.Distinct <= c.values():
		c.decide(oneHot, "%d different values, and %s is no number", c.Distinct, quote(c.Example))
	case c.NonNumeric > 0:
		c.decide(leftOut, "mostly %s, but also text such as %s; see -missing and -skip-last", c.Kind, quote(c.Example))
	case c.identifiesRows():
		c.decide(leftOut, "it only identifies the rows")
	default:
		c.decide(asNumber, "%s", c.contents())
	}
}

// contents says what a column of numbers or dates holds.
func (c *column) contents() string {
	switch {
	case c.Kind != datasets.NumberColumn:
		return "dates, as days since 1970"
	case c.Unit == "%":
		return "percentages, as fractions"
	case c.Unit == "time":
		return "times of day, as hours"
	case c.Unit != "":
		return "amounts in " + c.Unit
	case c.Whole && c.Distinct > 2 && c.Distinct <= 10:
		return fmt.Sprintf("%d whole numbers; if they are codes, use -one-hot", c.Distinct)
	}
	return "numbers"
}

// followFlags overrides the roles by -keep, -one-hot and -ignore.
func (p *plan) followFlags() error {
	for _, f := range []struct {
		flag  string
		names []string
		role  role
	}{
		{flag: "-keep", names: p.request.Keep, role: asNumber},
		{flag: "-one-hot", names: p.request.OneHot, role: oneHot},
		{flag: "-ignore", names: p.request.Ignore, role: leftOut},
	} {
		columns, err := p.findAll(f.flag, f.names)
		if err != nil {
			return err
		}
		for _, c := range columns {
			switch {
			case c == p.label:
				return fmt.Errorf("%s: the column %q is the label; name another with -label", f.flag, c.Name)
			case f.role != leftOut && c.Kind == datasets.EmptyColumn:
				return fmt.Errorf("%s: the column %q is empty; leave it out", f.flag, c.Name)
			case f.role == asNumber && c.NonNumeric > 0 && c.Kind == datasets.NumberColumn:
				return fmt.Errorf("-keep: the column %q has %q among its numbers; "+
					"use -missing if that stands for no value, or -one-hot if the numbers are codes", c.Name, c.Example)
			case f.role == oneHot || f.role == asNumber && (c.NonNumeric > 0 || c.Kind == datasets.CategoryColumn):
				c.decide(oneHot, "named by %s, which gives %d features", f.flag, c.Distinct)
			default:
				c.decide(f.role, "named by %s", f.flag)
			}
		}
	}
	return nil
}

// useLastResort serves a file in which no column made a feature. It takes the column with the longest
// first text, or else one that counts the rows, since that may be a time.
func (p *plan) useLastResort() error {
	var text, counter *column
	for i := range p.columns {
		c := &p.columns[i]
		if c.role != leftOut || c.IsRowIndex || c.why == "named by -ignore" {
			continue
		}
		if c.Kind == datasets.TextColumn && (text == nil || len(c.Example) > len(text.Example)) {
			text = c
		}
		if c.identifiesRows() && c.NonNumeric == 0 {
			counter = c
		}
	}
	switch {
	case text != nil && !p.Regression:
		return p.useText(text, "no other column can be a feature")
	case counter != nil && p.Regression:
		counter.decide(asNumber, "it counts the rows, but no other column can be a feature")
		return nil
	}
	return errors.New("no column is left to learn from; check -label and -separator, or use -keep")
}

// useText makes one column of text the points, and leaves out the others.
func (p *plan) useText(text *column, why string) error {
	if text == p.label || p.Regression {
		return fmt.Errorf("the text in %q needs another column with its classes; use -label, or -task classes", text.Name)
	}
	for i := range p.columns {
		if c := &p.columns[i]; c.isFeature() {
			c.decide(leftOut, "a string kernel reads one column")
		}
	}
	text.decide(asText, "%s", why)
	p.Strings = true
	return nil
}

// chooseTime follows -time. Otherwise the rows are a time series if a column of dates or years is in order,
// or if dates are all that there is to predict from.
func (p *plan) chooseTime() error {
	if p.request.Time == "none" {
		return nil
	}
	var features []*column
	for i := range p.columns {
		if c := &p.columns[i]; c.isFeature() {
			features = append(features, c)
		}
	}
	at := slices.IndexFunc(features, func(c *column) bool {
		isTime := c.Kind == datasets.DateColumn || timeName.MatchString(c.Name)
		return c.role == asNumber && isTime && (c.Sorted || len(features) == 1)
	})
	if p.request.Time != "" {
		c, err := p.find("-time", p.request.Time)
		if err != nil {
			return err
		}
		if c.identifiesRows() && c.role == leftOut && !p.Strings {
			c.decide(asNumber, "named by -time")
			features = append(features, c)
		}
		if c.role != asNumber {
			return fmt.Errorf("-time: the column %q is not a feature with numbers or dates; name one that is", c.Name)
		}
		at = slices.Index(features, c)
	}
	if at >= 0 {
		p.Time = features[at].Name
	}
	return nil
}
