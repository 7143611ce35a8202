package kml

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync/atomic"

	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/linalg"
	"github.com/kernelbook/kernelbook/internal/mem"
	"github.com/kernelbook/kernelbook/internal/parallel"
	"github.com/kernelbook/kernelbook/internal/seq"
)

// Metric is a score of predictions on held-out rows.
type Metric int

// The metrics. The default is ByAccuracy for a classifier and ByRMSE for a regressor.
const (
	ByAccuracy Metric = iota + 1
	ByF1
	ByAUC     // for two classes
	ByLogLoss // for KLR, or an SVM that is Calibrated; less is better
	ByRMSE    // less is better
	ByR2
)

// String returns the metric's name.
func (m Metric) String() string {
	if m < ByAccuracy || m > ByR2 {
		return "Metric(" + strconv.Itoa(int(m)) + ")"
	}
	return [...]string{"accuracy", "F1", "AUC", "log-loss", "RMSE", "R²"}[m-1]
}

// better reports whether score a beats b by more than rounding.
func (m Metric) better(a, b float64) bool {
	if m == ByLogLoss || m == ByRMSE {
		a, b = -a, -b
	}
	return a-b > 1e-12*math.Abs(b)
}

// score returns the metric of a model on labelled rows, and the predictions.
func (m Metric) score(model *fitted, X sample, truth any) (float64, any) {
	y, isLabels := truth.([]int)
	if !isLabels {
		predicted := model.output(X)
		if m == ByR2 {
			return R2(truth.([]float64), predicted), predicted
		}
		return RMSE(truth.([]float64), predicted), predicted
	}
	predicted := model.predict(X)
	switch m {
	case ByF1:
		return F1(y, predicted), predicted
	case ByAUC:
		return AUC(y, model.binary("AUC").output(X)), predicted
	case ByLogLoss:
		return LogLoss(y, model.Classes, model.proba(X)), predicted
	}
	return Accuracy(y, predicted), predicted
}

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
	if rows, ok := X.list.([]Vec); ok {
		widthOf(rows)
	}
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
	order := argsort(regularizers)
	if v.learner.method.regularizer != "C" {
		slices.Reverse(order)
	}
	tables := newTables(v.learner.opt, kernels, X, len(held), len(regularizers), part(poll, 0, 0))
	var finished atomic.Int64
	task := func(n int) {
		k, f := n/len(held), n%len(held)
		train := slices.DeleteFunc(seq.UpTo(X.len()), func(i int) bool { _, found := slices.BinarySearch(held[f], i); return found })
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

// CrossValidate returns a stratified cross-validation of l, by default in five
// folds. Each fold takes its own rows' weights and learns its own scaling; scores
// are not weighted. The learner's Context and Progress cover the whole run.
func CrossValidate[T, Y any](l Learner[T, Y]) CV[T, Y] {
	return CV[T, Y]{validation{learner: planOf(l), folds: 5}}
}

// CV is made by [CrossValidate]. Each option returns a copy.
type CV[T, Y any] struct{ v validation }

// Folds sets the number of folds.
func (c CV[T, Y]) Folds(n int) CV[T, Y] {
	c.v.folds = n
	return c
}

// Metric sets the score.
func (c CV[T, Y]) Metric(m Metric) CV[T, Y] {
	c.v.metric = m
	return c
}

// Seed sets the seed that deals the folds. The default is 0.
func (c CV[T, Y]) Seed(seed int64) CV[T, Y] {
	c.v.seed = seed
	return c
}

// Run fits and scores the learner on each fold of X and y.
func (c CV[T, Y]) Run(X []T, y []Y) *CVResult[Y] {
	r := &CVResult[Y]{}
	r.err = Try(func() {
		r.learner = c.v.learner.Name()
		remember(c.v.learner.watch, "Cross-validating", &r.found, []any{c.v.learner, c.v.folds, c.v.metric, c.v.seed, sample{X}, y}, func(poll linalg.Poll) {
			held := c.v.plan(sample{X}, y)
			trials := c.v.run([]*expr{c.v.learner.kernel.expr()}, []float64{c.v.learner.opt.Regularizer}, held, sample{X}, y, poll)[0][0]
			r.found.Metric, r.found.Folds, r.found.Predictions = c.v.metric, held, make([]Y, len(y))
			r.found.Scores, r.found.Mean, r.found.StdErr = meanOf(trials)
			for f, rows := range held {
				for k, i := range rows {
					r.found.Predictions[i] = trials[f].predicted.([]Y)[k]
				}
			}
		})
	})
	return r
}

// CVResult is the outcome of a cross-validation. Methods that return numbers
// panic if it carries an error.
type CVResult[Y any] struct {
	learner string
	found   cvFound[Y]
	err     error
}

type cvFound[Y any] struct {
	Metric       Metric
	Folds        [][]int
	Scores       []float64
	Mean, StdErr float64
	Predictions  []Y
}

// Err returns the error that stopped the run.
func (r *CVResult[Y]) Err() error { return r.err }

func (r *CVResult[Y]) get() cvFound[Y] {
	raise(r.err)
	return r.found
}

// Scores returns the score on each fold.
func (r *CVResult[Y]) Scores() []float64 { return slices.Clone(r.get().Scores) }

// Mean returns the mean of the scores.
func (r *CVResult[Y]) Mean() float64 { return r.get().Mean }

// StdErr returns the standard error of that mean, as if the folds were independent.
func (r *CVResult[Y]) StdErr() float64 { return r.get().StdErr }

// Predictions returns each row's prediction by the model that did not see it.
func (r *CVResult[Y]) Predictions() []Y { return slices.Clone(r.get().Predictions) }

// Folds returns the rows that each fold held out.
func (r *CVResult[Y]) Folds() [][]int { return sample{r.get().Folds}.clone().list.([][]int) }

// Summary gives the learner and its score.
func (r *CVResult[Y]) Summary() Summary {
	f := r.get()
	return Summary{Title: "Cross-validation in " + count(len(f.Scores), "fold"), Rows: [][]string{
		{"learner", r.learner}, {f.Metric.String(), plusMinus(f.Mean, f.StdErr)},
	}}
}

// String lays the summary out for a terminal, or gives the error.
func (r *CVResult[Y]) String() string { return describe(r.Summary) }

func plusMinus(mean, stdErr float64) string { return fmt.Sprintf("%.4g ± %.2g", mean, stdErr) }
