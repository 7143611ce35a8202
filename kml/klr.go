package kml

import (
	"context"
	"reflect"

	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
)

// KLR returns kernel logistic regression, which minimises
//
//	λ‖f‖² − Σ wᵢ log P(yᵢ|xᵢ)
//
// by Newton's method. With two classes f(x) + b is the log-odds of the larger
// label. With more, each class has its own f and b, P is their softmax, and the
// penalty is summed. The biases are not penalised. scikit-learn's C is 1/(2λ).
//
// By default λ = 0.5, and the solver stops when the objective is within the share
// Tol = 1e-12 of its minimum. A bound from a fresh gradient then confirms that minimum.
func KLR[T any](k Kernel[T]) KLRLearner[T] {
	options := learn.KLR{Lambda: 0.5, Tol: 1e-12}
	return KLRLearner[T]{setup: setupFor(k.anyKernel), options: options}
}

// KLRLearner is made by [KLR]. Each option returns a copy.
type KLRLearner[T any] struct {
	setup   learn.Setup
	options learn.KLR
}

func (l KLRLearner[T]) plan(T, int) learn.Learner { return l.setup.With(l.options) }

// Name returns a short description, with the kernel's name.
func (l KLRLearner[T]) Name() string { return l.setup.With(l.options).Name() }

// String returns the learner's name.
func (l KLRLearner[T]) String() string { return l.Name() }

// Lambda sets λ, the weight of the penalty.
func (l KLRLearner[T]) Lambda(λ float64) KLRLearner[T] {
	l.options.Lambda = λ
	return l
}

// Tol sets the solver's tolerance.
func (l KLRLearner[T]) Tol(ε float64) KLRLearner[T] {
	l.options.Tol = ε
	return l
}

// MaxIterations makes Fit fail if the solver needs more steps. With 0 it picks a limit.
func (l KLRLearner[T]) MaxIterations(n int) KLRLearner[T] {
	l.options.MaxIterations = n
	return l
}

// Landmarks restricts the model to the span of m training rows drawn at random
// (Nyström's method). Time then grows linearly in the rows, and memory as m².
func (l KLRLearner[T]) Landmarks(m int) KLRLearner[T] {
	l.options.Landmarks.Use = true
	l.options.Landmarks.Count = m
	return l
}

// Seed sets the seed of the learner's random choices. The default is 0.
func (l KLRLearner[T]) Seed(seed int64) KLRLearner[T] {
	l.options.Landmarks.Seed = seed
	return l
}

// Weights multiplies each row's loss by its weight. A row of weight 0 is left out.
func (l KLRLearner[T]) Weights(w []float64) KLRLearner[T] {
	l.setup.Weights.Rows = cloneVec(w)
	return l
}

// ClassWeights multiplies the weights of the rows that have each label.
func (l KLRLearner[T]) ClassWeights(w map[int]float64) KLRLearner[T] {
	l.setup.Weights.Classes = cloneClassWeights(w)
	return l
}

// Balanced weighs the rows so that every class has the same total weight.
func (l KLRLearner[T]) Balanced() KLRLearner[T] {
	l.setup.Weights.Balanced = true
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l KLRLearner[T]) Preprocess(s Scaler[T]) KLRLearner[T] {
	l.setup.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l KLRLearner[T]) Context(ctx context.Context) KLRLearner[T] {
	l.setup.Watcher.Context = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l KLRLearner[T]) Progress(report func(done float64)) KLRLearner[T] {
	l.setup.Watcher.Report = report
	return l
}

// Fit trains on the points X with the labels y.
func (l KLRLearner[T]) Fit(X []T, y []int) *KLRModel[T] {
	m := &KLRModel[T]{}
	m.outcome = fit(l.setup.With(l.options), X, y)
	return m
}

// KLRModel is a fitted [KLR]. Its scores are log-probabilities, up to a constant
// for each point.
type KLRModel[T any] struct{ classifier[T] }

func klrResult(m *learn.Model) *learn.KLRResult { return m.Result.(*learn.KLRResult) }

// Proba returns a row of probabilities for each point, in the order of Classes.
func (m *KLRModel[T]) Proba(X []T) []Vec { return m.core().Proba(sample.Of(X)) }

// Objective returns the value of the objective at the model.
func (m *KLRModel[T]) Objective() float64 { return klrResult(m.core()).Objective }

// Gradient returns the objective's derivatives at the model: by the coefficients
// of each f in turn, then by the biases.
func (m *KLRModel[T]) Gradient() Vec { return cloneVec(klrResult(m.core()).Gradient) }

// History returns the objective, and the norm of its gradient in feature space,
// at the start and after each iteration.
func (m *KLRModel[T]) History() (objective, gradient []float64) {
	result := klrResult(m.core())
	return cloneVec(result.Objectives), cloneVec(result.GradientNorms)
}

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *KLRModel[T]) UnmarshalBinary(data []byte) error { return m.slot().unmarshal(data) }

func (m *KLRModel[T]) slot() slot {
	return slot{outcome: &m.outcome, point: reflect.TypeFor[T](), like: (*learn.KLRResult)(nil)}
}

// Softmax returns exp(sᵢ) / Σ exp(sⱼ), without overflow or underflow. It panics
// unless there are scores and all are finite.
func Softmax(scores Vec) Vec {
	require.AtLeast("the number of scores", len(scores), 1)
	require.Numbers("scores", scores)
	p := cloneVec(scores)
	num.Softmax(p)
	return p
}
