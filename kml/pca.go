package kml

import (
	"context"
	"reflect"

	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// PCA returns kernel principal component analysis, which finds the directions of
// most variance in feature space. By default it finds two.
//
// A direction's sign is arbitrary, so it is fixed by a rule: the training row that
// lies farthest along it, the first if several do, gets a positive coordinate.
func PCA[T any](k Kernel[T]) PCALearner[T] {
	options := learn.PCA{Components: 2}
	return PCALearner[T]{setup: setupFor(k.anyKernel), options: options}
}

// PCALearner is made by [PCA]. Each option returns a copy.
type PCALearner[T any] struct {
	setup   learn.Setup
	options learn.PCA
}

// Name returns a short description, with the kernel's name.
func (l PCALearner[T]) Name() string { return l.setup.With(l.options).Name() }

// String returns the learner's name.
func (l PCALearner[T]) String() string { return l.Name() }

// Components sets the number of directions. Any beyond the rank of the centred
// Gram matrix have the eigenvalue 0, and give every point the coordinate 0.
func (l PCALearner[T]) Components(n int) PCALearner[T] {
	l.options.Components = n
	return l
}

// Landmarks restricts the model to the span of m training rows drawn at random
// (Nyström's method). Time then grows linearly in the rows, and memory as m².
func (l PCALearner[T]) Landmarks(m int) PCALearner[T] {
	l.options.Landmarks.Use = true
	l.options.Landmarks.Count = m
	return l
}

// Seed sets the seed of the learner's random choices. The default is 0.
func (l PCALearner[T]) Seed(seed int64) PCALearner[T] {
	l.options.Landmarks.Seed = seed
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l PCALearner[T]) Preprocess(s Scaler[T]) PCALearner[T] {
	l.setup.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l PCALearner[T]) Context(ctx context.Context) PCALearner[T] {
	l.setup.Watcher.Context = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l PCALearner[T]) Progress(report func(done float64)) PCALearner[T] {
	l.setup.Watcher.Report = report
	return l
}

// Fit finds the directions of the points X.
func (l PCALearner[T]) Fit(X []T) *PCAModel[T] {
	m := &PCAModel[T]{}
	m.outcome = fit(l.setup.With(l.options), X, nil)
	return m
}

// PCAModel is a fitted [PCA].
type PCAModel[T any] struct{ model[T] }

func pcaResult(m *learn.Model) *learn.PCAResult { return m.Result.(*learn.PCAResult) }

// Transform returns each point's coordinates along the directions, measured from
// the training rows' mean.
func (m *PCAModel[T]) Transform(X []T) []Vec { return m.core().Outputs(sample.Of(X)) }

// InverseTransform returns a pre-image for each row of coordinates: a point, in the units
// of the training rows, whose features are as near as possible to what those stand for.
//
// For [Linear] it is exact. For [RBF] and [RBFGamma] it is the fixed point of Mika and others
// (1999), a local optimum that is reached from the best training row. These kernels may have
// Scale, [LengthScales] and Preprocess; with any other it panics. With Landmarks, only they
// make up the pre-image, and the kernel must not be Linear.
func (m *PCAModel[T]) InverseTransform(coordinates []Vec) []T {
	return pcaResult(m.core()).PreImages(m.core(), coordinates).List.([]T)
}

// Denoise returns InverseTransform(Transform(X)), which keeps of each point only what the
// directions explain. RBF needs many more components for this than Linear does.
func (m *PCAModel[T]) Denoise(X []T) []T {
	return pcaResult(m.core()).Denoise(m.core(), sample.Of(X)).List.([]T)
}

// Eigenvalues returns those of the centred Gram matrix that belong to the
// directions, descending. Each is the sum of the training rows' squared coordinates.
func (m *PCAModel[T]) Eigenvalues() []float64 { return cloneVec(pcaResult(m.core()).Eigenvalues) }

// Explained returns each direction's share of the total variance; with
// Landmarks, of the variance within their span.
func (m *PCAModel[T]) Explained() []float64 { return pcaResult(m.core()).Explained() }

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *PCAModel[T]) UnmarshalBinary(data []byte) error { return m.slot().unmarshal(data) }

func (m *PCAModel[T]) slot() slot {
	return slot{outcome: &m.outcome, point: reflect.TypeFor[T](), like: (*learn.PCAResult)(nil)}
}
