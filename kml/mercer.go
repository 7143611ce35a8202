package kml

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Measure is a way to integrate: ∫f dμ ≈ Σ Weights[i]·f(Nodes[i]).
type Measure[T any] struct {
	Nodes   []T
	Weights []float64 // not negative
}

func requireNodes(n int) {
	if n < 1 || n > 10000 {
		failf("a quadrature rule of %d nodes was asked for; give from 1 to 10,000", n)
	}
}

// GaussLegendre returns the rule of n nodes for dx on [a, b]. It is exact for
// polynomials of degree below 2n. It panics unless a < b and 1 ≤ n ≤ 10,000.
func GaussLegendre(a, b float64, n int) Measure[Vec] {
	if requireNodes(n); !(a < b && finite(b-a)) {
		failf("GaussLegendre's interval is [%v, %v]; give finite ends, the lower first", a, b)
	}
	x, w := make([]float64, n), make([]float64, n)
	quad.Legendre{}.FixedLocations(x, w, a, b)
	order := seq.Argsort(x)
	return Measure[Vec]{Scalars(seq.Pick(x, order)...), seq.Pick(w, order)}
}

// GaussHermite returns the rule of n nodes for the normal distribution of mean 0
// and standard deviation s. It panics unless s > 0 and 1 ≤ n ≤ 10,000.
func GaussHermite(s float64, n int) Measure[Vec] {
	requireNodes(n)
	requirePositive("GaussHermite's standard deviation", s)
	x, w := make([]float64, n), make([]float64, n)
	quad.Hermite{}.FixedLocations(x, w, math.Inf(-1), math.Inf(1))
	floats.Scale(s*math.Sqrt2, x)
	floats.Scale(1/math.SqrtPi, w)
	return Measure[Vec]{Scalars(x...), w}
}

// Empirical returns the measure that gives each point of X the weight 1/n.
func Empirical[T any](X []T) Measure[T] {
	return Measure[T]{sample{X}.clone().list.([]T), repeat(1/float64(len(X)), len(X))}
}

func requireMeasure(nodes int, weights []float64) {
	if requirePoints("a measure", nodes); nodes != len(weights) {
		failf("the measure has %s but %s; give one for each", count(nodes, "node"), count(len(weights), "weight"))
	}
	for _, w := range weights {
		requireNonNegative("a weight of the measure", w)
	}
}

// Integrate returns ∫f dμ.
func (μ Measure[T]) Integrate(f func(T) float64) float64 { return floats.Sum(μ.weigh(f)) }

func (μ Measure[T]) weigh(f func(T) float64) []float64 {
	requireMeasure(len(μ.Nodes), μ.Weights)
	requireFunction("an integral", f == nil)
	c := make([]float64, len(μ.Nodes))
	for i, x := range μ.Nodes {
		if c[i] = μ.Weights[i] * f(x); !finite(c[i]) {
			failf("the function is not finite at node %d of the measure", i)
		}
	}
	return c
}

// Integral returns ∬ g(x) k(x, z) g(z) dμ(x) dμ(z). Mercer's condition is that this
// is never negative.
func (k Kernel[T]) Integral(μ Measure[T], g func(T) float64) float64 {
	f := k.expr().span(sample{μ.Nodes}, μ.weigh(g))
	return f.inner(f)
}

// Mercer returns the eigenvalues λₜ and eigenfunctions ψₜ of f ↦ ∫k(·, z)f(z) dμ(z), so
// that k(x, z) = Σ λₜψₜ(x)ψₜ(z). It solves the eigenproblem on μ's nodes, and keeps the
// pairs whose λ can be told from 0. A negative λ shows that k is not a kernel.
func (k Kernel[T]) Mercer(μ Measure[T]) *Expansion[T] {
	m := &Expansion[T]{}
	m.err = Try(func() { m.values, m.functions = mercer(k.kernel, sample{μ.Nodes}.clone(), μ.Weights) })
	return m
}

func mercer(k kernel, nodes sample, weights []float64) (values []float64, functions []function) {
	requireMeasure(nodes.len(), weights)
	roots := squareRoots(weights)
	all, vectors := eigen(weighted(k.gram(nodes).matrix(), roots))
	zero := k.expr().span(nodes, make([]float64, len(roots)))
	for t, λ := range all {
		if math.Abs(λ) > 8*epsilon*maxAbs(all)*math.Sqrt(float64(len(all))) {
			ψ := zero
			ψ.coef = floats.MulTo(make([]float64, len(roots)), roots, linalg.Row(vectors, t))
			values, functions = append(values, λ), append(functions, ψ.scale(1/λ))
		}
	}
	return values, functions
}

// weighted returns the matrix of rᵢ·K[i, j]·rⱼ.
func weighted(K *linalg.Sym, r []float64) *linalg.Sym {
	return K.Map(func(i int, dst, row []float64) {
		for j, v := range row {
			dst[j] = r[i] * v * r[j]
		}
	})
}

// Expansion is a kernel's eigenvalues and eigenfunctions under a measure. Methods
// that return numbers panic if it carries an error.
type Expansion[T any] struct {
	values    []float64
	functions []function
	err       error
}

// Err returns the first error in the making of the expansion.
func (m *Expansion[T]) Err() error { return m.err }

// String gives the number of terms and the largest eigenvalues, or the error.
func (m *Expansion[T]) String() string {
	return describe(func() Summary { return expansionSummary(m.Eigenvalues()) })
}

func expansionSummary(values []float64) Summary {
	return Summary{Title: fmt.Sprintf("Mercer expansion of %s, with eigenvalues from %.4g", count(len(values), "term"), values[:min(len(values), 5)])}
}

// Eigenvalues returns the λₜ, descending.
func (m *Expansion[T]) Eigenvalues() []float64 {
	raise(m.err)
	return slices.Clone(m.values)
}

func (m *Expansion[T]) requireTerms(n int) {
	if raise(m.err); n < 1 || n > len(m.values) {
		failf("the expansion has %s that can be told from 0, counted from 0, and not %d; use fewer, or a measure with more nodes", count(len(m.values), "term"), n)
	}
}

// Eigenfunction returns ψₜ, counted from 0, with ∫ψₜ² dμ = 1. It can be evaluated at
// any point. Its sign makes it positive at the node where wᵢψₜ² is largest.
func (m *Expansion[T]) Eigenfunction(t int) *Function[T] {
	return newFunction[T](func() function {
		m.requireTerms(t + 1)
		return m.functions[t]
	})
}

// Map returns φ(x) = (√λ₀·ψ₀(x), √λ₁·ψ₁(x), …), cut off after so many terms.
func (m *Expansion[T]) Map(terms int) *FeatureMap[T] {
	return newMap[T](func() featureMap {
		m.requireTerms(terms)
		return mercerMap(m.values[:terms], m.functions)
	})
}

func mercerMap(values []float64, functions []function) featureMap {
	terms, basis := make([]term, len(values)), functions[0].basis
	for t, λ := range values {
		if λ < 0 {
			failf("eigenvalue %d is %v, so %s is not positive semidefinite and has no feature map", t, λ, basis.kernel.label)
		}
		terms[t].Coef = functions[t].scale(math.Sqrt(λ)).coef
	}
	return featureMap{name: call("Mercer", basis.kernel, len(terms)), dim: len(terms), transform: func(X sample) []Vec {
		return byPoint(basis.values(terms, basis.kernel.frame(X), unwatched))
	}}
}
