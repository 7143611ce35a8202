// Package course holds the checkers of the course's exercises, so that an exercise's cell
// needs only a stub and one call:
//
//	func xorFeature(x kml.Vec) float64 {
//		return proof.Todo[float64]()
//	}
//
//	%%
//	course.Check("xor-feature", xorFeature)
//
// Each chapter's checkers are in a file of their own. They bring their own data, and
// never read a notebook's variables.
package course

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/gonbout"
	"github.com/kernelbook/kernelbook/proof"
)

// Check judges an answer to the exercise of the given name, by [proof.Exercise]. The answer
// is a function with the signature of the exercise's stub.
//
// While the answer still calls [proof.Todo], Check only says so. If the answer is wrong, has
// another signature, or the name is unknown, it fails the cell, and outside a notebook it panics.
func Check(name string, answer any) {
	e, known := exercises[name]
	if !known {
		gonbout.Fail(fmt.Sprintf("course: there is no exercise %q. %s", name, suggest(name)))
		return
	}
	if fault := e.mismatch(answer); fault != "" {
		gonbout.Fail(fmt.Sprintf("course: the answer to %q %s", name, fault))
		return
	}
	function := reflect.ValueOf(answer).Convert(e.signature).Interface()
	proof.Exercise(e.title, func(p *proof.Proof) { e.check(p, function) })
}

// exercise is a checker, with the type of its answer erased.
type exercise struct {
	title     string
	signature reflect.Type // of the answer
	check     func(p *proof.Proof, answer any)
}

// exercises holds every exercise by its name. The chapters' files fill it, by [add].
var exercises = map[string]exercise{}

// add registers a checker, whose answer is a function of type F. Call it from an init
// function in the chapter's file, so that chapters share no list and no identifiers.
//
// Notebooks in readers' hands call Check with the name, so neither it nor F may change
// once it is released. The title and the labels are shown before the reader asks for a
// hint, and must not give the answer away.
func add[F any](name, title string, check func(p *proof.Proof, answer F)) {
	signature := reflect.TypeFor[F]()
	if signature.Kind() != reflect.Func {
		panic(fmt.Sprintf("course: the answer to %q must be a function, so that its stub can call Todo", name))
	}
	if _, taken := exercises[name]; taken {
		panic(fmt.Sprintf("course: two exercises are named %q", name))
	}
	exercises[name] = exercise{
		title:     title,
		signature: signature,
		check:     func(p *proof.Proof, answer any) { check(p, answer.(F)) },
	}
}

// mismatch says why the checker cannot call the answer, or returns "".
func (e exercise) mismatch(answer any) string {
	given := reflect.ValueOf(answer)
	wanted := "\n  wanted: " + typeName(e.signature)
	if answer == nil || given.Kind() == reflect.Func && given.IsNil() {
		return "is nil. Pass your function." + wanted
	}
	both := wanted + "\n  given:  " + typeName(given.Type())
	if given.Kind() != reflect.Func {
		return "is not a function. Pass the function's name, without calling it." + both
	}
	if !given.Type().ConvertibleTo(e.signature) {
		return "has the wrong signature. Keep the parameters and results of the stub." + both
	}
	return ""
}

// typeName writes a type as the stubs do.
func typeName(t reflect.Type) string { return strings.ReplaceAll(t.String(), "[]float64", "kml.Vec") }
