// Package selection judges learners on rows that they have not seen: folds, cross-validation,
// and the search for the best setting. Bad input fails by package fail.
package selection

import (
	"cmp"
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/fitcache"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/metrics"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Validation is how to cross-validate a learner.
type Validation struct {
	Learner learn.Learner
	Folds   int
	Metric  Metric // 0 for the default
	Seed    int64
}

// plan is a Validation that has been checked against the data.
type plan struct {
	Validation
	X    sample.Sample
	y    any     // []int or []float64
	held [][]int // the rows that each fold holds out

	pooledSpread float64 // num.Spread of all the targets if R² is pooled, and otherwise 0
}

// plan checks the settings against the data, and deals the folds.
func (v Validation) plan(X sample.Sample, y any) *plan {
	n := X.Len()
	given := sample.Of(y).Len()
	if given != n {
		fail.Now("there are %s but %s; give one for each point", words.Count(n, "point"), words.Count(given, "label"))
	}
	if v.Folds < 2 || v.Folds > n {
		fail.Now("cannot deal %s into %s; give from 2 folds to one a row",
			words.Count(n, "row"), words.Count(v.Folds, "fold"))
	}
	labels, isLabels := y.([]int)
	v.Learner.Weights.ForRows(n, labels) // checks them
	X.CheckIfDense()
	p := &plan{Validation: v, X: X, y: y}
	if isLabels {
		p.planClassification(labels)
	} else {
		p.planRegression(y.([]float64))
	}
	return p
}

func (p *plan) planClassification(labels []int) {
	p.Metric = cmp.Or(p.Metric, Accuracy)
	if !p.Metric.isKnown() || p.Metric.traits().regression {
		fail.Now("%v is not a metric for classification; use ByAccuracy, ByF1, ByAUC or ByLogLoss", p.Metric)
	}
	classes, class := seq.Classify(labels)
	for c, rows := range seq.Members(class, len(classes)) {
		if len(rows) < 2 {
			fail.Now("the class %d has one row, which cannot be both trained on and held out; "+
				"drop that class or add rows", classes[c])
		}
		if len(rows) < p.Folds && p.Metric.traits().needsEveryClass {
			fail.Now("%v needs every class in every fold, but the class %d has %s; use fewer folds",
				p.Metric, classes[c], words.Count(len(rows), "row"))
		}
	}
	p.held = learn.Stratify(labels, p.Folds, p.Seed)
}

func (p *plan) planRegression(targets []float64) {
	require.Numbers("the target t", targets)
	p.Metric = cmp.Or(p.Metric, RMSE)
	if !p.Metric.isKnown() || !p.Metric.traits().regression {
		fail.Now("%v is not a metric for regression; use ByRMSE or ByR2", p.Metric)
	}
	p.held = learn.Stratify(make([]int, len(targets)), p.Folds, p.Seed)

	// A fold has no R² of its own if its targets are all equal, as they are with one row a fold.
	isConstant := func(rows []int) bool { return num.Spread(seq.Pick(targets, rows)) == 0 }
	if p.Metric != R2 || !slices.ContainsFunc(p.held, isConstant) {
		return
	}
	p.pooledSpread = num.Spread(targets)
	if p.pooledSpread == 0 {
		fail.Now("R² is not defined, because every target is %v; use ByRMSE", targets[0])
	}
}

// metricName says which score the folds get.
func (p *plan) metricName() string {
	if p.pooledSpread > 0 {
		return "pooled " + p.Metric.String()
	}
	return p.Metric.String()
}

// score returns the metric of a model on one fold, and the predictions.
func (p *plan) score(m *learn.Model, X sample.Sample, truth any) (score float64, predicted any) {
	score, predicted = p.Metric.score(m, X, truth)
	if p.pooledSpread > 0 { // these scores' mean is the R² of all the folds' predictions together
		residual := metrics.ResidualNorm("R2", truth.([]float64), predicted.([]float64))
		score = 1 - float64(p.Folds)*num.Square(residual/p.pooledSpread)
	}
	return score, predicted
}

// Outcome is what a cross-validation finds.
type Outcome struct {
	Metric       string
	Folds        [][]int // the rows that each held out
	Scores       []float64
	Mean, StdErr float64

	// One of these holds each row's prediction by the model that did not see it.
	Labels  []int
	Targets []float64
}

// Run fits and scores the learner on each fold. y is []int or []float64.
func (v Validation) Run(X sample.Sample, y any) (outcome Outcome) {
	v.Learner.RequireValid()
	v.Learner.Watcher.Run("Cross-validating", func(poll linalg.Poll) {
		outcome = fitcache.Plain([]any{"cross-validation", v, X, y}, func() Outcome { return v.plan(X, y).outcome(poll) })
	})
	return outcome
}

func (p *plan) outcome(poll linalg.Poll) Outcome {
	trials := p.run([]*kernel.Kernel{p.Learner.Kernel}, []learn.Method{p.Learner.Method}, poll)[0][0]
	o := Outcome{Metric: p.metricName(), Folds: p.held}
	o.Scores, o.Mean, o.StdErr = scoresOf(trials)
	_, isLabels := p.y.([]int)
	if isLabels {
		o.Labels = byRow[int](trials, p.held, p.X.Len())
	} else {
		o.Targets = byRow[float64](trials, p.held, p.X.Len())
	}
	return o
}

// byRow puts the folds' predictions in the order of the n rows.
func byRow[Y any](trials []trial, held [][]int, n int) []Y {
	predictions := make([]Y, n)
	for f, rows := range held {
		for k, i := range rows {
			predictions[i] = trials[f].predicted.([]Y)[k]
		}
	}
	return predictions
}
