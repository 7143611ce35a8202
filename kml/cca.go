package kml

import (
	"context"
	"reflect"

	"github.com/kernelbook/kernelbook/internal/methods/fitcache"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// CCA returns kernel canonical correlation analysis, which finds what two views of the
// same things share. The views may have different types of point. For pairs (aᵢ, bᵢ), its
// first component is the functions f and g, each less its mean, that maximise
//
//	Σ f(aᵢ)g(bᵢ) / √((Σ f(aᵢ)² + λ‖f‖²)(Σ g(bᵢ)² + λ‖g‖²)).
//
// Each later one does so among functions that are orthogonal to those before, in the inner
// products of the denominator. With linear kernels and a small λ this is classical CCA.
// By default it finds two components, with λ = 1.
func CCA[A, B any](first Kernel[A], second Kernel[B]) CCALearner[A, B] {
	options := learn.CCA{Components: 2, Lambda: 1}
	return CCALearner[A, B]{setup: setupForViews(first.anyKernel, second.anyKernel), options: options}
}

func setupForViews(first, second anyKernel) learn.Setup {
	return setupFor(tryKernel(func() *kernel.Kernel { return kernel.Tensor(first.core(), second.core()) }))
}

// CCALearner is made by [CCA]. Each option returns a copy.
type CCALearner[A, B any] struct {
	_       [0]func()
	setup   learn.Setup
	options learn.CCA
}

// Name returns a short description, with the kernels' names.
func (l CCALearner[A, B]) Name() string { return l.setup.With(l.options).Name() }

// String returns the learner's name.
func (l CCALearner[A, B]) String() string { return l.Name() }

// Components sets the number of pairs of functions. Any beyond those that the views share
// have the correlation 0, and give every point the coordinate 0.
func (l CCALearner[A, B]) Components(n int) CCALearner[A, B] {
	l.options.Components = n
	return l
}

// Lambda sets λ > 0. With a flexible kernel and too small a λ, any two views seem
// perfectly correlated, so check the correlations on pairs that were held out.
func (l CCALearner[A, B]) Lambda(λ float64) CCALearner[A, B] {
	l.options.Lambda = λ
	return l
}

// Preprocess has Fit learn a scaling of each view and store it in the model. The zero
// value, such as kml.Scaler[string]{}, leaves a view as it is.
func (l CCALearner[A, B]) Preprocess(first Scaler[A], second Scaler[B]) CCALearner[A, B] {
	l.options.Scalers = [2]learn.Scaler{first.scaler, second.scaler}
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l CCALearner[A, B]) Context(ctx context.Context) CCALearner[A, B] {
	l.setup.Watcher.Context = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l CCALearner[A, B]) Progress(report func(done float64)) CCALearner[A, B] {
	l.setup.Watcher.Report = report
	return l
}

// Fit finds the components of the pairs (X[i], Z[i]).
func (l CCALearner[A, B]) Fit(X []A, Z []B) *CCAModel[A, B] {
	return &CCAModel[A, B]{outcome: fitViews(l.setup.With(l.options), reflect.TypeFor[Pair[A, B]](), X, Z)}
}

func fitViews(l learn.Learner, pair reflect.Type, X, Z any) outcome {
	return tryModel(func() *learn.Model { return fitcache.Fit(l, sample.Zip(pair, sample.Of(X), sample.Of(Z)), nil) })
}

// CCAModel is a fitted [CCA]. Over the training rows, each coordinate has mean 0 and
// variance 1, dividing by n − 1. The row that lies farthest along a component in the
// first view gets a positive coordinate.
type CCAModel[A, B any] struct {
	_ [0]func()
	outcome
}

func ccaResult(m *learn.Model) *learn.CCAResult { return m.Result.(*learn.CCAResult) }

func transformView(m *learn.Model, view int, X any) []Vec {
	return ccaResult(m).Transform(m, view, sample.Of(X))
}

// Correlations returns Pearson's correlation of each component's two coordinates, over
// the training pairs. The components are in the order of the regularised objective, so
// with a large λ the correlations need not descend.
func (m *CCAModel[A, B]) Correlations() []float64 { return cloneVec(ccaResult(m.core()).Correlations) }

// TransformFirst returns the coordinates of points of the first view, one a component.
func (m *CCAModel[A, B]) TransformFirst(X []A) []Vec { return transformView(m.core(), 0, X) }

// TransformSecond returns the coordinates of points of the second view, one a component.
func (m *CCAModel[A, B]) TransformSecond(Z []B) []Vec { return transformView(m.core(), 1, Z) }

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *CCAModel[A, B]) UnmarshalBinary(data []byte) error { return m.slot().unmarshal(data) }

func (m *CCAModel[A, B]) slot() slot {
	return slot{outcome: &m.outcome, point: reflect.TypeFor[Pair[A, B]](), like: (*learn.CCAResult)(nil)}
}
