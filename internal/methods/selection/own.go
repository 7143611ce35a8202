package selection

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Fitting is what a user's function is told beside the points. It is the twin of kml.Fitting.
type Fitting struct {
	Options map[string]float64
	Labels  []int
	Targets []float64
	Weights []float64
	Context context.Context
}

// Named is the name of a user's learner or step, and its options.
type Named struct {
	Name    string
	Options map[string]float64 // never changed, because copies share it
}

// With returns a copy in which the option has the value.
func (n Named) With(option string, value float64) Named {
	options := map[string]float64{}
	maps.Copy(options, n.Options)
	options[option] = value
	return Named{Name: n.Name, Options: options}
}

func (n Named) name() string {
	if len(n.Options) == 0 {
		return n.Name
	}
	var parts []string
	for _, option := range slices.Sorted(maps.Keys(n.Options)) {
		parts = append(parts, assignment(option, n.Options[option]))
	}
	return n.Name + "(" + strings.Join(parts, ", ") + ")"
}

// fitting holds copies, so that a user's function cannot change what other folds see.
func (n Named) fitting(setup learn.Setup, y any) Fitting {
	labels, _ := y.([]int)
	targets, _ := y.([]float64)
	weights := slices.Clone(setup.Weights.Rows)
	if setup.Weights.AreVariances {
		weights = setup.Weights.ForRows(len(weights), nil)
	}
	return Fitting{
		Options: maps.Clone(n.Options),
		Labels:  slices.Clone(labels),
		Targets: slices.Clone(targets),
		Weights: weights,
		Context: cmp.Or(setup.Watcher.Context, context.Background()),
	}
}

// failIf fails with an error that the user's function returned.
func (n Named) failIf(err error) {
	if err != nil {
		fail.Now("%s: %w", n.Name, err)
	}
}

// Own is a user's learner.
type Own struct {
	Named
	// Fit takes a []T and a []Y.
	Fit func(X, y any, f Fitting) (OwnModel, error)
}

func (o Own) check() { require.Function("NewLearner", o.Fit == nil) }

func (o Own) train(setup learn.Setup, X sample.Sample, y any, poll linalg.Poll) *Model {
	poll(0)
	fitted, err := o.Fit(X.Clone().List, sample.Of(y).Clone().List, o.fitting(setup, y))
	o.failIf(err)
	value := reflect.ValueOf(fitted.Value)
	if fitted.Value == nil || value.Kind() == reflect.Pointer && value.IsNil() {
		fail.Now("%s returned neither a model nor an error; return one of them", o.Name)
	}
	carrier, hasErr := fitted.Value.(interface{ Err() error })
	if hasErr {
		o.failIf(carrier.Err())
	}
	poll(1)
	fitted.learner = o.Name
	m := &Model{Name: o.name(), own: fitted}
	labels, isLabels := y.([]int)
	if isLabels {
		counted := seq.Where(len(labels), func(i int) bool {
			return setup.Weights.Rows == nil || setup.Weights.Rows[i] != 0
		})
		m.Classes = seq.Distinct(seq.Pick(labels, counted))
	}
	return m
}

// OwnModel is a user's model, and its methods, each from a []T to a slice. Those that it lacks are nil.
type OwnModel struct {
	Value                            any
	Predict, Decision, Scores, Proba func(X any) any

	learner string
}

// call returns the answer of one of the model's methods for X, or nil if the method is nil.
// The answer is a copy, since the model may write to it again.
func (m OwnModel) call(name string, method func(X any) any, X sample.Sample) any {
	if method == nil {
		return nil
	}
	answer := sample.Of(method(X.Clone().List))
	if answer.Len() != X.Len() {
		fail.Now("%s: %s returned %s for %s; return one for each point",
			m.learner, name, words.Count(answer.Len(), "value"), words.Count(X.Len(), "point"))
	}
	return answer.Clone().List
}

// table is call for a method that returns a column for each class.
func (m OwnModel) table(name string, method func(X any) any, X sample.Sample, classes []int) []sample.Vec {
	rows, _ := m.call(name, method, X).([]sample.Vec)
	for _, row := range rows {
		if len(row) != len(classes) {
			fail.Now("%s: %s returned a row of %s; give one for each of the training labels %v",
				m.learner, name, words.Count(len(row), "number"), classes)
		}
	}
	return rows
}

// WithOption declares or sets an option of a user's learner. On any other learner it sets one that exists.
func (l Learner) WithOption(option string, value float64) Learner {
	own, isOwn := l.Other.(Own)
	if isOwn && !l.hasStepOption(option) {
		own.Named = own.With(option, value)
		l.Other = own
		return l
	}
	l.Err = fail.Try(func() {
		l.check()
		l.find(option).apply(&l, value)
	})
	return l
}

func (l Learner) hasStepOption(option string) bool {
	return slices.ContainsFunc(l.Steps, func(s Step) bool {
		_, has := s.Options[option]
		return has
	})
}
