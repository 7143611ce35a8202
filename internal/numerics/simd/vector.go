package simd

import "math"

// Each routine here starts with a function named …Front, whose assembly takes as many
// whole vectors as the slice holds and says how many entries it has done. The loops
// here finish the rest, or do it all on the plain Go path.

// Dot returns Σ xᵢyᵢ.
func Dot(x, y []float64) float64 {
	y = y[:len(x)]
	i, s := dotFront(x, y)
	var t float64 // a second sum, so that one addition need not wait for the last
	for ; i+1 < len(x); i += 2 {
		s += x[i] * y[i]
		t += x[i+1] * y[i+1]
	}
	if i < len(x) {
		s += x[i] * y[i]
	}
	return s + t
}

// SqDist returns Σ (xᵢ − yᵢ)².
func SqDist(x, y []float64) float64 {
	y = y[:len(x)]
	i, s := sqDistFront(x, y)
	for ; i < len(x); i++ {
		d := x[i] - y[i]
		s += d * d
	}
	return s
}

// WeightedSquares returns Σ wᵢ(xᵢ − centre)².
func WeightedSquares(w, x []float64, centre float64) float64 {
	w = w[:len(x)]
	i, s := weightedSquaresFront(w, x, centre)
	for ; i < len(x); i++ {
		s += w[i] * square(x[i]-centre)
	}
	return s
}

// Sum returns Σ xᵢ.
func Sum(x []float64) float64 {
	i, s := sumFront(x)
	for _, v := range x[i:] {
		s += v
	}
	return s
}

// Axpy adds a·x to y. A result does not depend on its place in the slice, and
// AVX2 and AVX-512 give the same bits.
func Axpy(a float64, x, y []float64) {
	y = y[:len(x)]
	if current == Go {
		for i, v := range x {
			y[i] += a * v
		}
		return
	}
	for i := axpyFront(a, x, y); i < len(x); i++ {
		y[i] = math.FMA(a, x[i], y[i])
	}
}

// Combine adds Σₖ weights[k]·rows[k][from:] to y. It gives the bits of an Axpy
// for each row, in fewer passes over y.
func Combine(weights []float64, rows [][]float64, from int, y []float64) {
	done := 0 // the entries of y that the assembly has done for the current four rows
	for k := range rows {
		if k%4 == 0 {
			done = 0
			if k+4 <= len(rows) {
				done = axpy4Front(weights[k:], rows[k:], from, y)
			}
		}
		if done < len(y) {
			Axpy(weights[k], rows[k][from+done:from+len(y)], y[done:])
		}
	}
}

// Chain returns Σₖ weights[k]·x[at[k]], with the bits that Combine gives for rows of one entry. A nil at counts from 0.
func Chain(weights, x []float64, at []int) (sum float64) {
	fuses := current != Go
	for k, w := range weights {
		i := k
		if at != nil {
			i = at[k]
		}
		if fuses {
			sum = math.FMA(w, x[i], sum)
		} else {
			sum += w * x[i]
		}
	}
	return sum
}

// Subtract sets dstᵢ = xᵢ − (own + theirsᵢ). dst may be x.
func Subtract(dst, x []float64, own float64, theirs []float64) {
	dst = dst[:len(x)]
	theirs = theirs[:len(x)]
	for i := subtractFront(dst, x, theirs, own); i < len(x); i++ {
		dst[i] = x[i] - (own + theirs[i])
	}
}

// Expand adds normsᵢ + own to xᵢ, and reports whether any result is less than
// the given share of what was added. All the numbers must be finite.
func Expand(x, norms []float64, own, share float64) (cancelled bool) {
	norms = norms[:len(x)]
	i, least := expandFront(x, norms, own, share)
	cancelled = least < 0
	for ; i < len(x); i++ {
		size := norms[i] + own
		x[i] += size
		cancelled = cancelled || x[i] < share*size
	}
	return cancelled
}

// Exp sets dstᵢ = exp(scale·xᵢ), to within two units in the last place. A
// result does not depend on its place in the slice. dst may be x.
func Exp(dst, x []float64, scale float64) {
	dst = dst[:len(x)]
	if current == Go {
		for i, v := range x {
			dst[i] = math.Exp(scale * v)
		}
		return
	}
	done := expFront(dst, x, scale)
	if done < len(x) {
		// math.Exp rounds differently, so pad the rest to a whole vector for the assembly.
		var rest [lanesAVX512]float64
		copy(rest[:], x[done:])
		expFront(rest[:], rest[:], scale)
		copy(dst[done:], rest[:])
	}
}

// Sqrt sets dstᵢ = √min(scale·xᵢ, limit). dst may be x.
func Sqrt(dst, x []float64, scale, limit float64) {
	dst = dst[:len(x)]
	for i := sqrtFront(dst, x, scale, limit); i < len(x); i++ {
		dst[i] = math.Sqrt(min(scale*x[i], limit))
	}
}

// TimesQuadratic multiplies yᵢ by 1 + a·xᵢ + b·xᵢ². A result does not depend on its place in the slice.
func TimesQuadratic(y, x []float64, a, b float64) {
	y = y[:len(x)]
	for i := timesQuadraticFront(y, x, a, b); i < len(x); i++ {
		slope := a + float64(b*x[i]) // the conversions forbid fusing, which the assembly does not do
		y[i] *= 1 + float64(slope*x[i])
	}
}

// Finite reports whether x holds neither NaN nor ±Inf. For those, and only for
// those, xᵢ − xᵢ is NaN instead of 0.
func Finite(x []float64) bool { return SqDist(x, x) == 0 }

// Peak runs about n fused multiply-adds on registers alone and returns the
// number of floating-point operations done. The plain Go path does none.
func Peak(n int) float64 { return peak(n) }
