package kml

import (
	"strconv"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/selection"
)

// LearningCurve is made by [CV.LearningCurve]. Its lists are by size, and are empty if it carries an error.
type LearningCurve struct {
	_                      [0]func()
	Metric                 string // the name of the score
	PositiveClass          string // which class the metric took as positive; "" if that does not matter
	Sizes                  []int  // the numbers of training rows, ascending
	Train, TrainStdErr     Vec    // the mean score on those rows, over folds, and its standard error
	HeldOut, HeldOutStdErr Vec    // the same on the held-out rows

	err error
}

func learningCurve(v selection.Validation, X, y any, sizes []int) *LearningCurve {
	var c selection.LearningCurve
	err := Try(func() { c = v.LearningCurve(sample.Of(X), y, sizes) })
	return &LearningCurve{
		Metric: c.Metric, PositiveClass: c.PositiveClass, Sizes: c.Sizes,
		Train: c.Train, TrainStdErr: c.TrainStdErr, HeldOut: c.HeldOut, HeldOutStdErr: c.HeldOutStdErr,
		err: err,
	}
}

// Err returns the error that stopped the work.
func (c *LearningCurve) Err() error { return c.err }

// Summary is the table of the sizes. It panics if there is an error.
func (c *LearningCurve) Summary() Summary {
	fail.If(c.err)
	s := Summary{
		Title:   "Learning curve",
		Columns: []string{"training rows", "training " + c.Metric, "held-out " + c.Metric},
		Note:    "Means over folds, ± a standard error." + positiveNote(c.PositiveClass),
	}
	for n, size := range c.Sizes {
		train := estimateText(c.Train[n], c.TrainStdErr[n])
		heldOut := estimateText(c.HeldOut[n], c.HeldOutStdErr[n])
		s.Rows = append(s.Rows, []string{strconv.Itoa(size), train, heldOut})
	}
	return s
}

// String lays the summary out for a terminal, or gives the error.
func (c *LearningCurve) String() string { return describe(c.Summary) }
