package kml

import (
	"reflect"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// Constant returns k(x, z) = c, for c ≥ 0, on points of any type: Constant[Vec](1).
// Its parameter is "constant".
func Constant[T any](c float64) Kernel[T] {
	return newKernel[T](func() *kernel.Kernel { return kernel.Constant(c) })
}

// KMer returns the spectrum kernel: the dot product of the counts of all
// substrings of p letters. A letter is a Unicode code point, not a byte. A string
// shorter than p has no such substring, so its values are 0.
func KMer(p int) Kernel[string] {
	return newKernel[string](func() *kernel.Kernel { return kernel.KMer(p) })
}

// Subsequence returns the gap-weighted subsequence kernel of Lodhi and others
// (2002). Its features are the words of p letters; each way of finding one in a
// string, in order but perhaps with gaps, counts λ to the power of the length
// that it spans, for 0 < λ ≤ 1. One value costs p·|x|·|z| steps. Its parameter is
// "lambda", which is fixed.
func Subsequence(p int, λ float64) Kernel[string] {
	return newKernel[string](func() *kernel.Kernel { return kernel.Subsequence(p, λ) })
}

// Overlap returns k(A, B) = |A ∩ B| on sets, given as slices. Order and repeats
// do not count.
func Overlap[E comparable]() Kernel[[]E] { return newKernel[[]E](kernel.Overlap) }

// Jaccard returns k(A, B) = |A ∩ B| / |A ∪ B| on sets, given as slices; two empty
// sets have 1. It is also called the Tanimoto kernel.
func Jaccard[E comparable]() Kernel[[]E] { return newKernel[[]E](kernel.Jaccard) }

// WeisfeilerLehman returns the subtree kernel of Shervashidze and others (2011).
// In each round a node's label becomes that label together with its neighbours'.
// The kernel is the dot product of the counts of all labels, from round 0 on.
func WeisfeilerLehman(rounds int) Kernel[Graph] {
	return newKernel[Graph](func() *kernel.Kernel { return kernel.WeisfeilerLehman(rounds) })
}

// WeisfeilerLehmanEdges is [WeisfeilerLehman] for graphs whose edges have labels too. In
// each round a node sees each neighbour's label paired with that of the edge between them,
// so edge labels count from round 1 on. If they are all equal, the two kernels are equal.
func WeisfeilerLehmanEdges(rounds int) Kernel[LabeledGraph] {
	return newKernel[LabeledGraph](func() *kernel.Kernel { return kernel.WeisfeilerLehmanEdges(rounds) })
}

// Precomputed returns k(i, j) = K[i, j]. It copies K, which must be square and
// symmetric, and should cover the training and the test points alike.
func Precomputed(K mat.Matrix) Kernel[Index] {
	return newKernel[Index](func() *kernel.Kernel { return kernel.Precomputed(GramOf(K).core().Dense()) })
}

// Custom returns the kernel that f computes. f is called from several
// goroutines, and must not change its arguments. It should be symmetric and
// positive semidefinite: [Kernel.Conforms] tests that. The name stands for f in
// formulas and in saved models.
func Custom[T any](name string, f func(x, z T) float64) Kernel[T] {
	pair := func(X sample.Sample, i int, Z sample.Sample, j int) float64 {
		return f(X.List.([]T)[i], Z.List.([]T)[j])
	}
	return newKernel[T](func() *kernel.Kernel {
		require.Function("Custom", f == nil)
		return kernel.Custom(&kernel.Function{Name: name, From: reflect.TypeFor[T](), Pair: pair})
	})
}

// Compose returns the kernel k(f(x), f(z)). f is called once a point, not once
// a pair, so k keeps its speed. The name stands for f in formulas and in saved
// models.
func Compose[S, T any](name string, k Kernel[T], f func(S) T) Kernel[S] {
	mapPoints := func(X sample.Sample) sample.Sample {
		out := make([]T, X.Len())
		for i, x := range X.List.([]S) {
			out[i] = f(x)
		}
		return sample.Of(out)
	}
	return newKernel[S](func() *kernel.Kernel {
		require.Function("Compose", f == nil)
		function := &kernel.Function{Name: name, From: reflect.TypeFor[S](), To: reflect.TypeFor[T](), Map: mapPoints}
		return kernel.Compose(k.core(), function)
	})
}

// FromMap returns the kernel ⟨φ(x), φ(z)⟩ of an explicit feature map.
func FromMap[T any](name string, φ func(T) Vec) Kernel[T] { return Compose(name, Linear(), φ) }
