package datasets

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// This file settles which of a table's columns are read.

// findColumn returns the index of a column that a user gave by its name or its number.
func (t *table) findColumn(wanted any) (int, error) {
	at := -1
	switch wanted := wanted.(type) {
	case int:
		at = wanted
		if wanted < 0 {
			at += len(t.names)
		}
	case string:
		at = t.columnNamed(wanted)
	}
	if at < 0 || at >= len(t.names) {
		return 0, fmt.Errorf("there is no column %#v; give a number from 0 to %d or one of %s",
			wanted, len(t.names)-1, quoteList(t.names))
	}
	return at, nil
}

// columnNamed returns the index of the named column, or −1. If no name is an exact match,
// it ignores case and any spaces round the name.
func (t *table) columnNamed(name string) int {
	at, known := t.nameIndex[name]
	if known {
		return at
	}
	name = strings.TrimSpace(name)
	return slices.IndexFunc(t.names, func(other string) bool { return strings.EqualFold(other, name) })
}

// findColumns is findColumn for a list.
func (t *table) findColumns(wanted []any) ([]int, error) {
	var indices []int
	for _, w := range wanted {
		at, err := t.findColumn(w)
		if err != nil {
			return nil, err
		}
		indices = append(indices, at)
	}
	return indices, nil
}

// chooseColumns settles which columns are the label and the features.
func (t *table) chooseColumns() error {
	training := t.trainingSchema()
	byName := training.hadHeader && t.header != nil
	defaultLabel := any(t.lastColumn())
	if byName && training.label != "" {
		defaultLabel = training.label
	}
	err := t.chooseLabel(defaultLabel)
	if err != nil {
		return err
	}
	if training.columns != nil {
		return t.matchFeatures(training.columns, byName)
	}
	return t.chooseFeatures()
}

// lastColumn returns the last that does not just name the rows. pandas writes its index last in a Parquet file.
func (t *table) lastColumn() int {
	at := len(t.names) - 1
	for at > 0 && t.declaresRowNames(at) {
		at--
	}
	return at
}

// trainingSchema returns the schema of the set that Like was given, or else the zero schema.
// A set that was not read from a file has none, so its features' names stand for its columns.
func (t *table) trainingSchema() schema {
	if known := t.like.fileSchema(); known != nil {
		return *known
	}
	if t.like == nil || t.header == nil {
		return schema{}
	}
	s := schema{hadHeader: true}
	for _, name := range t.like.features {
		s.columns = append(s.columns, column{name: name})
	}
	return s
}

// chooseLabel finds the label's column. If an unlabelled set is read with the option Label,
// that column is found too, so that it is left out of the features.
func (t *table) chooseLabel(defaultLabel any) error {
	label := t.label
	if label == nil && t.labelled {
		label = defaultLabel
	}
	if label == nil {
		return nil
	}
	at, err := t.findColumn(label)
	if err != nil {
		return err
	}
	t.labelAt = at
	t.target = column{name: t.names[at], at: at}
	if t.header != nil && t.labelled {
		t.content.label = t.names[at]
	}
	return nil
}

// chooseFeatures follows the options Columns, Ignore and OneHot.
func (t *table) chooseFeatures() error {
	chosen, err := t.findColumns(t.columns)
	if err != nil {
		return err
	}
	ignored, err := t.findColumns(t.ignore)
	if err != nil {
		return err
	}
	oneHot, err := t.findColumns(t.oneHot)
	if err != nil {
		return err
	}
	if slices.Contains(chosen, t.labelAt) || slices.Contains(oneHot, t.labelAt) {
		return fmt.Errorf("the column %q is the label, so it cannot be a feature; name another with Label",
			t.names[t.labelAt])
	}
	if chosen == nil {
		chosen = seq.UpTo(len(t.names))
		ignored = append(ignored, t.rowNameColumns(slices.Concat(ignored, oneHot))...)
	}

	var declared []string
	for _, at := range chosen {
		if at == t.labelAt || slices.Contains(ignored, at) {
			continue
		}
		c := column{name: t.names[at], at: at}
		if slices.Contains(oneHot, at) {
			c.categories = []string{} // the rows will show them
		} else if t.declaresCategories(at) && !t.textPoints {
			c.categories = []string{}
			declared = append(declared, c.name)
		}
		if t.label == nil && t.labelled && isLabelName(c.name) {
			t.content.notef("The last column was taken as the label; for the column %q, use Label(%[1]q).", c.name)
		}
		t.content.columns = append(t.content.columns, c)
	}

	if declared != nil {
		t.content.notef("One-hot encoded %s, which the file declares to hold categories.", quoteList(declared))
	}
	n := len(t.content.columns)
	if n == 0 {
		return errors.New("no column is left for features; " +
			"check the Separator, or use LoadUnlabeled for a file without labels")
	}
	if t.textPoints && n > 1 {
		return fmt.Errorf("LoadText reads one column of text, but there are %d; choose it with Columns from %s",
			n, quoteList(t.names))
	}
	return nil
}

// declaresCategories reports whether the file's format says that a column holds categories.
func (t *table) declaresCategories(at int) bool {
	return t.converted != nil && t.converted.Names != nil && slices.Contains(t.converted.Categories, t.converted.Names[at])
}

// isLabelName reports whether a column's name suggests that it holds the labels.
func isLabelName(name string) bool {
	return slices.Contains([]string{"label", "class", "target"}, strings.ToLower(name))
}

// matchFeatures finds the training set's columns in this table, by name or by position.
func (t *table) matchFeatures(training []column, byName bool) error {
	if byName {
		training = t.regroup(training)
	}
	for _, c := range training {
		var wanted any = c.at
		if byName {
			wanted = c.name
		}
		at, err := t.findColumn(wanted)
		if err != nil || at == t.labelAt {
			advice := "Add the column"
			if t.labelled && (err == nil || !byName) { // the label may have been taken from a feature's place
				advice = "If it has no labels, use LoadUnlabeled"
			}
			return fmt.Errorf("the training set's column %q is missing; this file has %s. %s",
				c.name, quoteList(t.names), advice)
		}
		c.at = at
		t.content.columns = append(t.content.columns, c)
	}
	return nil
}

// regroup serves a training set that was saved after it was one-hot encoded, and then read again. Its
// columns such as "site=north" become categories again, if this table has just the column "site".
func (t *table) regroup(training []column) (grouped []column) {
	for _, c := range training {
		name, category, found := strings.Cut(c.name, "=")
		isEncoded := found && c.categories == nil && t.columnNamed(c.name) < 0 && t.columnNamed(name) >= 0
		last := len(grouped) - 1
		switch {
		case !isEncoded:
			grouped = append(grouped, c)
		case last >= 0 && grouped[last].name == name && grouped[last].categories != nil:
			grouped[last].categories = append(slices.Clip(grouped[last].categories), category)
		default:
			grouped = append(grouped, column{name: name, categories: []string{category}})
		}
	}
	return grouped
}
