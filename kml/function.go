package kml

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Function is f = Σ αᵢ k(·, xᵢ), an element of a kernel's reproducing kernel
// Hilbert space. Methods that return numbers panic if it carries an error.
type Function[T any] struct{ function }

type function struct {
	centres sample
	basis   frame
	coef    []float64
	linear  *weightForm // if not nil, a more accurate form of part of the sum
	err     error
}

func newFunction[T any](construct func() function) *Function[T] {
	return &Function[T]{tryFunction(construct)}
}

func tryFunction(construct func() function) (f function) {
	if err := Try(func() { f = construct() }); err != nil {
		return function{err: err}
	}
	return f
}

// span keeps its arguments.
func (e *expr) span(X sample, α []float64) function {
	if X.len() != len(α) {
		failf("a span of %s has %s; give one for each point", count(X.len(), "point"), count(len(α), "coefficient"))
	}
	requireNumbers("α", α)
	return function{centres: X, basis: e.frame(X), coef: α}
}

// Section returns the function k(·, x), the point x in feature space.
func (k Kernel[T]) Section(x T) *Function[T] { return k.Span([]T{x}, Vec{1}) }

// Span returns the function Σ αᵢ k(·, xᵢ).
func (k Kernel[T]) Span(X []T, α Vec) *Function[T] {
	return newFunction[T](func() function { return k.expr().span(sample{X}.clone(), slices.Clone(α)) })
}

// Err returns the first error in the making of the function.
func (f *Function[T]) Err() error { return Try(func() { f.core() }) }

func (f *Function[T]) core() function {
	if f == nil || f.err == nil && f.basis.kernel == nil {
		failf("the function is a zero value; make one with a kernel's Section or Span")
	}
	raise(f.err)
	return f.function
}

// Eval returns f(x).
func (f *Function[T]) Eval(x T) float64 { return f.Values([]T{x})[0] }

// Values returns f at each point of X.
func (f *Function[T]) Values(X []T) Vec { return f.core().values(sample{X}) }

func (f function) values(X sample) Vec {
	if f.linear != nil {
		return f.valuesByWeights(X)
	}
	return f.on(f.basis.kernel.frame(X))
}

func (f function) on(z frame) Vec {
	return linalg.Row(f.basis.values([]term{{Coef: f.coef}}, z, unwatched), 0)
}

// Points returns the xᵢ.
func (f *Function[T]) Points() []T { return f.core().centres.clone().list.([]T) }

// Coef returns the αᵢ.
func (f *Function[T]) Coef() Vec { return slices.Clone(f.core().coef) }

// Kernel returns k.
func (f *Function[T]) Kernel() Kernel[T] {
	return newKernel[T](func() *expr { return f.core().basis.kernel })
}

func (f function) requireSameSpace(g function) {
	if a, b := f.basis.kernel, g.basis.kernel; !a.same(b) {
		failf("the functions belong to different kernels, %s and %s; make both from one kernel value", a.label, b.label)
	}
}

// Inner returns ⟨f, g⟩ = Σᵢⱼ αᵢβⱼ k(xᵢ, zⱼ). It panics unless both have the same kernel.
func (f *Function[T]) Inner(g *Function[T]) float64 { return f.core().inner(g.core()) }

func (f function) inner(g function) float64 {
	f.requireSameSpace(g)
	if f.linear != nil || g.linear != nil {
		return f.innerByWeights(g)
	}
	return simd.Dot(f.on(g.basis), g.coef)
}

// Norm returns ‖f‖ = √⟨f, f⟩. It panics if that square is negative, as it can
// be for a kernel that is not positive semidefinite.
func (f *Function[T]) Norm() float64 { return f.core().norm() }

func (f function) norm() float64 {
	squared, bound := f.inner(f), 0.0
	if squared < 0 && !f.basis.kernel.psd {
		for i, d := range f.basis.diagonal() {
			bound += math.Abs(f.coef[i]) * math.Sqrt(math.Abs(d))
		}
		if squared < -1e-10*bound*bound {
			failf("⟨f, f⟩ is %v, so %s is not positive semidefinite and f has no norm", squared, f.basis.kernel.label)
		}
	}
	return math.Sqrt(max(squared, 0))
}

// Plus returns f + g.
func (f *Function[T]) Plus(g *Function[T]) *Function[T] {
	return newFunction[T](func() function { return f.core().plus(g.core()) })
}

func (f function) plus(g function) function {
	f.requireSameSpace(g)
	sum := f.basis.kernel.span(f.centres.concat(g.centres), slices.Concat(f.coef, g.coef))
	if f.linear != nil || g.linear != nil {
		sum.linear = combineForms([]*weightForm{f.inWeights(), g.inWeights()}, []float64{1, 1})
	}
	return sum
}

// Minus returns f − g.
func (f *Function[T]) Minus(g *Function[T]) *Function[T] { return f.Plus(g.Scale(-1)) }

// Scale returns c·f.
func (f *Function[T]) Scale(c float64) *Function[T] {
	return newFunction[T](func() function { return f.core().scale(c) })
}

func (f function) scale(c float64) function {
	requireFinite("Scale's factor", c)
	f.coef = floats.ScaleTo(make([]float64, len(f.coef)), c, f.coef)
	requireNumbers("α", f.coef)
	if f.linear != nil {
		f.linear = combineForms([]*weightForm{f.linear}, []float64{c})
	}
	return f
}

// Project returns the function nearest to f in the span of the k(·, x) for x in
// X. It agrees with f on X, and of all functions that do, it has the least norm.
func (f *Function[T]) Project(X []T) *Function[T] {
	return newFunction[T](func() function { return f.core().project(sample{X}.clone()) })
}

func (f function) project(X sample) function {
	g := f.basis.kernel.span(X, make([]float64, X.len()))
	if g.basis.n > 0 {
		p := g.basis.factorize("projecting", seq.UpTo(g.basis.n), unwatched)
		scatter(g.coef, p.Pivots, p.Triangle().Solve(seq.Pick(f.values(X), p.Pivots)))
	}
	return g
}

// factorize returns the Cholesky factor of the rows' Gram matrix, as far as its
// numerical rank. It fails if the matrix is not positive semidefinite.
func (f frame) factorize(method string, rows []int, poll linalg.Poll) linalg.Pivoted {
	requireMemory(method+" on "+count(len(rows), "point"), 6*linalg.SymBytes(len(rows)), "use fewer")
	K := f.gram(rows, part(poll, 0, 0.1))
	requirePSD(method, f.kernel, K, part(poll, 0.1, 0.2))
	return rootOf(K, 4*epsilon*float64(K.N), part(poll, 0.2, 1))
}

// rootOf factors K until what is left is the given share of its largest entry.
func rootOf(K *linalg.Sym, share float64, poll linalg.Poll) linalg.Pivoted {
	D, diagonal := K.Dense(), K.Diagonal()
	return linalg.PivotedCholesky(diagonal, func(dst []float64, i int) { copy(dst, linalg.Row(D, i)) }, K.N, max(0, share*slices.Max(diagonal)), poll)
}

// scatter sets dst[at[k]] = values[k], and returns dst.
func scatter(dst []float64, at []int, values []float64) []float64 {
	for k, i := range at {
		dst[i] = values[k]
	}
	return dst
}

// Summary gives the function's kernel and number of terms.
func (f *Function[T]) Summary() Summary {
	c := f.core()
	return Summary{Title: "Function Σ αᵢ k(·, xᵢ)", Rows: [][]string{{"kernel", c.basis.kernel.label}, {"terms", number(float64(len(c.coef)))}}}
}

// String lays the summary out for a terminal, or gives the error.
func (f *Function[T]) String() string { return describe(f.Summary) }
