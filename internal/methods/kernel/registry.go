package kernel

import (
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// kind is what all kernels of one type have in common.
type kind struct {
	name  string               // as model files hold it, so it never changes
	build func(s Spec) *Kernel // calls the constructor; s has the right number of numbers and parts

	accepts  func(point reflect.Type) bool // see sample.IsDense and its kin; nil for any type
	numbers  []number                      // the meaning of each of Spec.Numbers
	isList   bool                          // numbers has one entry, which stands for one or more
	parts    int                           // the length of Spec.Parts
	anchored bool                          // it has a Spec.Anchor
	opaque   bool                          // it has a Spec.Function

	// Each of these holds of a kernel if it holds of its kind and of all its parts.
	psd     bool // it is positive semidefinite on every sample
	bounded bool // its values cannot overflow
	sparse  bool // it prepares only dot products or Euclidean distances, so Sparse can take it
}

// definitions holds the zero value of each type of kernel, by the name of its kind.
var definitions = map[string]definition{}

// register makes a type of kernel known to Build, so that it can be loaded and tuned.
func register(def definition) {
	name := def.kind().name
	if definitions[name] != nil {
		panic("kernel: two types have the kind " + name)
	}
	definitions[name] = def
}

// Kinds returns the names of all the kinds of kernel, sorted.
func Kinds() []string { return slices.Sorted(maps.Keys(definitions)) }

// Build makes a kernel from the Spec of another, whose numbers or parts may have been replaced.
func Build(s Spec) *Kernel {
	k := definitionOf(s.Kind).kind().build(s)
	k.spec.Constraints = s.Constraints
	k.checkConstraints()
	return k
}

func definitionOf(kind string) definition {
	def := definitions[kind]
	if def == nil {
		fail.Now("the model has a kernel of the kind %q, which is newer than this release; update Kernelbook", kind)
	}
	return def
}

// NeedsFunction reports whether kernels of the kind hold a user's function.
func NeedsFunction(kind string) bool { return definitionOf(kind).kind().opaque }

// CheckStored checks a Spec from a file, which is to have so many parts and to take points
// of the given type. It returns the type of point that each part takes.
func CheckStored(s Spec, parts int, point reflect.Type) []reflect.Type {
	def := definitionOf(s.Kind)
	want := def.kind()
	takesPoint := want.accepts == nil || want.accepts(point) || want.sparse && sample.IsSparse(point)
	hasNumbers := len(s.Numbers) == len(want.numbers) || want.isList && len(s.Numbers) > 0
	hasAnchor := s.Anchor.List != nil
	require.Intact(takesPoint && hasNumbers && parts == want.parts && hasAnchor == want.anchored,
		"its kernel is not valid")
	converter, converts := def.(pointConverter)
	if converts {
		return converter.partTypes(s, point)
	}
	return slices.Repeat([]reflect.Type{point}, parts)
}

// whole returns a stored number that must be an integer.
func whole(v float64) int {
	if v != math.Trunc(v) || math.Abs(v) > 1<<53 {
		fail.Now("%v is not a whole number", v)
	}
	return int(v)
}
