package selection

import (
	"slices"
	"sync/atomic"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Importances is how much worse the held-out score gets when each feature is shuffled.
type Importances struct {
	Measure
	Score        float64 // with nothing shuffled
	Mean, StdErr []float64
}

// shuffles is how often each feature is shuffled in each fold.
const shuffles = 5

// Importances fits each fold once, and shuffles the features among its held-out rows.
func (v Validation) Importances(X sample.Sample, y any) Importances {
	if !sample.IsDense(X.PointType()) {
		fail.Now("Importances shuffles the features of dense vectors, but the points are of type %v; "+
			"turn them into vectors first", X.PointType())
	}
	return watch(v, "Shuffling features", X, y, nil, (*plan).importances)
}

func (p *plan) importances(poll linalg.Poll) Importances {
	points := p.X.Dense()
	features := len(points[0])
	requireWidth(points, features)
	if slices.ContainsFunc(p.folds, func(s Split) bool { return len(s.Test) < 2 }) {
		fail.Now("a fold holds out one row, so there is nothing to shuffle; use fewer folds")
	}
	losses := linalg.Rows(linalg.NewMatrix(features, len(p.folds)))
	var finished atomic.Int64
	p.needsPoints = true
	trials := p.runOne(func(m *Model, f fold) trial {
		t := p.scoreOnly(m, f)
		random := num.NewRand(p.Seed + int64(f.number))
		held := f.testX.Dense()
		shuffled := sample.CloneRows(held)
		for j := range features {
			for range shuffles {
				copyFeature(shuffled, held, j, random.Perm(len(held)))
				loss := t.score - p.scoreOn(m, sample.Of(shuffled), f.test)
				if p.traits.lessIsBetter {
					loss = -loss
				}
				losses[j][f.number] += loss / shuffles
			}
			copyFeature(shuffled, held, j, seq.UpTo(len(held)))
			poll(float64(finished.Add(1)) / float64(features*len(p.folds)))
		}
		return t
	}, progress.CancelOnly(poll))

	found := Importances{Measure: p.measure()}
	found.Score, _ = p.estimate(scoresOf(trials))
	for _, byFold := range losses {
		mean, stdErr := p.estimate(byFold)
		found.Mean = append(found.Mean, mean)
		found.StdErr = append(found.StdErr, stdErr)
	}
	return found
}

// copyFeature gives row i of dst the feature j of row from[i] of src.
func copyFeature(dst, src []sample.Vec, j int, from []int) {
	for i, x := range dst {
		x[j] = src[from[i]][j]
	}
}
