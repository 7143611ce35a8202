package kml

import (
	"strconv"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/rkhs"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

var defaultShuffles = rkhs.Shuffles{Count: 999}

// MMD returns a test of whether two samples come from one distribution. Its
// statistic is the unbiased estimate of ‖μ_X − μ_Z‖², the squared distance between
// their means in feature space (Gretton and others, 2012).
func MMD[T any](k Kernel[T]) MMDTest[T] { return MMDTest[T]{k: k.anyKernel, shuffles: defaultShuffles} }

// MMDTest is made by [MMD]. Each option returns a copy.
type MMDTest[T any] struct {
	_        [0]func()
	k        anyKernel
	shuffles rkhs.Shuffles
}

// Permutations sets the number of shuffles. The default is 999.
func (t MMDTest[T]) Permutations(n int) MMDTest[T] {
	t.shuffles.Count = n
	return t
}

// Seed sets the seed of the shuffles. The default is 0.
func (t MMDTest[T]) Seed(seed int64) MMDTest[T] {
	t.shuffles.Seed = seed
	return t
}

// Run tests the two samples, each of at least two points.
func (t MMDTest[T]) Run(X, Z []T) *TestResult {
	return tryTest(func() *rkhs.TestResult { return t.shuffles.MMD(t.k.core(), sample.Of(X), sample.Of(Z)) })
}

// Witness returns the function that shows where the samples differ:
//
//	f = μ_X − μ_Z = mean k(xᵢ, ·) − mean k(zⱼ, ·).
//
// It is positive where X is the denser, and negative where Z is. Its Norm is the biased
// estimate of the MMD; Scale by the inverse of that for the witness of norm 1.
func (t MMDTest[T]) Witness(X, Z []T) *Function[T] {
	return (*Function[T])(mmdWitness(t.k, sample.Of(X), sample.Of(Z)))
}

func mmdWitness(k anyKernel, X, Z sample.Sample) *anyFunction {
	return tryFunction(func() *rkhs.Function { return rkhs.MMDWitness(k.core(), X, Z) })
}

// HSIC returns a test of whether paired observations are independent. Its
// statistic is tr(KHLH)/n², where H centres and K and L are the two Gram matrices
// (Gretton and others, 2007).
func HSIC[A, B any](ka Kernel[A], kb Kernel[B]) HSICTest[A, B] {
	return HSICTest[A, B]{first: ka.anyKernel, second: kb.anyKernel, shuffles: defaultShuffles}
}

// HSICTest is made by [HSIC]. Each option returns a copy.
type HSICTest[A, B any] struct {
	_             [0]func()
	first, second anyKernel
	shuffles      rkhs.Shuffles
}

// Permutations sets the number of shuffles. The default is 999.
func (t HSICTest[A, B]) Permutations(n int) HSICTest[A, B] {
	t.shuffles.Count = n
	return t
}

// Seed sets the seed of the shuffles. The default is 0.
func (t HSICTest[A, B]) Seed(seed int64) HSICTest[A, B] {
	t.shuffles.Seed = seed
	return t
}

// Run tests the pairs (X[i], Z[i]).
func (t HSICTest[A, B]) Run(X []A, Z []B) *TestResult {
	return tryTest(func() *rkhs.TestResult {
		return t.shuffles.HSIC(t.first.core(), t.second.core(), sample.Of(X), sample.Of(Z))
	})
}

// TestResult is the outcome of a permutation test. Methods that return numbers
// panic if it carries an error.
type TestResult struct {
	found rkhs.TestResult
	err   error
}

func tryTest(run func() *rkhs.TestResult) *TestResult {
	r := &TestResult{}
	r.err = Try(func() { r.found = *run() })
	return r
}

// Err returns the error that stopped the test.
func (r *TestResult) Err() error { return r.err }

func (r *TestResult) core() *rkhs.TestResult {
	fail.If(r.err)
	return &r.found
}

// Statistic returns the statistic of the data as given.
func (r *TestResult) Statistic() float64 { return r.core().Statistic }

// Null returns the statistic after each shuffle.
func (r *TestResult) Null() []float64 { return cloneVec(r.core().Null) }

// PValue returns (1 + the shuffles that reach the statistic) / (1 + all shuffles).
// With no effect, it is at most α with probability at most α.
func (r *TestResult) PValue() float64 { return r.core().PValue() }

// Summary gives the statistic and the p-value.
func (r *TestResult) Summary() Summary {
	found := r.core()
	return Summary{Title: "Permutation test", Rows: [][]string{
		{found.Name, words.Number(found.Statistic)},
		{"p-value", words.Number(found.PValue())},
		{"permutations", strconv.Itoa(len(found.Null))},
	}}
}

// String lays the summary out for a terminal, or gives the error.
func (r *TestResult) String() string { return describe(r.Summary) }
