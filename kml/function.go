package kml

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/rkhs"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// Function is f = Σ αᵢ k(·, xᵢ), an element of a kernel's reproducing kernel
// Hilbert space. Methods that return numbers panic if it carries an error.
type Function[T any] anyFunction

// anyFunction is a Function without the type of its points.
type anyFunction struct {
	_   [0]func()
	sum *rkhs.Function
	err error
}

func tryFunction(build func() *rkhs.Function) *anyFunction {
	f := &anyFunction{}
	f.err = Try(func() { f.sum = build() })
	return f
}

func newFunction[T any](build func() *rkhs.Function) *Function[T] {
	return (*Function[T])(tryFunction(build))
}

func (f *anyFunction) firstError() error {
	if f == nil || f.sum == nil && f.err == nil {
		return fail.Errorf("the function is a zero value; make one with a kernel's Section or Span")
	}
	return f.err
}

func (f *Function[T]) core() *rkhs.Function {
	fail.If(f.Err())
	return f.sum
}

// Section returns the function k(·, x), the point x in feature space.
func (k Kernel[T]) Section(x T) *Function[T] { return k.Span([]T{x}, Vec{1}) }

// Span returns the function Σ αᵢ k(·, xᵢ).
func (k Kernel[T]) Span(X []T, α Vec) *Function[T] {
	return newFunction[T](func() *rkhs.Function { return rkhs.Span(k.core(), sample.Of(X).Clone(), cloneVec(α)) })
}

// Minimize returns the f in the span of the k(·, xᵢ) that minimises
//
//	Ω(‖f‖²) + L(f(x₁), …, f(xₙ)).
//
// If Ω does not decrease, the representer theorem says that no function of the whole
// space does better. L and Ω need no derivatives and may have kinks, as the hinge
// loss has; expect about six digits of the objective then, and more if they are
// smooth. The search starts from f = 0 and is local, so it is sure to find the
// minimum only of a convex objective. It suits samples of up to a few hundred points.
// The function carries an error if the objective has no minimum.
func (k Kernel[T]) Minimize(X []T, L func(values Vec) float64, Ω func(squaredNorm float64) float64) *Function[T] {
	return newFunction[T](func() *rkhs.Function { return rkhs.Minimize(k.core(), sample.Of(X).Clone(), L, Ω) })
}

// Err returns the first error in the making of the function.
func (f *Function[T]) Err() error { return (*anyFunction)(f).firstError() }

// Eval returns f(x).
func (f *Function[T]) Eval(x T) float64 { return f.Values([]T{x})[0] }

// Values returns f at each point of X.
func (f *Function[T]) Values(X []T) Vec { return f.core().Values(sample.Of(X)) }

// Points returns the xᵢ.
func (f *Function[T]) Points() []T { return f.core().Centres.Clone().List.([]T) }

// Coef returns the αᵢ.
func (f *Function[T]) Coef() Vec { return cloneVec(f.core().Coef) }

// Kernel returns k.
func (f *Function[T]) Kernel() Kernel[T] {
	return newKernel[T](func() *kernel.Kernel { return f.core().Basis.Kernel })
}

// Inner returns ⟨f, g⟩ = Σᵢⱼ αᵢβⱼ k(xᵢ, zⱼ). It panics unless both have the same kernel.
func (f *Function[T]) Inner(g *Function[T]) float64 { return f.core().Inner(g.core()) }

// Norm returns ‖f‖ = √⟨f, f⟩. It panics if that square is negative, as it can
// be for a kernel that is not positive semidefinite.
func (f *Function[T]) Norm() float64 { return f.core().Norm() }

// Plus returns f + g.
func (f *Function[T]) Plus(g *Function[T]) *Function[T] {
	return newFunction[T](func() *rkhs.Function { return f.core().Plus(g.core()) })
}

// Minus returns f − g.
func (f *Function[T]) Minus(g *Function[T]) *Function[T] { return f.Plus(g.Scale(-1)) }

// Scale returns c·f.
func (f *Function[T]) Scale(c float64) *Function[T] {
	return newFunction[T](func() *rkhs.Function { return f.core().Scale(c) })
}

// Project returns the function nearest to f in the span of the k(·, x) for x in
// X. It agrees with f on X, and of all functions that do, it has the least norm.
func (f *Function[T]) Project(X []T) *Function[T] {
	return newFunction[T](func() *rkhs.Function { return f.core().Project(sample.Of(X).Clone()) })
}

// Summary gives the function's kernel and number of terms.
func (f *Function[T]) Summary() Summary { return functionSummary(f.core()) }

func functionSummary(f *rkhs.Function) Summary {
	return Summary{
		Title: "Function Σ αᵢ k(·, xᵢ)",
		Rows:  [][]string{{"kernel", f.Basis.Kernel.Name()}, {"terms", words.Number(float64(len(f.Coef)))}},
	}
}

// String lays the summary out for a terminal, or gives the error.
func (f *Function[T]) String() string { return describe(f.Summary) }

func cloneVec(v Vec) Vec      { return slices.Clone(v) }
func cloneInts(v []int) []int { return slices.Clone(v) }
