package linalg

import (
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/simd"
)

// ErrNoConvergence is TopEigen's error.
var ErrNoConvergence = errors.New("the eigenvectors did not converge")

// TopEigen returns the k largest eigenvalues of a symmetric n×n matrix, with
// unit eigenvectors as rows; mul multiplies each row of its argument by that
// matrix. It is the block Lanczos method, fully reorthogonalised and restarted
// from the best vectors so far. A block has at least k vectors, so repeated
// eigenvalues are found. Residuals end below 1e-10 of the matrix's norm.
func TopEigen(n, k int, mul func(B Matrix) Matrix, poll Poll) (values []float64, vectors Matrix, err error) {
	const tolerance, restarts = 1e-10, 500
	width := min(n, blocks(k, simd.TileColumns)*simd.TileColumns)
	room := min(n, max(6*width, 128))
	V, AV, T := NewMatrix(room, n), NewMatrix(room, n), NewMatrix(room, room)
	random := rand.New(rand.NewPCG(1, 2))
	next, size := NewMatrix(width, n), 0
	for range restarts {
		for size < room {
			count := min(width, room-size)
			block := View(V, size, 0, count, n)
			extend(V, size, View(next, 0, 0, count, n), random)
			next = mul(block)
			copy(AV.Data[size*n:], next.Data)
			size += count
			projected := Mul(next, View(V, 0, 0, size, n), true)
			for r := range count {
				copy(Row(T, size-count+r), Row(projected, r))
			}
			report(poll, 0)
		}
		all, Y := Eigen(SymOf(T), nil)
		keep := max(k, min(room-width, room/2)/width*width)
		Y = View(Y, 0, 0, keep, room)
		ritz, images := Mul(Y, V, false), Mul(Y, AV, false)
		next = NewMatrix(width, n)
		worst := 0.0
		for r := range min(width, keep) {
			floats.AddScaledTo(Row(next, r), Row(images, r), -all[r], Row(ritz, r))
			if r < k {
				worst = max(worst, floats.Norm(Row(next, r), 2))
			}
		}
		if room == n || worst <= tolerance*max(math.Abs(all[0]), math.Abs(all[room-1])) {
			return all[:k], View(ritz, 0, 0, k, n), nil
		}
		copy(V.Data, ritz.Data)
		copy(AV.Data, images.Data)
		clear(T.Data)
		for i, value := range all[:keep] {
			Row(T, i)[i] = value
		}
		size = keep
	}
	return nil, Matrix{}, ErrNoConvergence
}

// extend appends to the first size rows of V, which are orthonormal, what is
// new in each row of B. Where nothing is, it appends a random direction.
func extend(V Matrix, size int, B Matrix, random *rand.Rand) {
	block := View(V, size, 0, B.Rows, V.Cols)
	for r := range B.Rows {
		copy(Row(block, r), Row(B, r))
	}
	old := View(V, 0, 0, size, V.Cols)
	for settled := false; !settled; {
		// A pass that takes little from rows of length 1 leaves them orthogonal.
		settled = true
		for r := range block.Rows {
			normalize(Row(block, r), random)
		}
		AddMul(block, -1, Mul(block, old, true), old, false)
		for r := range block.Rows {
			row := Row(block, r)
			for q := range r {
				simd.Axpy(-simd.Dot(Row(block, q), row), Row(block, q), row)
			}
			length := math.Sqrt(simd.Dot(row, row))
			if length < 1e-14 {
				clear(row)
			}
			normalize(row, random)
			settled = settled && !(length < 0.5)
		}
	}
}

func normalize(x []float64, random *rand.Rand) {
	length := floats.Norm(x, 2)
	if length < 0x1p-1000 {
		for i := range x {
			x[i] = random.NormFloat64()
		}
		length = floats.Norm(x, 2)
	}
	floats.Scale(1/length, x)
}
