package linalg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// tridiagonal is QᵀAQ/scale, Q being a product of Householder reflections.
type tridiagonal struct {
	diagonal    []float64
	offDiagonal []float64
	scale       float64
	reflections *Sym // row i holds the vector u of I − τᵢuuᵀ, before its diagonal entry
	τ           []float64
}

// tridiagonalize reduces a copy of a by Householder's method, from the last row up.
//
// Reflecting both sides of A by I − τuuᵀ subtracts uwᵀ + wuᵀ from it, where p = τAu
// and w = p − (τ/2)(uᵀp)u. Each step's update is put off until the next step's
// product, so that a step passes over the matrix only once.
func tridiagonalize(a *Sym, poll Poll) tridiagonal {
	n := a.N
	A, scale := scaledCopy(a)
	t := tridiagonal{
		diagonal:    make([]float64, n),
		offDiagonal: make([]float64, n),
		scale:       scale,
		reflections: A,
		τ:           make([]float64, n),
	}
	// The update that is still to be made is −(lastU·lastWᵀ + lastW·lastUᵀ).
	lastU := make([]float64, n)
	lastW := make([]float64, n)
	w := make([]float64, n)
	scratch := make([]float64, maxParts*n)
	for i := n - 1; i >= 0; i-- {
		report(poll, 1-math.Pow(float64(i)/float64(n), 3))

		// Row i is needed now, so it gets the update before the others.
		row := A.Row(i)
		simd.Axpy(-lastU[i], lastW[:i+1], row)
		simd.Axpy(-lastW[i], lastU[:i+1], row)
		t.diagonal[i] = row[i]
		if i == 0 {
			break
		}

		u := row[:i]
		β, τ := reflector(u, simd.Dot(u[:i-1], u))
		t.offDiagonal[i-1] = β
		t.τ[i] = τ

		A.updateAndMulVec(w[:i], u, lastU, lastW, scratch)
		floats.Scale(τ, w[:i])
		simd.Axpy(-τ/2*simd.Dot(u, w), u, w)
		lastU = u
		lastW, w = w, lastW
	}
	return t
}

// scaledCopy returns a/scale, whose entries' squares are far from overflow and
// underflow. scale is a power of 2, so that dividing by it is exact.
func scaledCopy(a *Sym) (scaled *Sym, scale float64) {
	const (
		safeMin     = 1e-100
		safeMax     = 1e100
		minExponent = -1000 // keeps 1/scale finite
	)
	largest := a.MaxAbs()
	if largest == 0 || (safeMin < largest && largest < safeMax) {
		return a.Clone(), 1
	}
	scale = math.Ldexp(1, max(math.Ilogb(largest), minExponent))
	scaled = a.Map(func(_ int, dst, row []float64) { floats.ScaleTo(dst, 1/scale, row) })
	return scaled, scale
}

// Eigenvalues returns a's eigenvalues, descending. a's entries must be finite.
// It reduces a to a band and then to a tridiagonal matrix, which LAPACK's Dsterf solves.
func Eigenvalues(a *Sym, poll Poll) []float64 {
	defer parallel.KeepAwake()()
	A, scale := scaledCopy(a)
	B := reduceToBand(A, within(poll, 0, 0.8))
	values, offDiagonal := B.chaseBulges(a.N, within(poll, 0.8, 0.9))
	converged := gonum.Implementation{}.Dsterf(a.N, values, offDiagonal)
	if !converged {
		panic("linalg: the eigenvalues did not converge")
	}
	floats.Scale(scale, values)
	slices.Reverse(values)
	return values
}

// Eigen returns a's eigenvalues, descending, and unit eigenvectors as rows.
// It reduces a to a tridiagonal matrix, which LAPACK's Dsteqr solves by the
// implicit QL or QR method, and then transforms the eigenvectors back.
func Eigen(a *Sym, poll Poll) (values []float64, vectors Matrix) {
	defer parallel.KeepAwake()()
	t := tridiagonalize(a, within(poll, 0, 0.1))
	values, vectors = t.eigen(within(poll, 0.1, 0.8))
	t.backTransform(vectors, within(poll, 0.8, 1))
	floats.Scale(t.scale, values)
	return values, vectors
}

// eigen returns the tridiagonal matrix's own eigenvalues, descending, and its
// eigenvectors as rows. It overwrites t.diagonal and t.offDiagonal.
func (t tridiagonal) eigen(poll Poll) (values []float64, vectors Matrix) {
	n := len(t.diagonal)
	Z := NewMatrix(n, n)
	Await(poll, n*n*n, func() {
		if n == 0 {
			return
		}
		work := make([]float64, 2*n)
		converged := gonum.Implementation{}.Dsteqr(lapack.EVTridiag, n, t.diagonal, t.offDiagonal, Z.Data, n, work)
		if !converged {
			panic("linalg: the eigenvalues did not converge")
		}
	})
	// Dsteqr gives the values ascending, and the vectors as columns.
	slices.Reverse(t.diagonal)
	for i := range n {
		slices.Reverse(Row(Z, i))
	}
	return t.diagonal, Transpose(Z)
}

// backTransform replaces each row z of vectors by Qz. This turns the eigenvectors
// of the tridiagonal matrix into those of the matrix that it came from.
func (t tridiagonal) backTransform(vectors Matrix, poll Poll) {
	n := vectors.Rows
	parallel.ForSized(n, 8*n*n*n, func(k int) {
		report(poll, float64(k)/float64(n))
		z := Row(vectors, k)
		for i := 1; i < n; i++ {
			u := t.reflections.Row(i)[:i]
			simd.Axpy(-t.τ[i]*simd.Dot(u, z), u, z)
		}
	})
}
