package starter

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/tooling/remedy"
	"github.com/kernelbook/kernelbook/kml"
)

// probe reads the file, adding an option for each obstacle that one plainly mends.
func (p *plan) probe(path string) error {
	for {
		set, err := p.load(path)
		switch obstacle, _ := errors.AsType[remedy.Error](err); obstacle.Kind {
		case remedy.Missing:
			p.add(datasets.DropMissing(), "DropMissing(), // FillMean() would keep those rows")
		case remedy.MostlyMissing:
			p.ignore(obstacle.Column, "most rows lack it")
		case remedy.Measurements:
			p.Loader = "LoadRegression"
		case remedy.Categories:
			p.add(datasets.OneHot(obstacle.Column), "OneHot(%q), // a feature for each value", obstacle.Column)
		case remedy.Text:
			if _, err := datasets.LoadText(path, p.options...); err == nil {
				p.Loader = "LoadText"
				continue
			}
			p.ignore(obstacle.Column, "free text")
		default:
			if err != nil {
				return fmt.Errorf("%w\n(With this command, the flags -label, -header, -decimal and -index-base stand for those options.)", err)
			}
			if p.Loader == "Load" && len(set.Classes) > 20 && !slices.ContainsFunc(set.Classes, isWord) && 10*len(set.Classes) > len(set.Y) {
				p.Loader = "LoadRegression"
			} else if name := identifier(set); name != "" {
				p.ignore(name, "it only identifies the rows")
			} else {
				return p.size(set)
			}
		}
	}
}

func (p *plan) ignore(column, why string) {
	p.add(datasets.Ignore(column), "Ignore(%q), // %s", column, why)
}

func isWord(name string) bool {
	_, err := strconv.ParseFloat(name, 64)
	return err != nil
}

var identifierName = regexp.MustCompile(`(?i:(^|[^\pL])id($|[^\pL=])|^(index|row)$)|\p{Ll}(ID|Id)$`)

// identifier returns a feature that is named like one and has its own whole number in
// each row, or "". In a file that is sorted by class, it would give the answer away.
func identifier(set table) string {
	for j, name := range set.Features {
		if len(set.Features) == 1 || len(set.X) == 0 || !identifierName.MatchString(name) {
			continue
		}
		values := seq.Distinct(kml.Column(set.X, j))
		if len(values) == len(set.X) && !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) }) {
			return name
		}
	}
	return ""
}

// table is what any loader read: Y only if it is classes, and X only if it is numbers.
type table = datasets.Set[kml.Vec, int]

func (p *plan) load(path string) (table, error) {
	switch p.Loader {
	case "LoadRegression":
		set, err := datasets.LoadRegression(path, p.options...)
		p.Rows = set.Len()
		return table{X: set.X, Features: set.Features, Target: set.Target, Notes: set.Notes}, err
	case "LoadText":
		set, err := datasets.LoadText(path, p.options...)
		p.Rows = set.Len()
		return table{Y: set.Y, Classes: set.Classes, Target: set.Target, Notes: set.Notes}, err
	}
	set, err := datasets.Load(path, p.options...)
	p.Rows = set.Len()
	return set, err
}

// size checks that there are rows enough to hold some out, and says what was found.
func (p *plan) size(set table) error {
	counts := make([]int, len(set.Classes))
	for _, c := range set.Y {
		counts[c]++
	}
	for c, n := range counts {
		if n < max(4, p.Rows/1000) { // too few to reach the sample that the search runs on
			p.Rare = true
		} else {
			p.Common = append(p.Common, c)
		}
	}
	label, kind := "the last column", "a number"
	if set.Target != "" {
		label = fmt.Sprintf("the column %q", set.Target)
	}
	if set.Y != nil {
		kind = fmt.Sprintf("one of %d classes", len(set.Classes))
	}
	p.found = strings.Join(append([]string{fmt.Sprintf("There are %d rows to predict %s from, which is %s.", p.Rows, label, kind)}, set.Notes...), "\n")
	if p.Rows < 8 || set.Y != nil && len(p.Common) < 2 {
		return fmt.Errorf("%s\nThat is too few to learn from: it takes eight rows, and two classes of four. If that column is not the label, name the label with -label", p.found)
	}
	return nil
}
