package kml

import (
	"context"
	"reflect"

	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// KMeans returns kernel k-means, which groups the points so as to minimise
// Σ ‖φ(xᵢ) − the mean of its cluster‖². It runs Lloyd's method from several
// k-means++ starts and keeps the best. By default it finds two clusters, from ten starts.
func KMeans[T any](k Kernel[T]) KMeansLearner[T] {
	options := learn.KMeans{Clusters: 2, Starts: 10}
	return KMeansLearner[T]{setup: setupFor(k.anyKernel), options: options}
}

// KMeansLearner is made by [KMeans]. Each option returns a copy.
type KMeansLearner[T any] struct {
	setup   learn.Setup
	options learn.KMeans
}

// Name returns a short description, with the kernel's name.
func (l KMeansLearner[T]) Name() string { return l.setup.With(l.options).Name() }

// String returns the learner's name.
func (l KMeansLearner[T]) String() string { return l.Name() }

// Clusters sets the number of clusters.
func (l KMeansLearner[T]) Clusters(n int) KMeansLearner[T] {
	l.options.Clusters = n
	return l
}

// Starts sets the number of random starts.
func (l KMeansLearner[T]) Starts(n int) KMeansLearner[T] {
	l.options.Starts = n
	return l
}

// Seed sets the seed of the learner's random choices. The default is 0.
func (l KMeansLearner[T]) Seed(seed int64) KMeansLearner[T] {
	l.options.Seed = seed
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l KMeansLearner[T]) Preprocess(s Scaler[T]) KMeansLearner[T] {
	l.setup.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l KMeansLearner[T]) Context(ctx context.Context) KMeansLearner[T] {
	l.setup.Watcher.Context = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l KMeansLearner[T]) Progress(report func(done float64)) KMeansLearner[T] {
	l.setup.Watcher.Report = report
	return l
}

// Fit clusters the points X.
func (l KMeansLearner[T]) Fit(X []T) *KMeansModel[T] {
	m := &KMeansModel[T]{}
	m.outcome = fit(l.setup.With(l.options), X, nil)
	return m
}

// KMeansModel is a fitted [KMeans]. Clusters are numbered from 0, in the order of
// their first training rows.
type KMeansModel[T any] struct{ model[T] }

func kMeansResult(m *learn.Model) *learn.KMeansResult { return m.Result.(*learn.KMeansResult) }

// Labels returns the cluster of each training row.
func (m *KMeansModel[T]) Labels() []int { return cloneInts(kMeansResult(m.core()).Labels) }

// Predict returns the cluster whose mean is nearest to each point.
func (m *KMeansModel[T]) Predict(X []T) []int { return learn.Winners(m.core().Outputs(sample.Of(X))) }

// Inertia returns the sum that was minimised.
func (m *KMeansModel[T]) Inertia() float64 { return kMeansResult(m.core()).Inertia }

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *KMeansModel[T]) UnmarshalBinary(data []byte) error { return m.slot().unmarshal(data) }

func (m *KMeansModel[T]) slot() slot {
	return slot{outcome: &m.outcome, point: reflect.TypeFor[T](), like: (*learn.KMeansResult)(nil)}
}
