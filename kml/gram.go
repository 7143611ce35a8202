package kml

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Gram is the matrix of a kernel's values on a sample, K[i, j] = ⟨φ(xᵢ), φ(xⱼ)⟩.
// Its methods measure the sample in feature space without ever computing φ.
// Those that return numbers panic if the matrix carries an error or an index
// is out of range.
type Gram struct {
	sym   *linalg.Sym
	name  string
	noise float64 // rounding error in an entry beyond what its size explains
	err   error

	means       func() []float64 // of the rows
	eigenvalues func() []float64

	// shifted, unless nil, returns the matrix of the same points, which lie far from the
	// origin of feature space, moved close to it. Their distances do not cancel there.
	shifted func() *Gram
}

var _ mat.Symmetric = (*Gram)(nil)

func newGram(construct func(K *Gram)) *Gram {
	K := &Gram{}
	K.err = Try(func() { construct(K) })
	K.means = lazy(func() []float64 { return rowMeans(K.sym) })
	K.eigenvalues = lazy(func() (values []float64) {
		requireMemory("finding the eigenvalues", linalg.SymBytes(K.sym.N), "use PCA for the largest few")
		watch("Eigenvalues", func(poll linalg.Poll) { values = linalg.Eigenvalues(K.sym, poll) })
		return values
	})
	return K
}

func rowMeans(K *linalg.Sym) []float64 {
	means := make([]float64, K.N)
	K.MulVec(means, repeat(1/float64(K.N), K.N))
	return means
}

// GramOf copies a square, symmetric matrix into a Gram matrix.
func GramOf(m mat.Matrix) *Gram {
	if K, ok := m.(*Gram); ok {
		return K
	}
	return newGram(func(K *Gram) {
		if m == nil {
			failf("the matrix is nil")
		}
		r, c := m.Dims()
		if r != c || r == 0 {
			failf("a kernel matrix must be square and not empty, but this is %d × %d", r, c)
		}
		requireMemory("a copy of the matrix", 3*linalg.SymBytes(r), useLandmarks)
		D := mat.DenseCopyOf(m).RawMatrix()
		widthOf(linalg.Rows(D))
		requireSymmetric("the matrix", D, seq.UpTo(r))
		K.sym, K.name = linalg.SymOf(D), "a given matrix"
	})
}

// Err returns the first error in the making of the matrix.
func (K *Gram) Err() error {
	if K == nil || K.sym == nil && K.err == nil {
		return errorf("the Gram matrix is a zero value; make one with a kernel's Gram or with GramOf")
	}
	return K.err
}

// matrix returns the entries, having checked the given indices.
func (K *Gram) matrix(indices ...int) *linalg.Sym {
	raise(K.Err())
	for _, i := range indices {
		if i < 0 || i >= K.sym.N {
			failf("there is no row %d in a Gram matrix of %s, counted from 0", i, count(K.sym.N, "row"))
		}
	}
	return K.sym
}

// nearOrigin returns the matrix to use for what does not depend on the origin.
func (K *Gram) nearOrigin() *Gram {
	if K == nil || K.shifted == nil {
		return K
	}
	return K.shifted()
}

// Dims returns the number of points, twice.
func (K *Gram) Dims() (r, c int) { return K.matrix().N, K.sym.N }

// SymmetricDim returns the number of points.
func (K *Gram) SymmetricDim() int { return K.matrix().N }

// At returns k(xᵢ, xⱼ).
func (K *Gram) At(i, j int) float64 { return K.matrix(i, j).At(i, j) }

// T returns K, which is its own transpose.
func (K *Gram) T() mat.Matrix { return K }

// Dense returns a copy with both triangles, on which gonum is fast.
func (K *Gram) Dense() *mat.Dense {
	requireMemory("a dense copy of the Gram matrix", 8*square(float64(K.matrix().N)), useLandmarks)
	return dense(K.sym.Dense())
}

// Diagonal returns k(xᵢ, xᵢ) = ‖φ(xᵢ)‖² for each point.
func (K *Gram) Diagonal() Vec { return K.matrix().Diagonal() }

// MulVec returns Kc.
func (K *Gram) MulVec(c Vec) Vec {
	if n := K.matrix().N; len(c) != n {
		failf("the vector has %s for a Gram matrix of %s; give one a row", count(len(c), "value"), count(n, "row"))
	}
	requireNumbers("c", c)
	out := make(Vec, len(c))
	K.sym.MulVec(out, c)
	return out
}

// Quadratic returns cᵀKc, which is ‖Σ cᵢφ(xᵢ)‖² if K is positive semidefinite.
func (K *Gram) Quadratic(c Vec) float64 { return simd.Dot(K.MulVec(c), c) }

// Center returns the Gram matrix of φ(xᵢ) − μ, where μ is the sample's mean in
// feature space: K[i, j] minus the means of row i and column j, plus the mean of all.
func (K *Gram) Center() *Gram {
	return newGram(func(C *Gram) {
		K := K.nearOrigin()
		requireMemory("the centred Gram matrix", linalg.SymBytes(K.matrix().N), useLandmarks)
		shift := centringShifts(K.means())
		C.sym = K.sym.Map(func(i int, dst, row []float64) { simd.Subtract(dst, row, shift[i], shift) })
		C.name, C.noise = K.name+", centred", K.noise+centringNoise*K.size()
	})
}

// centringShifts returns s such that the centred matrix is K[i, j] − sᵢ − sⱼ.
func centringShifts(means []float64) []float64 {
	shift, overall := slices.Clone(means), simd.Sum(means)/float64(len(means))
	for i := range shift {
		shift[i] -= overall / 2
	}
	return shift
}

// size returns the largest magnitude on the diagonal.
func (K *Gram) size() float64 {
	d := K.Diagonal()
	return max(slices.Max(d), -slices.Min(d))
}

// Normalize returns the matrix of cosines K[i, j] / √(K[i, i]·K[j, j]). A point
// of norm 0 gets a row of zeros; a negative K[i, i] is an error.
func (K *Gram) Normalize() *Gram {
	return newGram(func(C *Gram) {
		requireMemory("the normalised Gram matrix", linalg.SymBytes(K.matrix().N), useLandmarks)
		length := norms(K.Diagonal(), K.noise)
		C.sym = K.sym.Map(func(i int, dst, row []float64) {
			for j, v := range row {
				dst[j] = v / (length[i] * length[j])
			}
			dst[i] = cosine(row[i], length[i], length[i])
		})
		C.name, C.noise = K.name+", normalised", K.noise/square(slices.Min(length))
	})
}

// Trace returns Σ K[i, i].
func (K *Gram) Trace() float64 { return simd.Sum(K.Diagonal()) }

// TotalVariance returns (1/m) Σ ‖φ(xᵢ) − μ‖² = Tr K/m − ‖μ‖².
func (K *Gram) TotalVariance() float64 {
	K = K.nearOrigin()
	return K.nonNegative("the total variance", K.Trace()/float64(K.sym.N)-K.mean())
}

// Distance returns ‖φ(xᵢ) − φ(xⱼ)‖ = √(K[i, i] + K[j, j] − 2K[i, j]).
func (K *Gram) Distance(i, j int) float64 {
	K = K.nearOrigin()
	return math.Sqrt(K.nonNegative("the squared distance", (K.At(i, i)-K.At(i, j))+(K.At(j, j)-K.At(i, j))))
}

// MeanNorm returns ‖μ‖, the square root of the mean of all entries.
func (K *Gram) MeanNorm() float64 {
	return math.Sqrt(K.nonNegative("the mean's squared norm", K.mean()))
}

// DistanceToMean returns ‖φ(xᵢ) − μ‖.
func (K *Gram) DistanceToMean(i int) float64 {
	K = K.nearOrigin()
	return math.Sqrt(K.nonNegative("the squared distance to the mean", K.At(i, i)-2*K.means()[i]+K.mean()))
}

func (K *Gram) mean() float64 {
	n := K.matrix().N
	return simd.Sum(K.means()) / float64(n)
}

// nonNegative returns a squared length, with rounding below zero removed.
func (K *Gram) nonNegative(what string, v float64) float64 {
	if v < 0 && v < -1e-10*K.size()-4*K.noise {
		failf("%s is %v, so the matrix is not positive semidefinite and has no feature space; see its Witness", what, v)
	}
	return max(v, 0)
}

// Summary gives the matrix's origin, size and trace.
func (K *Gram) Summary() Summary {
	return Summary{Title: "Gram matrix of " + count(K.matrix().N, "point"), Rows: [][]string{{"kernel", K.name}, {"trace", number(K.Trace())}}}
}

// String prints the matrix, or the corners of a large one, or its error.
func (K *Gram) String() string {
	if err := K.Err(); err != nil {
		return err.Error()
	}
	if K.sym.N > 10 {
		return fmt.Sprintf("%.4g", mat.Formatted(K, mat.Squeeze(), mat.Excerpt(3)))
	}
	return fmt.Sprintf("%.4g", mat.Formatted(K, mat.Squeeze()))
}
