package linalg

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/kernelbook/kernelbook/internal/simd"
)

func tr(t bool) blas.Transpose {
	if t {
		return blas.Trans
	}
	return blas.NoTrans
}

// Gemm sets C = α op(A) op(B) + βC.
func Gemm(transA, transB bool, α float64, A, B Matrix, β float64, C Matrix) {
	A.Stride, B.Stride, C.Stride = max(A.Stride, 1), max(B.Stride, 1), max(C.Stride, 1)
	blas64.Gemm(tr(transA), tr(transB), α, A, B, β, C)
}

// GemmSerial is Gemm.
func GemmSerial(transA, transB bool, α float64, A, B Matrix, β float64, C Matrix) {
	Gemm(transA, transB, α, A, B, β, C)
}

// MulVec sets dst = Sx.
func (s *Sym) MulVec(dst, x []float64) {
	for i := range s.N {
		row := s.Row(i)
		dst[i] = simd.Dot(row, x[:i+1])
		simd.Axpy(x[i], row[:i], dst[:i])
	}
}

// Mul multiplies each row of B by S.
func (s *Sym) Mul(dst, B Matrix) {
	for r := range B.Rows {
		s.MulVec(Row(dst, r), Row(B, r))
	}
}

// Syrk sets C = αAAᵀ + βC, or αAᵀA + βC.
func Syrk(transA bool, α float64, A Matrix, β float64, C *Sym, poll Poll) {
	for b := range C.Stripes() {
		report(within(poll, 0, 1), float64(b)/float64(C.Stripes()))
		S := C.Stripe(b)
		if transA {
			Gemm(true, false, α, View(A, 0, b*Stripe, A.Rows, S.Rows), View(A, 0, 0, A.Rows, S.Cols), β, S)
		} else {
			Gemm(false, true, α, View(A, b*Stripe, 0, S.Rows, A.Cols), View(A, 0, 0, S.Cols, A.Cols), β, S)
		}
	}
}

// ErrNotPositiveDefinite is Cholesky's error.
var ErrNotPositiveDefinite = errors.New("the matrix is not positive definite")

// Cholesky factors a in place.
func Cholesky(a *Sym, poll Poll) error {
	for i := range a.N {
		report(poll, float64(i)/float64(a.N))
		row := a.Row(i)
		for j := range i {
			row[j] = (row[j] - simd.Dot(row[:j], a.Row(j)[:j])) / a.Row(j)[j]
		}
		d := row[i] - simd.Dot(row[:i], row[:i])
		if !(d > 0) {
			return ErrNotPositiveDefinite
		}
		row[i] = math.Sqrt(d)
	}
	return nil
}

// SolveLower solves for each row of B.
func SolveLower(L *Sym, trans bool, B Matrix, poll Poll) {
	for r := range B.Rows {
		report(poll, float64(r)/float64(B.Rows))
		b := Row(B, r)
		for i := range L.N {
			if trans {
				i = L.N - 1 - i
				b[i] /= L.Row(i)[i]
				simd.Axpy(-b[i], L.Row(i)[:i], b[:i])
			} else {
				b[i] = (b[i] - simd.Dot(L.Row(i)[:i], b[:i])) / L.Row(i)[i]
			}
		}
	}
}

// CholeskySolve solves LLᵀx = b in place.
func CholeskySolve(L *Sym, b []float64) {
	SolveLower(L, false, AsRow(b), nil)
	SolveLower(L, true, AsRow(b), nil)
}

// CholeskyInverse returns (LLᵀ)⁻¹.
func CholeskyInverse(L *Sym, poll Poll) *Sym {
	inv, b := NewSym(L.N), make([]float64, L.N)
	for i := range L.N {
		report(poll, float64(i)/float64(L.N))
		clear(b)
		b[i] = 1
		CholeskySolve(L, b)
		copy(inv.Row(i), b)
	}
	return inv
}

func syev(job lapack.EVJob, D Matrix) ([]float64, Matrix) {
	n := D.Rows
	w, V := make([]float64, n), NewMatrix(n, n)
	if n == 0 {
		return w, V
	}
	work := make([]float64, 70*n)
	lapack64.Syev(job, blas64.Symmetric{N: n, Stride: n, Uplo: blas.Upper, Data: D.Data}, w, work, len(work))
	slices.Reverse(w)
	for i := range n {
		for j := range n {
			V.Data[i*n+j] = D.Data[j*n+n-1-i]
		}
	}
	return w, V
}

// Eigenvalues returns a's eigenvalues, descending.
func Eigenvalues(a *Sym, poll Poll) []float64 {
	report(poll, 0)
	D := NewMatrix(a.N, a.N)
	a.Dense(D)
	w, _ := syev(lapack.EVNone, D)
	return w
}

// Eigen also returns the eigenvectors, as rows.
func Eigen(a *Sym, poll Poll) (values []float64, vectors Matrix) {
	report(poll, 0)
	D := NewMatrix(a.N, a.N)
	a.Dense(D)
	return syev(lapack.EVCompute, D)
}

// TopEigen returns the k largest pairs.
func TopEigen(n, k int, mul func(dst, B Matrix), poll Poll) (values []float64, vectors Matrix, err error) {
	report(poll, 0)
	D, I := NewMatrix(n, n), NewMatrix(n, n)
	for i := range n {
		I.Data[i*n+i] = 1
	}
	mul(D, I)
	w, V := syev(lapack.EVCompute, D)
	return w[:k], View(V, 0, 0, k, n), nil
}
