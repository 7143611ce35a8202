package kernel

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/require"
)

// number says what one of a kernel's numbers means. The zero value is a number that is not
// a parameter, such as a degree.
type number struct {
	name     string  // ASCII
	min, max float64 // the range in which the kernel is defined
	fixed    bool    // tuning leaves it alone unless Limit gives it a range
	leads    bool    // the kernel's name shows it before the parts
	unit     float64 // 1 for a width, −2 for its inverse square; tuning then also starts from the data's scale
}

// meaning returns that of number i of a kernel of this kind.
func (k kind) meaning(i int) number { return k.numbers[min(i, len(k.numbers)-1)] }

// widthParam returns a positive parameter that is a distance between points.
func widthParam(name string) number { return number{name: name, max: math.Inf(1), unit: 1} }

// tunable returns a parameter that is not negative, and that tuning may change.
func tunable(name string) number { return number{name: name, max: math.Inf(1)} }

// Constraint is what Fix and Limit have said about one of a kernel's own numbers.
type Constraint struct {
	Number   int // its place in Spec.Numbers
	Fixed    bool
	Limited  bool
	Min, Max float64 // if Limited
}

// Param is a real-valued parameter of a kernel or of one of its parts.
type Param struct {
	Name     string
	Value    float64
	Min, Max float64
	Fixed    bool

	node   *Kernel // the kernel whose own number it is
	number int     // its place among that kernel's numbers
}

// Params returns every parameter, in the order in which Name shows them. A name that
// would occur more than once gets the endings _1, _2 and so on.
func (k *Kernel) Params() []Param {
	params := k.appendParams(nil)
	occurrences := map[string]int{}
	for _, p := range params {
		occurrences[p.Name]++
	}
	seen := map[string]int{}
	for i, p := range params {
		if occurrences[p.Name] > 1 {
			seen[p.Name]++
			params[i].Name += "_" + strconv.Itoa(seen[p.Name])
		}
	}
	return params
}

func (k *Kernel) appendParams(params []Param) []Param {
	if k.numbersLead() {
		params = append(params, k.ownParams()...)
	}
	for _, part := range k.spec.Parts {
		params = part.appendParams(params)
	}
	if !k.numbersLead() {
		params = append(params, k.ownParams()...)
	}
	return params
}

func (k *Kernel) numbersLead() bool {
	numbers := k.def.kind().numbers
	return len(numbers) > 0 && numbers[0].leads
}

// ownParams returns the parameters among the kernel's own numbers.
func (k *Kernel) ownParams() []Param {
	traits := k.def.kind()
	if traits.isList && traits.numbers[0].name == "" { // data, which may be millions of numbers
		return nil
	}
	var params []Param
	for i, value := range k.spec.Numbers {
		meaning := traits.meaning(i)
		if meaning.name == "" {
			continue
		}
		p := Param{Name: meaning.name, Value: value, Min: meaning.min, Max: meaning.max, node: k, number: i}
		if traits.isList {
			p.Name += "[" + strconv.Itoa(i) + "]"
		}
		c := k.spec.constraint(i)
		if c.Limited {
			p.Min, p.Max = c.Min, c.Max
		}
		p.Fixed = c.Fixed || meaning.fixed && !c.Limited
		params = append(params, p)
	}
	return params
}

// constraint returns the constraint on number i, which is empty if there is none.
func (s Spec) constraint(i int) Constraint {
	for _, c := range s.Constraints {
		if c.Number == i {
			return c
		}
	}
	return Constraint{Number: i}
}

// setConstraint replaces a constraint, and keeps them in the order of their numbers.
func (s *Spec) setConstraint(c Constraint) {
	others := slices.DeleteFunc(slices.Clone(s.Constraints), func(old Constraint) bool { return old.Number == c.Number })
	s.Constraints = append(others, c)
	slices.SortFunc(s.Constraints, func(a, b Constraint) int { return a.Number - b.Number })
}

// checkConstraints fails unless each constraint belongs to a parameter that is within its limits.
func (k *Kernel) checkConstraints() {
	if len(k.spec.Constraints) == 0 {
		return
	}
	params := k.ownParams()
	for _, c := range k.spec.Constraints {
		at := slices.IndexFunc(params, func(p Param) bool { return p.number == c.Number })
		require.Intact(at >= 0, "it fixes or limits a parameter that its kernel lacks")
		params[at].requireWithin(params[at].Min, params[at].Max)
	}
}

func (p Param) requireWithin(least, most float64) {
	if !(least <= p.Value && p.Value <= most) {
		fail.Now("%s is %v, outside the limits %v to %v; give a value between them, or widen them with Limit",
			p.Name, p.Value, least, most)
	}
}

// find returns the place in Params of the parameter with the given name.
func (k *Kernel) find(name string) (place int, p Param) {
	var names []string
	for i, p := range k.Params() {
		if p.Name == name {
			return i, p
		}
		names = append(names, p.Name)
	}
	if names == nil {
		fail.Now("%s has no parameter %q; it has no real-valued parameters at all", k.name, name)
	}
	fail.Now("%s has no parameter %q; give one of %s", k.name, name, strings.Join(names, ", "))
	return 0, Param{}
}

// edit returns the kernel built again. It calls change for each parameter, with its place in
// Params, its place among its node's numbers, and a copy of that node's Spec to change.
func (k *Kernel) edit(change func(place, number int, s *Spec)) *Kernel {
	next := 0
	var rebuild func(node *Kernel) *Kernel
	rebuild = func(node *Kernel) *Kernel {
		first := next
		s := node.spec
		own := node.ownParams()
		if len(own) > 0 {
			s.Numbers = slices.Clone(s.Numbers)
		}
		changeOwn := func() {
			for _, p := range own {
				change(next, p.number, &s)
				next++
			}
		}
		if node.numbersLead() {
			changeOwn()
		}
		s.Parts = nil
		for _, part := range node.spec.Parts {
			s.Parts = append(s.Parts, rebuild(part))
		}
		if !node.numbersLead() {
			changeOwn()
		}
		if next == first { // there is no parameter here or below
			return node
		}
		return Build(s)
	}
	return rebuild(k)
}

// editOne is edit for the parameter at one place.
func (k *Kernel) editOne(wanted int, change func(number int, s *Spec)) *Kernel {
	return k.edit(func(place, number int, s *Spec) {
		if place == wanted {
			change(number, s)
		}
	})
}

// WithValues returns the kernel with a new value for each of its Params.
func (k *Kernel) WithValues(values []float64) *Kernel {
	return k.edit(func(place, number int, s *Spec) { s.Numbers[number] = values[place] })
}

// With returns the kernel with a new value for one parameter.
func (k *Kernel) With(name string, value float64) *Kernel {
	place, p := k.find(name)
	if p.node.spec.constraint(p.number).Limited {
		p.Value = value
		p.requireWithin(p.Min, p.Max)
	}
	return k.editOne(place, func(number int, s *Spec) { s.Numbers[number] = value })
}

// Fix returns the kernel with parameters that tuning leaves alone.
func (k *Kernel) Fix(names ...string) *Kernel {
	for _, name := range names {
		place, _ := k.find(name)
		k = k.editOne(place, func(number int, s *Spec) {
			c := s.constraint(number)
			c.Fixed = true
			s.setConstraint(c)
		})
	}
	return k
}

// Limit returns the kernel with a parameter that must stay from least to most.
func (k *Kernel) Limit(name string, least, most float64) *Kernel {
	place, p := k.find(name)
	meaning := p.node.def.kind().meaning(p.number)
	if !(meaning.min <= least && least <= most && most <= meaning.max) {
		fail.Now("the limits of %s are %v and %v; give two numbers from %v to %v, the lower first",
			name, least, most, meaning.min, meaning.max)
	}
	if p.Value < least || p.Value > most {
		fail.Now("%s is %v, outside the limits %v to %v; first set it between them by With(%q, …), "+
			"under limits that take in both values", name, p.Value, least, most, name)
	}
	return k.editOne(place, func(number int, s *Spec) {
		c := s.constraint(number)
		c.Limited = true
		c.Min, c.Max = least, most
		s.setConstraint(c)
	})
}

// Summands returns kernels that add up to k, from left to right.
func (k *Kernel) Summands() []*Kernel {
	switch def := k.def.(type) {
	case plus:
		return append(def.a.Summands(), def.b.Summands()...)
	case distributive:
		summands := k.spec.Parts[0].Summands()
		if len(summands) == 1 {
			break
		}
		for i, summand := range summands {
			s := k.spec
			s.Parts = []*Kernel{summand}
			summands[i] = Build(s)
		}
		return summands
	}
	return []*Kernel{k}
}
