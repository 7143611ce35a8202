package selection

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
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
	score     float64
	predicted any
	err       error // why the setting cannot be fitted or scored there
}

// run tries every kernel with every method on every fold, and returns the trials in that order
// of indices. The methods differ only in their regulariser. One task is a kernel and a fold: it
// goes from the smoothest model to the roughest, each fit starting from the last.
func (p *plan) run(kernels []*kernel.Kernel, methods []learn.Method, poll linalg.Poll) [][][]trial {
	folds := len(p.held)
	trials := make([][][]trial, len(kernels))
	for k := range trials {
		for range methods {
			trials[k] = append(trials[k], make([]trial, folds))
		}
	}
	order := smoothestFirst(methods)
	cancel := progress.CancelOnly(poll)
	shared := newTables(p, kernels, len(methods), cancel)
	var finished atomic.Int64
	task := func(n int) {
		k, f := n/folds, n%folds
		train := seq.Without(seq.UpTo(p.X.Len()), p.held[f])
		l := p.Learner
		if l.Weights.Rows != nil {
			l.Weights.Rows = seq.Pick(l.Weights.Rows, train)
		}
		all, release := shared.substitute(&l, k, train)
		defer release()
		warm := &learn.WarmStart{}
		defer warm.Reset()
		for _, m := range order {
			l.Method = methods[m]
			t := p.try(l, all, train, f, warm, cancel)
			if t.err != nil && (len(kernels)*len(methods) == 1 || !isDueToSetting(t.err)) {
				fail.If(t.err)
			}
			trials[k][m][f] = t
			poll(float64(finished.Add(1)) / float64(len(kernels)*folds*len(methods)))
		}
	}
	p.runTasks(len(kernels)*folds, task)
	return trials
}

// try fits l to the training rows of all, and scores it on those of fold f.
func (p *plan) try(
	l learn.Learner, all sample.Sample, train []int, f int, warm *learn.WarmStart, poll linalg.Poll,
) trial {
	var t trial
	y := sample.Of(p.y)
	err := fail.Try(func() {
		m := l.Train(all.Pick(train), y.Pick(train).List, warm, poll)
		t.score, t.predicted = p.score(m, all.Pick(p.held[f]), y.Pick(p.held[f]).List)
	})
	if err != nil {
		t.err = fmt.Errorf("%w (in fold %d of %s)", err, f+1, l.Name())
		warm.Reset()
	}
	return t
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

// smoothestFirst returns the order of the methods by their regularisers.
func smoothestFirst(methods []learn.Method) []int {
	var values []float64
	for _, m := range methods {
		values = append(values, regularizerOf(m).Value)
	}
	order := seq.Argsort(values)
	if !regularizerOf(methods[0]).Loosens {
		slices.Reverse(order)
	}
	return order
}

// regularizerOf returns the zero value if the method has no regulariser.
func regularizerOf(m learn.Method) learn.Regularizer {
	method, ok := m.(learn.Regularized)
	if !ok {
		return learn.Regularizer{}
	}
	return method.Regularizer()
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

// scoresOf returns the trials' scores, their mean and its standard error.
func scoresOf(trials []trial) (scores []float64, mean, stdErr float64) {
	for _, t := range trials {
		scores = append(scores, t.score)
	}
	mean, deviation := stat.MeanStdDev(scores, nil)
	return scores, mean, stat.StdErr(deviation, float64(len(scores)))
}
