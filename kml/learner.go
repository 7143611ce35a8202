package kml

import (
	"maps"
	"reflect"

	"github.com/kernelbook/kernelbook/internal/methods/fitcache"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/selection"
)

// Learner is a way to learn labels (Y = int) or targets (Y = float64) for points
// of type T. It lets different learners share a slice and go to [Fit] and
// [CrossValidate]. Only this package can implement it; [NewLearner] wraps one of your own.
type Learner[T, Y any] interface {
	// Name returns a short description, such as "SVM(RBF(1)), C = 10".
	Name() string
	// plan's arguments only let the compiler infer T and Y.
	plan(T, Y) learn.Learner
}

// Fit fits any learner. A learner's own Fit returns the model's own type. The model of a
// [Search] is that of its best setting.
func Fit[T, Y any](l Learner[T, Y], X []T, y []Y) Model[T, Y] {
	learner := learnerOf(l)
	f := fitAny(learner, X, y)
	if !learner.IsBuiltIn() && !f.isBuiltIn() {
		return &CustomModel[T, Y]{fitted: f}
	}
	o := f.builtIn()
	m, isClassifier := any(classifier[T]{affine{o}}).(Model[T, Y])
	if isClassifier {
		return m
	}
	return any(regressor[T]{affine{o}}).(Model[T, Y])
}

func learnerOf[T, Y any](l Learner[T, Y]) selection.Learner {
	if l == nil {
		return selection.Learner{}
	}
	var x T
	var y Y
	return learnerFrom(l, l.plan(x, y))
}

// learnerFrom takes a public learner and its plan.
func learnerFrom(public any, plan learn.Learner) selection.Learner {
	l := selection.From(plan)
	_, hasOption := reflect.TypeOf(public).MethodByName("Balanced")
	l.CanBalance = l.CanBalance || hasOption
	return l
}

func learnersOf[T, Y any](list []Learner[T, Y]) (learners []selection.Learner) {
	for _, l := range list {
		learners = append(learners, learnerOf(l))
	}
	return learners
}

// setupFor starts the part of a learner that is not particular to its method.
func setupFor(k anyKernel) learn.Setup { return learn.Setup{Kernel: k.root, KernelErr: k.Err()} }

// fit is every learner's Fit. X is a []T, and y is []int, []float64, or nil for no labels.
func fit(l learn.Learner, X, y any) outcome {
	return tryModel(func() *learn.Model { return fitcache.Fit(l, sample.Of(X), y) })
}

func cloneClassWeights(w map[int]float64) map[int]float64 { return maps.Clone(w) }
