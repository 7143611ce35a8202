package selection

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// option is a number of a learner that a search can set by its name.
type option struct {
	name          string
	kind          reflect.Kind // Float64, Int or Bool
	ofKernel      bool
	isRegularizer bool
	set           func(l *Learner, value float64)
}

// regularizer returns the zero value if the learner has none.
func (l Learner) regularizer() learn.Regularizer {
	method, ok := l.Method.(learn.Regularized)
	if !ok || l.Other != nil {
		return learn.Regularizer{}
	}
	return method.Regularizer()
}

// options lists all that can be set: the options of the steps and of the learner, and the kernel's parameters.
func (l Learner) options() (all []option) {
	for s, step := range l.Steps {
		for _, name := range slices.Sorted(maps.Keys(step.Options)) {
			all = append(all, option{name: name, kind: reflect.Float64, set: func(l *Learner, value float64) {
				l.Steps = slices.Clone(l.Steps)
				l.Steps[s].Named = l.Steps[s].With(name, value)
			}})
		}
	}
	own, _ := l.Other.(Own)
	for _, name := range slices.Sorted(maps.Keys(own.Options)) {
		set := func(l *Learner, value float64) { *l = l.WithOption(name, value) }
		all = append(all, option{name: name, kind: reflect.Float64, set: set})
	}
	if l.Other != nil {
		return all
	}
	all = append(all, methodOptions(l.Method)...)
	if l.CanBalance {
		set := func(l *Learner, value float64) { l.Weights.Balanced = value != 0 }
		all = append(all, option{name: "Balanced", kind: reflect.Bool, set: set})
	}
	for _, p := range l.Kernel.Params() {
		set := func(l *Learner, value float64) { l.Kernel = l.Kernel.With(p.Name, value) }
		all = append(all, option{name: p.Name, kind: reflect.Float64, ofKernel: true, set: set})
	}
	return all
}

// find returns the option of that name.
func (l Learner) find(name string) option {
	var names []string
	var found []option
	for _, o := range l.options() {
		names = append(names, o.name)
		if o.name == name {
			found = append(found, o)
		}
	}
	switch {
	case names == nil:
		fail.Now("%s has no option %q, nor any other; declare one with Option", l.Name(), name)
	case len(found) == 0:
		fail.Now("%s has no option or parameter %q; give one of %s", l.Name(), name, strings.Join(names, ", "))
	case len(found) > 1:
		fail.Now("%s has %d options called %q; give your own one another name", l.Name(), len(found), name)
	}
	return found[0]
}

// apply checks that the value is of the option's kind, and sets it.
func (o option) apply(l *Learner, value float64) {
	isWhole := value == math.Trunc(value) && math.Abs(value) <= 1<<53
	switch {
	case o.kind == reflect.Bool && value != 0 && value != 1:
		fail.Now("%s is %v; give 0 for off or 1 for on", o.name, value)
	case o.kind == reflect.Int && !isWhole:
		fail.Now("%s is %v; give a whole number", o.name, value)
	}
	o.set(l, value)
}

// methodOptions lists the numbers and switches in a method's struct, and in the structs within it.
// An inner struct with the fields Use and Count, such as Landmarks, is one option: its Count.
func methodOptions(method learn.Method) (all []option) {
	// The regulariser is the field that WithRegularizer writes to. A method may refuse that, given its other
	// options. The field is then known by its present value, and setting it gives the method's reason.
	marker := math.NaN()
	regularized, isRegularized := method.(learn.Regularized)
	if isRegularized {
		_ = fail.Try(func() { method = regularized.WithRegularizer(0.123456789) })
		marker = method.(learn.Regularized).Regularizer().Value
	}
	var walk func(v reflect.Value, path []int)
	walk = func(v reflect.Value, path []int) {
		for i := range v.NumField() {
			field, value := v.Type().Field(i), v.Field(i)
			at := append(slices.Clip(path), i)
			o := option{name: field.Name, set: func(l *Learner, x float64) { l.Method = withField(l.Method, at, x) }}
			switch {
			case !field.IsExported():
			case isSwitchedCount(v) && (field.Name == "Use" || field.Name == "Count"):
			case isSwitchedCount(value), value.CanInt():
				o.kind = reflect.Int
			case value.Kind() == reflect.Bool:
				o.kind = reflect.Bool
			case value.CanFloat():
				o.kind = reflect.Float64
				o.isRegularizer = value.Float() == marker
			}
			if o.isRegularizer {
				marker = math.NaN() // no later field is
				o.set = setRegularizer
			}
			isKnown := slices.ContainsFunc(all, func(other option) bool { return other.name == o.name })
			if o.kind != reflect.Invalid && !isKnown {
				all = append(all, o)
			}
			if field.IsExported() && value.Kind() == reflect.Struct {
				walk(value, at)
			}
		}
	}
	walk(reflect.ValueOf(method), nil)
	return all
}

func setRegularizer(l *Learner, value float64) {
	l.Method = l.Method.(learn.Regularized).WithRegularizer(value)
}

func isSwitchedCount(v reflect.Value) bool {
	return v.Kind() == reflect.Struct && v.FieldByName("Use").Kind() == reflect.Bool && v.FieldByName("Count").CanInt()
}

// withField returns a copy of the method, in which the field at the path has the value.
func withField(method learn.Method, path []int, value float64) learn.Method {
	copied := reflect.New(reflect.TypeOf(method)).Elem()
	copied.Set(reflect.ValueOf(method))
	field := copied.FieldByIndex(path)
	switch {
	case isSwitchedCount(field):
		field.FieldByName("Use").SetBool(true)
		field.FieldByName("Count").SetInt(int64(value))
	case field.CanInt():
		field.SetInt(int64(value))
	case field.CanFloat():
		field.SetFloat(value)
	default:
		field.SetBool(value != 0)
	}
	return copied.Interface().(learn.Method)
}

func assignment(name string, value float64) string { return name + " = " + words.Number(value) }
