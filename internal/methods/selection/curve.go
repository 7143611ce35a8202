package selection

import (
	"fmt"
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// LearningCurve is the scores of models that were trained on more and more rows.
type LearningCurve struct {
	Measure
	Sizes                  []int
	Train, TrainStdErr     []float64
	HeldOut, HeldOutStdErr []float64
}

// LearningCurve cross-validates the learner with so many of each fold's training rows. sizes may be empty.
func (v Validation) LearningCurve(X sample.Sample, y any, sizes []int) LearningCurve {
	return watch(v, "Tracing the learning curve", X, y, sizes, func(p *plan, poll linalg.Poll) LearningCurve {
		return p.learningCurve(sizes, poll)
	})
}

func (p *plan) learningCurve(sizes []int, poll linalg.Poll) LearningCurve {
	var orders [][]int
	most := p.X.Len()
	for f := range p.folds {
		order := p.orderOfUse(f)
		orders = append(orders, order)
		most = min(most, len(order))
	}
	c := LearningCurve{Measure: p.measure(), Sizes: curveSizes(sizes, most)}
	unpooled := *p // the training rows have an R² of their own
	unpooled.pooledSpread = 0
	for n, size := range c.Sizes {
		smaller := *p
		smaller.folds = nil
		for f, split := range p.folds {
			smaller.folds = append(smaller.folds, Split{Train: seq.Distinct(orders[f][:size]), Test: split.Test})
		}
		onTrain := make([]float64, len(p.folds))
		both := func(m *Model, f fold) trial {
			onTrain[f.number] = unpooled.scoreOn(m, f.trainX, f.train)
			return p.scoreOnly(m, f)
		}
		var trials []trial
		err := fail.Try(func() { trials = smaller.runOne(both, partOf(poll, n, len(c.Sizes))) })
		if err != nil {
			fail.If(fmt.Errorf("%w, at the size %d of the learning curve", err, size))
		}
		mean, stdErr := p.estimate(onTrain)
		c.Train = append(c.Train, mean)
		c.TrainStdErr = append(c.TrainStdErr, stdErr)
		mean, stdErr = p.estimate(scoresOf(trials))
		c.HeldOut = append(c.HeldOut, mean)
		c.HeldOutStdErr = append(c.HeldOutStdErr, stdErr)
	}
	return c
}

// curveSizes checks the sizes against the most that every fold has. It returns them ascending, or five of its own.
func curveSizes(sizes []int, most int) []int {
	for _, size := range sizes {
		if size < 1 || size > most {
			fail.Now("the size %d is not a number of rows that every fold can train on; give from 1 to %d", size, most)
		}
	}
	if len(sizes) > 0 {
		return seq.Distinct(sizes)
	}
	var usual []int
	for fifths := 1; fifths <= 5; fifths++ {
		usual = append(usual, min(max(most*fifths/5, 2), most))
	}
	return seq.Distinct(usual)
}

// orderOfUse returns a fold's training rows, of which a size takes the first so many. Forward folds
// start from the latest row. Others are shuffled, so that every size has the classes in proportion.
func (p *plan) orderOfUse(f int) []int {
	rows := slices.Clone(p.folds[f].trainingRows(p.X.Len()))
	if p.Folding.Forward {
		slices.Reverse(rows)
		return rows
	}
	rows = seq.Pick(rows, num.NewRand(p.Seed+int64(f)).Perm(len(rows)))
	labels, isLabels := p.y.([]int)
	if !isLabels {
		return rows
	}
	class, classCount := byFirstRow(seq.Pick(labels, rows))
	position := make([]float64, len(rows)) // within its class, from 0 to 1
	for _, members := range seq.Members(class, classCount) {
		for rank, k := range members {
			position[k] = float64(rank) / float64(len(members))
		}
	}
	return seq.Pick(rows, seq.Argsort(position))
}
