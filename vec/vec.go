// Package vec is arithmetic on vectors, for code that should read like its formula:
//
//	w = vec.Add(w, vec.Scale(y, x)) // w + y·x
//
// A vector is a []float64, which is also what kml.Vec names. Every function returns a new
// vector, and leaves its arguments alone. Vectors of different lengths cause a panic,
// which kml.Try turns into an error. For inner loops that must not allocate,
// use gonum's package floats.
package vec

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
)

// failf panics with an error that kml.Try returns.
func failf(format string, args ...any) { fail.If(fmt.Errorf("vec: "+format, args...)) }

func requireSameLength(function string, a, b []float64) {
	if len(a) != len(b) {
		failf("%s has vectors of %d and of %d entries; give them the same length", function, len(a), len(b))
	}
}

// Build returns the vector of n entries whose entry i is entry(i).
func Build(n int, entry func(i int) float64) []float64 {
	if n < 0 {
		failf("a vector cannot have %d entries; give 0 or more", n)
	}
	v := make([]float64, n)
	for i := range v {
		v[i] = entry(i)
	}
	return v
}

// Fill returns the vector of n entries that all have one value.
func Fill(n int, value float64) []float64 {
	return Build(n, func(int) float64 { return value })
}

// Map returns (f(x₁), …, f(xₙ)). The xᵢ may be numbers, points or anything else.
func Map[T any](x []T, f func(T) float64) []float64 {
	return Build(len(x), func(i int) float64 { return f(x[i]) })
}

// Add returns a + b.
func Add(a, b []float64) []float64 {
	requireSameLength("Add", a, b)
	return floats.AddTo(make([]float64, len(a)), a, b)
}

// Sub returns a − b.
func Sub(a, b []float64) []float64 {
	requireSameLength("Sub", a, b)
	return floats.SubTo(make([]float64, len(a)), a, b)
}

// Mul returns the product entry by entry, (a₁b₁, …, aₙbₙ).
func Mul(a, b []float64) []float64 {
	requireSameLength("Mul", a, b)
	return floats.MulTo(make([]float64, len(a)), a, b)
}

// Scale returns c·a.
func Scale(c float64, a []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(a)), c, a)
}

// Dot returns ⟨a, b⟩ = Σ aᵢbᵢ.
func Dot(a, b []float64) float64 {
	requireSameLength("Dot", a, b)
	return floats.Dot(a, b)
}

// Norm returns ‖a‖ = √⟨a, a⟩.
func Norm(a []float64) float64 { return floats.Norm(a, 2) }

// Distance returns ‖a − b‖.
func Distance(a, b []float64) float64 {
	requireSameLength("Distance", a, b)
	return floats.Distance(a, b, 2)
}

// Sum returns Σ aᵢ.
func Sum(a []float64) float64 { return floats.Sum(a) }

// Mean returns the average of the entries. It panics if there are none.
func Mean(a []float64) float64 {
	if len(a) == 0 {
		failf("Mean needs at least one entry")
	}
	return Sum(a) / float64(len(a))
}

// Combine returns the linear combination Σ cᵢxᵢ of the vectors in X. It panics if there are none.
func Combine(c []float64, X [][]float64) []float64 {
	if len(X) == 0 || len(c) != len(X) {
		failf("Combine has %d coefficients for %d vectors; "+
			"give at least one vector, and a coefficient for each", len(c), len(X))
	}
	sum := make([]float64, len(X[0]))
	for i, x := range X {
		requireSameLength("Combine", sum, x)
		floats.AddScaled(sum, c[i], x)
	}
	return sum
}

// SignPatterns returns all the 2ⁿ vectors of n entries that are each −1 or +1, for n from 0 to 20.
// They start with all −1, and the last entry changes fastest.
func SignPatterns(n int) [][]float64 {
	const most = 20
	if n < 0 || n > most {
		failf("SignPatterns has the length %d; give from 0 to %d", n, most)
	}
	patterns := [][]float64{{}}
	for range n {
		var longer [][]float64
		for _, p := range patterns {
			longer = append(longer, slices.Concat(p, []float64{-1}), slices.Concat(p, []float64{1}))
		}
		patterns = longer
	}
	return patterns
}
