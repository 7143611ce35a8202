// Package linalg is blocked, threaded, row-major linear algebra on the vector
// routines of package simd. Tiles and the order of every sum are fixed, so
// results do not depend on the number of cores.
//
// A general matrix is a [Matrix], and a symmetric or triangular one is a [Sym].
// A set of vectors, such as eigenvectors or right-hand sides, is the rows of a Matrix.
package linalg

import (
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
)

// Matrix is a row-major matrix: entry (i, j) is Data[i*Stride+j].
type Matrix = blas64.General

// Poll is told the share of the work that is done, often and from any
// goroutine. It cancels the work by panicking. It may be nil.
type Poll = func(done float64)

// NewMatrix returns an r×c matrix of zeros.
func NewMatrix(r, c int) Matrix {
	return Matrix{Rows: r, Cols: c, Stride: c, Data: mem.Floats(r * c)}
}

// Over returns the matrix of c columns whose rows lie one after another in data.
func Over(data []float64, c int) Matrix {
	return Matrix{Rows: len(data) / max(c, 1), Cols: c, Stride: c, Data: data}
}

// Row returns row i of m, sharing its storage.
func Row(m Matrix, i int) []float64 { return m.Data[i*m.Stride:][:m.Cols:m.Cols] }

// View returns the r×c block of m whose first entry is (i, j), sharing its
// storage.
func View(m Matrix, i, j, r, c int) Matrix {
	if i < 0 || j < 0 || r < 0 || c < 0 || i+r > m.Rows || j+c > m.Cols {
		panic("linalg: view outside the matrix")
	}
	if r == 0 || c == 0 {
		return Matrix{Rows: r, Cols: c}
	}
	return Matrix{Rows: r, Cols: c, Stride: m.Stride, Data: m.Data[i*m.Stride+j:][:(r-1)*m.Stride+c]}
}

// AsRow returns x as a matrix of one row, sharing its storage.
func AsRow(x []float64) Matrix { return Matrix{Rows: 1, Cols: len(x), Stride: len(x), Data: x} }

// report calls poll, unless it is nil.
func report(poll Poll, done float64) {
	if poll != nil {
		poll(done)
	}
}

// within returns a Poll that maps [0, 1] onto [from, to] of poll.
func within(poll Poll, from, to float64) Poll {
	if poll == nil {
		return nil
	}
	return func(done float64) { poll(from + done*(to-from)) }
}

// blocks returns the number of blocks of the given size that cover n.
func blocks(n, size int) int { return (n + size - 1) / size }

// AsColumn returns x as a matrix of one column, sharing its storage.
func AsColumn(x []float64) Matrix { return Matrix{Rows: len(x), Cols: 1, Stride: 1, Data: x} }

// Columns returns a copy of each column of m.
func Columns(m Matrix) [][]float64 { return Rows(Transpose(m)) }

// Dense returns m as a gonum matrix that shares its storage. It is empty if m is.
func Dense(m Matrix) *mat.Dense {
	d := new(mat.Dense)
	if m.Rows > 0 && m.Cols > 0 {
		d.SetRawMatrix(m)
	}
	return d
}
