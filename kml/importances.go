package kml

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/selection"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Importances is made by [CV.Importances]. Its lists are by feature, and are empty if it carries an error.
type Importances struct {
	_             [0]func()
	Metric        string   // the name of the score
	PositiveClass string   // which class the metric took as positive; "" if that does not matter
	Score         float64  // the mean score with nothing shuffled
	Features      []string // "feature 0" and so on, unless Names has given others
	Mean, StdErr  Vec      // how much worse the score gets, over folds; above 0 for a feature that helps

	err error
}

func importances(v selection.Validation, X, y any) *Importances {
	var found selection.Importances
	err := Try(func() { found = v.Importances(sample.Of(X), y) })
	r := &Importances{
		Metric: found.Metric, PositiveClass: found.PositiveClass,
		Score: found.Score, Mean: found.Mean, StdErr: found.StdErr, err: err,
	}
	for j := range r.Mean {
		r.Features = append(r.Features, "feature "+strconv.Itoa(j))
	}
	return r
}

// Err returns the error that stopped the work.
func (r *Importances) Err() error { return r.err }

// Names returns a copy with names for the features, such as a data set's Features.
func (r *Importances) Names(names ...string) *Importances {
	named := *r
	named.Features = slices.Clone(names)
	named.err = cmp.Or(r.err, checkNames(names, len(r.Features), "feature"))
	return &named
}

// Ranking returns the features' numbers, the most important first. It panics if there is an error.
func (r *Importances) Ranking() []int {
	fail.If(r.err)
	return seq.Argsort(num.Scaled(-1, r.Mean))
}

// Summary is the table of the features, in the order of Ranking.
func (r *Importances) Summary() Summary {
	s := Summary{
		Title:   "Permutation importance",
		Columns: []string{"feature", r.Metric + " worse by"},
		Note:    "With nothing shuffled, " + r.Metric + " is " + scoreText(r.Score) + ".",
	}
	s.Note += positiveNote(r.PositiveClass)
	for _, j := range r.Ranking() {
		s.Rows = append(s.Rows, []string{r.Features[j], estimateText(r.Mean[j], r.StdErr[j])})
	}
	return s
}

// String lays the summary out for a terminal, or gives the error.
func (r *Importances) String() string { return describe(r.Summary) }
