package simd

import "math"

// Dot returns Σ xᵢyᵢ.
func Dot(x, y []float64) (s float64) {
	for i, v := range x {
		s += v * y[i]
	}
	return s
}

// SqDist returns Σ (xᵢ − yᵢ)².
func SqDist(x, y []float64) (s float64) {
	for i, v := range x {
		s += (v - y[i]) * (v - y[i])
	}
	return s
}

// Sum returns Σ xᵢ.
func Sum(x []float64) (s float64) {
	for _, v := range x {
		s += v
	}
	return s
}

// Axpy adds a·x to y.
func Axpy(a float64, x, y []float64) {
	for i, v := range x {
		y[i] += a * v
	}
}

// Exp sets dstᵢ = exp(scale·xᵢ).
func Exp(dst, x []float64, scale float64) {
	for i, v := range x {
		dst[i] = math.Exp(scale * v)
	}
}

// Finite reports whether x holds neither NaN nor ±Inf.
func Finite(x []float64) bool {
	for _, v := range x {
		if v-v != 0 {
			return false
		}
	}
	return true
}
