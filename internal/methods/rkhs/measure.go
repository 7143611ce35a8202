package rkhs

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

func requireNodes(n int) {
	if n < 1 || n > 10000 {
		fail.Now("a quadrature rule of %d nodes was asked for; give from 1 to 10,000", n)
	}
}

// GaussLegendre returns the ascending nodes and the weights of the rule for dx on [a, b].
func GaussLegendre(a, b float64, n int) (nodes, weights []float64) {
	requireNodes(n)
	if !(a < b && num.Finite(b-a)) {
		fail.Now("GaussLegendre's interval is [%v, %v]; give finite ends, the lower first", a, b)
	}
	nodes = make([]float64, n)
	weights = make([]float64, n)
	quad.Legendre{}.FixedLocations(nodes, weights, a, b)
	order := seq.Argsort(nodes)
	return seq.Pick(nodes, order), seq.Pick(weights, order)
}

// GaussHermite returns the rule for the normal distribution of mean 0 and standard deviation s.
func GaussHermite(s float64, n int) (nodes, weights []float64) {
	requireNodes(n)
	require.Positive("GaussHermite's standard deviation", s)
	nodes = make([]float64, n)
	weights = make([]float64, n)
	quad.Hermite{}.FixedLocations(nodes, weights, math.Inf(-1), math.Inf(1)) // for exp(−x²)
	floats.Scale(s*math.Sqrt2, nodes)
	floats.Scale(1/math.SqrtPi, weights)
	return nodes, weights
}

func requireMeasure(nodes int, weights []float64) {
	require.Points("a measure", nodes)
	if nodes != len(weights) {
		fail.Now("the measure has %s but %s; give one for each",
			words.Count(nodes, "node"), words.Count(len(weights), "weight"))
	}
	for _, w := range weights {
		require.NonNegative("a weight of the measure", w)
	}
}

// Weigh returns the terms of an integral: each weight times the function's value at that node.
func Weigh(nodes int, weights []float64, valueAt func(node int) float64) []float64 {
	requireMeasure(nodes, weights)
	terms := make([]float64, nodes)
	for i, w := range weights {
		terms[i] = w * valueAt(i)
		if !num.Finite(terms[i]) {
			fail.Now("the function is not finite at node %d of the measure", i)
		}
	}
	return terms
}
