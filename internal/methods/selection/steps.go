package selection

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// Step is a transformation of the points that is learnt from the training rows.
type Step struct {
	Named
	Retypes bool // its points are of another type than those that it is given
	// Learn takes a []T, and returns a function from a []T to a []U.
	Learn func(X any, f Fitting) (transform func(X any) any, err error)
}

// transform is a step that has been learnt.
type transform = func(X sample.Sample) sample.Sample

// After returns the learner with a step before any that it has.
func (l Learner) After(step Step) Learner {
	l.Steps = slices.Concat([]Step{step}, l.Steps)
	return l
}

func stepNames(steps []Step) string {
	names := ""
	for _, step := range steps {
		names += step.name() + " → "
	}
	return names
}

func (s Step) check() { require.Function("NewStep", s.Learn == nil) }

// learnSteps learns each step from what the last one gives. It returns them, and the points after all of them.
func (l Learner) learnSteps(X sample.Sample, y any, poll linalg.Poll) ([]transform, sample.Sample) {
	var transforms []transform
	for _, step := range l.Steps {
		poll(0)
		learnt := step.learn(l.Setup, X, y)
		transforms = append(transforms, learnt)
		X = learnt(X)
	}
	return transforms, X
}

// learn hands the user's functions copies of the points, which they may then change in place.
func (s Step) learn(setup learn.Setup, X sample.Sample, y any) transform {
	apply, err := s.Learn(X.Clone().List, s.fitting(setup, y))
	s.failIf(err)
	if apply == nil {
		fail.Now("%s returned neither a function nor an error; return one of them", s.Name)
	}
	return func(X sample.Sample) sample.Sample {
		Z := sample.Of(apply(X.Clone().List))
		if Z.Len() != X.Len() {
			fail.Now("%s turned %s into %d; a step must return one point for each that it is given",
				s.Name, words.Count(X.Len(), "point"), Z.Len())
		}
		return Z
	}
}

func applyAll(transforms []transform, X sample.Sample) sample.Sample {
	for _, apply := range transforms {
		X = apply(X)
	}
	return X
}
