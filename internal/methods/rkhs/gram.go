// Package rkhs works in a kernel's feature space, its reproducing kernel Hilbert space:
// Gram matrices, functions, feature maps, Mercer's expansion, and the tests and bounds that
// are built on them. Package kml documents each for users. Bad input fails by package fail.
package rkhs

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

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

// Gram is the matrix of a kernel's values on a sample. It never changes once it is made.
type Gram struct {
	Sym  *linalg.Sym
	Name string // of the kernel

	noise       float64          // rounding error in an entry beyond what its size explains
	means       func() []float64 // of the rows
	eigenvalues func() []float64

	// shifted, unless nil, returns the matrix of the same points, which lie far from the
	// origin of feature space, moved close to it. Their distances do not cancel there.
	shifted func() *Gram
}

func newGram(sym *linalg.Sym, name string, noise float64) *Gram {
	K := &Gram{Sym: sym, Name: name, noise: noise}
	K.means = parallel.Lazy(sym.RowMeans)
	K.eigenvalues = parallel.Lazy(func() (values []float64) {
		require.Memory("finding the eigenvalues", linalg.SymBytes(sym.N), "use PCA for the largest few")
		progress.Run("Eigenvalues", func(poll linalg.Poll) { values = linalg.Eigenvalues(sym, poll) })
		return values
	})
	return K
}

// NewGram returns the Gram matrix of k on X.
func NewGram(k *kernel.Kernel, X sample.Sample) (K *Gram) {
	require.Points("a Gram matrix", X.Len())
	progress.Run("Gram matrix", func(poll linalg.Poll) {
		points := k.Prepare(X)
		K = newGram(points.Gram(poll), k.Name(), points.Noise())
	})
	origins := k.OriginsFor(X)
	if origins != nil {
		kept := X.Clone()
		K.shifted = parallel.Lazy(func() *Gram { return NewGram(k.Shifted(origins), kept) })
	}
	return K
}

// Cross returns the matrix of k(aᵢ, bⱼ).
func Cross(k *kernel.Kernel, A, B sample.Sample) (out linalg.Matrix) {
	progress.Run("Kernel matrix", func(poll linalg.Poll) { out = k.Prepare(A).Cross(k.Prepare(B), poll) })
	return out
}

// GramOf copies a square, symmetric matrix.
func GramOf(m mat.Matrix) *Gram {
	if m == nil {
		fail.Now("the matrix is nil")
	}
	r, c := m.Dims()
	if r != c || r == 0 {
		fail.Now("a kernel matrix must be square and not empty, but this is %d × %d", r, c)
	}
	require.Memory("a copy of the matrix", 3*linalg.SymBytes(r), require.UseLandmarks)
	D := mat.DenseCopyOf(m).RawMatrix()
	sample.Width(linalg.Rows(D)) // checks that the entries are finite
	kernel.RequireSymmetric("the matrix", D, seq.UpTo(r))
	return newGram(linalg.SymOf(D), "a given matrix", 0)
}

// LabelGram returns the matrix that has 1 where two labels are equal, and 0 elsewhere.
func LabelGram(y []int) *Gram {
	sets := slices.Collect(slices.Chunk(y, 1))
	K := NewGram(kernel.Overlap(), sample.Of(sets))
	K.Name = "the labels"
	return K
}

// nearOrigin returns the matrix to use for what does not depend on the origin.
func (K *Gram) nearOrigin() *Gram {
	if K.shifted == nil {
		return K
	}
	return K.shifted()
}

// At returns entry (i, j), having checked the indices.
func (K *Gram) At(i, j int) float64 {
	K.requireRow(i)
	K.requireRow(j)
	return K.Sym.At(i, j)
}

func (K *Gram) requireRow(i int) {
	if i < 0 || i >= K.Sym.N {
		fail.Now("there is no row %d in a Gram matrix of %s, counted from 0", i, words.Count(K.Sym.N, "row"))
	}
}

// Dense returns a copy with both triangles.
func (K *Gram) Dense() linalg.Matrix {
	require.Memory("a dense copy of the Gram matrix", 8*num.Square(float64(K.Sym.N)), require.UseLandmarks)
	return K.Sym.Dense()
}

// MulVec returns Kc.
func (K *Gram) MulVec(c []float64) []float64 {
	if len(c) != K.Sym.N {
		fail.Now("the vector has %s for a Gram matrix of %s; give one a row",
			words.Count(len(c), "value"), words.Count(K.Sym.N, "row"))
	}
	require.Numbers("c", c)
	out := make([]float64, len(c))
	K.Sym.MulVec(out, c)
	return out
}

// Quadratic returns cᵀKc.
func (K *Gram) Quadratic(c []float64) float64 { return simd.Dot(K.MulVec(c), c) }

// Center returns the Gram matrix of φ(xᵢ) − μ, where μ is the sample's mean in feature space.
func (K *Gram) Center() *Gram {
	K = K.nearOrigin()
	require.Memory("the centred Gram matrix", linalg.SymBytes(K.Sym.N), require.UseLandmarks)
	shift := CentringShifts(K.means())
	centred := K.Sym.Map(func(i int, dst, row []float64) { simd.Subtract(dst, row, shift[i], shift) })
	return newGram(centred, K.Name+", centred", K.noise+kernel.CentringNoise*K.size())
}

// CentringShifts takes the means of a Gram matrix's rows. It returns s such that the
// centred matrix is K[i, j] − sᵢ − sⱼ.
func CentringShifts(means []float64) []float64 {
	overall := simd.Sum(means) / float64(len(means))
	shift := slices.Clone(means)
	for i := range shift {
		shift[i] -= overall / 2
	}
	return shift
}

// size returns the largest magnitude on the diagonal.
func (K *Gram) size() float64 { return num.MaxAbs(K.Sym.Diagonal()) }

// Normalize returns the matrix of cosines K[i, j] / √(K[i, i]·K[j, j]).
func (K *Gram) Normalize() *Gram {
	require.Memory("the normalised Gram matrix", linalg.SymBytes(K.Sym.N), require.UseLandmarks)
	norms := kernel.Norms(K.Sym.Diagonal(), K.noise)
	cosines := K.Sym.Map(func(i int, dst, row []float64) {
		for j, v := range row {
			dst[j] = v / (norms[i] * norms[j])
		}
		dst[i] = kernel.Cosine(row[i], norms[i], norms[i])
	})
	return newGram(cosines, K.Name+", normalised", K.noise/num.Square(slices.Min(norms)))
}

// Trace returns Σ K[i, i].
func (K *Gram) Trace() float64 { return simd.Sum(K.Sym.Diagonal()) }

// TotalVariance returns (1/m) Σ ‖φ(xᵢ) − μ‖².
func (K *Gram) TotalVariance() float64 {
	K = K.nearOrigin()
	return K.nonNegative("the total variance", K.Trace()/float64(K.Sym.N)-K.mean())
}

// Distance returns ‖φ(xᵢ) − φ(xⱼ)‖.
func (K *Gram) Distance(i, j int) float64 {
	K = K.nearOrigin()
	squared := (K.At(i, i) - K.At(i, j)) + (K.At(j, j) - K.At(i, j))
	return math.Sqrt(K.nonNegative("the squared distance", squared))
}

// MeanNorm returns ‖μ‖.
func (K *Gram) MeanNorm() float64 {
	return math.Sqrt(K.nonNegative("the mean's squared norm", K.mean()))
}

// DistanceToMean returns ‖φ(xᵢ) − μ‖.
func (K *Gram) DistanceToMean(i int) float64 {
	K = K.nearOrigin()
	K.requireRow(i)
	squared := K.At(i, i) - 2*K.means()[i] + K.mean()
	return math.Sqrt(K.nonNegative("the squared distance to the mean", squared))
}

// mean returns that of all the entries, which is ‖μ‖².
func (K *Gram) mean() float64 { return simd.Sum(K.means()) / float64(K.Sym.N) }

// nonNegative returns a squared length, with rounding below zero removed.
func (K *Gram) nonNegative(what string, v float64) float64 {
	if v < 0 && v < -1e-10*K.size()-4*K.noise {
		fail.Now("%s is %v, so the matrix is not positive semidefinite and has no feature space; see its Witness",
			what, v)
	}
	return max(v, 0)
}
