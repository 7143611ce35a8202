package selection

import (
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Outcome is what a cross-validation finds.
type Outcome struct {
	Measure
	Folds        [][]int // the rows that each held out
	Scores       []float64
	Mean, StdErr float64
	Chosen       []string   // the name of each fold's model
	Warnings     [][]string // of each fold's model

	// These have an entry for each time that a row was held out, in the order of heldRows.
	Rows      []int
	Truth     Answers // only its Labels or Targets
	Predicted Answers
}

// Run fits and scores the learner on each fold. y is []int or []float64.
func (v Validation) Run(X sample.Sample, y any) Outcome {
	return watch(v, "Cross-validating", X, y, nil, (*plan).outcome)
}

func (p *plan) outcome(poll linalg.Poll) Outcome {
	o := Outcome{Measure: p.measure(), Chosen: make([]string, len(p.folds))}
	o.Warnings = make([][]string, len(p.folds))
	answers := make([]Answers, len(p.folds))
	trials := p.runOne(func(m *Model, f fold) trial {
		a := m.Answer(f.testX, Want{Scores: true, Proba: true})
		answers[f.number] = a.over(p.classes)
		o.Chosen[f.number] = m.Name
		o.Warnings[f.number] = m.warnings()
		return trial{score: p.score(m, a, f.test)}
	}, poll)
	for _, split := range p.folds {
		o.Folds = append(o.Folds, split.Test)
	}
	o.Scores = scoresOf(trials)
	o.Mean, o.StdErr = p.estimate(o.Scores)

	rows, order := p.heldRows()
	o.Rows = rows
	o.Truth.Classes = p.classes
	truth := sample.Of(p.y).Pick(rows).List
	o.Truth.Labels, _ = truth.([]int)
	o.Truth.Targets, _ = truth.([]float64)
	o.Predicted = Answers{
		Classes:  p.classes,
		IsOwn:    answers[0].IsOwn,
		Labels:   gather(answers, order, func(a Answers) []int { return a.Labels }),
		Targets:  gather(answers, order, func(a Answers) []float64 { return a.Targets }),
		Decision: gather(answers, order, func(a Answers) []float64 { return a.Decision }),
		Scores:   gather(answers, order, func(a Answers) []sample.Vec { return a.Scores }),
		Proba:    gather(answers, order, func(a Answers) []sample.Vec { return a.Proba }),
	}
	return o
}

// heldRows lists the rows that are held out, ascending; then those that are held out a second time,
// and so on. order gives the place of each entry among all the folds' rows, laid end to end.
func (p *plan) heldRows() (rows, order []int) {
	n := p.X.Len()
	times := make([]int, n)
	var keys []int
	for _, split := range p.folds {
		for _, i := range split.Test {
			rows = append(rows, i)
			keys = append(keys, times[i]*n+i)
			times[i]++
		}
	}
	order = seq.Argsort(keys)
	return seq.Pick(rows, order), order
}

// gather joins one part of the folds' answers, in the given order. It returns nil if some fold lacks that part.
func gather[E any](answers []Answers, order []int, part func(Answers) []E) []E {
	var all []E
	for _, a := range answers {
		all = append(all, part(a)...)
	}
	if len(all) != len(order) {
		return nil
	}
	return seq.Pick(all, order)
}
