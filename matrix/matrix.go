// Package matrix is arithmetic on matrices, for code that should read like its formula:
//
//	α := matrix.Solve(matrix.AddDiagonal(K, λ), y) // (K + λI)⁻¹y
//
// It takes any of gonum's matrices, a kml.Gram among them, and vectors as []float64. Every
// function returns a new value, and leaves its arguments alone. Shapes that do not fit cause a
// panic, which kml.Try turns into an error. The transpose is A.T(), an entry is A.At(i, j),
// and mat.Trace gives the trace.
package matrix

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/fail"
)

// failf panics with an error that kml.Try returns.
func failf(format string, args ...any) { fail.If(fmt.Errorf("matrix: "+format, args...)) }

func shape(A mat.Matrix) string {
	rows, columns := A.Dims()
	return fmt.Sprintf("%d × %d", rows, columns)
}

func requireSameShape(function string, A, B mat.Matrix) {
	if shape(A) != shape(B) {
		failf("%s has matrices of %s and of %s; give them the same shape", function, shape(A), shape(B))
	}
}

// side returns n for an n × n matrix.
func side(function string, A mat.Matrix) int {
	rows, columns := A.Dims()
	if rows != columns {
		failf("%s has a matrix of %s; give a square one", function, shape(A))
	}
	return rows
}

// Build returns the matrix whose entry in row i and column j is entry(i, j).
func Build(rows, columns int, entry func(i, j int) float64) *mat.Dense {
	if rows < 1 || columns < 1 {
		failf("a matrix cannot be %d × %d; give at least one row and one column", rows, columns)
	}
	A := mat.NewDense(rows, columns, nil)
	A.Apply(func(i, j int, _ float64) float64 { return entry(i, j) }, A)
	return A
}

// Identity returns the n × n matrix I.
func Identity(n int) *mat.Dense { return Diagonal(slices.Repeat([]float64{1}, max(n, 0))) }

// Diagonal returns the square matrix with d on its diagonal, and 0 elsewhere.
func Diagonal(d []float64) *mat.Dense {
	return Build(len(d), len(d), func(i, j int) float64 {
		if i == j {
			return d[i]
		}
		return 0
	})
}

// Outer returns abᵀ, whose entries are aᵢbⱼ.
func Outer(a, b []float64) *mat.Dense {
	return Build(len(a), len(b), func(i, j int) float64 { return a[i] * b[j] })
}

// Add returns A + B.
func Add(A, B mat.Matrix) *mat.Dense {
	requireSameShape("Add", A, B)
	var sum mat.Dense
	sum.Add(A, B)
	return &sum
}

// Sub returns A − B.
func Sub(A, B mat.Matrix) *mat.Dense {
	requireSameShape("Sub", A, B)
	var difference mat.Dense
	difference.Sub(A, B)
	return &difference
}

// AddDiagonal returns A + cI.
func AddDiagonal(A mat.Matrix, c float64) *mat.Dense {
	return Add(A, Scale(c, Identity(side("AddDiagonal", A))))
}

// Scale returns c·A.
func Scale(c float64, A mat.Matrix) *mat.Dense {
	var scaled mat.Dense
	scaled.Scale(c, A)
	return &scaled
}

// Mul returns the matrix product of its arguments, as NumPy's A @ B @ C does.
func Mul(A mat.Matrix, others ...mat.Matrix) *mat.Dense {
	product := mat.DenseCopyOf(A)
	for _, B := range others {
		_, columns := product.Dims()
		rows, _ := B.Dims()
		if columns != rows {
			failf("Mul cannot multiply %s by %s; the left needs a column for each row of the right",
				shape(product), shape(B))
		}
		var next mat.Dense
		next.Mul(product, B)
		product = &next
	}
	return product
}

// MulVec returns Ax.
func MulVec(A mat.Matrix, x []float64) []float64 {
	if _, columns := A.Dims(); len(x) != columns {
		failf("MulVec has a matrix of %s and a vector of %d entries; give an entry for each column", shape(A), len(x))
	}
	var product mat.VecDense
	product.MulVec(A, mat.NewVecDense(len(x), x))
	return product.RawVector().Data
}

// Quadratic returns xᵀAx.
func Quadratic(A mat.Matrix, x []float64) float64 {
	if len(x) != side("Quadratic", A) {
		failf("Quadratic has a matrix of %s and a vector of %d entries; give an entry for each row", shape(A), len(x))
	}
	v := mat.NewVecDense(len(x), x)
	return mat.Inner(v, A, v)
}

// Solve returns the x with Ax = b, for a square A. It panics if A is singular to within rounding.
func Solve(A mat.Matrix, b []float64) []float64 {
	if len(b) != side("Solve", A) {
		failf("Solve has a matrix of %s and a vector of %d entries; give an entry for each row", shape(A), len(b))
	}
	var x mat.VecDense
	if err := x.SolveVec(A, mat.NewVecDense(len(b), b)); err != nil {
		failf("Solve has a singular matrix (%v); remove repeated points, or regularise it with AddDiagonal", err)
	}
	return x.RawVector().Data
}

// Eigen returns the eigenvalues of a symmetric matrix, largest first, and an orthonormal
// eigenvector for each. The sign of an eigenvector is arbitrary.
func Eigen(A mat.Matrix) (values []float64, vectors [][]float64) {
	n := side("Eigen", A)
	const roundingError = 1e-9 // as a share of the matrix's size
	if !(mat.Norm(Sub(A, A.T()), 1) <= roundingError*mat.Norm(A, 1)) {
		failf("Eigen needs a symmetric matrix of finite numbers; for another, use mat.Eigen")
	}
	var decomposition mat.EigenSym
	if !decomposition.Factorize(mat.NewSymDense(n, mat.DenseCopyOf(A).RawMatrix().Data), true) {
		failf("Eigen did not converge; scale the matrix so that its entries are near 1")
	}
	var columns mat.Dense
	decomposition.VectorsTo(&columns)
	for j := range n {
		vectors = append(vectors, mat.Col(nil, j, &columns))
	}
	values = decomposition.Values(nil)
	slices.Reverse(values)
	slices.Reverse(vectors)
	return values, vectors
}
