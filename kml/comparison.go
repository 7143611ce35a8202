package kml

import (
	"cmp"
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/selection"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// Comparison is made by [CV.Compare]. Its lists are by learner, and are empty if it carries an error.
type Comparison struct {
	_             [0]func()
	Learners      []string // their names
	Metric        string   // the name of the score
	PositiveClass string   // which class the metric took as positive; "" if that does not matter
	Scores        []Vec    // by learner, then by fold
	Mean, StdErr  Vec
	BestLearner   int // the place of the winner; of equals, the first

	// Difference is the mean over folds of each learner's score less the winner's. Its standard error
	// leaves out what the folds have in common, so it is the one to judge a lead by.
	Difference, DifferenceStdErr Vec

	folding string
	err     error
}

func compare(v selection.Validation, X, y any, others []selection.Learner) *Comparison {
	var c selection.Comparison
	err := Try(func() { c = v.Compare(sample.Of(X), y, others) })
	return &Comparison{
		Learners: c.Learners, Metric: c.Metric, PositiveClass: c.PositiveClass,
		Scores: c.Scores, Mean: c.Mean, StdErr: c.StdErr, BestLearner: c.Best,
		Difference: c.Difference, DifferenceStdErr: c.DifferenceStdErr,
		folding: c.Folding, err: err,
	}
}

// Err returns the error that stopped the comparison.
func (c *Comparison) Err() error { return c.err }

// Names returns a copy with other names for the learners, such as shorter ones.
func (c *Comparison) Names(names ...string) *Comparison {
	named := *c
	named.Learners = slices.Clone(names)
	named.err = cmp.Or(c.err, checkNames(names, len(c.Learners), "learner"))
	return &named
}

func checkNames(names []string, n int, noun string) error {
	if len(names) == n {
		return nil
	}
	return fail.Errorf("Names has %s for %s; give one for each", words.Count(len(names), "name"), words.Count(n, noun))
}

// Summary is the table of the learners. It panics if there is an error.
func (c *Comparison) Summary() Summary {
	fail.If(c.err)
	s := Summary{
		Title:   words.Count(len(c.Learners), "learner") + " on the same " + c.folding,
		Columns: []string{"learner", c.Metric, "against the best"},
		Note:    "Means over folds, ± a standard error. Differences are taken fold by fold.",
	}
	s.Note += positiveNote(c.PositiveClass)
	for n, name := range c.Learners {
		difference := estimateText(c.Difference[n], c.DifferenceStdErr[n])
		if n == c.BestLearner {
			difference = "best"
		}
		s.Rows = append(s.Rows, []string{name, estimateText(c.Mean[n], c.StdErr[n]), difference})
	}
	return s
}

// String lays the summary out for a terminal, or gives the error.
func (c *Comparison) String() string { return describe(c.Summary) }
