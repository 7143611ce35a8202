package rkhs

import (
	"math"
	"math/rand/v2"
	"reflect"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// RequireConforms fails unless, on the given points, k is finite, symmetric, repeatable and
// positive semidefinite, its three ways to compute values agree, and it leaves its arguments alone.
func RequireConforms(k *kernel.Kernel, original sample.Sample) {
	require.Points("Conforms", original.Len())
	X := original.Clone()
	C := Cross(k, X, X)
	again := Cross(k, X, X)
	if !reflect.DeepEqual(X, original) {
		fail.Now("the kernel %s changes its arguments; have it work on copies", k.Name())
	}
	tolerance := 1e-10 * num.MaxAbs(C.Data)
	if floats.Distance(C.Data, again.Data, math.Inf(1)) > tolerance {
		fail.Now("the kernel %s gives different values for the same points; "+
			"it must not keep state or draw random numbers", k.Name())
	}
	K := NewGram(k, X)
	some := seq.Evenly(X.Len(), 200)
	for _, i := range some {
		for _, j := range some {
			v := k.Eval(X.Pick([]int{i}), X.Pick([]int{j}))
			mirror := linalg.Row(C, j)[i]
			if math.Abs(v-mirror) > tolerance {
				fail.Now("the kernel %s is not symmetric: it is %v at rows %d and %d, but %v the other way round",
					k.Name(), v, i, j, mirror)
			}
			if math.Abs(v-linalg.Row(C, i)[j]) > tolerance || math.Abs(v-K.At(i, j)) > tolerance {
				fail.Now("the kernel %s at rows %d and %d is %v by Eval, %v by Cross and %v by Gram",
					k.Name(), i, j, v, linalg.Row(C, i)[j], K.At(i, j))
			}
		}
	}
	if !K.IsPSD() {
		fail.Now("the kernel %s is not positive semidefinite: its Gram matrix has the eigenvalue %v; "+
			"see Gram(X).Witness()", k.Name(), K.leastEigenvalue())
	}
}

// Counterexample shows that a function is not a kernel: Σ CᵢCⱼ k(Xᵢ, Xⱼ) = Value < 0.
type Counterexample struct {
	X     sample.Sample
	C     []float64
	Value float64
}

// FindCounterexample looks for a sample on which k is clearly not positive semidefinite, and from
// which no point can be dropped. draw returns n random points. It tries 50 samples of each of
// the sizes 2, 4, …, 64, and returns nil if none of them will do.
func FindCounterexample(k *kernel.Kernel, seed int64, draw func(n int, r *rand.Rand) sample.Sample) *Counterexample {
	refutes := func(X sample.Sample) bool {
		K := NewGram(k, X)
		return K.leastEigenvalue() < -1e3*K.Tolerance()
	}
	random := num.NewRand(seed)
	for trial := range 300 {
		X := draw(2<<(trial/50), random)
		if !refutes(X) {
			continue
		}
		for i := X.Len() - 1; i >= 0 && X.Len() > 1; i-- {
			fewer := X.Pick(seq.Without(seq.UpTo(X.Len()), []int{i}))
			if refutes(fewer) {
				X = fewer
			}
		}
		K := NewGram(k, X)
		c := K.Witness()
		return &Counterexample{X: X, C: c, Value: K.Quadratic(c)}
	}
	return nil
}
