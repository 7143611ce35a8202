package kml

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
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
	return SVMLearner[T]{recipe{method: &svmMethod, kernel: k.kernel, opt: solverDefaults(1)}}
}

// SVMLearner is made by [SVM]. Each option returns a copy.
type SVMLearner[T any] struct{ recipe }

func (l SVMLearner[T]) plan(T, int) recipe { return l.recipe }

// C sets C, the price of a row's loss, and undoes HardMargin.
func (l SVMLearner[T]) C(c float64) SVMLearner[T] {
	l.opt.Regularizer, l.opt.Hard = c, false
	return l
}

// HardMargin allows no row inside the margin: C = ∞. Fit fails if the classes
// cannot be separated.
func (l SVMLearner[T]) HardMargin() SVMLearner[T] {
	l.opt.Hard = true
	return l
}

// Tol sets the solver's tolerance.
func (l SVMLearner[T]) Tol(ε float64) SVMLearner[T] {
	l.opt.Tol = ε
	return l
}

// MaxIterations makes Fit fail if the solver needs more steps. With 0 it picks a limit.
func (l SVMLearner[T]) MaxIterations(n int) SVMLearner[T] {
	l.opt.MaxIterations = n
	return l
}

// CacheSize bounds the memory for kernel values, but for some 50 MiB a core that
// the solver works in. The default is 512 MiB.
func (l SVMLearner[T]) CacheSize(mebibytes int) SVMLearner[T] {
	l.opt.CacheMiB = mebibytes
	return l
}

// Weights multiplies each row's loss by its weight. A row of weight 0 is left out.
func (l SVMLearner[T]) Weights(w []float64) SVMLearner[T] {
	l.opt.Weights = slices.Clone(w)
	return l
}

// ClassWeights multiplies the weights of the rows that have each label.
func (l SVMLearner[T]) ClassWeights(w map[int]float64) SVMLearner[T] {
	l.opt.ClassWeights = maps.Clone(w)
	return l
}

// Balanced weighs the rows so that every class has the same total weight.
func (l SVMLearner[T]) Balanced() SVMLearner[T] {
	l.opt.Balanced = true
	return l
}

// Calibrated has Fit also learn probabilities, from five more fits on parts of the data.
func (l SVMLearner[T]) Calibrated() SVMLearner[T] {
	l.opt.Calibrated = true
	return l
}

// Seed sets the seed of the learner's random choices. The default is 0.
func (l SVMLearner[T]) Seed(seed int64) SVMLearner[T] {
	l.opt.Seed = seed
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l SVMLearner[T]) Preprocess(s Scaler[T]) SVMLearner[T] {
	l.opt.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l SVMLearner[T]) Context(ctx context.Context) SVMLearner[T] {
	l.watch.ctx = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l SVMLearner[T]) Progress(report func(done float64)) SVMLearner[T] {
	l.watch.progress = report
	return l
}

// Fit trains on the points X with the labels y.
func (l SVMLearner[T]) Fit(X []T, y []int) *SVMModel[T] {
	return &SVMModel[T]{newClassifier[T](l.fit(sample{X}, y))}
}

// SVMModel is a fitted [SVM] or [NuSVM].
type SVMModel[T any] struct{ classifier[T] }

var _ Classifier[Vec] = (*SVMModel[Vec])(nil)

// Support returns the training rows that are support vectors, ascending.
func (m *SVMModel[T]) Support() []int { return slices.Clone(m.core().Support) }

// SupportVectors returns the points of those rows.
func (m *SVMModel[T]) SupportVectors() []T { return m.core().points.clone().list.([]T) }

// Alpha returns the multiplier αᵢ ≥ 0 of each training row, for two classes.
// Coef returns αᵢyᵢ.
func (m *SVMModel[T]) Alpha() Vec {
	α := m.core().binary("Alpha").byRow()
	each(math.Abs)(α)
	return α
}

func (o outcome) pair(what string) svmPair { return o.core().binary(what).Pairs[0] }

// Margin returns 1/‖w‖, the distance in feature space from the boundary to either
// margin, for two classes. It is +Inf if w = 0.
func (m *SVMModel[T]) Margin() float64 {
	p := m.pair("Margin")
	if p.Norm < 0 {
		failf("‖w‖² is negative, so %s is not positive semidefinite and there is no margin", m.Kernel().Name())
	}
	return 1 / p.Norm
}

// Primal returns the objective that [SVM] minimises, for two classes. With a hard
// margin, f and b are first scaled until every row is outside the margin.
func (m *SVMModel[T]) Primal() float64 { return m.pair("Primal").Primal }

// Dual returns Σαᵢ − ½ Σ αᵢαⱼyᵢyⱼ k(xᵢ, xⱼ), for two classes. Gap is Primal − Dual.
func (m *SVMModel[T]) Dual() float64 { return m.pair("Dual").Dual }

// KKT returns how far a model of two classes is from the optimality conditions.
func (m *SVMModel[T]) KKT() KKT { return m.pair("KKT").KKT }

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
	var o outcome
	o.err = Try(func() { o.fitted = m.core().onePair(min(a, b), max(a, b)) })
	return &SVMModel[T]{newClassifier[T](o)}
}

// Proba returns a row of probabilities for each point, in the order of Classes:
// Platt's sigmoid of each decision, coupled by the second method of Wu, Lin and
// Weng (2004). The learner must have been Calibrated. Near a boundary the likeliest
// class may differ from Predict's.
func (m *SVMModel[T]) Proba(X []T) []Vec { return m.core().proba(sample{X}) }

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *SVMModel[T]) UnmarshalBinary(data []byte) error { return m.restore(data, m.kind(), nil) }

func (*SVMModel[T]) kind() string { return modelSVM }
