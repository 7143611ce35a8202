package smo

import "math"

// The three passes over a level's vectors. Each has a vector twin that takes
// the whole blocks at the front; the loops here finish the rest, or do it all.
// No twin fuses a multiplication with an addition, so all give the same bits.

// extremes returns max(g+up) and min(g+down).
func extremes(g, up, down []float64) (top, low float64) {
	done, top, low := extremesBlocks(g, up, down)
	for i := done; i < len(g); i++ {
		if v := g[i] + up[i]; v > top {
			top = v
		}
		if v := g[i] + down[i]; v < low {
			low = v
		}
	}
	return top, low
}

// advance subtracts step·(ki − kj) from g and returns the maximum of g+up with
// its first place, which is −1 if the maximum is −∞.
func advance(g, up, ki, kj []float64, step float64) (top float64, at int) {
	up, ki, kj = up[:len(g)], ki[:len(g)], kj[:len(g)]
	done, top, at := advanceBlocks(g, up, ki, kj, step)
	for i := done; i < len(g); i++ {
		g[i] -= float64(step * (ki[i] - kj[i]))
		if v := g[i] + up[i]; v > top {
			top, at = v, i
		}
	}
	return top, at
}

// partner returns the maximum of b²/a over the variables whose
// b = top − (g+down) is positive, with its first place (−1 if there is none)
// and the largest b. The curvature a = kii + diag − 2·ki is at least floor.
func partner(g, down, diag, ki []float64, top, kii, floor float64) (gain float64, at int, gap float64) {
	down, diag, ki = down[:len(g)], diag[:len(g)], ki[:len(g)]
	done, gain, at, gap := partnerBlocks(g, down, diag, ki, top, kii, floor)
	for j := done; j < len(g); j++ {
		b := top - (g[j] + down[j])
		if !(b > 0) {
			continue
		}
		if b > gap {
			gap = b
		}
		a := (kii + diag[j]) - (ki[j] + ki[j])
		if !(a > floor) {
			a = floor
		}
		if v := b / a * b; v > gain {
			gain, at = v, j
		}
	}
	return gain, at, gap
}

var infinity = math.Inf(1)
