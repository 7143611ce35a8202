package kml

import (
	"context"
	"reflect"

	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// SpectralClustering returns the normalised spectral clustering of Ng, Jordan and Weiss
// (2002), which finds connected groups of any shape. The affinity A is the Gram matrix
// without its diagonal, and D holds its row sums. The rows of the leading eigenvectors of
// D^−½ A D^−½ are scaled to length 1, and k-means clusters them.
//
// The kernel need not be positive semidefinite, but must never be negative. Take a width
// near the distance between neighbours, far below [MedianHeuristic]. By default it finds
// two clusters, from ten starts.
func SpectralClustering[T any](k Kernel[T]) SpectralClusteringLearner[T] {
	options := learn.SpectralClustering{Clusters: 2, Starts: 10}
	return SpectralClusteringLearner[T]{setup: setupFor(k.anyKernel), options: options}
}

// SpectralClusteringLearner is made by [SpectralClustering]. Each option returns a copy.
type SpectralClusteringLearner[T any] struct {
	_       [0]func()
	setup   learn.Setup
	options learn.SpectralClustering
}

// Name returns a short description, with the kernel's name.
func (l SpectralClusteringLearner[T]) Name() string { return l.setup.With(l.options).Name() }

// String returns the learner's name.
func (l SpectralClusteringLearner[T]) String() string { return l.Name() }

// Clusters sets the number of clusters.
func (l SpectralClusteringLearner[T]) Clusters(n int) SpectralClusteringLearner[T] {
	l.options.Clusters = n
	return l
}

// Starts sets the number of random starts of k-means.
func (l SpectralClusteringLearner[T]) Starts(n int) SpectralClusteringLearner[T] {
	l.options.Starts = n
	return l
}

// Seed sets the seed of the learner's random choices. The default is 0.
func (l SpectralClusteringLearner[T]) Seed(seed int64) SpectralClusteringLearner[T] {
	l.options.Seed = seed
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l SpectralClusteringLearner[T]) Preprocess(s Scaler[T]) SpectralClusteringLearner[T] {
	l.setup.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l SpectralClusteringLearner[T]) Context(ctx context.Context) SpectralClusteringLearner[T] {
	l.setup.Watcher.Context = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l SpectralClusteringLearner[T]) Progress(report func(done float64)) SpectralClusteringLearner[T] {
	l.setup.Watcher.Report = report
	return l
}

// Fit clusters the points X.
func (l SpectralClusteringLearner[T]) Fit(X []T) *SpectralClusteringModel[T] {
	m := &SpectralClusteringModel[T]{}
	m.outcome = fit(l.setup.With(l.options), X, nil)
	return m
}

// SpectralClusteringModel is a fitted [SpectralClustering]. Clusters are numbered from 0,
// in the order of their first training rows.
type SpectralClusteringModel[T any] struct {
	_ [0]func()
	model[T]
}

func spectralResult(m *learn.Model) *learn.SpectralResult { return m.Result.(*learn.SpectralResult) }

// Labels returns the cluster of each training row.
func (m *SpectralClusteringModel[T]) Labels() []int {
	return cloneInts(spectralResult(m.core()).Labels)
}

// Predict returns the cluster whose centre is nearest to each point's Transform. A training
// row on a border may get another than its label, because it now counts as its own neighbour.
func (m *SpectralClusteringModel[T]) Predict(X []T) []int {
	return spectralResult(m.core()).Predict(m.core(), sample.Of(X))
}

// Transform returns each point's place in the embedding, a vector of length 1, by Nyström's
// extension of the eigenvectors. It panics if a point has a negative affinity to a training
// row, or none to any.
func (m *SpectralClusteringModel[T]) Transform(X []T) []Vec {
	return spectralResult(m.core()).Embed(m.core(), sample.Of(X))
}

// Eigenvalues returns the largest of D^−½ A D^−½, one a cluster, descending. Each
// well-separated group gives one near 1.
func (m *SpectralClusteringModel[T]) Eigenvalues() []float64 {
	return cloneVec(spectralResult(m.core()).Eigenvalues)
}

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *SpectralClusteringModel[T]) UnmarshalBinary(data []byte) error {
	return m.slot().unmarshal(data)
}

func (m *SpectralClusteringModel[T]) slot() slot {
	return slot{outcome: &m.outcome, point: reflect.TypeFor[T](), like: (*learn.SpectralResult)(nil)}
}
