package kml

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/rkhs"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// Kernel is a similarity k(x, z) between points of type T. The zero value is
// not a kernel: start from [RBF], [Poly], [Custom] or their kin.
type Kernel[T any] struct {
	_ [0]func()
	anyKernel
}

// anyKernel is the part of a Kernel that does not depend on the type of point.
type anyKernel struct {
	root *kernel.Kernel
	err  error
}

// tryKernel keeps the kernel that build returns, or the error that it fails with.
func tryKernel(build func() *kernel.Kernel) (k anyKernel) {
	k.err = Try(func() { k.root = build() })
	return k
}

func newKernel[T any](build func() *kernel.Kernel) Kernel[T] {
	return Kernel[T]{anyKernel: tryKernel(build)}
}

// Err returns the first error in the making of the kernel.
func (k anyKernel) Err() error {
	if k.root == nil && k.err == nil {
		return fail.Errorf("the kernel is a zero value; make one with RBF, Poly, Custom or their kin")
	}
	return k.err
}

// core returns the kernel, or fails with its error. Each type that carries an error has such a method.
func (k anyKernel) core() *kernel.Kernel {
	fail.If(k.Err())
	return k.root
}

// Name returns a short description, such as "RBF(1.5) + Linear()".
func (k anyKernel) Name() string { return k.core().Name() }

// String returns the kernel's formula as text, or its error.
func (k anyKernel) String() string {
	err := k.Err()
	if err != nil {
		return err.Error()
	}
	text, _ := k.root.Formula()
	return text
}

// LaTeX returns the kernel's formula for typesetting, without delimiters.
func (k anyKernel) LaTeX() string {
	_, latex := k.core().Formula()
	return latex
}

// Summary gives the kernel's name and formula.
func (k anyKernel) Summary() Summary {
	return Summary{Title: k.Name(), Formula: "k(x, z) = " + k.String(), LaTeX: "k(x, z) = " + k.LaTeX()}
}

// Eval returns k(x, z). It panics if a point is invalid or the value is not finite.
func (k Kernel[T]) Eval(x, z T) float64 { return k.core().Eval(sample.Of([]T{x}), sample.Of([]T{z})) }

// Gram returns the matrix of k(xᵢ, xⱼ). It takes 4n² bytes for n points, and
// carries an error if they are not to be had.
func (k Kernel[T]) Gram(X []T) *Gram {
	return tryGram(func() *rkhs.Gram { return rkhs.NewGram(k.core(), sample.Of(X)) })
}

// Cross returns the matrix of k(aᵢ, bⱼ), which is empty if either sample is. It
// panics if a point is invalid or the matrix would not fit in memory.
func (k Kernel[T]) Cross(A, B []T) *mat.Dense {
	return linalg.Dense(rkhs.Cross(k.core(), sample.Of(A), sample.Of(B)))
}

// Conforms tests on X what this package's own kernels are tested for: that k is
// finite, symmetric, repeatable and positive semidefinite, that Eval, Gram and Cross
// agree, and that it leaves its arguments alone. It returns the first fault found.
// Passing is evidence, not proof.
func (k Kernel[T]) Conforms(X []T) error {
	return Try(func() { rkhs.RequireConforms(k.core(), sample.Of(X)) })
}

// Counterexample shows that a function is not a kernel: Σ CᵢCⱼ k(Xᵢ, Xⱼ) = Value < 0.
type Counterexample[T any] struct {
	_     [0]func()
	X     []T
	C     Vec
	Value float64
}

// FindCounterexample looks for a sample on which k is not positive semidefinite,
// among some 300 samples of up to 64 points that draw supplies. It returns one from
// which no point can be dropped, or nil if it finds none.
func (k Kernel[T]) FindCounterexample(draw func(r *rand.Rand) T, seed int64) *Counterexample[T] {
	require.Function("FindCounterexample", draw == nil)
	found := rkhs.FindCounterexample(k.core(), seed, func(n int, random *rand.Rand) sample.Sample {
		X := make([]T, n)
		for i := range X {
			X[i] = draw(random)
		}
		return sample.Of(X)
	})
	if found == nil {
		return nil
	}
	return &Counterexample[T]{X: found.X.List.([]T), C: found.C, Value: found.Value}
}
