package kml

import (
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// Scaler is a way to scale the features of points of type T. Give it to a
// learner's Preprocess, which learns it from the training rows alone and stores
// it in the model. The zero value leaves points as they are.
type Scaler[T any] struct {
	_      [0]func()
	scaler learn.Scaler
}

// Standardize returns the scaler that gives each feature mean 0 and standard
// deviation 1, dividing by n as scikit-learn does. A constant feature becomes 0.
func Standardize() Scaler[Vec] { return Scaler[Vec]{scaler: learn.Scaler{Standardize: true}} }

// MinMax returns the scaler that maps each feature's range onto [lo, hi]. A
// constant feature becomes lo.
func MinMax(lo, hi float64) Scaler[Vec] {
	return Scaler[Vec]{scaler: learn.Scaler{MinMax: true, Lo: lo, Hi: hi}}
}

// Apply returns X scaled as learnt from train, for work outside a learner. It
// panics if a point is invalid.
func (s Scaler[T]) Apply(train, X []T) []T {
	return s.scaler.Apply(sample.Of(train), sample.Of(X)).List.([]T)
}
