package kernel

import (
	"reflect"

	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// Function is a user's function. A file holds only its name, and its address is its identity.
type Function struct {
	Name string
	From reflect.Type // the type of point that it takes

	// Pair, for Custom, returns the kernel's value at point i of X and point j of Z.
	Pair func(X sample.Sample, i int, Z sample.Sample, j int) float64

	// Map, for Compose, turns points into others of the type To.
	Map func(X sample.Sample) sample.Sample
	To  reflect.Type
}

// custom is a kernel that a user's function computes, one pair at a time.
type custom struct{ f *Function }

func init() { register(custom{}) }

// Custom returns the kernel that f.Pair computes.
func Custom(f *Function) *Kernel { return newKernel(custom{f: f}) }

func (custom) kind() kind {
	return kind{name: "custom", build: func(s Spec) *Kernel { return Custom(s.Function) }, opaque: true}
}

func (k custom) spec() Spec   { return Spec{Function: k.f} }
func (k custom) name() string { return k.f.Name }

func (k custom) formula() formula.Formula {
	return formula.Write(formula.Atom, "%[1]v($x, $z)", "%[1]v($x, $z)", formula.Symbol(k.f.Name, `\kappa`))
}

func (k custom) prepare(X sample.Sample) points {
	rows, _ := X.List.([]sample.Vec)
	return &customPoints{f: k.f, list: X, width: sample.Width(rows)}
}

type customPoints struct {
	f     *Function
	list  sample.Sample
	width int // 0 unless the points are dense vectors
}

func (p *customPoints) cost() int                { return 500 }
func (p *customPoints) bind(columns []int) block { return entrywise(p, columns) }

func (p *customPoints) at(i int, z points, j int) float64 {
	other := z.(*customPoints)
	sample.RequireWidth(other.width, p.width)
	return p.f.Pair(p.list, i, other.list, j)
}
