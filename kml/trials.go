package kml

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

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

// run tries every kernel with every regulariser on every fold, and returns the
// trials in that order of indices. One task is a kernel and a fold: it goes from
// the smoothest model to the roughest, each fit starting from the last.
func (v validation) run(kernels []*expr, regularizers []float64, held [][]int, X sample, y any, poll linalg.Poll) [][][]trial {
	trials := make([][][]trial, len(kernels))
	for k := range trials {
		for range regularizers {
			trials[k] = append(trials[k], make([]trial, len(held)))
		}
	}
	order := seq.Argsort(regularizers)
	if v.learner.method.regularizer != "C" {
		slices.Reverse(order)
	}
	tables := newTables(v.learner.opt, kernels, X, len(held), len(regularizers), part(poll, 0, 0))
	var finished atomic.Int64
	task := func(n int) {
		k, f := n/len(held), n%len(held)
		train := seq.Without(seq.UpTo(X.len()), held[f])
		r := v.learner
		if r.opt.Weights != nil {
			r.opt.Weights = seq.Pick(r.opt.Weights, train)
		}
		all, done := tables.substitute(&r, k, train)
		defer done()
		warm := &warmth{}
		defer warm.reset()
		for _, g := range order {
			r.opt.Regularizer = regularizers[g]
			t := &trials[k][g][f]
			err := Try(func() {
				model := r.train(all.pick(train), sample{y}.pick(train).list, warm, part(poll, 0, 0))
				t.score, t.predicted = v.score(model, all.pick(held[f]), sample{y}.pick(held[f]).list)
			})
			if err != nil {
				t.err = fmt.Errorf("%w (in fold %d of %s)", err, f+1, r.Name())
				warm.reset()
			}
			if err != nil && (len(kernels)*len(order) == 1 || !dueToSetting(err)) {
				raise(t.err)
			}
			poll(float64(finished.Add(1)) / float64(len(kernels)*len(held)*len(order)))
		}
	}
	if mem.Fits(8*float64(parallel.Workers())*linalg.SymBytes(min(X.len(), 30000))) == nil {
		parallel.For(len(kernels)*len(held), task)
		return trials
	}
	for n := range len(kernels) * len(held) { // fits side by side might not fit in memory
		task(n)
	}
	return trials
}

// dueToSetting reports whether a fit failed because of its kernel, options and data,
// and not because it was cancelled or memory was short at the time.
func dueToSetting(err error) bool {
	var shortage *mem.Shortage
	return !errors.Is(err, context.Canceled) && !errors.Is(err, context.DeadlineExceeded) && !errors.As(err, &shortage)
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
