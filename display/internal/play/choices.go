package play

import (
	"fmt"
	"slices"

	"github.com/kernelbook/kernelbook/kml"
)

type kernel = kml.Kernel[kml.Vec]

// A kernelChoice is a kernel that the reader can pick.
type kernelChoice struct {
	name     string
	settings []string
	code     string // its Go expression, with a verb for each setting
	build    func(values []float64) kernel
}

var kernels = []kernelChoice{
	{
		name: "linear", code: "kml.Linear()",
		build: func([]float64) kernel { return kml.Linear() },
	},
	{
		name: "polynomial", settings: []string{"degree", "offset"}, code: "kml.Poly(%v, %v)",
		build: func(v []float64) kernel { return kml.Poly(int(v[0]), v[1]) },
	},
	{
		name: "RBF", settings: []string{"sigma"}, code: "kml.RBF(%v)",
		build: func(v []float64) kernel { return kml.RBF(v[0]) },
	},
	{
		name: "Laplacian", settings: []string{"sigma"}, code: "kml.Laplacian(%v)",
		build: func(v []float64) kernel { return kml.Laplacian(v[0]) },
	},
	{
		name: "sigmoid", settings: []string{"beta0", "beta1"}, code: "kml.Sigmoid(%v, %v)",
		build: func(v []float64) kernel { return kml.Sigmoid(v[0], v[1]) },
	},
}

func (s State) kernel() kernelChoice {
	name := setting[string](s, "kernel")
	return kernels[slices.IndexFunc(kernels, func(k kernelChoice) bool { return k.name == name })]
}

// Kernel returns the chosen kernel.
func (s State) Kernel() kml.Kernel[kml.Vec] {
	var values []float64
	for _, name := range s.kernel().settings {
		values = append(values, s.number(name))
	}
	return s.kernel().build(values)
}

func (s State) kernelCode() string {
	var values []any
	for _, name := range s.kernel().settings {
		values = append(values, s.number(name))
	}
	return fmt.Sprintf(s.kernel().code, values...)
}

// Model is a [Classifier] or a [Regressor].
type Model interface {
	Err() error
	Function() *kml.Function[kml.Vec]
	Coef() []float64
	Bias() float64
}

// Classifier is the model of a classification.
type Classifier interface {
	Model
	Classes() []int
	Predict([]kml.Vec) []int
	Decision([]kml.Vec) kml.Vec
	Accuracy([]kml.Vec, []int) float64
}

// Regressor is the model of a regression.
type Regressor interface {
	Model
	Predict([]kml.Vec) kml.Vec
}

// A learnerChoice is a learner that the reader can pick.
type learnerChoice struct {
	name     string // also its function in kml
	settings []string
	options  func(s State) string // the Go calls that set it up
	fit      func(s State) Model
}

func classifiers() []learnerChoice {
	return []learnerChoice{
		{name: "SVM", settings: []string{"C", "hard margin"}, options: svmOptions, fit: fitSVM},
		{
			name: "KLR", settings: []string{"lambda"}, options: lambdaOption,
			fit: func(s State) Model { return kml.KLR(s.Kernel()).Lambda(s.number("lambda")).Fit(s.X(), s.Y()) },
		},
		{
			name: "KFD", settings: []string{"lambda"}, options: lambdaOption,
			fit: func(s State) Model { return kml.KFD(s.Kernel()).Lambda(s.number("lambda")).Fit(s.X(), s.Y()) },
		},
	}
}

func regressors() []learnerChoice {
	return []learnerChoice{
		{
			name: "Ridge", settings: []string{"lambda", "bumps"}, options: lambdaOption,
			fit: func(s State) Model { return kml.Ridge(s.Kernel()).Lambda(s.number("lambda")).Fit(s.X(), s.T()) },
		},
		{name: "GP", settings: []string{"noise", "bumps"}, options: gpOptions, fit: fitGP},
	}
}

func lambdaOption(s State) string { return fmt.Sprintf(".Lambda(%v)", s.number("lambda")) }

func (s State) hasHardMargin() bool { return setting[bool](s, "hard margin") }

func svmOptions(s State) string {
	if s.hasHardMargin() {
		return ".HardMargin()"
	}
	return fmt.Sprintf(".C(%v)", s.number("C"))
}

func fitSVM(s State) Model {
	svm := kml.SVM(s.Kernel())
	if s.hasHardMargin() {
		return svm.HardMargin().Fit(s.X(), s.Y())
	}
	return svm.C(s.number("C")).Fit(s.X(), s.Y())
}

func gpOptions(s State) string { return fmt.Sprintf(".Noise(%v).ScaleTargets()", s.number("noise")) }

// fitGP scales the targets, so that the band and the noise's slider suit data in any units.
func fitGP(s State) Model {
	return kml.GP(s.Kernel()).Noise(s.number("noise")).ScaleTargets().Fit(s.X(), s.T())
}

func (s State) learners() []learnerChoice {
	if s.IsRegression() {
		return regressors()
	}
	return classifiers()
}

func (s State) learner() learnerChoice {
	name := setting[string](s, "learner")
	return s.learners()[slices.IndexFunc(s.learners(), func(l learnerChoice) bool { return l.name == name })]
}

// Fit fits the chosen learner. The model's Err says if that failed.
func (s State) Fit() Model { return s.learner().fit(s) }

// learnerCode returns the Go expression of the learner, given that of its kernel.
func (s State) learnerCode(kernelCode string) string {
	return "kml." + s.learner().name + "(" + kernelCode + ")" + s.learner().options(s)
}

// Call returns the learner and its kernel as a Go expression.
func (s State) Call() string { return s.learnerCode(s.kernelCode()) }
