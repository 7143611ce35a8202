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

const (
	lanczosTolerance = 1e-10 // the residual to reach, relative to the matrix's norm
	maxRestarts      = 500

	// The basis holds basisBlocks blocks or leastBasis vectors, whichever is more.
	basisBlocks = 6
	leastBasis  = 160
)

// TopEigen returns the k largest eigenvalues of a symmetric n×n matrix, with
// unit eigenvectors as rows; mul multiplies each row of its argument by that
// matrix. It is the block Lanczos method, fully reorthogonalised and restarted
// from the best vectors so far (a thick restart). A block has at least k vectors,
// so repeated eigenvalues are found. Residuals end below 1e-10 of the matrix's norm.
func TopEigen(n, k int, mul func(B Matrix) Matrix, poll Poll) (values []float64, vectors Matrix, err error) {
	defer parallel.KeepAwake()()
	l := newLanczos(n, k, mul)
	var schedule checkSchedule
	maxProducts := maxRestarts * l.capacity / l.width
	for products := 1; products <= maxProducts; products++ {
		report(poll, 0)
		l.expand()
		full := l.size == l.capacity
		if !full && !schedule.due(products) {
			continue
		}

		count := l.width
		if full {
			count = l.restartSize()
		}
		ritz := l.rayleighRitz(count, poll)
		residuals := NewMatrix(l.width, n)
		worst := ritz.residuals(residuals, k)
		goal := lanczosTolerance * ritz.norm()
		if worst <= goal && l.restarted {
			// The images have gathered rounding over the restarts, so confirm with fresh ones.
			fresh := mul(View(ritz.vectors, 0, 0, l.width, n))
			copy(ritz.images.Data, fresh.Data)
			worst = ritz.residuals(residuals, k)
		}
		if l.size == n || worst <= goal {
			return ritz.values[:k], View(ritz.vectors, 0, 0, k, n), nil
		}

		schedule.record(products, math.Log(worst/goal))
		if full {
			l.restart(ritz, residuals)
		}
	}
	return nil, Matrix{}, ErrNoConvergence
}

// lanczos is the state of TopEigen on an n×n matrix A. Vectors are rows.
type lanczos struct {
	mul      func(B Matrix) Matrix
	n        int
	width    int // vectors in a block
	size     int // vectors in the basis
	capacity int // the size at which the basis is restarted

	basis     Matrix // V, whose first size rows are orthonormal
	images    Matrix // VA
	projected Matrix // the lower triangle of VAVᵀ
	next      Matrix // the directions that the next block is made from
	random    *rand.Rand
	restarted bool
}

func newLanczos(n, k int, mul func(B Matrix) Matrix) *lanczos {
	width := min(n, blocks(k, simd.Bundle)*simd.Bundle)
	capacity := min(n, max(basisBlocks*width, leastBasis))
	return &lanczos{
		mul:       mul,
		n:         n,
		width:     width,
		capacity:  capacity,
		basis:     NewMatrix(capacity, n),
		images:    NewMatrix(capacity, n),
		projected: NewMatrix(capacity, capacity),
		next:      NewMatrix(width, n),         // extend replaces these zeros by a random block
		random:    rand.New(rand.NewPCG(1, 2)), // a fixed seed, so that results repeat
	}
}

// expand adds a block to the basis, at the cost of one product with A.
func (l *lanczos) expand() {
	first := l.size
	count := min(l.width, l.capacity-first)
	extend(l.basis, first, View(l.next, 0, 0, count, l.n), l.random)
	l.size += count

	l.next = l.mul(View(l.basis, first, 0, count, l.n))
	copy(l.images.Data[first*l.n:], l.next.Data)
	newRows := dots(l.next, View(l.basis, 0, 0, l.size, l.n))
	for r := range newRows.Rows {
		copy(Row(l.projected, first+r), Row(newRows, r))
	}
}

// restartSize returns how many vectors a restart keeps: whole blocks that fill
// about half of the basis, and at least one block.
func (l *lanczos) restartSize() int {
	most := min(l.capacity-l.width, l.capacity/2)
	return max(l.width, most/l.width*l.width)
}

// restart replaces the basis by the Ritz vectors, and goes on from their residuals.
func (l *lanczos) restart(ritz ritzPairs, residuals Matrix) {
	l.size = ritz.vectors.Rows
	copy(l.basis.Data, ritz.vectors.Data)
	copy(l.images.Data, ritz.images.Data)
	clear(l.projected.Data)
	for i, value := range ritz.values[:l.size] {
		Row(l.projected, i)[i] = value
	}
	l.next = residuals
	l.restarted = true
}

// ritzPairs is the best approximation to A's eigenpairs that a basis holds.
type ritzPairs struct {
	values  []float64 // one for each vector of the basis, descending
	vectors Matrix    // for the first few values
	images  Matrix    // the vectors times A
}

// rayleighRitz solves the projected eigenproblem, and forms the first count vectors.
func (l *lanczos) rayleighRitz(count int, poll Poll) ritzPairs {
	projected := SymOf(View(l.projected, 0, 0, l.size, l.size))
	values, coefficients := Eigen(projected, within(poll, 0, 0))
	coefficients = View(coefficients, 0, 0, count, l.size)
	return ritzPairs{
		values:  values,
		vectors: Mul(coefficients, View(l.basis, 0, 0, l.size, l.n), false),
		images:  Mul(coefficients, View(l.images, 0, 0, l.size, l.n), false),
	}
}

// norm estimates A's spectral norm, from below.
func (p ritzPairs) norm() float64 {
	first, last := p.values[0], p.values[len(p.values)-1]
	return max(math.Abs(first), math.Abs(last))
}

// residuals sets each row of dst to image − value·vector, and returns the
// largest norm among the first k.
func (p ritzPairs) residuals(dst Matrix, k int) (worst float64) {
	for r, row := range Rows(dst) {
		floats.AddScaledTo(row, Row(p.images, r), -p.values[r], Row(p.vectors, r))
		if r < k {
			worst = max(worst, floats.Norm(row, 2))
		}
	}
	return worst
}

// checkSchedule predicts when the residuals are next worth measuring, which takes
// an eigendecomposition. It counts time in products with the matrix.
type checkSchedule struct {
	last   int     // when they were last measured
	wait   int     // how long to wait after that
	excess float64 // log(residual/goal) at that time
}

const (
	firstCheck  = 4   // the products before the first measurement
	defaultWait = 3.0 // the products between two, while the rate of convergence is unknown
	waitShare   = 0.8 // the share of the predicted time to wait, as convergence tends to speed up
)

func (c *checkSchedule) due(products int) bool { return products >= max(c.last+c.wait, firstCheck) }

// record takes a measurement and plans the next, supposing that the residual goes
// on falling at its latest rate. It waits at most about half of the time so far.
func (c *checkSchedule) record(products int, excess float64) {
	wait := defaultWait
	if c.last > 0 && excess < c.excess {
		elapsed := float64(products - c.last)
		predicted := math.Ceil(waitShare * excess * elapsed / (c.excess - excess))
		wait = min(predicted, 1+float64(products)/2)
	}
	*c = checkSchedule{last: products, wait: int(wait), excess: excess}
}

// dots returns ABᵀ. If A has only a few rows, it saves the cost of packing B.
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

const (
	// What is left of a unit vector after Gram–Schmidt is only rounding if it is shorter
	// than dependentLength, and is orthogonal to working precision if it is at least safeLength.
	dependentLength = 1e-14
	safeLength      = 0.5

	// leastLength is the length below which a vector counts as zero, as its inverse could overflow.
	leastLength = 0x1p-1000
)

// extend appends the rows of B to the first size rows of V, which are orthonormal,
// and makes them orthonormal too by repeated Gram–Schmidt. A row that depends on
// the ones before it is replaced by a random direction.
func extend(V Matrix, size int, B Matrix, random *rand.Rand) {
	old := View(V, 0, 0, size, V.Cols)
	block := View(V, size, 0, B.Rows, V.Cols)
	for r := range B.Rows {
		copy(Row(block, r), Row(B, r))
	}
	for {
		orthogonal := gramSchmidt(block, old, random)
		if orthogonal {
			return
		}
	}
}

// gramSchmidt makes one pass over the rows of block, removing from each its parts
// along the rows of old and the rows before it. It reports whether every row kept
// enough of its length for the result to be trusted.
func gramSchmidt(block, old Matrix, random *rand.Rand) (orthogonal bool) {
	for r := range block.Rows {
		normalize(Row(block, r), random)
	}
	AddMul(block, -1, dots(block, old), old, false)

	orthogonal = true
	for r := range block.Rows {
		row := Row(block, r)
		for q := range r {
			earlier := Row(block, q)
			simd.Axpy(-simd.Dot(earlier, row), earlier, row)
		}
		length := math.Sqrt(simd.Dot(row, row))
		if length < dependentLength {
			clear(row)
		}
		if length < safeLength {
			orthogonal = false
		}
		normalize(row, random)
	}
	return orthogonal
}

// normalize scales x to length 1. If x is zero, it first gives it a random direction.
func normalize(x []float64, random *rand.Rand) {
	length := floats.Norm(x, 2)
	if length < leastLength {
		for i := range x {
			x[i] = random.NormFloat64()
		}
		length = floats.Norm(x, 2)
	}
	floats.Scale(1/length, x)
}
