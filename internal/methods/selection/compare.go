package selection

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Comparison is the scores of some learners on the same folds.
type Comparison struct {
	Measure
	Learners     []string
	Scores       [][]float64 // by learner, then by fold
	Mean, StdErr []float64
	Best         int

	// Each learner's score less the best one's, fold by fold.
	Difference, DifferenceStdErr []float64
}

// Compare cross-validates the validation's learner, and then each of the others.
func (v Validation) Compare(X sample.Sample, y any, others []Learner) Comparison {
	if len(others) == 0 {
		fail.Now("Compare has only one learner; give it the others after X and y")
	}
	for _, l := range others {
		l.check()
	}
	return watch(v, "Comparing", X, y, others, func(p *plan, poll linalg.Poll) Comparison {
		return p.compare(slices.Concat([]Learner{p.Learner}, others), poll)
	})
}

func (p *plan) compare(learners []Learner, poll linalg.Poll) Comparison {
	for _, l := range learners {
		l.checkData(p.X, p.y)
	}
	c := Comparison{Measure: p.measure()}
	for n, l := range learners {
		one := *p
		one.Learner = l
		scores := scoresOf(one.runOne(p.scoreOnly, partOf(poll, n, len(learners))))
		mean, stdErr := p.estimate(scores)
		c.Learners = append(c.Learners, nameAmong(learners, l))
		c.Scores = append(c.Scores, scores)
		c.Mean = append(c.Mean, mean)
		c.StdErr = append(c.StdErr, stdErr)
		if p.traits.better(mean, c.Mean[c.Best]) {
			c.Best = n
		}
	}
	for _, scores := range c.Scores {
		differences := floats.SubTo(make([]float64, len(scores)), scores, c.Scores[c.Best])
		mean, stdErr := p.estimate(differences)
		c.Difference = append(c.Difference, mean)
		c.DifferenceStdErr = append(c.DifferenceStdErr, stdErr)
	}
	return c
}

// nameAmong returns the learner's name, with its details if another learner has that name too.
func nameAmong(learners []Learner, l Learner) string {
	namesakes := seq.Where(len(learners), func(i int) bool { return learners[i].Name() == l.Name() })
	if len(namesakes) > 1 {
		return l.Name() + l.details()
	}
	return l.Name()
}

// partOf returns the Poll of part n of so many equal parts.
func partOf(poll linalg.Poll, n, parts int) linalg.Poll {
	return progress.Part(poll, float64(n)/float64(parts), float64(n+1)/float64(parts))
}
