package kml

import (
	"context"
	"fmt"
	"reflect"

	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// SVM returns the support vector classifier, which minimises
//
//	½‖f‖² + C Σ wᵢ max(0, 1 − yᵢ(f(xᵢ) + b)),  yᵢ = ±1,
//
// as scikit-learn's SVC does. By default C = 1, and the solver stops when no pair
// of rows breaks the optimality conditions by more than Tol = 0.001.
//
// With more than two classes it trains a machine for each pair. A class's score
// is then its votes plus s/(3(|s| + 1)), s being the sum of its decisions, so tied
// votes go to the larger margin.
func SVM[T any](k Kernel[T]) SVMLearner[T] {
	options := learn.SVM{C: 1, Pairwise: learn.Pairwise{Solver: learn.DefaultSolver}}
	return SVMLearner[T]{setup: setupFor(k.anyKernel), options: options}
}

// SVMLearner is made by [SVM]. Each option returns a copy.
type SVMLearner[T any] struct {
	setup   learn.Setup
	options learn.SVM
}

func (l SVMLearner[T]) plan(T, int) learn.Learner { return l.setup.With(l.options) }

// Name returns a short description, with the kernel's name.
func (l SVMLearner[T]) Name() string { return l.setup.With(l.options).Name() }

// String returns the learner's name.
func (l SVMLearner[T]) String() string { return l.Name() }

// C sets C, the price of a row's loss, and undoes HardMargin.
func (l SVMLearner[T]) C(c float64) SVMLearner[T] {
	l.options.C = c
	l.options.HardMargin = false
	return l
}

// HardMargin allows no row inside the margin: C = ∞. Fit fails if the classes
// cannot be separated.
func (l SVMLearner[T]) HardMargin() SVMLearner[T] {
	l.options.HardMargin = true
	return l
}

// Tol sets the solver's tolerance.
func (l SVMLearner[T]) Tol(ε float64) SVMLearner[T] {
	l.options.Tol = ε
	return l
}

// MaxIterations makes Fit fail if the solver needs more steps. With 0 it picks a limit.
func (l SVMLearner[T]) MaxIterations(n int) SVMLearner[T] {
	l.options.MaxIterations = n
	return l
}

// CacheSize bounds the memory for kernel values, but for some 50 MiB a core that
// the solver works in. The default is 512 MiB.
func (l SVMLearner[T]) CacheSize(mebibytes int) SVMLearner[T] {
	l.options.CacheSize = mebibytes
	return l
}

// Weights multiplies each row's loss by its weight. A row of weight 0 is left out.
func (l SVMLearner[T]) Weights(w []float64) SVMLearner[T] {
	l.setup.Weights.Rows = cloneVec(w)
	return l
}

// ClassWeights multiplies the weights of the rows that have each label.
func (l SVMLearner[T]) ClassWeights(w map[int]float64) SVMLearner[T] {
	l.setup.Weights.Classes = cloneClassWeights(w)
	return l
}

// Balanced weighs the rows so that every class has the same total weight.
func (l SVMLearner[T]) Balanced() SVMLearner[T] {
	l.setup.Weights.Balanced = true
	return l
}

// Calibrated has Fit also learn probabilities, from five more fits on parts of the data.
func (l SVMLearner[T]) Calibrated() SVMLearner[T] {
	l.options.Calibrated = true
	return l
}

// Seed sets the seed of the learner's random choices. The default is 0.
func (l SVMLearner[T]) Seed(seed int64) SVMLearner[T] {
	l.options.Seed = seed
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l SVMLearner[T]) Preprocess(s Scaler[T]) SVMLearner[T] {
	l.setup.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l SVMLearner[T]) Context(ctx context.Context) SVMLearner[T] {
	l.setup.Watcher.Context = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l SVMLearner[T]) Progress(report func(done float64)) SVMLearner[T] {
	l.setup.Watcher.Report = report
	return l
}

// Fit trains on the points X with the labels y.
func (l SVMLearner[T]) Fit(X []T, y []int) *SVMModel[T] {
	m := &SVMModel[T]{}
	m.outcome = fit(l.setup.With(l.options), X, y)
	return m
}

// SVMModel is a fitted [SVM] or [NuSVM].
type SVMModel[T any] struct{ classifier[T] }

func svmResult(m *learn.Model) *learn.SVMResult { return m.Result.(*learn.SVMResult) }

// onlyPair returns the machine of a model of two classes, which what needs.
func onlyPair(m *learn.Model, what string) *learn.SVMPair { return &svmResult(m.OfTwo(what)).Pairs[0] }

// Support returns the training rows that are support vectors, ascending.
func (m *SVMModel[T]) Support() []int { return cloneInts(m.core().Support) }

// SupportVectors returns the points of those rows.
func (m *SVMModel[T]) SupportVectors() []T { return m.core().Points.Clone().List.([]T) }

// Alpha returns the multiplier αᵢ ≥ 0 of each training row, for two classes.
// Coef returns αᵢyᵢ.
func (m *SVMModel[T]) Alpha() Vec { return svmResult(m.core()).Alpha(m.core()) }

// Margin returns 1/‖w‖, the distance in feature space from the boundary to either
// margin, for two classes. It is +Inf if w = 0.
func (m *SVMModel[T]) Margin() float64 { return svmResult(m.core()).Margin(m.core()) }

// Primal returns the objective that [SVM] minimises, for two classes. With a hard
// margin, f and b are first scaled until every row is outside the margin.
func (m *SVMModel[T]) Primal() float64 { return onlyPair(m.core(), "Primal").Primal }

// Dual returns Σαᵢ − ½ Σ αᵢαⱼyᵢyⱼ k(xᵢ, xⱼ), for two classes. Gap is Primal − Dual.
func (m *SVMModel[T]) Dual() float64 { return onlyPair(m.core(), "Dual").Dual }

// KKT returns how far a model of two classes is from the optimality conditions.
func (m *SVMModel[T]) KKT() KKT {
	pair := onlyPair(m.core(), "KKT")
	return KKT{Balance: pair.Balance, Feasibility: pair.Feasibility, Slackness: pair.Slackness}
}

// KKT holds the residuals of the Karush–Kuhn–Tucker conditions, all 0 at the
// optimum. mᵢ stands for yᵢ(f(xᵢ) + b).
type KKT struct {
	_           [0]func()
	Balance     float64 // |Σ αᵢyᵢ|
	Feasibility float64 // the largest 1 − mᵢ of a row whose αᵢ is below its bound
	Slackness   float64 // the largest mᵢ − 1 of a row whose αᵢ is above 0
}

// String names the three residuals.
func (r KKT) String() string {
	return fmt.Sprintf("balance %.2g, feasibility %.2g, slackness %.2g", r.Balance, r.Feasibility, r.Slackness)
}

// Binary returns the machine that tells the labels a and b apart. Its decision
// is positive for the larger, and its rows are those of the whole training set.
func (m *SVMModel[T]) Binary(a, b int) *SVMModel[T] {
	one := &SVMModel[T]{}
	one.outcome = tryModel(func() *learn.Model { return svmResult(m.core()).Binary(m.core(), min(a, b), max(a, b)) })
	return one
}

// Proba returns a row of probabilities for each point, in the order of Classes:
// Platt's sigmoid of each decision, coupled by the second method of Wu, Lin and
// Weng (2004). The learner must have been Calibrated. Near a boundary the likeliest
// class may differ from Predict's.
func (m *SVMModel[T]) Proba(X []T) []Vec { return m.core().Proba(sample.Of(X)) }

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *SVMModel[T]) UnmarshalBinary(data []byte) error { return m.slot().unmarshal(data) }

func (m *SVMModel[T]) slot() slot {
	return slot{outcome: &m.outcome, point: reflect.TypeFor[T](), like: (*learn.SVMResult)(nil)}
}
