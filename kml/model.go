package kml

import (
	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/modelfile"
	"github.com/kernelbook/kernelbook/internal/methods/rkhs"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// Model is a fitted [Learner]. Only this package can implement it.
type Model[T, Y any] interface {
	// Predict returns a label or a target for each point.
	Predict(X []T) []Y
	// Err returns the error that stopped the fit.
	Err() error
	core() *learn.Model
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
	core() *learn.Model
}

// The public models embed one of the types below. The compiler writes a wrapper for each promoted
// method of each generic type in every cell, so no generic type here embeds another.

// outcome is a model, or the reason why there is none.
type outcome struct {
	_      [0]func()
	fitted *learn.Model
	err    error
}

func tryModel(build func() *learn.Model) (o outcome) {
	o.err = Try(func() { o.fitted = build() })
	return o
}

// Err returns the error that stopped the fit. If there is one, every method that
// returns plain numbers panics with it.
func (o outcome) Err() error {
	if o.fitted == nil && o.err == nil {
		return fail.Errorf("the model is a zero value; get one from a learner's Fit or from Load")
	}
	return o.err
}

func (o outcome) core() *learn.Model {
	fail.If(o.Err())
	return o.fitted
}

// Iterations returns the number of steps that the solver took; 0 for a direct method.
func (o outcome) Iterations() int { return o.core().Iterations }

// Gap returns how far the objective may still be from its optimum: the duality
// gap of a support vector machine, Newton's estimate for KLR, and otherwise 0.
func (o outcome) Gap() float64 { return o.core().Gap }

// Summary describes the model.
func (o outcome) Summary() Summary { return Summary{Title: o.core().Learner, Rows: o.core().Summary()} }

// String lays the summary out for a terminal, or gives the error.
func (o outcome) String() string { return describe(o.Summary) }

// MarshalBinary returns what [Save] writes.
func (o outcome) MarshalBinary() (data []byte, err error) {
	err = Try(func() { data = modelfile.Encode(o.core()) })
	return data, err
}

func kernelOf(o outcome) anyKernel {
	return tryKernel(func() *kernel.Kernel { return o.core().Basis.Kernel })
}

func functionOf(o outcome) *anyFunction {
	return tryFunction(func() *rkhs.Function { return o.core().OfTwo("Function").Function(0) })
}

// model is a model that is neither a classifier nor a regressor.
type model[T any] struct{ outcome }

// Kernel returns the model's kernel, including any scaling that was learnt.
func (m model[T]) Kernel() Kernel[T] { return Kernel[T]{anyKernel: kernelOf(m.outcome)} }

// affine is a model that is f(x) + b.
type affine struct{ outcome }

// Bias returns b, in the model f(x) + b. A classifier must have two classes.
func (m affine) Bias() float64 { return m.core().OfTwo("Bias").Terms[0].Bias }

// Coef returns the signed coefficient in f of each training row. A classifier
// must have two classes.
func (m affine) Coef() Vec { return m.core().OfTwo("Coef").CoefByRow() }

// classifier is a model whose Result is a learn.Scorer.
type classifier[T any] struct{ affine }

// Kernel returns the model's kernel, including any scaling that was learnt.
func (m classifier[T]) Kernel() Kernel[T] { return Kernel[T]{anyKernel: kernelOf(m.outcome)} }

// Function returns f, in the model f(x) + b, for two classes.
func (m classifier[T]) Function() *Function[T] { return (*Function[T])(functionOf(m.outcome)) }

// Predict returns the class with the highest score for each point.
func (m classifier[T]) Predict(X []T) []int { return m.core().Labels(sample.Of(X)) }

// Scores returns a row for each point, with one column a class, in the order of Classes.
func (m classifier[T]) Scores(X []T) []Vec { return m.core().Scores(sample.Of(X)) }

// Classes returns the labels, ascending.
func (m classifier[T]) Classes() []int { return cloneInts(m.core().Classes) }

// Accuracy returns the share of the points whose label is predicted.
func (m classifier[T]) Accuracy(X []T, y []int) float64 { return Accuracy(y, m.Predict(X)) }

// Decision returns f(x) + b for each point, positive for the larger of two labels.
func (m classifier[T]) Decision(X []T) Vec { return m.core().OfTwo("Decision").Output(sample.Of(X)) }

// regressor is a model whose one term is its prediction.
type regressor[T any] struct{ affine }

// Kernel returns the model's kernel, including any scaling that was learnt.
func (m regressor[T]) Kernel() Kernel[T] { return Kernel[T]{anyKernel: kernelOf(m.outcome)} }

// Function returns f, in the model f(x) + b.
func (m regressor[T]) Function() *Function[T] { return (*Function[T])(functionOf(m.outcome)) }

// Predict returns f(x) + b for each point.
func (m regressor[T]) Predict(X []T) Vec { return m.core().Output(sample.Of(X)) }

// R2 returns the share of the targets' variance that the predictions explain.
func (m regressor[T]) R2(X []T, t Vec) float64 { return R2(t, m.Predict(X)) }
