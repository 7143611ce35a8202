package kml

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// Conforms tests on X what this package's own kernels are tested for: that k is
// finite, symmetric, repeatable and positive semidefinite, that Eval, Gram and Cross
// agree, and that it leaves its arguments alone. It returns the first fault found.
// Passing is evidence, not proof.
func (k Kernel[T]) Conforms(X []T) error { return Try(func() { k.conforms(sample{X}) }) }

func (k kernel) conforms(original sample) {
	X, label := original.clone(), k.expr().label
	requirePoints("Conforms", X.len())
	C, again := k.cross(X, X).RawMatrix(), k.cross(X, X).RawMatrix()
	if !reflect.DeepEqual(X, original) {
		failf("the kernel %s changes its arguments; have it work on copies", label)
	}
	tolerance := 1e-10 * maxAbs(C.Data)
	if floats.Distance(C.Data, again.Data, math.Inf(1)) > tolerance {
		failf("the kernel %s gives different values for the same points; it must not keep state or draw random numbers", label)
	}
	K := k.gram(X)
	for _, i := range spread(X.len(), 200) {
		for _, j := range spread(X.len(), 200) {
			v := k.eval(X.pick([]int{i}), X.pick([]int{j}))
			if mirror := linalg.Row(C, j)[i]; math.Abs(v-mirror) > tolerance {
				failf("the kernel %s is not symmetric: it is %v at rows %d and %d, but %v the other way round", label, v, i, j, mirror)
			}
			if math.Abs(v-linalg.Row(C, i)[j]) > tolerance || math.Abs(v-K.At(i, j)) > tolerance {
				failf("the kernel %s at rows %d and %d is %v by Eval, %v by Cross and %v by Gram", label, i, j, v, linalg.Row(C, i)[j], K.At(i, j))
			}
		}
	}
	if !K.IsPSD() {
		failf("the kernel %s is not positive semidefinite: its Gram matrix has the eigenvalue %v; see Gram(X).Witness()", label, slices.Min(K.eigenvalues()))
	}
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
	requireFunction("FindCounterexample", draw == nil)
	refutes := func(X []T) bool {
		K := k.Gram(X)
		return slices.Min(K.Eigenvalues()) < -1e3*K.Tolerance()
	}
	random := newRand(seed)
	for trial := range 300 {
		X := make([]T, 2<<(trial/50))
		for i := range X {
			X[i] = draw(random)
		}
		if !refutes(X) {
			continue
		}
		for i := len(X) - 1; i >= 0 && len(X) > 1; i-- {
			if fewer := slices.Delete(slices.Clone(X), i, i+1); refutes(fewer) {
				X = fewer
			}
		}
		K := k.Gram(X)
		c := K.Witness()
		return &Counterexample[T]{X: X, C: c, Value: K.Quadratic(c)}
	}
	return nil
}
