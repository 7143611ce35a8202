package kernel

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Tunable returns the places in Params of the parameters that tuning may change. Tuning
// works on logarithms, so it leaves out those that are 0. It also leaves out a width whose
// job the length scales round it already do.
func (k *Kernel) Tunable() []int {
	params := k.Params()
	redundant := make([]bool, len(params))
	k.markRedundant(redundant)
	return seq.Where(len(params), func(i int) bool {
		p := params[i]
		return !p.Fixed && p.Value > 0 && p.Min < p.Max && !redundant[i]
	})
}

// markRedundant is given a mark for each of the kernel's parameters.
func (k *Kernel) markRedundant(marks []bool) {
	own := len(k.ownParams())
	if k.numbersLead() {
		marks = marks[own:]
	}
	_, isLengthScales := k.def.(lengthScales)
	for _, part := range k.spec.Parts {
		count := len(part.appendParams(nil))
		part.markRedundant(marks[:count])
		if isLengthScales && part.Profile() != nil && !slices.ContainsFunc(k.ownParams(), Param.isFixed) {
			marks[count-1] = true // a radial kernel's width is its last parameter
		}
		marks = marks[count:]
	}
}

func (p Param) isFixed() bool { return p.Fixed }

// WithFactor returns the kernel if it has an overall factor above 0, which is then its
// first parameter. Otherwise it returns 1 times the kernel.
func (k *Kernel) WithFactor() *Kernel {
	def, isScale := k.def.(scale)
	if isScale && def.c > 0 {
		return k
	}
	return Scale(k, 1)
}
