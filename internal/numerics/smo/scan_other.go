//go:build !amd64

package smo

// There is no assembly for this architecture: the loops in scan.go do everything.

func extremesBlocks(_, _, _ []float64) (done int, top, low float64) { return 0, -infinity, infinity }

func advanceBlocks(_, _, _, _ []float64, _ float64) (done int, top float64, at int) {
	return 0, -infinity, -1
}

func partnerBlocks(_, _, _, _ []float64, _, _, _ float64) (done int, gain float64, at int, gap float64) {
	return 0, 0, -1, 0
}
