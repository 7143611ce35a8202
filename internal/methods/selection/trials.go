package selection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// trial is one setting on one fold.
type trial struct {
	score float64
	err   error // why the setting cannot be fitted or scored there
}

// fold is the data of a Split, in the terms of the learner that is being tried.
type fold struct {
	number        int
	train, test   []int
	trainX, testX sample.Sample
}

// judge scores a model that was fitted on a fold. It is called from several goroutines.
type judge func(m *Model, f fold) trial

// scoreOnly is the judge that keeps nothing else.
func (p *plan) scoreOnly(m *Model, f fold) trial { return trial{score: p.scoreOn(m, f.testX, f.test)} }

// runOne tries the plan's own learner on every fold.
func (p *plan) runOne(j judge, poll linalg.Poll) []trial {
	return p.run([][]Learner{{p.Learner}}, j, poll)[0][0]
}

// run tries every setting on every fold, and returns the trials by row, column and fold. The
// settings in a row differ only in their regulariser. One task is a row and a fold: it goes from
// the smoothest model to the roughest, each fit starting from the last.
func (p *plan) run(settings [][]Learner, j judge, poll linalg.Poll) [][][]trial {
	folds, columns := len(p.folds), len(settings[0])
	trials := make([][][]trial, len(settings))
	var firsts []Learner
	for r, row := range settings {
		firsts = append(firsts, row[0])
		for range row {
			trials[r] = append(trials[r], make([]trial, folds))
		}
	}
	cancel := progress.CancelOnly(poll)
	shared, kernelOf := newTables(p, firsts, columns, cancel)
	byKernel := seq.Argsort(kernelOf) // so that few tables are in use at once
	var finished atomic.Int64
	task := func(n int) {
		r, number := byKernel[n/folds], n%folds
		f := fold{number: number, train: p.folds[number].trainingRows(p.X.Len()), test: p.folds[number].Test}
		l := firsts[r].onRows(p, f.train)
		all, release := shared.substitute(&l.Learner, kernelOf[r], f.train)
		defer release()
		f.trainX = all.Pick(f.train)
		f.testX = all.Pick(f.test)
		p.tryRow(l, settings[r], f, j, cancel, func(column int, t trial) {
			if t.err != nil && (len(settings)*columns == 1 || !isDueToSetting(t.err)) {
				fail.If(t.err)
			}
			trials[r][column][number] = t
			poll(float64(finished.Add(1)) / float64(len(settings)*folds*columns))
		})
	}
	p.runTasks(len(settings)*folds, task)
	return trials
}

// tryRow fits l on a fold with the method of each setting in a row, and records what the judge says.
// The steps are learnt once for all of them.
func (p *plan) tryRow(l Learner, row []Learner, f fold, j judge, poll linalg.Poll, record func(column int, t trial)) {
	y := sample.Of(p.y).Pick(f.train).List
	var transforms []transform
	var X sample.Sample
	stepErr := fail.Try(func() { transforms, X = l.learnSteps(f.trainX, y, poll) })
	warm := &learn.WarmStart{}
	defer warm.Reset()
	for _, column := range smoothestFirst(row) {
		l.Method = row[column].Method
		var t trial
		err := stepErr
		if err == nil {
			err = fail.Try(func() { t = j(l.trainAfter(transforms, X, y, warm, poll), f) })
		}
		if err != nil && isDueToSetting(err) {
			err = cmp.Or(row[column].faultIn(p.X), err) // that error has the caller's row numbers
		}
		if err != nil {
			t.err = fmt.Errorf("%w (in fold %d of %s)", err, f.number+1, l.Name())
			warm.Reset()
		}
		record(column, t)
	}
}

// runTasks runs fits side by side if they are sure to fit in memory, and otherwise one by one.
func (p *plan) runTasks(n int, task func(n int)) {
	err := mem.Fits(8 * float64(parallel.Workers()) * linalg.SymBytes(min(p.X.Len(), 30000)))
	if err == nil {
		parallel.For(n, task)
		return
	}
	for i := range n {
		task(i)
	}
}

// smoothestFirst returns the order of the learners by their regularisers.
func smoothestFirst(learners []Learner) []int {
	var values []float64
	for _, l := range learners {
		values = append(values, l.regularizer().Value)
	}
	order := seq.Argsort(values)
	if !learners[0].regularizer().Loosens {
		slices.Reverse(order)
	}
	return order
}

// isDueToSetting reports whether a fit failed because of its kernel, options and data,
// and not because it was cancelled or memory was short at the time.
func isDueToSetting(err error) bool {
	var shortage *mem.Shortage
	cancelled := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
	return !cancelled && !errors.As(err, &shortage)
}

// firstError returns the error of the first fold that has one.
func firstError(trials []trial) error {
	for _, t := range trials {
		if t.err != nil {
			return t.err
		}
	}
	return nil
}

func scoresOf(trials []trial) (scores []float64) {
	for _, t := range trials {
		scores = append(scores, t.score)
	}
	return scores
}

// estimate returns the mean of a value for each fold, and its standard error, which is NaN for one
// fold. Repeats use the same rows again, so they do not count as more folds.
func (p *plan) estimate(values []float64) (mean, stdErr float64) {
	mean, deviation := stat.MeanStdDev(values, nil)
	return mean, stat.StdErr(deviation, float64(len(values)/max(p.Folding.Repeats, 1)))
}
