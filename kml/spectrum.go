package kml

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// Eigenvalues returns all the eigenvalues, descending. They are computed once.
func (K *Gram) Eigenvalues() []float64 {
	K.matrix()
	return slices.Clone(K.eigenvalues())
}

// Tolerance returns the size below which an eigenvalue cannot be told from 0:
// 8nε times the largest, for n points and ε = 2⁻⁵², plus what centring may have lost.
func (K *Gram) Tolerance() float64 {
	n := float64(K.matrix().N)
	return n * (8*epsilon*maxAbs(K.eigenvalues()) + K.noise)
}

// IsPSD reports whether K is positive semidefinite: whether no eigenvalue is
// below minus [Gram.Tolerance].
func (K *Gram) IsPSD() bool {
	tolerance := K.Tolerance()
	return K.eigenvalues()[K.sym.N-1] >= -tolerance
}

// Rank returns the number of eigenvalues whose size is above [Gram.Tolerance].
func (K *Gram) Rank() int {
	tolerance := K.Tolerance()
	return floats.Count(func(v float64) bool { return math.Abs(v) > tolerance }, K.eigenvalues())
}

// Witness returns a unit vector c with cᵀKc < 0, the eigenvector of the least
// eigenvalue, or nil if K is positive semidefinite.
func (K *Gram) Witness() Vec {
	if K.IsPSD() {
		return nil
	}
	_, vectors := eigen(K.sym)
	return slices.Clone(linalg.Row(vectors, K.sym.N-1))
}

// Features returns the empirical feature map: one vector a point, of length
// [Gram.Rank] or 1, whose dot products are K's entries. Coordinate t of point i is
// √λₜ·vₜ[i], for the eigenpairs (λₜ, vₜ). It panics unless K is positive semidefinite.
func (K *Gram) Features() []Vec {
	if !K.IsPSD() {
		failf("the matrix has the eigenvalue %v, so it is not positive semidefinite and has no feature map; see its Witness", slices.Min(K.eigenvalues()))
	}
	values, vectors := eigen(K.sym)
	rank := max(K.Rank(), 1)
	for t := range rank {
		floats.Scale(math.Sqrt(max(values[t], 0)), linalg.Row(vectors, t))
	}
	return byPoint(linalg.View(vectors, 0, 0, rank, K.sym.N))
}

// eigen returns all the eigenpairs, with fixed signs.
func eigen(K *linalg.Sym) (values []float64, vectors linalg.Matrix) {
	requireMemory("finding the eigenvectors", 5*linalg.SymBytes(K.N), "use PCA for the largest few")
	watch("Eigenvectors", func(poll linalg.Poll) { values, vectors = linalg.Eigen(K, poll) })
	for _, v := range linalg.Rows(vectors) {
		floats.Scale(orientation(v), v)
	}
	return values, vectors
}

// orientation returns the sign of v's largest entry, the first if several are
// as large but for rounding.
func orientation(v []float64) float64 {
	largest := maxAbs(v)
	return math.Copysign(1, v[max(0, slices.IndexFunc(v, func(x float64) bool { return math.Abs(x) >= largest*(1-1e-7) }))])
}

// requirePSD fails if a kernel that is not known to be positive semidefinite has
// a Gram matrix K that is not. A Cholesky factorisation of K plus a trace of the
// identity settles it, and forgives entries that were once in single precision.
func requirePSD(method string, e *expr, K *linalg.Sym, poll linalg.Poll) {
	if e.psd {
		return
	}
	requireMemory("checking the Gram matrix", linalg.SymBytes(K.N), useLandmarks)
	shifted := K.Clone()
	shifted.AddDiagonal(max(2e-7*math.Sqrt(float64(K.N))*K.MaxAbs(), 0x1p-1000))
	if linalg.Cholesky(shifted, poll) != nil {
		failf("%s needs a positive semidefinite kernel, but %s is not one on this sample; its Gram(X).Witness() shows why. Use another, such as RBF", method, e.label)
	}
}
