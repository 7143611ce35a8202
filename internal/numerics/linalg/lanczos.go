package linalg

import (
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// ErrNoConvergence is TopEigen's error.
var ErrNoConvergence = errors.New("the eigenvectors did not converge")

// TopEigen returns the k largest eigenvalues of a symmetric n×n matrix, with
// unit eigenvectors as rows; mul multiplies each row of its argument by that
// matrix. It is the block Lanczos method, fully reorthogonalised and restarted
// from the best vectors so far. A block has at least k vectors, so repeated
// eigenvalues are found. Residuals end below 1e-10 of the matrix's norm.
func TopEigen(n, k int, mul func(B Matrix) Matrix, poll Poll) (values []float64, vectors Matrix, err error) {
	defer parallel.KeepAwake()()
	const tolerance, restarts = 1e-10, 500
	width := min(n, blocks(k, simd.Bundle)*simd.Bundle)
	room := min(n, max(6*width, 160))
	V, AV, T := NewMatrix(room, n), NewMatrix(room, n), NewMatrix(room, room)
	random := rand.New(rand.NewPCG(1, 2))
	next, size := NewMatrix(width, n), 0
	// best returns the count best vectors so far, their images, and all the estimates.
	best := func(count int) (ritz, images Matrix, all []float64) {
		all, Y := Eigen(SymOf(View(T, 0, 0, size, size)), within(poll, 0, 0))
		Y = View(Y, 0, 0, count, size)
		return Mul(Y, View(V, 0, 0, size, n), false), Mul(Y, View(AV, 0, 0, size, n), false), all
	}
	var course convergence
	restarted := false
	for products := 1; products <= restarts*room/width; products++ {
		report(poll, 0)
		count := min(width, room-size)
		extend(V, size, View(next, 0, 0, count, n), random)
		next = mul(View(V, size, 0, count, n))
		copy(AV.Data[size*n:], next.Data)
		size += count
		for r, row := range Rows(dots(next, View(V, 0, 0, size, n))) {
			copy(Row(T, size-count+r), row)
		}
		keep := width
		if size == room {
			keep = max(width, min(room-width, room/2)/width*width)
		} else if !course.due(products) {
			continue
		}
		ritz, images, all := best(keep)
		residuals := NewMatrix(width, n)
		worst := ritzResiduals(residuals, ritz, images, all, k)
		goal := tolerance * max(math.Abs(all[0]), math.Abs(all[size-1]))
		if worst <= goal && restarted { // the images have been carried along, so compute them afresh
			copy(images.Data, mul(View(ritz, 0, 0, width, n)).Data)
			worst = ritzResiduals(residuals, ritz, images, all, k)
		}
		if size == n || worst <= goal {
			return all[:k], View(ritz, 0, 0, k, n), nil
		}
		if course.note(products, math.Log(worst/goal)); size == room {
			copy(V.Data, ritz.Data)
			copy(AV.Data, images.Data)
			clear(T.Data)
			for i, value := range all[:keep] {
				Row(T, i)[i] = value
			}
			next, size, restarted = residuals, keep, true
		}
	}
	return nil, Matrix{}, ErrNoConvergence
}

// ritzResiduals sets each row of dst to image − value·vector, and returns the
// largest norm among the first k.
func ritzResiduals(dst, vectors, images Matrix, values []float64, k int) (worst float64) {
	for r, row := range Rows(dst) {
		floats.AddScaledTo(row, Row(images, r), -values[r], Row(vectors, r))
		if r < k {
			worst = max(worst, floats.Norm(row, 2))
		}
	}
	return worst
}

// convergence predicts when the residuals are next worth measuring.
type convergence struct {
	at, wait int
	left     float64 // the logarithm of the residual over its goal
}

func (c *convergence) due(products int) bool { return products >= max(c.at+c.wait, 4) }

func (c *convergence) note(products int, left float64) {
	wait := 3.0
	if c.at > 0 && left < c.left {
		wait = min(math.Ceil(0.8*left*float64(products-c.at)/(c.left-left)), 1+float64(products)/2)
	}
	*c = convergence{products, int(wait), left}
}

// dots returns ABᵀ for a few long rows, which are not worth packing.
func dots(A, B Matrix) Matrix {
	if A.Rows >= simd.TileColumns {
		return Mul(A, B, true)
	}
	C := NewMatrix(A.Rows, B.Rows)
	parallel.ForSized(B.Rows, 4*len(C.Data)*A.Cols, func(j int) {
		for i := range A.Rows {
			Row(C, i)[j] = simd.Dot(Row(A, i), Row(B, j))
		}
	})
	return C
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
		AddMul(block, -1, dots(block, old), old, false)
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
