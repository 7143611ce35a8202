package smo

import "math"

// This file holds the three passes over a level's vectors, in which g is the
// residual. Each starts with assembly that takes as many whole blocks as there are,
// and says how many entries it has done. The loops here finish the rest, or do it all
// where there is no assembly. No version fuses a multiplication with an addition,
// so all give the same bits.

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
	n := len(g)
	up, ki, kj = up[:n], ki[:n], kj[:n] // lets the compiler drop bounds checks
	done, top, at := advanceBlocks(g, up, ki, kj, step)
	for i := done; i < n; i++ {
		g[i] -= float64(step * (ki[i] - kj[i])) // the conversion forbids a fused multiply-add
		if v := g[i] + up[i]; v > top {
			top, at = v, i
		}
	}
	return top, at
}

// partner scans for the variable j to lower while variable i, with g+up = top, rises.
// A candidate has a positive violation top − (g+down) and the curvature
// kii + diag − 2·ki, which is raised to at least floor. It returns the largest gain
// violation²/curvature, its first place (−1 if there is no candidate), and the
// largest violation.
func partner(g, down, diag, ki []float64, top, kii, floor float64) (gain float64, at int, gap float64) {
	n := len(g)
	down, diag, ki = down[:n], diag[:n], ki[:n] // lets the compiler drop bounds checks
	done, gain, at, gap := partnerBlocks(g, down, diag, ki, top, kii, floor)
	for j := done; j < n; j++ {
		violation := top - (g[j] + down[j])
		if !(violation > 0) {
			continue
		}
		if violation > gap {
			gap = violation
		}
		curvature := (kii + diag[j]) - (ki[j] + ki[j])
		if !(curvature > floor) {
			curvature = floor
		}
		if v := violation / curvature * violation; v > gain {
			gain, at = v, j
		}
	}
	return gain, at, gap
}

var infinity = math.Inf(1)
