package datasets

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// This file turns a file's labels into classes.

// encodeLabels returns each row's class number, and the names of the classes.
// Those are the training set's, if like is not nil and has any.
func (c *content) encodeLabels(like *trainingSet) (y []int, classes []string, err error) {
	distinct := slices.Collect(maps.Keys(indexOf(c.labels)))
	classes, canonical := sortNames(distinct, c.decimal)
	if looksContinuous(classes, len(c.labels)) {
		return nil, nil, fmt.Errorf("the labels are %d different numbers, so they look like measurements; "+
			"use LoadRegression, or name the column of classes with Label", len(classes))
	}
	if like != nil && like.classes != nil {
		classes = slices.Clone(like.classes)
	}
	index := indexOf(classes)
	for i, label := range c.labels {
		class, known := index[label]
		if !known {
			class, known = index[canonical[label]]
		}
		if !known {
			class, known = c.matchLoosely(label, classes)
			index[label] = class
		}
		if !known {
			return nil, nil, fmt.Errorf("%s: the class %q is not among the training set's %s; mend or remove that row",
				c.place(c.lines[i]), shorten(label, maxQuoted), quoteList(classes))
		}
		y = append(y, class)
	}
	one, other, found := findSimilar(classes)
	if found {
		c.notef("Some classes may be one, spelt in two ways, such as %q and %q.", one, other)
	}
	return y, classes, nil
}

// matchLoosely finds the one class of the training set that a label is another spelling of.
func (c *content) matchLoosely(label string, classes []string) (class int, found bool) {
	isAlike := func(name string) bool { return fold(name) == fold(label) }
	class = slices.IndexFunc(classes, isAlike)
	if class < 0 || slices.ContainsFunc(classes[class+1:], isAlike) {
		return 0, false
	}
	c.notef("Took the label %q for the training set's class %q.", label, classes[class])
	return class, true
}

// looksContinuous reports whether the classes are more likely a regression's targets: there are
// many, with fewer than four rows each on average, and some are not whole numbers.
func looksContinuous(classes []string, rows int) bool {
	hasFraction := func(name string) bool {
		v, ok := parseNumber(name, '.')
		return ok && v != math.Trunc(v)
	}
	return len(classes) > 20 && 4*len(classes) > rows && slices.ContainsFunc(classes, hasFraction)
}

// fold gives one spelling to names that differ only in case, in their Unicode form or in a final full stop.
func fold(name string) string { return strings.TrimRight(strings.ToLower(norm.NFKC.String(name)), ".") }

// findSimilar returns the first two names that fold alike.
func findSimilar(names []string) (one, other string, found bool) {
	nameOf := map[string]string{}
	for _, name := range names {
		first, seen := nameOf[fold(name)]
		if seen {
			return first, name, true
		}
		nameOf[fold(name)] = name
	}
	return "", "", false
}

// sortNames sorts distinct names, by value if all are numbers. It also returns the canonical
// form of each, under which it is sorted. That makes one name of 1, +1 and 1.0.
func sortNames(distinct []string, decimal rune) (sorted []string, canonical map[string]string) {
	canonical = map[string]string{}
	values, numeric := parseNames(distinct, decimal)
	if !numeric {
		for _, name := range distinct {
			canonical[name] = strings.Clone(name) // a substring would keep the whole file in memory
		}
		return slices.Sorted(maps.Values(canonical)), canonical
	}
	valueOf := map[string]float64{}
	for i, name := range distinct {
		form := canonicalNumber(values[i])
		canonical[name] = form
		valueOf[form] = values[i]
	}
	byValue := func(a, b string) int { return cmp.Compare(valueOf[a], valueOf[b]) }
	return slices.SortedFunc(maps.Keys(valueOf), byValue), canonical
}

// parseNames returns the names' values, and reports whether all of them are numbers. TRUE and FALSE
// do not count, and nor do numbers so large that rounding could make two of them equal.
func parseNames(names []string, decimal rune) (values []float64, numeric bool) {
	for _, name := range names {
		v, ok := parseNumber(name, decimal)
		if !ok || math.Abs(v) > 1e15 || !strings.ContainsAny(name, "0123456789") {
			return nil, false
		}
		values = append(values, v)
	}
	return values, true
}

// indexOf maps each name to its position, or to the last if it has several.
func indexOf(names []string) map[string]int {
	index := make(map[string]int, len(names))
	for i, name := range names {
		index[name] = i
	}
	return index
}
