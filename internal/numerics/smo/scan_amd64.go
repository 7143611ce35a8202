package smo

import "github.com/kernelbook/kernelbook/internal/numerics/simd"

// The assembly takes entries in blocks of two vectors, and returns places as float64 values.
const (
	blockAVX2   = 2 * 4
	blockAVX512 = 2 * 8
)

// blocks returns the path to use and how many of n entries it takes.
func blocks(n int) (simd.Path, int) {
	path := simd.Current()
	switch {
	case path == simd.AVX512 && n >= blockAVX512:
		return path, n &^ (blockAVX512 - 1)
	case path == simd.AVX2 && n >= blockAVX2:
		return path, n &^ (blockAVX2 - 1)
	}
	return simd.Go, 0
}

func extremesBlocks(g, up, down []float64) (done int, top, low float64) {
	n := len(g)
	up, down = up[:n], down[:n] // the assembly checks no bounds
	top, low = -infinity, infinity
	path, done := blocks(len(g))
	switch path {
	case simd.AVX512:
		top, low = extremesAVX512(done, &g[0], &up[0], &down[0])
	case simd.AVX2:
		top, low = extremesAVX2(done, &g[0], &up[0], &down[0])
	}
	return done, top, low
}

func advanceBlocks(g, up, ki, kj []float64, step float64) (done int, top float64, at int) {
	top, place := -infinity, -1.0
	path, done := blocks(len(g))
	switch path {
	case simd.AVX512:
		top, place = advanceAVX512(done, &g[0], &up[0], &ki[0], &kj[0], step)
	case simd.AVX2:
		top, place = advanceAVX2(done, &g[0], &up[0], &ki[0], &kj[0], step)
	}
	return done, top, int(place)
}

func partnerBlocks(g, down, diag, ki []float64, top, kii, floor float64) (done int, gain float64, at int, gap float64) {
	place := -1.0
	path, done := blocks(len(g))
	switch path {
	case simd.AVX512:
		gain, place, gap = partnerAVX512(done, &g[0], &down[0], &diag[0], &ki[0], top, kii, floor)
	case simd.AVX2:
		gain, place, gap = partnerAVX2(done, &g[0], &down[0], &diag[0], &ki[0], top, kii, floor)
	}
	return done, gain, int(place), gap
}
