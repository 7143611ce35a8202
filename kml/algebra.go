package kml

import (
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/rkhs"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// Plus returns the kernel k(x, z) + k2(x, z).
func (k Kernel[T]) Plus(k2 Kernel[T]) Kernel[T] {
	return newKernel[T](func() *kernel.Kernel { return kernel.Plus(k.core(), k2.core()) })
}

// Times returns the kernel k(x, z) · k2(x, z).
func (k Kernel[T]) Times(k2 Kernel[T]) Kernel[T] {
	return newKernel[T](func() *kernel.Kernel { return kernel.Times(k.core(), k2.core()) })
}

// Scale returns the kernel c · k(x, z), for c ≥ 0. Its parameter c is called "scale".
func (k Kernel[T]) Scale(c float64) Kernel[T] {
	return newKernel[T](func() *kernel.Kernel { return kernel.Scale(k.core(), c) })
}

// Pow returns the kernel k(x, z)ⁿ, for n ≥ 0.
func (k Kernel[T]) Pow(n int) Kernel[T] {
	return newKernel[T](func() *kernel.Kernel { return kernel.Pow(k.core(), n) })
}

// Exp returns the kernel exp(k(x, z)).
func (k Kernel[T]) Exp() Kernel[T] {
	return newKernel[T](func() *kernel.Kernel { return kernel.Exp(k.core()) })
}

// Series returns the kernel a[0] + a[1]·k + a[2]·k² + …, for coefficients that
// are not negative. [Kernel.PowerSeries] takes infinitely many. Its parameters are
// "a[0]", "a[1]" and so on, all fixed.
func (k Kernel[T]) Series(a ...float64) Kernel[T] {
	return newKernel[T](func() *kernel.Kernel { return kernel.Series(k.core(), a) })
}

// PowerSeries returns the kernel Σₙ a(n)·kⁿ, n running from 0, for coefficients
// that are not negative and a series with the given radius of convergence,
// which may be +Inf. It calls a at once, for n up to 4095. It is an error to
// evaluate it where |k| is not within the radius, or so near it that those terms
// are too few.
func (k Kernel[T]) PowerSeries(a func(n int) float64, radius float64) Kernel[T] {
	return newKernel[T](func() *kernel.Kernel { return kernel.PowerSeries(k.core(), a, radius) })
}

// Normalize returns the kernel k(x, z) / √(k(x, x)·k(z, z)), the cosine in
// feature space. It is 0 where k(x, x) or k(z, z) is; a negative one is an error.
func (k Kernel[T]) Normalize() Kernel[T] {
	return newKernel[T](func() *kernel.Kernel { return kernel.Normalize(k.core()) })
}

// CenterOn returns the kernel ⟨φ(x) − μ, φ(z) − μ⟩, where μ is the mean of X in
// feature space. New points are centred on X's mean, not on their own.
func (k Kernel[T]) CenterOn(X []T) Kernel[T] {
	return newKernel[T](func() *kernel.Kernel { return kernel.CenterOn(k.core(), sample.Of(X).Clone()) })
}

// Tensor returns the tensor product k((a, b), (a′, b′)) = ka(a, a′) · kb(b, b′).
func Tensor[A, B any](ka Kernel[A], kb Kernel[B]) Kernel[Pair[A, B]] {
	return newKernel[Pair[A, B]](func() *kernel.Kernel { return kernel.Tensor(ka.core(), kb.core()) })
}

// Align returns the sum Σ wᵢkᵢ, with wᵢ ≥ 0 and Σ wᵢ = 1, whose Gram matrix on X has the
// highest [Gram.Alignment] with target, such as LabelGram(y). It also returns the
// weights, which are nil if the kernel carries an error.
func Align[T any](kernels []Kernel[T], X []T, target *Gram) (sum Kernel[T], weights []float64) {
	sum = newKernel[T](func() (best *kernel.Kernel) {
		var candidates []*kernel.Kernel
		for _, k := range kernels {
			candidates = append(candidates, k.core())
		}
		best, weights = rkhs.Align(candidates, sample.Of(X), target.core())
		return best
	})
	return sum, weights
}

// Family returns f of each value, such as Family(kml.RBF, 0.1, 1, 10) for a
// search over widths.
func Family[T, P any](f func(P) Kernel[T], values ...P) []Kernel[T] {
	kernels := make([]Kernel[T], len(values))
	for i, v := range values {
		kernels[i] = f(v)
	}
	return kernels
}
