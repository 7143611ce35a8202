package proof

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/kml"
)

// input is something that a trial depends on, kept to show in a counterexample.
type input struct {
	name  string
	value any
}

// round is the inputs that were drawn or given between two steps. They are cited by the
// steps that follow, up to the next input.
type round struct {
	inputs []input
	opener *row // of the first step that followed them; nil until there is one
}

// note adds an input. The first after a step starts a new round.
func (p *Proof) note(name string, value any) {
	if p.round.opener != nil {
		p.round = new(round)
	}
	p.round.inputs = append(p.round.inputs, input{name, value})
}

// inputs returns what the row's worst trial depends on.
//
// A step that stands after a loop finds the loop's last round still current, though it
// has nothing to do with it. It is known by having no trial in any other round, while
// the step that opened the round was repeated and ends there.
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
		for i, in := range p.round.inputs {
			if in.name == "" && reflect.DeepEqual(in.value, value) {
				p.round.inputs[i] = input{name, text}
				return
			}
		}
	}
	p.note(name, text)
}

// Vec draws n standard normal numbers.
func (p *Proof) Vec(n int) kml.Vec {
	x := p.normal(n)
	p.note("", slices.Clone(x))
	return x
}

func (p *Proof) normal(n int) kml.Vec {
	x := make(kml.Vec, n)
	for i := range x {
		x[i] = p.random.NormFloat64()
	}
	return x
}

// Sample draws m points of ℝⁿ with standard normal coordinates.
func (p *Proof) Sample(m, n int) []kml.Vec {
	X, kept := make([]kml.Vec, m), make([]kml.Vec, m)
	for i := range X {
		X[i] = p.normal(n)
		kept[i] = slices.Clone(X[i])
	}
	p.note("", kept)
	return X
}

// Float draws a number uniformly from [lo, hi).
func (p *Proof) Float(lo, hi float64) float64 {
	v := lo + (hi-lo)*p.random.Float64()
	p.note("", v)
	return v
}

// Int draws one of 0, 1, …, n−1.
func (p *Proof) Int(n int) int {
	v := p.random.IntN(n)
	p.note("", v)
	return v
}

// Signs draws n numbers that are each −1 or 1.
func (p *Proof) Signs(n int) kml.Vec {
	σ := make(kml.Vec, n)
	for i := range σ {
		σ[i] = float64(2*p.random.IntN(2) - 1)
	}
	p.note("", slices.Clone(σ))
	return σ
}

// Rand returns the source of the draws, for any other kind. Pass what it gives to Given.
func (p *Proof) Rand() *rand.Rand { return p.random }

func describe(inputs []input) string {
	return list(inputs, "; ", func(in input) string {
		if in.name != "" {
			return in.name + " = " + brief(in.value)
		}
		return "the draw " + brief(in.value)
	})
}

func brief(value any) string {
	switch v := value.(type) {
	case float64:
		return strconv.FormatFloat(v, 'g', 5, 64)
	case kml.Vec:
		return "(" + list(v, ", ", func(v float64) string { return brief(v) }) + ")"
	case []kml.Vec:
		return "{" + list(v, ", ", func(x kml.Vec) string { return brief(x) }) + "}"
	case *mat.Dense:
		if v != nil {
			return brief(kml.Rows(v))
		}
	}
	return fmt.Sprint(value)
}

// list writes the first few items.
func list[E any](items []E, separator string, write func(E) string) string {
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
