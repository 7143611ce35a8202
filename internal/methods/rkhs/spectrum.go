package rkhs

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
)

// Eigenvalues returns a copy of all the eigenvalues, descending. They are computed once.
func (K *Gram) Eigenvalues() []float64 { return slices.Clone(K.eigenvalues()) }

// Tolerance returns the size below which an eigenvalue cannot be told from 0.
func (K *Gram) Tolerance() float64 {
	return float64(K.Sym.N) * (8*num.Epsilon*num.MaxAbs(K.eigenvalues()) + K.noise)
}

func (K *Gram) leastEigenvalue() float64 { return K.eigenvalues()[K.Sym.N-1] }

// IsPSD reports whether no eigenvalue is below minus the tolerance.
func (K *Gram) IsPSD() bool { return K.leastEigenvalue() >= -K.Tolerance() }

// Rank returns the number of eigenvalues whose size is above the tolerance.
func (K *Gram) Rank() int {
	tolerance := K.Tolerance()
	return floats.Count(func(v float64) bool { return math.Abs(v) > tolerance }, K.eigenvalues())
}

// Witness returns the eigenvector of the least eigenvalue, or nil if K is positive semidefinite.
func (K *Gram) Witness() []float64 {
	if K.IsPSD() {
		return nil
	}
	_, vectors := eigen(K.Sym)
	return slices.Clone(linalg.Row(vectors, K.Sym.N-1))
}

// Features returns a vector for each point, whose dot products are K's entries.
func (K *Gram) Features() []sample.Vec {
	if !K.IsPSD() {
		fail.Now("the matrix has the eigenvalue %v, so it is not positive semidefinite and has no feature map; "+
			"see its Witness", K.leastEigenvalue())
	}
	values, vectors := eigen(K.Sym)
	rank := max(K.Rank(), 1)
	for t := range rank {
		floats.Scale(math.Sqrt(max(values[t], 0)), linalg.Row(vectors, t))
	}
	return linalg.Columns(linalg.View(vectors, 0, 0, rank, K.Sym.N))
}

// eigen returns all the eigenpairs, one vector a row, with fixed signs.
func eigen(K *linalg.Sym) (values []float64, vectors linalg.Matrix) {
	require.Memory("finding the eigenvectors", 5*linalg.SymBytes(K.N), "use PCA for the largest few")
	progress.Run("Eigenvectors", func(poll linalg.Poll) { values, vectors = linalg.Eigen(K, poll) })
	for _, v := range linalg.Rows(vectors) {
		floats.Scale(num.Orientation(v), v)
	}
	return values, vectors
}

// RequirePSD fails if a kernel that is not known to be positive semidefinite has a Gram
// matrix K that is not; method is what needs it. A Cholesky factorisation of K plus a trace
// of the identity settles it, and forgives entries that were once in single precision.
func RequirePSD(method string, k *kernel.Kernel, K *linalg.Sym, poll linalg.Poll) {
	if k.IsPSD() {
		return
	}
	require.Memory("checking the Gram matrix", linalg.SymBytes(K.N), require.UseLandmarks)
	jittered := K.Clone()
	jittered.AddDiagonal(max(2e-7*math.Sqrt(float64(K.N))*K.MaxAbs(), 0x1p-1000))
	err := linalg.Cholesky(jittered, poll)
	if err != nil {
		fail.Now("%s needs a positive semidefinite kernel, but %s is not one on this sample; "+
			"its Gram(X).Witness() shows why. Use another, such as RBF", method, k.Name())
	}
}

// Factorize returns the pivoted Cholesky factor of some points' Gram matrix, as far as its
// numerical rank. It fails if the matrix is not positive semidefinite.
func Factorize(method string, points kernel.Prepared, rows []int, poll linalg.Poll) linalg.Pivoted {
	require.Memory(method+" on "+words.Count(len(rows), "point"), 6*linalg.SymBytes(len(rows)), "use fewer")
	K := points.GramOf(rows, progress.Part(poll, 0, 0.1))
	RequirePSD(method, points.Kernel, K, progress.Part(poll, 0.1, 0.2))
	return K.Root(4*num.Epsilon*float64(K.N), progress.Part(poll, 0.2, 1))
}
