package kernel

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// Learns reports whether the kernel, or a part of it, has yet to learn something from training
// points. Its values then depend on those points, so folds cannot share them.
func (k *Kernel) Learns() bool {
	def, ok := k.def.(learning)
	if ok && !def.hasLearnt() {
		return true
	}
	return slices.ContainsFunc(k.spec.Parts, (*Kernel).Learns)
}

// Learn returns the kernel after it has learnt what it needs from X. That is k if it needs nothing.
func (k *Kernel) Learn(X sample.Sample) *Kernel {
	if !k.Learns() {
		return k
	}
	def, ok := k.def.(learning)
	if ok && !def.hasLearnt() {
		return def.learn(X)
	}
	s := k.spec
	s.Parts = nil
	for i, part := range k.spec.Parts {
		s.Parts = append(s.Parts, part.Learn(k.pointsOfPart(i, X)))
	}
	return Build(s)
}

// pointsOfPart returns the points that part i is given when the kernel is given X.
func (k *Kernel) pointsOfPart(i int, X sample.Sample) sample.Sample {
	switch def := k.def.(type) {
	case tensor:
		return X.Field(i)
	case interface {
		mapPoints(X sample.Sample) sample.Sample
	}:
		return def.mapPoints(X)
	}
	return X
}
