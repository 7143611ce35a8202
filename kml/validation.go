package kml

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/linalg"
	"github.com/kernelbook/kernelbook/internal/mem"
	"github.com/kernelbook/kernelbook/internal/parallel"
	"github.com/kernelbook/kernelbook/internal/seq"
)

// stratify deals the rows at random into folds, each class evenly, and returns
// each fold's rows, ascending. What the classes are called makes no difference.
func stratify(labels []int, folds int, seed int64) [][]int {
	first := map[int]int{}
	for i, label := range slices.Backward(labels) {
		first[label] = i
	}
	order := newRand(seed).Perm(len(labels))
	slices.SortStableFunc(order, func(a, b int) int { return first[labels[a]] - first[labels[b]] })
	fold := make([]int, len(labels))
	for k, i := range order {
		fold[i] = k % folds
	}
	return groups(fold, folds)
}

// validation is how to cross-validate a learner.
type validation struct {
	learner recipe
	folds   int
	metric  Metric
	seed    int64
}

// plan checks the settings against the data, and deals the folds.
func (v *validation) plan(X sample, y any) (held [][]int) {
	v.learner.check()
	n := X.len()
	if given := (sample{y}).len(); given != n {
		failf("there are %s but %s; give one for each point", count(n, "point"), count(given, "label"))
	}
	if v.folds < 2 || v.folds > n {
		failf("cannot deal %s into %s; give from 2 folds to one a row", count(n, "row"), count(v.folds, "fold"))
	}
	labels, isLabels := y.([]int)
	v.learner.opt.rowWeights(n, labels)
	X.checkVectors()
	if !isLabels {
		requireNumbers("the target t", y.([]float64))
		if v.metric = cmp.Or(v.metric, ByRMSE); v.metric != ByRMSE && v.metric != ByR2 {
			failf("%v is not a metric for regression; use ByRMSE or ByR2", v.metric)
		}
		return stratify(make([]int, n), v.folds, v.seed)
	}
	if v.metric = cmp.Or(v.metric, ByAccuracy); v.metric < ByAccuracy || v.metric > ByLogLoss {
		failf("%v is not a metric for classification; use ByAccuracy, ByF1, ByAUC or ByLogLoss", v.metric)
	}
	classes, class := classify(labels)
	for c, rows := range groups(class, len(classes)) {
		if len(rows) < 2 {
			failf("the class %d has one row, which cannot be both trained on and held out; drop that class or add rows", classes[c])
		}
		if len(rows) < v.folds && (v.metric == ByAUC || v.metric == ByF1) {
			failf("%v needs every class in every fold, but the class %d has %s; use fewer folds", v.metric, classes[c], count(len(rows), "row"))
		}
	}
	return stratify(labels, v.folds, v.seed)
}

// trial is one setting on one fold.
type trial struct {
	score     float64
	predicted any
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
		r, warm := v.learner, &warmth{}
		if r.opt.Weights != nil {
			r.opt.Weights = seq.Pick(r.opt.Weights, train)
		}
		all, done := tables.substitute(&r, k, train)
		defer done()
		for _, g := range order {
			r.opt.Regularizer = regularizers[g]
			t := &trials[k][g][f]
			if err := Try(func() {
				model := r.train(all.pick(train), sample{y}.pick(train).list, warm, part(poll, 0, 0))
				t.score, t.predicted = v.metric.score(model, all.pick(held[f]), sample{y}.pick(held[f]).list)
			}); err != nil {
				raise(fmt.Errorf("%w (in fold %d of %s)", err, f+1, r.Name()))
			}
			poll(float64(finished.Add(1)) / float64(len(kernels)*len(held)*len(order)))
		}
		if warm.solver != nil {
			warm.solver.Close()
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

// meanOf returns the trials' scores, their mean and its standard error.
func meanOf(trials []trial) (scores []float64, mean, stdErr float64) {
	for _, t := range trials {
		scores = append(scores, t.score)
	}
	mean, deviation := stat.MeanStdDev(scores, nil)
	return scores, mean, stat.StdErr(deviation, float64(len(scores)))
}
