package kml

import (
	"reflect"

	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// NewSums starts a regression on more rows than memory holds. The model will lie in the span of the
// landmarks, which may be any points, such as a sample of the rows.
//
//	sums := kml.NewSums(k, landmarks)
//	for X, t := range blocks {
//		sums = sums.Add(X, t)
//	}
//	model := sums.Ridge(0.1)
func NewSums[T any](k Kernel[T], landmarks []T) *SumsModel[T] {
	return &SumsModel[T]{model[T]{newSums(k.anyKernel, landmarks)}}
}

func newSums(k anyKernel, landmarks any) outcome {
	return tryModel(func() *learn.Model { return learn.NewSums(k.core(), sample.Of(landmarks)) })
}

// SumsModel holds all that [Ridge] and the sparse [GP] need to know of some rows, in about m²/2 numbers for
// m landmarks. It never changes, and the first error sticks. [Save] and [Load] take it, so that the sums of
// separate shards can be merged.
type SumsModel[T any] struct{ model[T] }

// Add returns the sums with more rows.
func (s *SumsModel[T]) Add(X []T, t Vec) *SumsModel[T] {
	return &SumsModel[T]{model[T]{addToSums(s.outcome, X, t)}}
}

func addToSums(sums outcome, X any, t Vec) outcome {
	return tryModel(func() *learn.Model { return learn.AddToSums(sums.core(), sample.Of(X), t) })
}

// Merge returns the sums over the rows of both, which must have the same kernel and landmarks.
// Either may be nil, for no rows. It cannot tell that a shard comes twice, so check Len at the end.
func (s *SumsModel[T]) Merge(other *SumsModel[T]) *SumsModel[T] {
	if s == nil {
		return other
	}
	if other == nil {
		return s
	}
	return &SumsModel[T]{model[T]{mergeSums(s.outcome, other.outcome)}}
}

func mergeSums(a, b outcome) outcome {
	return tryModel(func() *learn.Model { return learn.MergeSums(a.core(), b.core()) })
}

// Len returns the number of rows that have been added.
func (s *SumsModel[T]) Len() int { return s.core().Result.(*learn.SumsResult).Count }

// Ridge returns the model that [Ridge] with these landmarks fits to all the rows.
func (s *SumsModel[T]) Ridge(λ float64) *RidgeModel[T] {
	m := &RidgeModel[T]{}
	m.outcome = fitSums(s.outcome, learn.RidgeOfSums, λ)
	return m
}

// GP returns the model that [GP] with these landmarks and this variance of the noise fits to all the
// rows. Its prior mean is 0.
func (s *SumsModel[T]) GP(noise float64) *GPModel[T] {
	m := &GPModel[T]{}
	m.outcome = fitSums(s.outcome, learn.GPOfSums, noise)
	return m
}

func fitSums(sums outcome, fit func(*learn.Model, float64) *learn.Model, regularizer float64) outcome {
	return tryModel(func() *learn.Model { return fit(sums.core(), regularizer) })
}

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (s *SumsModel[T]) UnmarshalBinary(data []byte) error { return s.slot().unmarshal(data) }

func (s *SumsModel[T]) slot() slot {
	return slot{outcome: &s.outcome, point: reflect.TypeFor[T](), like: (*learn.SumsResult)(nil)}
}
