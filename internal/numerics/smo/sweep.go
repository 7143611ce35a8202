package smo

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

const (
	// rowBatch is how many rows are computed together when SMO needs a new one:
	// those of the worst violators are likely to be needed next.
	rowBatch = 2 * simd.TileRows

	// leastCurvature keeps the choice of a pair from dividing by zero where Kᵢᵢ is 0.
	leastCurvature = 0x1p-1000

	// arrivalError is the relative distance within which a step counts as reaching a bound.
	arrivalError = 4 * roundoff
)

// sweep runs up to count iterations of SMO on a small level, stopping early
// once its gap is within tol. It reports whether any variable moved.
func (r *run) sweep(l *level, tol float64, count int) (moved bool) {
	var tops [2]entry                           // in each group, the variable with the largest g + up
	l.advance(&tops, l.residual, l.residual, 0) // a step of 0 only finds them
	for range min(count, r.MaxIterations-r.iterations) {
		i, j := r.selectPair(l, &tops, tol)
		if i < 0 {
			break
		}
		ki := r.row(l, i)
		kj := r.row(l, j)
		step, changed := l.step(i, j, ki[j])
		if !changed {
			break
		}
		l.advance(&tops, ki, kj, step)
		moved = true
		r.iterations++
		r.movement += 2 * step
		r.effort += float64(len(l.residual))
	}
	return moved
}

// selectPair returns the variable i to raise and the variable j to lower, or −1
// for both if every group's gap is within tol. This is the second-order selection
// of Fan, Chen and Lin (2005): i is the top of its group, and j is the partner
// with which a step would lower the objective most, were there no bounds.
func (r *run) selectPair(l *level, tops *[2]entry, tol float64) (i, j int) {
	i, j = -1, -1
	bestGain := -1.0
	for k, s := range l.groups {
		top := tops[k]
		if top.index < 0 {
			continue
		}
		ki := r.row(l, top.index)
		kii := l.diag[top.index]
		floor := max(roundoff*math.Abs(kii), leastCurvature)
		gain, at, gap := partner(s.of(l.residual), s.of(l.down), s.of(l.diag), s.of(ki), top.value, kii, floor)
		if gap > tol && at >= 0 && gain > bestGain {
			i, j = top.index, s.from+at
			bestGain = gain
		}
	}
	return i, j
}

// step minimises along βᵢ + s, βⱼ − s and returns s. Where the curvature is
// not positive, the minimum is at the end of the segment.
func (l *level) step(i, j int, kij float64) (s float64, changed bool) {
	βi, βj := l.beta[i], l.beta[j]
	ceiling := l.breakpoint(i, +1)
	floor := l.breakpoint(j, -1)
	s = min(ceiling-βi, βj-floor)
	curvature := (l.diag[i] - kij) + (l.diag[j] - kij)
	if curvature > 0 {
		violation := (l.residual[i] + l.up[i]) - (l.residual[j] + l.down[j])
		s = min(s, violation/curvature)
	}
	l.set(i, moveToward(βi, s, ceiling))
	l.set(j, moveToward(βj, -s, floor))
	return s, l.beta[i] != βi || l.beta[j] != βj
}

// moveToward returns β + s, or exactly limit if that is reached but for rounding.
func moveToward(β, s, limit float64) float64 {
	if math.Abs(limit-β)-math.Abs(s) <= arrivalError*max(math.Abs(β), math.Abs(s)) {
		return limit
	}
	return β + s
}

// advance subtracts step·(ki − kj) from the residual. In the same pass it sets
// tops to the variable with the largest g + up in each group; its index is −1 if
// no variable of the group can rise.
func (l *level) advance(tops *[2]entry, ki, kj []float64, step float64) {
	for k, s := range l.groups {
		value, at := advance(s.of(l.residual), s.of(l.up), s.of(ki), s.of(kj), step)
		if at >= 0 {
			at += s.from
		}
		tops[k] = entry{index: at, value: value}
	}
}

// row returns row i of a small level's matrix, and caches it.
func (r *run) row(l *level, i int) []float64 {
	v := l.rows
	switch {
	case v.row[i] != nil:
		// It is cached already.
	case v.canInherit(i):
		v.allocate(i)
		v.inherit(i)
	default:
		r.poll()
		l.loadBatch(i)
	}
	return v.row[i]
}

// loadBatch computes and caches up to rowBatch rows together: row i, and the worst
// violators among those that can be neither read nor inherited.
func (l *level) loadBatch(i int) {
	v := l.rows
	available := func(k int) bool { return v.row[k] != nil || v.canInherit(k) }
	batch := make([]int, 0, rowBatch)
	batch = append(batch, i)
	for _, k := range l.violators(rowBatch, available) {
		if len(batch) < rowBatch && !slices.Contains(batch, k) {
			batch = append(batch, k)
		}
	}
	v.load(batch)
}
