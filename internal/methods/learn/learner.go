// Package learn holds the learners. Each is a Method, which is its options and its Fit, and a
// Result, which is what its models know beyond their terms. See svr.go for a short one.
//
// Learner.Train checks the data and prepares it as a Training. The Method returns a Solution:
// some terms over the training rows. Train keeps the rows that the terms use, and returns a Model.
//
// A fit tries the fast way first, and then checks its result. Bad input, and a result that
// rounding has spoilt, fail by package fail.
package learn

import (
	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/smo"
)

// Method is one kind of learner, with its options. It is a struct, used by value, whose fields are
// exported and hold only numbers, booleans and strings, or structs, slices and maps of them.
// The fit cache encodes every field.
type Method interface {
	// Traits describes the method to the code that all learners share.
	Traits() Traits
	// Check fails if an option is out of range, whatever the data.
	Check()
	// Fit solves the method's problem.
	Fit(t *Training) Solution
}

// Traits is what the shared code must know about a Method. Only Name is needed.
type Traits struct {
	Name    string // as in the API, such as "SVM"
	Setting string // the option worth showing beside the name, such as "C = 10"

	// ShiftInvariant says that moving the origin of feature space changes none of the model's
	// answers. Train then moves it into the data where that is more accurate: see kernel.Split.
	ShiftInvariant bool
	// UsesFeatures says that the method may turn from a linear kernel to its explicit features.
	UsesFeatures bool
	// NoTable says that a table of the kernel's values cannot stand in for the kernel, or
	// would cost more than it saves, so cross-validation must not share one between folds.
	NoTable bool
	// Unweighted says that a classifier or a regressor has no use for the rows' weights.
	Unweighted bool
}

// Regularized is a Method with one number that trades fit against smoothness, which a search can vary.
type Regularized interface {
	Method
	Regularizer() Regularizer
	WithRegularizer(value float64) Method
}

// Regularizer is such a number.
type Regularizer struct {
	Symbol  string // such as "C" or "λ"
	Value   float64
	Loosens bool // a larger value gives a rougher model
}

// String writes the regulariser as a Setting.
func (r Regularizer) String() string { return r.Symbol + " = " + words.Number(r.Value) }

// Setup is what every learner has beside its Method.
type Setup struct {
	Kernel    *kernel.Kernel // nil if there is a KernelErr, and in the zero value
	KernelErr error
	Scaler    Scaler
	Weights   Weights
	Watcher   progress.Watcher
}

// Learner is all that decides a fit, except the data.
type Learner struct {
	Setup
	Method Method
}

// With returns the learner that has this setup and the given method.
func (s Setup) With(method Method) Learner { return Learner{Setup: s, Method: method} }

func (l Learner) isZero() bool { return l.Kernel == nil && l.KernelErr == nil }

// Name returns a short description, such as "SVM(RBF(1)), C = 10".
func (l Learner) Name() string {
	if l.isZero() {
		return "no learner"
	}
	kernelName := "?"
	if l.Kernel != nil {
		kernelName = l.kernelName()
	}
	traits := l.Method.Traits()
	name := traits.Name + "(" + kernelName + ")"
	if traits.Setting != "" {
		name += ", " + traits.Setting
	}
	return name
}

// RequireValid fails if the learner is a zero value, or its kernel carries an error.
func (l Learner) RequireValid() {
	if l.isZero() {
		fail.Now("the learner is a zero value; start from SVM, Ridge or their kin")
	}
	fail.If(l.KernelErr)
}

// Train fits a model. y is []int for labels, []float64 for targets, []sample.Vec for several
// targets a point, or nil. warm may be nil.
func (l Learner) Train(X sample.Sample, y any, warm *WarmStart, poll linalg.Poll) *Model {
	t := l.newTraining(X, y, poll)
	t.warm = warm
	return t.finish(l.Method.Fit(t))
}

// WarmStart is what one fit leaves for the next, which has the same data and kernel and
// differs only in its regulariser.
type WarmStart struct {
	solution any         // in a form of the method's own
	solver   *smo.Solver // with its cache of kernel values, where a fit needs only one
}

// Reset releases the solver's cache, and forgets the solution.
func (w *WarmStart) Reset() {
	if w.solver != nil {
		w.solver.Close()
	}
	*w = WarmStart{}
}

// last returns the solution that the last fit left, or nil.
func (w *WarmStart) last() any {
	if w == nil {
		return nil
	}
	return w.solution
}

// leave keeps a solution for the next fit, if there is to be one.
func (w *WarmStart) leave(solution any) {
	if w != nil {
		w.solution = solution
	}
}
