package kernel

import (
	"reflect"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
)

// overlap is |A ∩ B|, on sets that are given as slices.
type overlap struct{}

func init() { register(overlap{}) }

// Overlap returns the kernel that counts the elements that two sets share.
func Overlap() *Kernel { return newKernel(overlap{}) }

func (overlap) kind() kind {
	return kind{
		name:    "overlap",
		build:   func(Spec) *Kernel { return Overlap() },
		accepts: sample.IsSet,
		psd:     true,
		bounded: true,
	}
}

func (overlap) spec() Spec   { return Spec{} }
func (overlap) name() string { return "Overlap()" }

func (overlap) formula() formula.Formula {
	return formula.Write(formula.Atom, "|$x ∩ $z|", `\lvert $x \cap $z\rvert`)
}

func (overlap) prepare(X sample.Sample) points { return indicators(X) }

// indicators turns each set into a bag that has the value 1 for each of its elements.
func indicators(X sample.Sample) *bagPoints[any] {
	out := &bagPoints[any]{}
	sets := reflect.ValueOf(X.List)
	for i := range sets.Len() {
		elements := make([]any, sets.Index(i).Len())
		for k := range elements {
			element := sets.Index(i).Index(k)
			if !element.Comparable() || !element.Equal(element) {
				fail.Now("row %d holds %v, which is not equal to itself and so cannot be in a set; leave it out",
					i, element)
			}
			elements[k] = element.Interface()
		}
		distinct := tally(elements).keys
		out.bags = append(out.bags, bag[any]{keys: distinct, values: num.Repeat(1, len(distinct))})
	}
	return out
}
