package kml

import (
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// Learner is a way to learn labels (Y = int) or targets (Y = float64) for points
// of type T. It lets different learners share a slice and go to [Fit] and
// [CrossValidate]. Only this package can implement it.
type Learner[T, Y any] interface {
	// Name returns a short description, such as "SVM(RBF(1)), C = 10".
	Name() string
	plan(T, Y) recipe
}

// Fit fits any learner. A learner's own Fit returns the model's own type.
func Fit[T, Y any](l Learner[T, Y], X []T, y []Y) Model[T, Y] {
	o := planOf(l).fit(sample{X}, y)
	if m, ok := any(newClassifier[T](o)).(Model[T, Y]); ok {
		return m
	}
	return any(newRegressor[T](o)).(Model[T, Y])
}

func planOf[T, Y any](l Learner[T, Y]) recipe {
	if l == nil {
		return recipe{}
	}
	var x T
	var y Y
	return l.plan(x, y)
}

// method is a kind of learner.
type method struct {
	name        string // as in the API
	model       string // the kind of model that it makes
	regularizer string // the symbol of options.Regularizer
	fit         func(*training) state

	checkRegularizer func(value float64) // fails if no data could be fitted with it; nil if there is none
	shiftInvariant   bool                // moving the origin of feature space changes none of the model's answers
	usesFeatures     bool                // it may turn from a linear kernel to its explicit features
}

func requireLambda(λ float64) { requirePositive("λ", λ) }

// recipe is a learner. It is not comparable, so that it can grow.
type recipe struct {
	method *method
	kernel kernel
	watch  watcher
	opt    options
}

// options is all that decides a fit but the method, the kernel and the data.
// Each method reads those that its learner lets a user set.
type options struct {
	Scaler                  scaler
	Weights                 []float64
	ClassWeights            map[int]float64
	Balanced                bool
	Seed                    int64
	Regularizer             float64
	Tol, Epsilon            float64
	Hard, Calibrated        bool
	Tune, ScaleTargets      bool
	MaxIterations, CacheMiB int
	Sketched                bool // there are landmarks
	Landmarks               int
	Count, Restarts         int // of components or clusters, and of starts
}

// Name returns a short description, such as "SVM(RBF(1)), C = 10".
func (r recipe) Name() string {
	if r.method == nil {
		return "no learner"
	}
	kernel := "?"
	if r.kernel.Err() == nil {
		kernel = r.kernel.Name()
	}
	name := r.method.name + "(" + kernel + ")"
	switch {
	case r.opt.Hard:
		return name + ", hard margin"
	case r.opt.Tune:
		return name + ", tuned"
	case r.method.regularizer != "":
		return name + ", " + r.method.regularizer + " = " + number(r.opt.Regularizer)
	}
	return name
}

// String returns the learner's name.
func (r recipe) String() string { return r.Name() }

func (r recipe) check() {
	if r.method == nil {
		failf("the learner is a zero value; start from SVM, Ridge or their kin")
	}
	raise(r.kernel.Err())
}

// checkRegularizer fails if the learner's C, ν, λ or noise is out of range.
func (r recipe) checkRegularizer() {
	if r.method.checkRegularizer != nil && !r.opt.Hard {
		r.method.checkRegularizer(r.opt.Regularizer)
	}
}

// fit is every learner's Fit. y is []int, []float64, or nil for no labels.
func (r recipe) fit(X sample, y any) (o outcome) {
	o.err = Try(func() {
		r.check()
		r.watch.run("Fitting "+r.method.name, func(poll linalg.Poll) {
			o.fitted = rememberFit(r, X, y, func() *fitted { return r.train(X, y, nil, poll) })
		})
	})
	if o.err != nil {
		o.fitted = nil
	}
	return o
}
