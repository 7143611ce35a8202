// Package selection judges learners on rows that they have not seen: folds, cross-validation,
// and the search for the best setting. Bad input fails by package fail.
//
// A Validation is checked against the data as a plan. The plan's run fits some settings on every
// fold, and hands each model to a judge. Cross-validation, search, comparison, learning curves and
// importances differ only in their settings and their judge.
package selection

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/fitcache"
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
	Learner   Learner
	Folding   Folding
	Metric    Metric     // 0 for the default
	OwnMetric *OwnMetric // if not nil, it takes the Metric's place
	Positive  metrics.Positive
	Seed      int64

	callerRows []int // in a nested search, the number that the caller knows each row by
}

// NewValidation returns the default validation of a learner.
func NewValidation(l Learner) Validation { return Validation{Learner: l, Folding: Folding{Count: 5}} }

// plan is a Validation that has been checked against the data.
type plan struct {
	Validation
	X       sample.Sample
	y       any   // []int or []float64
	classes []int // nil for targets
	folds   []Split
	traits  metricTraits

	needsPoints bool // the judge must see the points, so no table may stand in for them

	pooledSpread float64 // num.Spread of all the held-out targets if R² is pooled, and otherwise 0
}

// plan checks the settings against the data, and deals the folds.
func (v Validation) plan(X sample.Sample, y any) *plan {
	requireLabels(X, y)
	v.Folding.check(X.Len())
	v.Learner.checkData(X, y)
	p := &plan{Validation: v, X: X, y: y}
	labels, isLabels := y.([]int)
	if isLabels {
		p.planClassification(labels)
	} else {
		p.planRegression(y.([]float64))
	}
	return p
}

// takeMetric settles the metric, and reports whether it is one for this kind of problem.
func (p *plan) takeMetric(usual Metric) bool {
	own := p.OwnMetric
	if own != nil {
		require.Function("the metric "+own.Name, own.Score == nil)
		p.Metric = 0
		p.traits = metricTraits{name: own.Name, lessIsBetter: own.LessIsBetter, want: Want{Scores: true, Proba: true}}
		return true
	}
	p.Metric = cmp.Or(p.Metric, usual)
	p.traits = p.Metric.traits()
	return p.Metric.isKnown() && p.traits.regression == usual.traits().regression
}

func (p *plan) planClassification(labels []int) {
	suits := p.takeMetric(Accuracy)
	if !suits {
		fail.Now("%v is not a metric for classification; use ByAccuracy, ByF1, ByAUC or ByLogLoss", p.Metric)
	}
	classes, class := seq.Classify(labels)
	p.classes = classes
	if p.Positive.Named {
		p.Positive.Among("Positive", classes)
	}
	for c, rows := range seq.Members(class, len(classes)) {
		if !p.Folding.isStratified() {
			break
		}
		if len(rows) < 2 {
			fail.Now("the class %d has one row, which cannot be both trained on and held out; "+
				"drop that class or add rows", classes[c])
		}
		if len(rows) < p.Folding.Count && p.needsInEveryFold(classes[c]) {
			fail.Now("%v needs every class in every fold, but the class %d has %s; use fewer folds",
				p.Metric, classes[c], words.Count(len(rows), "row"))
		}
	}
	p.folds = p.Folding.deal(labels, p.Seed)
	for f, split := range p.folds {
		for _, label := range seq.Without(classes, seq.Distinct(seq.Pick(labels, split.Test))) {
			if p.needsInEveryFold(label) {
				fail.Now("%v needs the class %d in every fold, but fold %d holds out no row of it; "+
					"use fewer folds, or run ByAccuracy and score all the Predictions together", p.Metric, label, f+1)
			}
		}
	}
}

// needsInEveryFold reports whether the metric means nothing on a fold that lacks the class.
func (p *plan) needsInEveryFold(label int) bool {
	if p.traits.hasPositive && p.Positive.Named && len(p.classes) > 2 {
		return label == p.Positive.Label
	}
	return p.traits.needsEveryClass
}

func (p *plan) planRegression(targets []float64) {
	suits := p.takeMetric(RMSE)
	if !suits {
		fail.Now("%v is not a metric for regression; use ByRMSE or ByR2", p.Metric)
	}
	if p.Positive.Named {
		fail.Now("Positive names a class, but the learner predicts targets; leave it out")
	}
	p.folds = p.Folding.deal(make([]int, len(targets)), p.Seed)

	// A fold has no R² of its own if its targets are all equal, as they are with one row a fold.
	isConstant := func(s Split) bool { return num.Spread(seq.Pick(targets, s.Test)) == 0 }
	if p.Metric != R2 || !slices.ContainsFunc(p.folds, isConstant) {
		return
	}
	rows, _ := p.heldRows()
	p.pooledSpread = num.Spread(seq.Pick(targets, rows))
	if p.pooledSpread == 0 {
		fail.Now("R² is not defined, because every target is %v; use ByRMSE", targets[rows[0]])
	}
}

// Measure says what a result's scores are.
type Measure struct {
	Metric        string
	PositiveClass string // "" if it does not matter
	Folding       string // how the rows were dealt, such as "5 folds"
}

func (p *plan) measure() Measure {
	m := Measure{Metric: p.traits.name, Folding: p.Folding.describe(len(p.folds))}
	if p.pooledSpread > 0 {
		m.Metric = "pooled " + m.Metric
	}
	switch {
	case p.Positive.Named:
		m.PositiveClass = strconv.Itoa(p.Positive.Label)
	case p.traits.hasPositive && len(p.classes) == 2:
		m.PositiveClass = strconv.Itoa(p.classes[1]) + ", the larger label"
	case p.traits.hasPositive:
		m.PositiveClass = "each in turn, averaged"
	}
	return m
}

// scoreOn returns the metric of a model on the points X, which stand for the given rows.
func (p *plan) scoreOn(m *Model, X sample.Sample, rows []int) float64 {
	return p.score(m, m.Answer(X, p.traits.want), rows)
}

// score returns the metric of a model's answers for the given rows.
func (p *plan) score(m *Model, a Answers, rows []int) float64 {
	truth := sample.Of(p.y).Pick(rows).List
	switch {
	case p.OwnMetric != nil:
		return p.ownScore(m, a, rows, truth)
	case p.classes != nil:
		return p.Metric.ofLabels(truth.([]int), a, p.Positive, m.Name)
	case p.pooledSpread > 0: // these scores' mean is the R² of all the folds' predictions together
		residual := metrics.ResidualNorm("R2", truth.([]float64), a.Targets)
		return 1 - float64(len(p.folds))*num.Square(residual/p.pooledSpread)
	}
	return p.Metric.ofTargets(truth.([]float64), a.Targets)
}

// ownScore hands the user's metric copies, which it may change.
func (p *plan) ownScore(m *Model, a Answers, rows []int, truth any) float64 {
	a = a.over(p.classes)
	h := HeldOut{
		Rows:      p.asCallerRows(rows),
		Truth:     truth,
		Predicted: sample.Of(a.Predictions()).Clone().List,
		Classes:   slices.Clone(p.classes),
	}
	if a.Proba != nil {
		h.Proba = sample.CloneRows(a.Proba)
	}
	if a.Scores != nil && (p.Positive.Named || len(p.classes) == 2) {
		h.Decision = a.ScoreOf(p.Positive, p.traits.name, m.Name)
	}
	score := p.OwnMetric.Score(h)
	if !num.Finite(score) {
		fail.Now("the metric %s returned %v; return a finite number", p.traits.name, score)
	}
	return score
}

func (p *plan) asCallerRows(rows []int) []int {
	if p.callerRows == nil {
		return slices.Clone(rows)
	}
	return seq.Pick(p.callerRows, rows)
}

// watch checks the learner, and does the work under its watcher and through the cache.
// more is whatever else the result depends on.
func watch[R any](v Validation, label string, X sample.Sample, y, more any, work func(*plan, linalg.Poll) R) (r R) {
	v = v.Following()
	v.Learner.check()
	v.Learner.Watcher.Run(label, func(poll linalg.Poll) {
		r = fitcache.Plain([]any{label, v, X, y, more}, func() R { return work(v.plan(X, y), poll) })
	})
	return r
}
