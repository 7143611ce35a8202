// Package kernel holds the kernels, one type in one file for each.
//
// A Kernel is a node of a tree. Its leaves are basic kernels such as RBF, and its other
// nodes are sums, products and the like. What is particular to a node is its definition:
// see rbf.go for a basic one, and plus.go for one with parts. A definition may also have
// the optional abilities that abilities.go lists.
//
// Values are computed in three steps. Prepare checks a sample and does what is done once
// a point. Bind gets some of the points ready to be the columns of many blocks. A block
// then fills in a rectangle of kernel values.
//
// Bad input fails by package fail.
package kernel

import (
	"reflect"
	"slices"

	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// Kernel is a valid kernel. It never changes, and is safe for concurrent use.
type Kernel struct {
	def     definition
	spec    Spec
	name    string
	formula formula.Formula

	psd, bounded, opaque bool
}

// definition is what each type of kernel provides.
type definition interface {
	// kind says what all kernels of the type have in common. It must work on the zero value.
	kind() kind
	// spec gives the numbers, parts and so on from which kind().build makes this kernel again.
	spec() Spec
	// name writes the kernel much as it is written in Go, such as "RBF(1.5)".
	name() string
	formula() formula.Formula
	// prepare checks the points, and does whatever is done once a point.
	prepare(X sample.Sample) points
}

// Spec is all that a kernel is made from. Its slices must not be changed.
type Spec struct {
	Kind        string
	Numbers     []float64
	Parts       []*Kernel
	Anchor      sample.Sample // the points that CenterOn was given, or a vocabulary's terms
	Function    *Function     // of Custom and Compose
	Constraints []Constraint  // what Fix and Limit have said about the numbers
}

// newKernel makes a node of a definition whose constructor has checked its arguments.
func newKernel(def definition) *Kernel {
	traits := def.kind()
	k := &Kernel{def: def, spec: def.spec(), name: def.name(), formula: def.formula()}
	k.spec.Kind = traits.name
	k.psd = traits.psd
	k.bounded = traits.bounded
	k.opaque = k.spec.Function != nil
	for _, part := range k.spec.Parts {
		k.psd = k.psd && part.psd
		k.bounded = k.bounded && part.bounded
		k.opaque = k.opaque || part.opaque
	}
	if len(k.name) > 300 && len(k.spec.Parts) > 0 {
		letters := []rune(k.name)
		k.name = string(letters[:min(100, len(letters))]) + "…"
	}
	return k
}

// Name returns a short description, such as "RBF(1.5) + Linear()".
func (k *Kernel) Name() string { return k.name }

// Formula returns the formula in x and z, as text and for typesetting.
func (k *Kernel) Formula() (text, latex string) { return k.formula.Final() }

// Spec returns what the kernel is made from.
func (k *Kernel) Spec() Spec { return k.spec }

// IsPSD reports whether the kernel is proved to be positive semidefinite on every sample.
func (k *Kernel) IsPSD() bool { return k.psd }

// IsBounded reports whether the kernel's values cannot overflow.
func (k *Kernel) IsBounded() bool { return k.bounded }

// IsOpaque reports whether the kernel holds a user's function somewhere.
func (k *Kernel) IsOpaque() bool { return k.opaque }

// Same reports whether two kernels are known to be one function.
func (k *Kernel) Same(other *Kernel) bool {
	if k == other {
		return true
	}
	a, b := k.spec, other.spec
	return a.Kind == b.Kind && a.Function == b.Function && slices.Equal(a.Numbers, b.Numbers) &&
		reflect.DeepEqual(a.Anchor, b.Anchor) && slices.EqualFunc(a.Parts, b.Parts, (*Kernel).Same)
}

// Walk calls visit with the kernel, and then with each kernel that it is built from.
func (k *Kernel) Walk(visit func(node *Kernel)) {
	visit(k)
	for _, part := range k.spec.Parts {
		part.Walk(visit)
	}
}

// nameWithin returns the name, in brackets if it binds more loosely than level.
func (k *Kernel) nameWithin(level formula.Level) string {
	operator, isOperator := k.def.(infix)
	if isOperator && operator.level() < level {
		return "(" + k.name + ")"
	}
	return k.name
}

// method writes a call of one of the kernel's methods, such as "(RBF(1) + Linear()).Pow(2)".
func (k *Kernel) method(name string, arguments ...any) string {
	return words.Call(k.nameWithin(formula.Atom)+"."+name, arguments...)
}
