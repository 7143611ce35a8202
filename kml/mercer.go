package kml

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/rkhs"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
)

// Measure is a way to integrate: ∫f dμ ≈ Σ Weights[i]·f(Nodes[i]).
type Measure[T any] struct {
	Nodes   []T
	Weights []float64 // not negative
}

// GaussLegendre returns the rule of n nodes for dx on [a, b]. It is exact for
// polynomials of degree below 2n. It panics unless a < b and 1 ≤ n ≤ 10,000.
func GaussLegendre(a, b float64, n int) Measure[Vec] {
	nodes, weights := rkhs.GaussLegendre(a, b, n)
	return Measure[Vec]{Nodes: Scalars(nodes...), Weights: weights}
}

// GaussHermite returns the rule of n nodes for the normal distribution of mean 0
// and standard deviation s. It panics unless s > 0 and 1 ≤ n ≤ 10,000.
func GaussHermite(s float64, n int) Measure[Vec] {
	nodes, weights := rkhs.GaussHermite(s, n)
	return Measure[Vec]{Nodes: Scalars(nodes...), Weights: weights}
}

// Empirical returns the measure that gives each point of X the weight 1/n.
func Empirical[T any](X []T) Measure[T] {
	return Measure[T]{Nodes: sample.Of(X).Clone().List.([]T), Weights: num.Repeat(1/float64(len(X)), len(X))}
}

// Integrate returns ∫f dμ.
func (μ Measure[T]) Integrate(f func(T) float64) float64 { return floats.Sum(weigh(μ, f)) }

// weigh returns the terms of ∫f dμ.
func weigh[T any](μ Measure[T], f func(T) float64) []float64 {
	require.Function("an integral", f == nil)
	return rkhs.Weigh(len(μ.Nodes), μ.Weights, func(node int) float64 { return f(μ.Nodes[node]) })
}

// Integral returns ∬ g(x) k(x, z) g(z) dμ(x) dμ(z). Mercer's condition is that this
// is never negative.
func (k Kernel[T]) Integral(μ Measure[T], g func(T) float64) float64 {
	f := rkhs.Span(k.core(), sample.Of(μ.Nodes), weigh(μ, g))
	return f.Inner(f)
}

// Mercer returns the eigenvalues λₜ and eigenfunctions ψₜ of f ↦ ∫k(·, z)f(z) dμ(z), so
// that k(x, z) = Σ λₜψₜ(x)ψₜ(z). It solves the eigenproblem on μ's nodes, and keeps the
// pairs whose λ can be told from 0. A negative λ shows that k is not a kernel.
func (k Kernel[T]) Mercer(μ Measure[T]) *Expansion[T] {
	return (*Expansion[T])(tryExpansion(k.anyKernel, sample.Of(μ.Nodes), μ.Weights))
}

// Expansion is a kernel's eigenvalues and eigenfunctions under a measure. Methods
// that return numbers panic if it carries an error.
type Expansion[T any] anyExpansion

// anyExpansion is an Expansion without the type of its points.
type anyExpansion struct {
	pairs rkhs.Expansion
	err   error
}

func tryExpansion(k anyKernel, nodes sample.Sample, weights []float64) *anyExpansion {
	m := &anyExpansion{}
	m.err = Try(func() { m.pairs = *rkhs.Mercer(k.core(), nodes.Clone(), weights) })
	return m
}

// Err returns the first error in the making of the expansion.
func (m *Expansion[T]) Err() error { return m.err }

func (m *Expansion[T]) core() *rkhs.Expansion {
	fail.If(m.err)
	return &m.pairs
}

// String gives the number of terms and the largest eigenvalues, or the error.
func (m *Expansion[T]) String() string { return (*anyExpansion)(m).describe() }

func (m *anyExpansion) describe() string {
	if m.err != nil {
		return m.err.Error()
	}
	values := m.pairs.Values
	return fmt.Sprintf("Mercer expansion of %s, with eigenvalues from %.4g",
		words.Count(len(values), "term"), values[:min(len(values), 5)])
}

// Eigenvalues returns the λₜ, descending.
func (m *Expansion[T]) Eigenvalues() []float64 { return cloneVec(m.core().Values) }

// Eigenfunction returns ψₜ, counted from 0, with ∫ψₜ² dμ = 1. It can be evaluated at
// any point. Its sign makes it positive at the node where wᵢψₜ² is largest.
func (m *Expansion[T]) Eigenfunction(t int) *Function[T] {
	return newFunction[T](func() *rkhs.Function { return m.core().Eigenfunction(t) })
}

// Map returns φ(x) = (√λ₀·ψ₀(x), √λ₁·ψ₁(x), …), cut off after so many terms.
func (m *Expansion[T]) Map(terms int) *FeatureMap[T] {
	return newMap[T](func() *rkhs.FeatureMap { return m.core().Map(terms) })
}
