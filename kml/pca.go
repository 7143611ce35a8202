package kml

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// PCA returns kernel principal component analysis, which finds the directions of
// most variance in feature space. By default it finds two.
//
// A direction's sign is arbitrary, so it is fixed by a rule: the training row that
// lies farthest along it, the first if several do, gets a positive coordinate.
func PCA[T any](k Kernel[T]) PCALearner[T] {
	return PCALearner[T]{recipe{method: &pcaMethod, kernel: k.kernel, opt: options{Count: 2}}}
}

// PCALearner is made by [PCA]. Each option returns a copy.
type PCALearner[T any] struct{ recipe }

// Components sets the number of directions. Any beyond the rank of the centred
// Gram matrix have the eigenvalue 0, and give every point the coordinate 0.
func (l PCALearner[T]) Components(n int) PCALearner[T] {
	l.opt.Count = n
	return l
}

// Landmarks restricts the model to the span of m training rows drawn at random
// (Nyström's method). Time then grows linearly in the rows, and memory as m².
func (l PCALearner[T]) Landmarks(m int) PCALearner[T] {
	l.opt.Sketched, l.opt.Landmarks = true, m
	return l
}

// Seed sets the seed of the learner's random choices. The default is 0.
func (l PCALearner[T]) Seed(seed int64) PCALearner[T] {
	l.opt.Seed = seed
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l PCALearner[T]) Preprocess(s Scaler[T]) PCALearner[T] {
	l.opt.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l PCALearner[T]) Context(ctx context.Context) PCALearner[T] {
	l.watch.ctx = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l PCALearner[T]) Progress(report func(done float64)) PCALearner[T] {
	l.watch.progress = report
	return l
}

// Fit finds the directions of the points X.
func (l PCALearner[T]) Fit(X []T) *PCAModel[T] {
	return &PCAModel[T]{model[T]{outcome: l.fit(sample{X}, nil)}}
}

// PCAModel is a fitted [PCA].
type PCAModel[T any] struct{ model[T] }

// Transform returns each point's coordinates along the directions, measured from
// the training rows' mean.
func (m *PCAModel[T]) Transform(X []T) []Vec { return m.core().outputs(sample{X}) }

// Eigenvalues returns those of the centred Gram matrix that belong to the
// directions, descending. Each is the sum of the training rows' squared coordinates.
func (m *PCAModel[T]) Eigenvalues() []float64 { return slices.Clone(m.core().Eigenvalues) }

// Explained returns each direction's share of the total variance; with
// Landmarks, of the variance within their span.
func (m *PCAModel[T]) Explained() []float64 {
	shares := m.Eigenvalues()
	floats.Scale(1/max(m.core().Objective, 0x1p-1000), shares)
	return shares
}

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *PCAModel[T]) UnmarshalBinary(data []byte) error { return m.restore(data, m.kind(), nil) }

func (*PCAModel[T]) kind() string { return modelPCA }
