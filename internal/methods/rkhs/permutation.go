package rkhs

import (
	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Shuffles is how to run a permutation test.
type Shuffles struct {
	Count int
	Seed  int64
}

// TestResult is the outcome of a permutation test.
type TestResult struct {
	Name      string // of the statistic
	Statistic float64
	Null      []float64 // the statistic after each shuffle
}

// MMD tests whether X and Z come from one distribution, by the unbiased estimate of the
// squared maximum mean discrepancy (Gretton and others, 2012).
func (s Shuffles) MMD(k *kernel.Kernel, X, Z sample.Sample) *TestResult {
	s.check()
	require.AtLeast("the size of each sample", min(X.Len(), Z.Len()), 2)
	K := centredGram("MMD", k, X.Concat(Z))
	m, n := float64(X.Len()), float64(Z.Len())
	diagonal := K.Diagonal()
	trace := simd.Sum(diagonal)
	return s.run("MMD²", K.N, func(order []int) float64 {
		inX := num.Scatter(make([]float64, K.N), order[:X.Len()], num.Repeat(1, X.Len()))
		image := make([]float64, K.N)
		K.MulVec(image, inX)
		// K is centred, so its sums over X×X and Z×Z are equal, and opposite to that over X×Z.
		sum := simd.Dot(inX, image)
		traceOfX := simd.Dot(inX, diagonal)
		return (sum-traceOfX)/(m*(m-1)) + (sum-(trace-traceOfX))/(n*(n-1)) + 2*sum/(m*n)
	})
}

// HSIC tests whether the pairs (X[i], Z[i]) are independent, by the Hilbert–Schmidt
// independence criterion (Gretton and others, 2007).
func (s Shuffles) HSIC(first, second *kernel.Kernel, X, Z sample.Sample) *TestResult {
	s.check()
	n := X.Len()
	if n != Z.Len() || n < 2 {
		fail.Now("HSIC needs at least two pairs, but the samples have %d and %d points", n, Z.Len())
	}
	require.Memory("HSIC on "+words.Count(n, "pair"), 5*linalg.SymBytes(n), "use a subsample")
	K := centredGram("HSIC", first, X)
	L := centredGram("HSIC", second, Z).Dense()
	return s.run("HSIC", n, func(order []int) (sum float64) {
		for i, partner := range order {
			own := K.Row(i)
			other := linalg.Row(L, partner)
			for j, v := range own[:i] {
				sum += 2 * v * other[order[j]]
			}
			sum += own[i] * other[partner]
		}
		return sum / num.Square(float64(n))
	})
}

func centredGram(test string, k *kernel.Kernel, X sample.Sample) *linalg.Sym {
	K := NewGram(k.Learn(X), X)
	RequirePSD(test, k, K.Sym, nil)
	return K.Center().Sym
}

func (s Shuffles) check() {
	require.AtLeast("Permutations", s.Count, 1)
	require.Memory(words.Count(s.Count, "permutation"), 16*float64(s.Count), "ask for fewer")
}

// run takes the statistic of n rows in their own order, and then in random orders. Each
// shuffle has a seed of its own, so the result does not depend on the number of cores.
func (s Shuffles) run(name string, n int, statistic func(order []int) float64) *TestResult {
	r := &TestResult{Name: name, Statistic: statistic(seq.UpTo(n)), Null: make([]float64, s.Count)}
	firstSeed := num.NewRand(s.Seed).Int64()
	progress.Run("Shuffling", func(poll linalg.Poll) {
		parallel.ForSized(s.Count, 8*s.Count*n*n, func(i int) {
			poll(float64(i) / float64(s.Count))
			r.Null[i] = statistic(num.NewRand(firstSeed + int64(i)).Perm(n))
		})
	})
	return r
}

// PValue returns (1 + the shuffles that reach the statistic) / (1 + all shuffles).
func (r *TestResult) PValue() float64 {
	threshold := r.Statistic - 1e-10*num.MaxAbs(r.Null) // ties count, whatever rounding did to them
	reached := floats.Count(func(v float64) bool { return v >= threshold }, r.Null)
	return float64(1+reached) / float64(1+len(r.Null))
}
