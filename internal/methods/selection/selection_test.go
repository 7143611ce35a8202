package selection

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/metrics"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/testkit"
)

var (
	points  = sample.Of(testkit.Gaussian(30, 2, 1))
	targets = slices.Concat(testkit.Gaussian(30, 1, 2)...)
)

func ridge(k *kernel.Kernel, λ float64) learn.Learner {
	return learn.Setup{Kernel: k}.With(learn.Ridge{Lambda: λ})
}

func TestOneRowAFoldIsLeaveOneOut(t *testing.T) {
	l := ridge(kernel.RBF(1), 0.1)
	got := Validation{Learner: From(l), Folding: Folding{Count: 30}}.Run(points, targets)
	want := l.Method.(learn.Ridge).LeaveOneOut(l.Setup, points, targets)
	testkit.Near(t, "the predictions", got.Predicted.Targets, want, 1e-11)
}

func TestASearchScoresEachSettingAsAPlainLoopWould(t *testing.T) {
	l := ridge(kernel.Linear(), 1)
	l.Scaler = learn.Scaler{Standardize: true}
	s := Search{
		Validation:   Validation{Learner: From(l), Folding: Folding{Count: 3}},
		Kernels:      []*kernel.Kernel{kernel.RBF(0.5), kernel.Poly(2, 1)},
		Regularizers: []float64{1, 100, 0.01},
	}
	g, best := s.Run(points, targets)
	folds := learn.Stratify(make([]int, 30), 3, 0)
	var want []float64
	for _, l.Kernel = range s.Kernels {
		for _, λ := range s.Regularizers {
			mean := 0.0
			for _, held := range folds {
				train := seq.Without(seq.UpTo(30), held)
				m := l.With(learn.Ridge{Lambda: λ}).Train(points.Pick(train), seq.Pick(targets, train), nil, progress.Ignore)
				mean += metrics.RMSE(seq.Pick(targets, held), m.Output(points.Pick(held))) / 3
			}
			want = append(want, mean)
		}
	}
	testkit.Near(t, "the scores", slices.Concat(g.Mean...), want, 1e-10)
	winner := floats.MinIdx(want)
	testkit.Equal(t, "the winner", best.Name(), ridge(s.Kernels[winner/3], s.Regularizers[winner%3]).Name())
}
