package kml

import (
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// Param is a real-valued parameter of a kernel, such as a width or a factor.
type Param struct {
	_        [0]func()
	Name     string
	Value    float64
	Min, Max float64 // the limits that [Kernel.Limit] gave, or else the range in which the kernel is defined
	Fixed    bool    // tuning leaves it as it is
}

// String writes the parameter as "sigma = 1.5", and says so if it is fixed.
func (p Param) String() string {
	text := p.Name + " = " + words.Number(p.Value)
	if p.Fixed {
		text += " (fixed)"
	}
	return text
}

// Params returns every real-valued parameter, from left to right as Name shows them. Degrees and
// other whole numbers are not among them.
//
// The names are ASCII, such as "sigma" for [RBF] and "scale" for [Kernel.Scale]. A name that would
// occur more than once in the kernel is numbered: "sigma_1", "sigma_2". [LengthScales] has
// "length[0]", "length[1]" and so on, by feature.
func (k anyKernel) Params() []Param {
	var params []Param
	for _, p := range k.core().Params() {
		params = append(params, Param{Name: p.Name, Value: p.Value, Min: p.Min, Max: p.Max, Fixed: p.Fixed})
	}
	return params
}

// With returns the kernel with a new value for one of its Params. An unknown name is an
// error that lists the names.
func (k Kernel[T]) With(name string, value float64) Kernel[T] {
	return newKernel[T](func() *kernel.Kernel { return k.core().With(name, value) })
}

// Fix returns the kernel with parameters that [GPLearner.Tune] leaves as they are. The marks
// stay with them in any kernel that is built from this one, and in a saved model.
func (k Kernel[T]) Fix(names ...string) Kernel[T] {
	return newKernel[T](func() *kernel.Kernel { return k.core().Fix(names...) })
}

// Limit returns the kernel with a parameter that must stay from min to max, in tuning and under
// With. Its value must be between them already; max may be +Inf. Like a Fix, the limits survive
// composition and saving.
//
// A few parameters, such as Matern's "nu", are fixed until they are given limits.
func (k Kernel[T]) Limit(name string, min, max float64) Kernel[T] {
	return newKernel[T](func() *kernel.Kernel { return k.core().Limit(name, min, max) })
}

// Terms returns the summands, from left to right: kernels that add up to k. A factor or a
// scaling of a whole sum goes with each of them. A kernel that is not a sum is its only term.
func (k Kernel[T]) Terms() []Kernel[T] {
	summands := k.core().Summands()
	terms := make([]Kernel[T], len(summands))
	for i, summand := range summands {
		terms[i].root = summand
	}
	return terms
}
