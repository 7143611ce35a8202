package kml

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/rkhs"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// Gram is the matrix of a kernel's values on a sample, K[i, j] = ⟨φ(xᵢ), φ(xⱼ)⟩.
// Its methods measure the sample in feature space without ever computing φ.
// Those that return numbers panic if the matrix carries an error or an index
// is out of range.
type Gram struct {
	_      [0]func()
	matrix *rkhs.Gram
	err    error
}

var _ mat.Symmetric = (*Gram)(nil)

func tryGram(build func() *rkhs.Gram) *Gram {
	K := &Gram{}
	K.err = Try(func() { K.matrix = build() })
	return K
}

// GramOf copies a square, symmetric matrix into a Gram matrix.
func GramOf(m mat.Matrix) *Gram {
	K, isGram := m.(*Gram)
	if isGram {
		return K
	}
	return tryGram(func() *rkhs.Gram { return rkhs.GramOf(m) })
}

// LabelGram returns the ideal Gram matrix for the labels: 1 where two rows have
// the same, and 0 elsewhere. For regression, use Linear().Gram(Scalars(t...)).
func LabelGram(y []int) *Gram { return tryGram(func() *rkhs.Gram { return rkhs.LabelGram(y) }) }

// Err returns the first error in the making of the matrix.
func (K *Gram) Err() error {
	if K == nil || K.matrix == nil && K.err == nil {
		return fail.Errorf("the Gram matrix is a zero value; make one with a kernel's Gram or with GramOf")
	}
	return K.err
}

func (K *Gram) core() *rkhs.Gram {
	fail.If(K.Err())
	return K.matrix
}

// Dims returns the number of points, twice.
func (K *Gram) Dims() (r, c int) { return K.SymmetricDim(), K.SymmetricDim() }

// SymmetricDim returns the number of points.
func (K *Gram) SymmetricDim() int { return K.core().Sym.N }

// At returns k(xᵢ, xⱼ).
func (K *Gram) At(i, j int) float64 { return K.core().At(i, j) }

// T returns K, which is its own transpose.
func (K *Gram) T() mat.Matrix { return K }

// Dense returns a copy with both triangles, on which gonum is fast.
func (K *Gram) Dense() *mat.Dense { return linalg.Dense(K.core().Dense()) }

// Diagonal returns k(xᵢ, xᵢ) = ‖φ(xᵢ)‖² for each point.
func (K *Gram) Diagonal() Vec { return K.core().Sym.Diagonal() }

// MulVec returns Kc.
func (K *Gram) MulVec(c Vec) Vec { return K.core().MulVec(c) }

// Quadratic returns cᵀKc, which is ‖Σ cᵢφ(xᵢ)‖² if K is positive semidefinite.
func (K *Gram) Quadratic(c Vec) float64 { return K.core().Quadratic(c) }

// Center returns the Gram matrix of φ(xᵢ) − μ, where μ is the sample's mean in
// feature space: K[i, j] minus the means of row i and column j, plus the mean of all.
func (K *Gram) Center() *Gram { return tryGram(func() *rkhs.Gram { return K.core().Center() }) }

// Normalize returns the matrix of cosines K[i, j] / √(K[i, i]·K[j, j]). A point
// of norm 0 gets a row of zeros; a negative K[i, i] is an error.
func (K *Gram) Normalize() *Gram { return tryGram(func() *rkhs.Gram { return K.core().Normalize() }) }

// Trace returns Σ K[i, i].
func (K *Gram) Trace() float64 { return K.core().Trace() }

// TotalVariance returns (1/m) Σ ‖φ(xᵢ) − μ‖² = Tr K/m − ‖μ‖².
func (K *Gram) TotalVariance() float64 { return K.core().TotalVariance() }

// Distance returns ‖φ(xᵢ) − φ(xⱼ)‖ = √(K[i, i] + K[j, j] − 2K[i, j]).
func (K *Gram) Distance(i, j int) float64 { return K.core().Distance(i, j) }

// MeanNorm returns ‖μ‖, the square root of the mean of all entries.
func (K *Gram) MeanNorm() float64 { return K.core().MeanNorm() }

// DistanceToMean returns ‖φ(xᵢ) − μ‖.
func (K *Gram) DistanceToMean(i int) float64 { return K.core().DistanceToMean(i) }

// Alignment returns the centred alignment of two Gram matrices of one sample: the
// cosine between them once both are centred (Cortes, Mohri and Rostamizadeh, 2012).
// It is 0 if either is constant.
func (K *Gram) Alignment(L *Gram) float64 { return K.core().Alignment(L.core()) }

// Eigenvalues returns all the eigenvalues, descending. They are computed once.
func (K *Gram) Eigenvalues() []float64 { return K.core().Eigenvalues() }

// Tolerance returns the size below which an eigenvalue cannot be told from 0:
// 8nε times the largest, for n points and ε = 2⁻⁵², plus what centring may have lost.
func (K *Gram) Tolerance() float64 { return K.core().Tolerance() }

// IsPSD reports whether K is positive semidefinite: whether no eigenvalue is
// below minus [Gram.Tolerance].
func (K *Gram) IsPSD() bool { return K.core().IsPSD() }

// Rank returns the number of eigenvalues whose size is above [Gram.Tolerance].
func (K *Gram) Rank() int { return K.core().Rank() }

// Witness returns a unit vector c with cᵀKc < 0, the eigenvector of the least
// eigenvalue, or nil if K is positive semidefinite.
func (K *Gram) Witness() Vec { return K.core().Witness() }

// Features returns the empirical feature map: one vector a point, of length
// [Gram.Rank] or 1, whose dot products are K's entries. Coordinate t of point i is
// √λₜ·vₜ[i], for the eigenpairs (λₜ, vₜ). It panics unless K is positive semidefinite.
func (K *Gram) Features() []Vec { return K.core().Features() }

// Summary gives the matrix's origin, size and trace.
func (K *Gram) Summary() Summary {
	return Summary{
		Title: "Gram matrix of " + words.Count(K.SymmetricDim(), "point"),
		Rows:  [][]string{{"kernel", K.core().Name}, {"trace", words.Number(K.Trace())}},
	}
}

// String prints the matrix, or the corners of a large one, or its error.
func (K *Gram) String() string {
	err := K.Err()
	if err != nil {
		return err.Error()
	}
	if K.SymmetricDim() > 10 {
		return fmt.Sprintf("%.4g", mat.Formatted(K, mat.Squeeze(), mat.Excerpt(3)))
	}
	return fmt.Sprintf("%.4g", mat.Formatted(K, mat.Squeeze()))
}
