package kml

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/smo"
)

var svrMethod = method{
	name: "SVR", model: modelSVR, regularizer: "C", fit: fitSVR,
	checkRegularizer: func(c float64) { requirePositive("C", c) }, shiftInvariant: true,
}

// SVR returns support vector regression, which minimises
//
//	½‖f‖² + C Σ wᵢ max(0, |tᵢ − f(xᵢ) − b| − ε),
//
// as scikit-learn's SVR does. By default C = 1, ε = 0.1 and Tol = 0.001; if the
// targets span less than 1, Tol is a share of their span.
func SVR[T any](k Kernel[T]) SVRLearner[T] {
	return SVRLearner[T]{recipe{method: &svrMethod, kernel: k.kernel, opt: solverDefaults(1)}}.Epsilon(0.1)
}

// SVRLearner is made by [SVR]. Each option returns a copy.
type SVRLearner[T any] struct{ recipe }

func (l SVRLearner[T]) plan(T, float64) recipe { return l.recipe }

// Epsilon sets ε, the half-width of the tube within which an error costs nothing.
func (l SVRLearner[T]) Epsilon(ε float64) SVRLearner[T] {
	l.opt.Epsilon = ε
	return l
}

// C sets C, the price of a row's loss.
func (l SVRLearner[T]) C(c float64) SVRLearner[T] {
	l.opt.Regularizer = c
	return l
}

// Tol sets the solver's tolerance.
func (l SVRLearner[T]) Tol(ε float64) SVRLearner[T] {
	l.opt.Tol = ε
	return l
}

// MaxIterations makes Fit fail if the solver needs more steps. With 0 it picks a limit.
func (l SVRLearner[T]) MaxIterations(n int) SVRLearner[T] {
	l.opt.MaxIterations = n
	return l
}

// CacheSize bounds the memory for kernel values, but for some 50 MiB a core that
// the solver works in. The default is 512 MiB.
func (l SVRLearner[T]) CacheSize(mebibytes int) SVRLearner[T] {
	l.opt.CacheMiB = mebibytes
	return l
}

// Weights multiplies each row's loss by its weight. A row of weight 0 is left out.
func (l SVRLearner[T]) Weights(w []float64) SVRLearner[T] {
	l.opt.Weights = slices.Clone(w)
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l SVRLearner[T]) Preprocess(s Scaler[T]) SVRLearner[T] {
	l.opt.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l SVRLearner[T]) Context(ctx context.Context) SVRLearner[T] {
	l.watch.ctx = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l SVRLearner[T]) Progress(report func(done float64)) SVRLearner[T] {
	l.watch.progress = report
	return l
}

// Fit trains on the points X with the targets t.
func (l SVRLearner[T]) Fit(X []T, t []float64) *SVRModel[T] {
	return &SVRModel[T]{newRegressor[T](l.fit(sample{X}, t))}
}

func fitSVR(t *training) state {
	requireNonNegative("Epsilon", t.Epsilon)
	lo, hi := floats.Min(t.targets), floats.Max(t.targets)
	middle, unit := lo/2+hi/2, 1.0
	if hi > lo {
		unit = min(1, hi-lo)
	}
	floats.AddConst(-middle, t.targets)
	p := smo.Problem{
		Target: t.targets, Epsilon: t.Epsilon,
		Lower: floats.ScaleTo(make([]float64, t.n), -t.Regularizer, t.weights),
		Upper: floats.ScaleTo(make([]float64, t.n), t.Regularizer, t.weights),
	}
	if t.warm != nil && t.warm.solutions != nil && t.warm.regularizer <= t.Regularizer {
		p.Start = t.warm.solutions[0]
	}
	sol := t.solve(seq.UpTo(t.n), t.diagonal(), p, unit, t.cacheBytes(), t.poll)
	if t.warm != nil {
		t.warm.regularizer, t.warm.solutions = t.Regularizer, [][]float64{sol.Beta}
	}
	return state{Terms: []term{sparseTerm(seq.UpTo(t.n), sol.Beta, sol.Bias+middle)}, Iterations: sol.Iterations, Gap: dualityGap(p, sol)}
}

// SVRModel is a fitted [SVR].
type SVRModel[T any] struct{ regressor[T] }

// Support returns the training rows that are support vectors, ascending.
func (m *SVRModel[T]) Support() []int { return slices.Clone(m.core().Support) }

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *SVRModel[T]) UnmarshalBinary(data []byte) error { return m.restore(data, m.kind(), nil) }

func (*SVRModel[T]) kind() string { return modelSVR }
