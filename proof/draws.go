package proof

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/kml"
)

// input is something that a trial depends on, kept to show in a counterexample.
type input struct {
	name  string
	value any
}

// note adds an input. The first after a step starts a new trial.
func (p *Proof) note(name string, value any) {
	if p.used {
		p.inputs, p.used = nil, false
	}
	p.inputs = append(p.inputs, input{name, value})
}

// Given names an input of the next steps, for a counterexample to show. What the
// Proof draws is shown anyway.
func (p *Proof) Given(name string, value any) { p.note(name, brief(value)) }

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
