package kml

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/smo"
)

var oneClassMethod = method{
	name: "OneClass", model: modelOneClass, regularizer: "ν", fit: fitOneClass, checkRegularizer: requireShare,
}

// OneClass returns the one-class support vector machine, which finds a region
// that leaves out at most the share ν of the rows, by weight. Rows within the
// solver's tolerance of the boundary are inside. It is scikit-learn's OneClassSVM,
// with the same scale of decisions. By default ν = 0.5 and Tol = 0.001.
func OneClass[T any](k Kernel[T]) OneClassLearner[T] {
	return OneClassLearner[T]{recipe{method: &oneClassMethod, kernel: k.kernel, opt: solverDefaults(0.5)}}
}

// OneClassLearner is made by [OneClass]. Each option returns a copy.
type OneClassLearner[T any] struct{ recipe }

// Nu sets ν, above 0 and at most 1.
func (l OneClassLearner[T]) Nu(ν float64) OneClassLearner[T] {
	l.opt.Regularizer = ν
	return l
}

// Tol sets the solver's tolerance.
func (l OneClassLearner[T]) Tol(ε float64) OneClassLearner[T] {
	l.opt.Tol = ε
	return l
}

// MaxIterations makes Fit fail if the solver needs more steps. With 0 it picks a limit.
func (l OneClassLearner[T]) MaxIterations(n int) OneClassLearner[T] {
	l.opt.MaxIterations = n
	return l
}

// CacheSize bounds the memory for kernel values, but for some 50 MiB a core that
// the solver works in. The default is 512 MiB.
func (l OneClassLearner[T]) CacheSize(mebibytes int) OneClassLearner[T] {
	l.opt.CacheMiB = mebibytes
	return l
}

// Weights multiplies each row's loss by its weight. A row of weight 0 is left out.
func (l OneClassLearner[T]) Weights(w []float64) OneClassLearner[T] {
	l.opt.Weights = slices.Clone(w)
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l OneClassLearner[T]) Preprocess(s Scaler[T]) OneClassLearner[T] {
	l.opt.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l OneClassLearner[T]) Context(ctx context.Context) OneClassLearner[T] {
	l.watch.ctx = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l OneClassLearner[T]) Progress(report func(done float64)) OneClassLearner[T] {
	l.watch.progress = report
	return l
}

// Fit trains on the points X.
func (l OneClassLearner[T]) Fit(X []T) *OneClassModel[T] {
	return &OneClassModel[T]{newAffine[T](l.fit(sample{X}, nil))}
}

func fitOneClass(t *training) state {
	mass, diagonal := t.Regularizer*floats.Sum(t.weights), t.diagonal()
	p := smo.Problem{Target: make([]float64, t.n), Lower: make([]float64, t.n), Upper: t.weights, Start: fillUp(t.weights, mass)}
	unit := max(floats.Norm(diagonal, 1)/float64(t.n)*min(mass, floats.Max(t.weights)), 0x1p-1000)
	sol := t.solve(seq.UpTo(t.n), diagonal, p, unit, t.cacheBytes(), t.poll)

	// The rows on the boundary scatter about it, within the solver's tolerance. Widen the
	// region to take them all in: only rows at their bound stay outside, at most the share ν.
	rounding := 64 * sol.Noise
	for i, β := range sol.Beta {
		if β < p.Upper[i] {
			sol.Bias = max(sol.Bias, sol.Residual[i]+rounding)
		}
	}
	return state{Terms: []term{sparseTerm(seq.UpTo(t.n), sol.Beta, sol.Bias)}, Iterations: sol.Iterations, Gap: dualityGap(p, sol)}
}

// OneClassModel is a fitted [OneClass].
type OneClassModel[T any] struct{ affineModel[T] }

// Decision returns f(x) + b for each point, which is negative outside the region.
func (m *OneClassModel[T]) Decision(X []T) Vec { return m.core().output(sample{X}) }

// Predict returns 1 for a point inside the region and −1 for one outside.
func (m *OneClassModel[T]) Predict(X []T) []int {
	out := make([]int, len(X))
	for i, d := range m.Decision(X) {
		if out[i] = 1; d < 0 {
			out[i] = -1
		}
	}
	return out
}

// Support returns the training rows that are support vectors, ascending.
func (m *OneClassModel[T]) Support() []int { return slices.Clone(m.core().Support) }

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *OneClassModel[T]) UnmarshalBinary(data []byte) error { return m.restore(data, m.kind(), nil) }

func (*OneClassModel[T]) kind() string { return modelOneClass }
