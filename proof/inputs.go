package proof

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/kml"
)

// This file keeps track of the inputs that each step depends on, and writes them out.

// input is something that a trial depends on, kept to show in a counterexample.
type input struct {
	name  string // "" for a draw that Given has not named
	value any
}

// round is the inputs that were drawn or given between two steps. They are cited by the
// steps that follow, up to the next input.
type round struct {
	inputs []input
	opener *row // of the first step that followed them; nil until there is one
}

// addInput records an input. The first after a step starts a new round.
func (p *Proof) addInput(name string, value any) {
	if p.round.opener != nil {
		p.round = new(round)
	}
	p.round.inputs = append(p.round.inputs, input{name: name, value: value})
}

// inputs returns what the row's worst trial depends on.
//
// A step that stands after a loop finds the loop's last round still current, but does not depend
// on it, so it gets no inputs. Such a step is recognised by two signs: all its trials are in one
// round, and the step that opened that round was repeated over several and ran last in this one.
func (r *row) inputs() []input {
	round := r.worst.round
	followsALoop := round.opener.first != round && round.opener.last == round
	if r.first == r.last && followsALoop {
		return nil
	}
	return round.inputs
}

// Given names an input of the next steps, for a counterexample to show. What the Proof
// draws is shown anyway; to give a draw a name, pass it to Given before the next step.
//
// The first input after a step replaces all the earlier ones.
func (p *Proof) Given(name string, value any) {
	text := brief(value) // now, because the value may change later
	if p.round.opener == nil {
		// If the value was drawn since the last step, name that draw, so that it is not shown twice.
		for i, in := range p.round.inputs {
			if in.name == "" && reflect.DeepEqual(in.value, value) {
				p.round.inputs[i] = input{name: name, value: text}
				return
			}
		}
	}
	p.addInput(name, text)
}

// describe lists inputs for a counterexample.
func describe(inputs []input) string {
	return joinFirst(inputs, "; ", func(in input) string {
		if in.name != "" {
			return in.name + " = " + brief(in.value)
		}
		return "the draw " + brief(in.value)
	})
}

// brief writes a value shortly: numbers to five digits, and only the start of a vector or a sample.
func brief(value any) string {
	switch v := value.(type) {
	case float64:
		return strconv.FormatFloat(v, 'g', 5, 64)
	case kml.Vec:
		return "(" + joinFirst(v, ", ", func(v float64) string { return brief(v) }) + ")"
	case []kml.Vec:
		return "{" + joinFirst(v, ", ", func(x kml.Vec) string { return brief(x) }) + "}"
	case *mat.Dense:
		if v != nil {
			return brief(kml.Rows(v))
		}
	}
	return fmt.Sprint(value)
}

// joinFirst writes the first few items, and says how many more there are.
func joinFirst[E any](items []E, separator string, write func(E) string) string {
	const most = 8
	var words []string
	for _, item := range items[:min(most, len(items))] {
		words = append(words, write(item))
	}
	if len(items) > most {
		words = append(words, fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(words, separator)
}
