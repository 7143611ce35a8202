package kml

import (
	"slices"
)

// Model is a fitted [Learner]. Only this package can implement it.
type Model[T, Y any] interface {
	// Predict returns a label or a target for each point.
	Predict(X []T) []Y
	// Err returns the error that stopped the fit.
	Err() error
	core() *fitted
}

// Classifier is a model of labels. Only this package can implement it.
type Classifier[T any] interface {
	// Predict returns the class with the highest score for each point.
	Predict(X []T) []int
	// Scores returns a row for each point, with one column a class, in the order of Classes.
	Scores(X []T) []Vec
	// Classes returns the labels, ascending.
	Classes() []int
	// Accuracy returns the share of the points whose label is predicted.
	Accuracy(X []T, y []int) float64
	// Err returns the error that stopped the fit.
	Err() error
	core() *fitted
}

// outcome is a model, or the reason why there is none.
type outcome struct {
	fitted *fitted
	err    error
}

// Err returns the error that stopped the fit. If there is one, every method that
// returns plain numbers panics with it.
func (o outcome) Err() error {
	if o.fitted == nil && o.err == nil {
		return errorf("the model is a zero value; get one from a learner's Fit or from Load")
	}
	return o.err
}

func (o outcome) core() *fitted {
	raise(o.Err())
	return o.fitted
}

// Iterations returns the number of steps that the solver took; 0 for a direct method.
func (o outcome) Iterations() int { return o.core().Iterations }

// Gap returns how far the objective may still be from its optimum: the duality
// gap of a support vector machine, Newton's estimate for KLR, and otherwise 0.
func (o outcome) Gap() float64 { return o.core().Gap }

// Summary describes the model.
func (o outcome) Summary() Summary { return o.core().summary() }

// String lays the summary out for a terminal, or gives the error.
func (o outcome) String() string { return describe(o.Summary) }

// model is what all models of points of type T have.
type model[T any] struct {
	_ [0]func()
	outcome
}

// Kernel returns the model's kernel, including any scaling that was learnt.
func (m model[T]) Kernel() Kernel[T] {
	return newKernel[T](func() *expr { return m.core().basis.kernel })
}

// affineModel is a model that is f(x) + b.
type affineModel[T any] struct{ model[T] }

// Function returns f, in the model f(x) + b. A classifier must have two classes.
func (m affineModel[T]) Function() *Function[T] {
	return newFunction[T](func() function { return m.core().binary("Function").function(0) })
}

// Bias returns b, in the model f(x) + b. A classifier must have two classes.
func (m affineModel[T]) Bias() float64 { return m.core().binary("Bias").Terms[0].Bias }

// Coef returns the signed coefficient in f of each training row. A classifier
// must have two classes.
func (m affineModel[T]) Coef() Vec { return m.core().binary("Coef").byRow() }

func newAffine[T any](o outcome) affineModel[T] { return affineModel[T]{model[T]{outcome: o}} }

type classifier[T any] struct{ affineModel[T] }

func newClassifier[T any](o outcome) classifier[T] { return classifier[T]{newAffine[T](o)} }

// Predict returns the class with the highest score for each point.
func (m classifier[T]) Predict(X []T) []int { return m.core().predict(sample{X}) }

// Scores returns a row for each point, with one column a class, in the order of Classes.
func (m classifier[T]) Scores(X []T) []Vec { return m.core().scores(sample{X}) }

// Classes returns the labels, ascending.
func (m classifier[T]) Classes() []int { return slices.Clone(m.core().Classes) }

// Accuracy returns the share of the points whose label is predicted.
func (m classifier[T]) Accuracy(X []T, y []int) float64 { return Accuracy(y, m.Predict(X)) }

// Decision returns f(x) + b for each point, positive for the larger of two labels.
func (m classifier[T]) Decision(X []T) Vec { return m.core().binary("Decision").output(sample{X}) }

type regressor[T any] struct{ affineModel[T] }

func newRegressor[T any](o outcome) regressor[T] { return regressor[T]{newAffine[T](o)} }

// Predict returns f(x) + b for each point.
func (m regressor[T]) Predict(X []T) Vec { return m.core().output(sample{X}) }

// R2 returns the share of the targets' variance that the predictions explain.
func (m regressor[T]) R2(X []T, t Vec) float64 { return R2(t, m.Predict(X)) }
