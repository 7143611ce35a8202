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
	diagonal, beside []float64
	scale            float64
	reflections      *Sym // row i holds the vector u of I − τᵢuuᵀ, before its diagonal entry
	τ                []float64
}

// tridiagonalize reduces a copy of a from the last row up. Each step's update
// is put off until the next step's product, so the matrix is swept once a step.
func tridiagonalize(a *Sym, poll Poll) tridiagonal {
	n := a.N
	A, scale := inRange(a)
	t := tridiagonal{diagonal: make([]float64, n), beside: make([]float64, n), τ: make([]float64, n), reflections: A, scale: scale}
	v, w, next := make([]float64, n), make([]float64, n), make([]float64, n)
	scratch := make([]float64, parts*n)
	for i := n - 1; i >= 0; i-- {
		report(poll, 1-math.Pow(float64(i)/float64(n), 3))
		row := A.Row(i)
		simd.Axpy(-v[i], w[:i+1], row)
		simd.Axpy(-w[i], v[:i+1], row)
		t.diagonal[i] = row[i]
		if i == 0 {
			break
		}
		u := row[:i]
		t.beside[i-1], t.τ[i] = reflector(u, simd.Dot(u[:i-1], u))
		A.sweep(next[:i], u, v, w, scratch)
		floats.Scale(t.τ[i], next[:i])
		simd.Axpy(-t.τ[i]/2*simd.Dot(u, next), u, next)
		v, w, next = u, next, w
	}
	return t
}

// inRange returns a/scale, whose entries' squares are far from overflow and underflow.
func inRange(a *Sym) (scaled *Sym, scale float64) {
	largest := a.MaxAbs()
	if largest == 0 || largest < 1e100 && largest > 1e-100 {
		return a.Clone(), 1
	}
	scale = math.Ldexp(1, max(math.Ilogb(largest), -1000))
	return a.Map(func(_ int, dst, row []float64) { floats.ScaleTo(dst, 1/scale, row) }), scale
}

// Eigenvalues returns a's eigenvalues, descending. Its entries are finite.
func Eigenvalues(a *Sym, poll Poll) []float64 {
	defer parallel.KeepAwake()()
	A, scale := inRange(a)
	values, beside := narrow(A, within(poll, 0, 0.8)).chase(a.N, within(poll, 0.8, 0.9))
	if !(gonum.Implementation{}).Dsterf(a.N, values, beside) {
		panic("linalg: the eigenvalues did not converge")
	}
	floats.Scale(scale, values)
	slices.Reverse(values)
	return values
}

// Eigen returns a's eigenvalues, descending, and unit eigenvectors as rows.
func Eigen(a *Sym, poll Poll) (values []float64, vectors Matrix) {
	defer parallel.KeepAwake()()
	n := a.N
	t := tridiagonalize(a, within(poll, 0, 0.1))
	Z := NewMatrix(n, n)
	Await(within(poll, 0.1, 0.8), n*n*n, func() {
		work := make([]float64, 2*n)
		if n > 0 && !(gonum.Implementation{}).Dsteqr(lapack.EVTridiag, n, t.diagonal, t.beside, Z.Data, n, work) {
			panic("linalg: the eigenvalues did not converge")
		}
	})
	for i := range n {
		slices.Reverse(Row(Z, i))
	}
	vectors = Transpose(Z)
	parallel.ForSized(n, 8*n*n*n, func(k int) {
		report(poll, 0.8+0.2*float64(k)/float64(n))
		z := Row(vectors, k)
		for i := 1; i < n; i++ {
			u := t.reflections.Row(i)[:i]
			simd.Axpy(-t.τ[i]*simd.Dot(u, z), u, z)
		}
	})
	floats.Scale(t.scale, t.diagonal)
	slices.Reverse(t.diagonal)
	return t.diagonal, vectors
}
