package kml

import (
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// permutations is how to run a permutation test.
type permutations struct {
	_     [0]func()
	count int
	seed  int64
}

// MMD returns a test of whether two samples come from one distribution. Its
// statistic is the unbiased estimate of ‖μ_X − μ_Z‖², the squared distance between
// their means in feature space (Gretton and others, 2012).
func MMD[T any](k Kernel[T]) MMDTest[T] { return MMDTest[T]{k.kernel, permutations{count: 999}} }

// MMDTest is made by [MMD]. Each option returns a copy.
type MMDTest[T any] struct {
	kernel kernel
	p      permutations
}

// Permutations sets the number of shuffles. The default is 999.
func (t MMDTest[T]) Permutations(n int) MMDTest[T] {
	t.p.count = n
	return t
}

// Seed sets the seed of the shuffles. The default is 0.
func (t MMDTest[T]) Seed(seed int64) MMDTest[T] {
	t.p.seed = seed
	return t
}

// Run tests the two samples, each of at least two points.
func (t MMDTest[T]) Run(X, Z []T) *TestResult { return t.p.mmd(t.kernel, sample{X}, sample{Z}) }

func (p permutations) mmd(k kernel, X, Z sample) *TestResult {
	return p.run("MMD²", func() (int, func(order []int) float64) {
		requireAtLeast("the size of each sample", min(X.len(), Z.len()), 2)
		K := testGram("MMD", k, X.concat(Z))
		m, n, diagonal := float64(X.len()), float64(Z.len()), K.Diagonal()
		trace := simd.Sum(diagonal)
		return K.N, func(order []int) float64 {
			// K is centred, so its sums over X×X and Z×Z are equal, and opposite to that over X×Z.
			first, image := scatter(make([]float64, K.N), order[:X.len()], repeat(1, X.len())), make([]float64, K.N)
			K.MulVec(image, first)
			sum, own := simd.Dot(first, image), simd.Dot(first, diagonal)
			return (sum-own)/(m*(m-1)) + (sum-(trace-own))/(n*(n-1)) + 2*sum/(m*n)
		}
	})
}

// HSIC returns a test of whether paired observations are independent. Its
// statistic is tr(KHLH)/n², where H centres and K and L are the two Gram matrices
// (Gretton and others, 2007).
func HSIC[A, B any](ka Kernel[A], kb Kernel[B]) HSICTest[A, B] {
	return HSICTest[A, B]{ka.kernel, kb.kernel, permutations{count: 999}}
}

// HSICTest is made by [HSIC]. Each option returns a copy.
type HSICTest[A, B any] struct {
	first, second kernel
	p             permutations
}

// Permutations sets the number of shuffles. The default is 999.
func (t HSICTest[A, B]) Permutations(n int) HSICTest[A, B] {
	t.p.count = n
	return t
}

// Seed sets the seed of the shuffles. The default is 0.
func (t HSICTest[A, B]) Seed(seed int64) HSICTest[A, B] {
	t.p.seed = seed
	return t
}

// Run tests the pairs (X[i], Z[i]).
func (t HSICTest[A, B]) Run(X []A, Z []B) *TestResult {
	return t.p.hsic(t.first, t.second, sample{X}, sample{Z})
}

func (p permutations) hsic(first, second kernel, X, Z sample) *TestResult {
	return p.run("HSIC", func() (int, func(order []int) float64) {
		if X.len() != Z.len() || X.len() < 2 {
			failf("HSIC needs at least two pairs, but the samples have %d and %d points", X.len(), Z.len())
		}
		requireMemory("HSIC on "+count(X.len(), "pair"), 5*linalg.SymBytes(X.len()), "use a subsample")
		K, L := testGram("HSIC", first, X), testGram("HSIC", second, Z).Dense()
		return K.N, func(order []int) (sum float64) {
			for i, at := range order {
				own, other := K.Row(i), linalg.Row(L, at)
				for j, v := range own[:i] {
					sum += 2 * v * other[order[j]]
				}
				sum += own[i] * other[at]
			}
			return sum / square(float64(K.N))
		}
	})
}

// testGram returns the centred Gram matrix.
func testGram(test string, k kernel, X sample) *linalg.Sym {
	K := k.gram(X)
	requirePSD(test, k.expr(), K.matrix(), nil)
	return K.Center().matrix()
}

// run calls prepare, which returns the number of rows and the statistic of any order of them.
func (p permutations) run(name string, prepare func() (int, func(order []int) float64)) *TestResult {
	r := &TestResult{name: name}
	r.err = Try(func() {
		requireAtLeast("Permutations", p.count, 1)
		requireMemory(count(p.count, "permutation"), 16*float64(p.count), "ask for fewer")
		n, statistic := prepare()
		r.statistic, r.null = statistic(seq.UpTo(n)), make([]float64, p.count)
		base := newRand(p.seed).Int64()
		watch("Shuffling", func(poll linalg.Poll) {
			parallel.ForSized(p.count, 8*p.count*n*n, func(i int) {
				poll(float64(i) / float64(p.count))
				r.null[i] = statistic(newRand(base + int64(i)).Perm(n))
			})
		})
	})
	return r
}

// TestResult is the outcome of a permutation test. Methods that return numbers
// panic if it carries an error.
type TestResult struct {
	name      string
	statistic float64
	null      []float64
	err       error
}

// Err returns the error that stopped the test.
func (r *TestResult) Err() error { return r.err }

// Statistic returns the statistic of the data as given.
func (r *TestResult) Statistic() float64 {
	raise(r.err)
	return r.statistic
}

// Null returns the statistic after each shuffle.
func (r *TestResult) Null() []float64 {
	raise(r.err)
	return slices.Clone(r.null)
}

// PValue returns (1 + the shuffles that reach the statistic) / (1 + all shuffles).
// With no effect, it is at most α with probability at most α.
func (r *TestResult) PValue() float64 {
	bar := r.Statistic() - 1e-10*maxAbs(r.null) // ties count, whatever rounding did to them
	return float64(1+floats.Count(func(v float64) bool { return v >= bar }, r.null)) / float64(1+len(r.null))
}

// Summary gives the statistic and the p-value.
func (r *TestResult) Summary() Summary {
	return Summary{Title: "Permutation test", Rows: [][]string{
		{r.name, number(r.Statistic())}, {"p-value", number(r.PValue())}, {"permutations", strconv.Itoa(len(r.null))},
	}}
}

// String lays the summary out for a terminal, or gives the error.
func (r *TestResult) String() string { return describe(r.Summary) }
