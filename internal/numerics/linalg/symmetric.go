package linalg

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// This file multiplies vectors by a Sym. It reads each entry once, for both triangles.

// parts is how many ways a product with a Sym is split. Each part has its own
// sum, so the count must not follow the number of cores.
const parts = 8

// MulVec sets dst = Sx.
func (s *Sym) MulVec(dst, x []float64) { s.sweep(dst, x, nil, nil, make([]float64, parts*len(x))) }

// sweep subtracts vwᵀ + wvᵀ, unless v is nil, from the leading block of s that
// is as large as x, and sets dst to that block times x.
func (s *Sym) sweep(dst, x, v, w, scratch []float64) {
	const height = 32
	n := len(x)
	count, sums := min(parts, 1+n/256), make([][]float64, parts)
	parallel.ForSized(count, 8*n*n, func(part int) {
		if n%2 == 1 { // the next smaller block starts with the rows that are still in the cache
			part = count - 1 - part
		}
		y := scratch[part*n:][:n]
		clear(y)
		for i0 := part * height; i0 < n; i0 += count * height {
			b := i0 / Stripe
			S := s.Stripe(b)
			for i := i0; i < min(i0+height, n); i += 4 {
				simd.Symmetric(S.Data[(i-b*Stripe)*S.Stride:], S.Stride, i, min(4, n-i), x, y, v, w)
			}
		}
		sums[part] = y
	})
	clear(dst)
	simd.Combine(ones, sums[:count], 0, dst[:n])
}

var ones = slices.Repeat([]float64{1}, parts)

// Mul returns BS: each row of B multiplied by s.
func (s *Sym) Mul(B Matrix) Matrix { return s.MulPolling(B, nil) }

// MulPolling is Mul for a product that may be cancelled.
func (s *Sym) MulPolling(B Matrix, poll Poll) Matrix {
	out := NewMatrix(B.Rows, s.N)
	if B.Rows <= 2 || s.N <= Stripe {
		for r := range B.Rows {
			s.MulVec(Row(out, r), Row(B, r))
		}
		return out
	}
	product := newBundleProduct(s.N)
	for r := 0; r < B.Rows; r += simd.Bundle {
		report(poll, float64(r)/float64(B.Rows))
		count := min(simd.Bundle, B.Rows-r)
		product.mul(View(out, r, 0, count, s.N), s, View(B, r, 0, count, s.N), func(int) {})
	}
	return out
}

// bundleProduct is the room for products of a bundle of rows with matrices up to some size.
type bundleProduct struct {
	x             []float64
	sums, corners [][]float64 // of each part
}

func newBundleProduct(n int) *bundleProduct {
	size := blocks(n, Stripe) * Stripe * simd.Bundle
	return &bundleProduct{mem.Floats(size), Rows(NewMatrix(partsFor(n), size)), Rows(NewMatrix(partsFor(n), Stripe*min(n, Stripe)))}
}

func partsFor(n int) int { return min(parts, 2+n/1024*2) }

// mul sets dst = BS. Just before it reads a stripe of s, it calls prepare.
func (p *bundleProduct) mul(dst Matrix, s *Sym, B Matrix, prepare func(stripe int)) {
	TransposeInto(Matrix{Rows: s.N, Cols: B.Rows, Stride: simd.Bundle, Data: p.x}, B)
	count := partsFor(s.N)
	parallel.ForSized(count, s.N*s.N*simd.Bundle, func(part int) {
		clear(p.sums[part][:s.Stripes()*Stripe*simd.Bundle])
		for k := range s.Stripes() { // dealt back and forth from the widest, so that the parts are even
			if turn := k % (2 * count); turn == part || turn == 2*count-1-part {
				prepare(s.Stripes() - 1 - k)
				s.mulStripe(s.Stripes()-1-k, p.x, p.sums[part], p.corners[part])
			}
		}
	})
	AddRows(p.sums[0][:s.N*simd.Bundle], p.sums[1:count], ones)
	TransposeInto(dst, Matrix{Rows: s.N, Cols: B.Rows, Stride: simd.Bundle, Data: p.sums[0]})
}

// mulStripe adds to Y the products with X of stripe b and its mirror image.
// corner is a square of that height, with zeros above its diagonal.
func (s *Sym) mulStripe(b int, X, Y, corner []float64) {
	const width = 2 * Stripe // so much of X and Y stays in the first-level cache
	S, i := s.Stripe(b), b*Stripe
	rows := func(from, to int) []float64 { return X[from*simd.Bundle : to*simd.Bundle] }
	var own [Stripe * simd.Bundle]float64
	for j := 0; j < i; j += width {
		simd.BothWays(S.Data[j:], S.Stride, rows(j, min(i, j+width)), Y[j*simd.Bundle:], rows(i, i+S.Rows), own[:])
	}
	for r := range S.Rows {
		copy(corner[r*Stripe:], s.Row(i + r)[i:])
		corner[r*Stripe+r] /= 2 // it is met both ways
	}
	simd.BothWays(corner, Stripe, rows(i, i+Stripe), Y[i*simd.Bundle:], rows(i, i+S.Rows), own[:])
	simd.Axpy(1, own[:], Y[i*simd.Bundle:])
}
