package linalg

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// This file multiplies vectors by a Sym. It reads each entry once, for both triangles.

// maxParts is the most ways in which a product with a Sym is split. Each part has
// its own sum, so the number of parts must not follow the number of cores.
const maxParts = 8

// ones holds the weights with which the parts' sums are added up.
var ones = slices.Repeat([]float64{1}, maxParts)

// MulVec sets dst = Sx.
func (s *Sym) MulVec(dst, x []float64) {
	scratch := make([]float64, maxParts*len(x))
	s.updateAndMulVec(dst, x, nil, nil, scratch)
}

// updateAndMulVec works on the leading block of s that is as large as x. It subtracts
// vwᵀ + wvᵀ from the block, unless v is nil, and in the same pass sets dst to the
// block times x. scratch has room for maxParts vectors like x.
func (s *Sym) updateAndMulVec(dst, x, v, w, scratch []float64) {
	const (
		rowsPerPart = 256 // the rows that make another part worthwhile
		height      = 32  // the parts take turns at this many rows
		rowsAtOnce  = 4   // what simd.Symmetric takes
	)
	n := len(x)
	parts := min(maxParts, 1+n/rowsPerPart)
	sums := make([][]float64, maxParts)
	parallel.ForSized(parts, 8*n*n, func(part int) {
		// tridiagonalize calls this for n, n−1, and so on. Reversing the order each
		// time lets a call start with the rows that are still in the CPU's cache.
		if n%2 == 1 {
			part = parts - 1 - part
		}
		y := scratch[part*n:][:n]
		clear(y)
		for i0 := part * height; i0 < n; i0 += parts * height {
			b := i0 / Stripe
			S := s.Stripe(b)
			for i := i0; i < min(i0+height, n); i += rowsAtOnce {
				rows := S.Data[(i-b*Stripe)*S.Stride:]
				simd.Symmetric(rows, S.Stride, i, min(rowsAtOnce, n-i), x, y, v, w)
			}
		}
		sums[part] = y
	})
	clear(dst)
	simd.Combine(ones, sums[:parts], 0, dst[:n])
}

// Mul returns BS: each row of B multiplied by s.
func (s *Sym) Mul(B Matrix) Matrix { return s.MulPolling(B, nil) }

// MulPolling is Mul for a product that may be cancelled.
func (s *Sym) MulPolling(B Matrix, poll Poll) Matrix {
	const fewRows = 2 // so few rows would leave most of a bundle empty
	out := NewMatrix(B.Rows, s.N)
	if B.Rows <= fewRows || s.N <= Stripe {
		for r := range B.Rows {
			s.MulVec(Row(out, r), Row(B, r))
		}
		return out
	}
	product := newBundleProduct(s.N)
	for r := 0; r < B.Rows; r += simd.Bundle {
		report(poll, float64(r)/float64(B.Rows))
		count := min(simd.Bundle, B.Rows-r)
		dst := View(out, r, 0, count, s.N)
		bundle := View(B, r, 0, count, s.N)
		product.mul(dst, s, bundle, func(int) {})
	}
	return out
}

// bundleProduct is the workspace for multiplying a bundle of up to simd.Bundle
// vectors by a Sym, in one pass over the matrix.
type bundleProduct struct {
	x       []float64   // the vectors as the columns of a row-major matrix
	sums    [][]float64 // each part's share of the product, laid out like x
	corners [][]float64 // each part's copy of a block on the diagonal
}

// newBundleProduct returns the workspace for matrices of up to n rows.
func newBundleProduct(n int) *bundleProduct {
	size := blocks(n, Stripe) * Stripe * simd.Bundle
	parts := bundleParts(n)
	return &bundleProduct{
		x:       mem.Floats(size),
		sums:    Rows(NewMatrix(parts, size)),
		corners: Rows(NewMatrix(parts, Stripe*min(n, Stripe))),
	}
}

// bundleParts returns the number of parts for a matrix of n rows, which is even.
func bundleParts(n int) int {
	const rowsPerPair = 1024
	return min(maxParts, 2+n/rowsPerPair*2)
}

// mul sets dst = BS. Just before it reads a stripe of s, it calls prepare.
func (p *bundleProduct) mul(dst Matrix, s *Sym, B Matrix, prepare func(stripe int)) {
	TransposeInto(Matrix{Rows: s.N, Cols: B.Rows, Stride: simd.Bundle, Data: p.x}, B)
	parts := bundleParts(s.N)
	stripes := s.Stripes()
	parallel.ForSized(parts, s.N*s.N*simd.Bundle, func(part int) {
		clear(p.sums[part][:stripes*Stripe*simd.Bundle])
		// The stripes are dealt out from the widest, to the parts 0, 1, …, 1, 0 and so
		// on, which gives each part about the same work.
		for k := range stripes {
			turn := k % (2 * parts)
			if turn == part || turn == 2*parts-1-part {
				b := stripes - 1 - k
				prepare(b)
				s.mulStripe(b, p.x, p.sums[part], p.corners[part])
			}
		}
	})
	AddRows(p.sums[0][:s.N*simd.Bundle], p.sums[1:parts], ones)
	TransposeInto(dst, Matrix{Rows: s.N, Cols: B.Rows, Stride: simd.Bundle, Data: p.sums[0]})
}

// mulStripe adds to Y the products with X of stripe b and of its mirror image.
// corner is scratch for the stripe's block on the diagonal, with zeros above its own diagonal.
func (s *Sym) mulStripe(b int, X, Y, corner []float64) {
	const width = 2 * Stripe // this many rows of X and Y stay in the first-level cache
	S := s.Stripe(b)
	i := b * Stripe
	rowsOfX := func(from, to int) []float64 { return X[from*simd.Bundle : to*simd.Bundle] }
	ownX := rowsOfX(i, i+S.Rows)
	var ownY [Stripe * simd.Bundle]float64
	for j := 0; j < i; j += width {
		simd.BothWays(S.Data[j:], S.Stride, rowsOfX(j, min(i, j+width)), Y[j*simd.Bundle:], ownX, ownY[:])
	}
	for r := range S.Rows {
		copy(corner[r*Stripe:], s.Row(i + r)[i:])
		corner[r*Stripe+r] /= 2 // BothWays counts the diagonal twice
	}
	simd.BothWays(corner, Stripe, rowsOfX(i, i+Stripe), Y[i*simd.Bundle:], ownX, ownY[:])
	simd.Axpy(1, ownY[:], Y[i*simd.Bundle:])
}
