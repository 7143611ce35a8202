package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// This file settles which of a table's columns are read.

// find returns the places of columns that a user named.
func (t *table) find(wanted ...any) (places []int, err error) {
	index := indexOf(t.names)
	for _, w := range wanted {
		at, known := -1, false
		switch w := w.(type) {
		case int:
			if at = w; w < 0 {
				at += len(t.names)
			}
		case string:
			if at, known = index[w]; !known {
				at = slices.IndexFunc(t.names, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(w)) })
			}
		}
		if at < 0 || at >= len(t.names) {
			return nil, fmt.Errorf("there is no column %#v; give a number from 0 to %d or one of %s", w, len(t.names)-1, listed(t.names))
		}
		places = append(places, at)
	}
	return places, nil
}

// choose settles which columns are the label and the features.
func (t *table) choose() error {
	var like schema
	if t.like != nil && t.like.schema != nil {
		like = *t.like.schema
	} else if t.like != nil && t.header != nil {
		like.hadHeader = true
		for _, name := range t.like.features {
			like.columns = append(like.columns, column{name: name})
		}
	}
	byName, label := like.hadHeader && t.header != nil, t.label
	if label == nil && byName && like.label != "" && t.labelled {
		label = like.label
	} else if label == nil && t.labelled {
		label = -1
	}
	if label != nil {
		at, err := t.find(label)
		if err != nil {
			return err
		}
		if t.labelAt = at[0]; t.header != nil && t.labelled {
			t.content.label = t.names[t.labelAt]
		}
	}
	if like.columns != nil {
		return t.follow(like, byName)
	}
	chosen, err1 := t.find(t.columns...)
	ignored, err2 := t.find(t.ignore...)
	hot, err3 := t.find(t.oneHot...)
	if err := cmp.Or(err1, err2, err3); err != nil {
		return err
	}
	if slices.Contains(chosen, t.labelAt) || slices.Contains(hot, t.labelAt) {
		return fmt.Errorf("the column %q is the label, so it cannot be a feature; name another with Label", t.names[t.labelAt])
	}
	if chosen == nil {
		chosen, ignored = seq.UpTo(len(t.names)), append(ignored, t.rowNames()...)
	}
	for _, at := range chosen {
		if at == t.labelAt || slices.Contains(ignored, at) {
			continue
		}
		c := column{name: t.names[at], at: at, filler: t.filler}
		if slices.Contains(hot, at) {
			c.categories = []string{}
		}
		if t.label == nil && t.labelled && slices.Contains([]string{"label", "class", "target"}, strings.ToLower(c.name)) {
			t.content.notes = append(t.content.notes, fmt.Sprintf("The last column was taken as the label; for the column %q, use Label(%[1]q).", c.name))
		}
		t.content.columns = append(t.content.columns, c)
	}
	switch n := len(t.content.columns); {
	case n == 0:
		return errors.New("no column is left for features; check the Separator, or use LoadUnlabeled for a file without labels")
	case t.text && n > 1:
		return fmt.Errorf("LoadText reads one column of text, but there are %d; choose it with Columns from %s", n, listed(t.names))
	}
	return nil
}

// follow takes the training set's columns.
func (t *table) follow(like schema, byName bool) error {
	for _, c := range like.columns {
		var wanted any = c.at
		if byName {
			wanted = c.name
		}
		at, err := t.find(wanted)
		if err != nil || at[0] == t.labelAt {
			return fmt.Errorf("the training set's column %q is missing; this file has %s. If it has no labels, use LoadUnlabeled", c.name, listed(t.names))
		}
		if c.at = at[0]; !t.fillMean {
			c.filler = t.filler
		}
		t.content.columns = append(t.content.columns, c)
	}
	return nil
}

// rowNames returns the leading columns that are empty, or have no name and only
// number the rows, as pandas and R write them.
func (t *table) rowNames() (places []int) {
	for at := range t.names {
		if at == t.labelAt || t.header != nil && !isEmpty(t.header[at]) && t.names[at] != "Unnamed: 0" {
			break
		}
		seen, empty, distinct := map[string]bool{}, true, t.header != nil
		err := t.each(func(r record) error {
			c := r.cells[at]
			empty, distinct = empty && isEmpty(c), distinct && !seen[c.text] && !strings.ContainsAny(c.text, ".,")
			if seen[c.text] = true; !empty && !distinct {
				return io.EOF
			}
			return nil
		})
		if err != nil { // survey reports any fault in the file
			break
		}
		if places = append(places, at); !empty {
			t.content.notes = append(t.content.notes, "Left out a first column that has no name and only numbers the rows.")
			break
		}
	}
	return places
}
