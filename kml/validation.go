package kml

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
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

	pooledSpread float64 // spreadOf all the targets if R² is pooled, and otherwise 0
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
		held = stratify(make([]int, n), v.folds, v.seed)
		if v.metric == ByR2 {
			v.planR2(y.([]float64), held)
		}
		return held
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

// planR2 prepares for R² where a fold has no R² of its own, because its targets
// are all equal, as they are with one row a fold.
func (v *validation) planR2(targets []float64, held [][]int) {
	isConstant := func(rows []int) bool { return spreadOf(seq.Pick(targets, rows)) == 0 }
	if !slices.ContainsFunc(held, isConstant) {
		return
	}
	v.pooledSpread = spreadOf(targets)
	if v.pooledSpread == 0 {
		failf("R² is not defined, because every target is %v; use ByRMSE", targets[0])
	}
}

// metricName says which score the folds get.
func (v validation) metricName() string {
	if v.pooledSpread > 0 {
		return "pooled " + v.metric.String()
	}
	return v.metric.String()
}

// score returns the metric of a model on one fold, and the predictions.
func (v validation) score(model *fitted, X sample, truth any) (float64, any) {
	score, predicted := v.metric.score(model, X, truth)
	if v.pooledSpread > 0 { // these scores' mean is the R² of all the folds' predictions together
		residual := residualNorm("R2", truth.([]float64), predicted.([]float64))
		score = 1 - float64(v.folds)*square(residual/v.pooledSpread)
	}
	return score, predicted
}

// meanOf returns the trials' scores, their mean and its standard error.
func meanOf(trials []trial) (scores []float64, mean, stdErr float64) {
	for _, t := range trials {
		scores = append(scores, t.score)
	}
	mean, deviation := stat.MeanStdDev(scores, nil)
	return scores, mean, stat.StdErr(deviation, float64(len(scores)))
}
