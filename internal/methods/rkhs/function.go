package rkhs

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Function is f = Σ αᵢ k(·, xᵢ). Its slices never change.
type Function struct {
	Centres sample.Sample   // the xᵢ
	Basis   kernel.Prepared // the same, as k has prepared them
	Coef    []float64       // the αᵢ
	Linear  *WeightForm     // if not nil, a more accurate form of part of the sum
}

// Span returns Σ αᵢ k(·, xᵢ). It keeps its arguments.
func Span(k *kernel.Kernel, X sample.Sample, α []float64) *Function {
	if X.Len() != len(α) {
		fail.Now("a span of %s has %s; give one for each point",
			words.Count(X.Len(), "point"), words.Count(len(α), "coefficient"))
	}
	require.Numbers("α", α)
	return &Function{Centres: X, Basis: k.Prepare(X), Coef: α}
}

// Values returns f at each point of X.
func (f *Function) Values(X sample.Sample) []float64 {
	if f.Linear != nil {
		return f.valuesByWeights(X)
	}
	return f.valuesAt(f.Basis.Kernel.Prepare(X))
}

func (f *Function) valuesAt(z kernel.Prepared) []float64 {
	return f.Basis.ValuesOf(kernel.Term{Coef: f.Coef}, z, progress.Ignore)
}

func (f *Function) requireSameSpace(g *Function) {
	a, b := f.Basis.Kernel, g.Basis.Kernel
	if !a.Same(b) {
		fail.Now("the functions belong to different kernels, %s and %s; make both from one kernel value",
			a.Name(), b.Name())
	}
}

// Inner returns ⟨f, g⟩, which by the reproducing property is Σ βⱼ f(zⱼ) for g = Σ βⱼ k(·, zⱼ).
func (f *Function) Inner(g *Function) float64 {
	f.requireSameSpace(g)
	if f.Linear != nil || g.Linear != nil {
		return f.innerByWeights(g)
	}
	return simd.Dot(f.valuesAt(g.Basis), g.Coef)
}

// Norm returns ‖f‖. It fails if ⟨f, f⟩ is negative by more than rounding.
func (f *Function) Norm() float64 {
	squared := f.Inner(f)
	if squared < 0 && !f.Basis.Kernel.IsPSD() {
		bound := 0.0 // on ‖f‖, by the triangle inequality
		for i, d := range f.Basis.Diagonal() {
			bound += math.Abs(f.Coef[i]) * math.Sqrt(math.Abs(d))
		}
		if squared < -1e-10*bound*bound {
			fail.Now("⟨f, f⟩ is %v, so %s is not positive semidefinite and f has no norm",
				squared, f.Basis.Kernel.Name())
		}
	}
	return math.Sqrt(max(squared, 0))
}

// Plus returns f + g.
func (f *Function) Plus(g *Function) *Function {
	f.requireSameSpace(g)
	sum := Span(f.Basis.Kernel, f.Centres.Concat(g.Centres), slices.Concat(f.Coef, g.Coef))
	if f.Linear != nil || g.Linear != nil {
		sum.Linear = combineForms([]*WeightForm{f.inWeights(), g.inWeights()}, []float64{1, 1})
	}
	return sum
}

// Scale returns c·f.
func (f *Function) Scale(c float64) *Function {
	require.Finite("Scale's factor", c)
	scaled := &Function{Centres: f.Centres, Basis: f.Basis, Coef: num.Scaled(c, f.Coef)}
	require.Numbers("α", scaled.Coef)
	if f.Linear != nil {
		scaled.Linear = combineForms([]*WeightForm{f.Linear}, []float64{c})
	}
	return scaled
}

// Project returns the function nearest to f in the span of X, which it keeps. That is the
// one that agrees with f on X, so its coefficients solve Kα = f(X).
func (f *Function) Project(X sample.Sample) *Function {
	g := Span(f.Basis.Kernel, X, make([]float64, X.Len()))
	if X.Len() == 0 {
		return g
	}
	factor := Factorize("projecting", g.Basis, seq.UpTo(X.Len()), progress.Ignore)
	values := seq.Pick(f.Values(X), factor.Pivots)
	num.Scatter(g.Coef, factor.Pivots, factor.Triangle().Solve(values))
	return g
}
