package rkhs

import (
	"math"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
)

// Expansion is a kernel's eigenvalues and eigenfunctions under a measure.
type Expansion struct {
	Values    []float64 // descending
	functions []*Function
}

// Mercer solves the integral eigenproblem by Nyström's method, on the nodes, which it keeps.
// With W the weights, each eigenpair (λ, v) of √W·K·√W gives ψ = Σ √wᵢ·vᵢ·k(·, xᵢ)/λ.
func Mercer(k *kernel.Kernel, nodes sample.Sample, weights []float64) *Expansion {
	requireMeasure(nodes.Len(), weights)
	roots := num.SquareRoots(weights)
	values, vectors := eigen(NewGram(k, nodes).Sym.ScaledBy(roots))
	noise := 8 * num.Epsilon * num.MaxAbs(values) * math.Sqrt(float64(len(values)))
	basis := k.Prepare(nodes)
	m := &Expansion{}
	for t, λ := range values {
		if math.Abs(λ) > noise {
			ψ := &Function{Centres: nodes, Basis: basis, Coef: num.Products(roots, linalg.Row(vectors, t))}
			m.Values = append(m.Values, λ)
			m.functions = append(m.functions, ψ.Scale(1/λ))
		}
	}
	return m
}

func (m *Expansion) requireTerms(n int) {
	if n < 1 || n > len(m.Values) {
		fail.Now("the expansion has %s that can be told from 0, counted from 0, and not %d; "+
			"use fewer, or a measure with more nodes", words.Count(len(m.Values), "term"), n)
	}
}

// Eigenfunction returns ψₜ.
func (m *Expansion) Eigenfunction(t int) *Function {
	m.requireTerms(t + 1)
	return m.functions[t]
}

// Map returns φ(x) = (√λ₀·ψ₀(x), √λ₁·ψ₁(x), …), cut off after n terms.
func (m *Expansion) Map(n int) *FeatureMap {
	m.requireTerms(n)
	basis := m.functions[0].Basis
	k := basis.Kernel
	terms := make([]kernel.Term, n)
	for t, λ := range m.Values[:n] {
		if λ < 0 {
			fail.Now("eigenvalue %d is %v, so %s is not positive semidefinite and has no feature map", t, λ, k.Name())
		}
		terms[t].Coef = m.functions[t].Scale(math.Sqrt(λ)).Coef
	}
	transform := func(X sample.Sample) []sample.Vec {
		return linalg.Columns(basis.Values(terms, k.Prepare(X), progress.Ignore))
	}
	return &FeatureMap{Name: words.Call("Mercer", k.Name(), n), Dim: n, transform: transform}
}
