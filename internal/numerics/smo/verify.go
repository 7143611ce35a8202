package smo

import (
	"math"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// The solver keeps its residual up to date by adding each step's effect, so rounding
// gathers in it. This file checks a solution against a residual that is computed
// afresh from β.

const (
	// sampleSize is how many rows of a large programme are computed afresh at first.
	// Computing all of them would add up to a fifth to the time.
	sampleSize = 32

	// harmlessShare is the share of the tolerance up to which drift changes nothing.
	harmlessShare = 1e-3

	// maxChecks is how often the solver goes back to work after a failed check.
	maxChecks = 8

	// sampleAbove is the number of variables up to which a sample would save too
	// little, so that every row is computed afresh.
	sampleAbove = 4 * sampleSize

	// stepError bounds the relative error of one step's update of the residual.
	stepError = 4 * roundoff

	// negligibleShare is the relative size of a remainder that rounding can explain.
	negligibleShare = 256 * roundoff
)

// verify makes sure that the root's residual is right to a small part of tol. It
// computes all of it afresh, unless both a bound on the rounding so far and a
// sample of the rows show that there is no need.
func (r *run) verify(tol float64) {
	l := r.root
	n := len(l.beta)
	support := seq.Where(n, func(i int) bool { return l.beta[i] != 0 })
	weights := make([]float64, len(support))
	for k, i := range support {
		weights[k] = -l.beta[i]
	}
	harmless := harmlessShare * tol
	if n > sampleAbove && r.driftBound() <= harmless {
		drift := r.sampledDrift(support, weights)
		if drift <= harmless {
			return
		}
	}
	copy(l.residual, r.Target)
	l.rows.accumulate(l.residual, support, weights, r.poll)
	r.movement = 0
}

// driftBound estimates the rounding that the steps have left in the residual. Each
// step rounds its own effect, and those errors may all add up. It also rounds the
// residual itself, and those errors add up like a random walk.
func (r *run) driftBound() float64 {
	var maxDiagonal, maxResidual float64
	for i, g := range r.root.residual {
		maxDiagonal = max(maxDiagonal, math.Abs(r.root.diag[i]))
		maxResidual = max(maxResidual, math.Abs(g))
	}
	return stepError * (maxDiagonal*r.movement + maxResidual*math.Sqrt(float64(r.iterations)))
}

// sampledDrift returns the largest error in the residual over a sample of rows. Half
// are those that decide the gap, and half are evenly spaced. It computes their
// kernel values anew, without reading the cache.
func (r *run) sampledDrift(support []int, weights []float64) (drift float64) {
	const half = sampleSize / 2
	l := r.root
	v := l.rows
	sample := l.violators(half, func(int) bool { return false })
	for k := range half {
		sample = append(sample, k*len(l.beta)/half)
	}

	fresh := seq.Pick(r.Target, sample)
	block := v.kernel.Bind(seq.Pick(v.points, sample))
	points := seq.Pick(v.points, support)
	t := tiles.Get().(*tile)
	defer tiles.Put(t)
	for k := 0; k < len(points); k += tileRows {
		count := min(tileRows, len(points)-k)
		block(t.values, tileColumns, points[k:k+count], 0, len(sample))
		simd.Combine(weights[k:], t.rows[:count], 0, fresh)
	}

	for k, i := range sample {
		drift = max(drift, math.Abs(fresh[k]-l.residual[i]))
	}
	return drift
}

// snapToBounds looks for a group whose free variables are all within rounding of a
// bound or of 0, and puts them there. A sum that must balance can leave such a
// remainder, and it would pin the bias to one end of the interval that is optimal.
func (r *run) snapToBounds() {
	l := r.root
	var mass, length float64 // Σ|βᵢ| and Σ|βᵢ|‖φᵢ‖, where ‖φᵢ‖ = √Kᵢᵢ
	for i, β := range l.beta {
		if β != 0 {
			mass += math.Abs(β)
			length += math.Abs(β) * math.Sqrt(math.Abs(l.diag[i]))
		}
	}
	// A remainder must be negligible both in the sum of β and in the function f.
	negligible := func(i int, remainder float64) bool {
		norm := math.Sqrt(math.Abs(l.diag[i]))
		return remainder <= negligibleShare*mass && remainder*norm <= negligibleShare*length
	}
	for _, s := range l.groups {
		var at []int
		var snapped []float64
		for i := s.from; i < s.to; i++ {
			if !l.isFree(i) || l.beta[i] == 0 {
				continue
			}
			nearest := l.nearestBreakpoint(i)
			if !negligible(i, math.Abs(nearest-l.beta[i])) {
				at = nil // this variable is really free, so it determines the bias
				break
			}
			at = append(at, i)
			snapped = append(snapped, nearest)
		}
		if at != nil {
			r.assign(l, at, snapped)
		}
	}
}

// nearestBreakpoint returns the bound, or the 0, that a free βᵢ is nearest to.
func (l *level) nearestBreakpoint(i int) float64 {
	above := l.breakpoint(i, +1)
	below := l.breakpoint(i, -1)
	if above-l.beta[i] < l.beta[i]-below {
		return above
	}
	return below
}
