package smo

import (
	"math"
	"slices"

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

	// mostChecks is how often the solver goes back to work after a failed check.
	mostChecks = 8
)

// verify makes sure that the root's residual is right to a small part of tol. It
// computes all of it afresh, unless both a bound on the rounding so far and a
// sample of the rows show that there is no need.
func (r *run) verify(tol float64) {
	l := r.root
	n := len(l.beta)
	support := slices.DeleteFunc(seq.UpTo(n), func(i int) bool { return l.beta[i] == 0 })
	weights := make([]float64, len(support))
	for k, i := range support {
		weights[k] = -l.beta[i]
	}
	harmless := harmlessShare * tol
	if n > 4*sampleSize && r.driftBound() <= harmless && r.sampledDrift(support, weights) <= harmless {
		return
	}
	copy(l.g, r.Target)
	l.rows.accumulate(l.g, support, weights, r.poll)
	r.travel = 0
}

// driftBound estimates the rounding that the steps have left in the residual. Each
// rounds its own effect, and those errors may all add up; it also rounds the
// residual itself, at random.
func (r *run) driftBound() float64 {
	var diagonal, residual float64
	for i, g := range r.root.g {
		diagonal = max(diagonal, math.Abs(r.root.diag[i]))
		residual = max(residual, math.Abs(g))
	}
	return 4 * roundoff * (diagonal*r.travel + residual*math.Sqrt(float64(r.iterations)))
}

// sampledDrift returns the largest error in the residual among the rows that decide
// the gap, and some others. It computes their kernel values anew, past the cache.
func (r *run) sampledDrift(support []int, weights []float64) (drift float64) {
	l, v := r.root, r.root.rows
	rows := l.offenders(sampleSize/2, func(int) bool { return false })
	for k := range sampleSize / 2 {
		rows = append(rows, k*len(l.beta)/(sampleSize/2))
	}
	fresh := seq.Pick(r.Target, rows)
	block, points := v.kernel.Bind(seq.Pick(v.points, rows)), seq.Pick(v.points, support)
	t := tiles.Get().(*tile)
	defer tiles.Put(t)
	for k := 0; k < len(points); k += tileRows {
		count := min(tileRows, len(points)-k)
		block(t.values, tileColumns, points[k:k+count], 0, len(rows))
		simd.Combine(weights[k:], t.rows[:count], 0, fresh)
	}
	for k, i := range rows {
		drift = max(drift, math.Abs(fresh[k]-l.g[i]))
	}
	return drift
}

// settle puts variables on their bounds, or on 0, in each group whose free variables
// all lack only rounding to be there. A sum that must balance can leave such a
// remainder, and it would pin the bias to one end of the interval that is optimal.
func (r *run) settle() {
	l := r.root
	var mass, length float64 // Σ|βᵢ| and Σ|βᵢ|‖φᵢ‖
	for i, β := range l.beta {
		if β != 0 {
			mass += math.Abs(β)
			length += math.Abs(β) * math.Sqrt(math.Abs(l.diag[i]))
		}
	}
	// A remainder is negligible both in the sum of β and in the function f.
	const share = 256 * roundoff
	negligible := func(i int, remainder float64) bool {
		return remainder <= share*mass && remainder*math.Sqrt(math.Abs(l.diag[i])) <= share*length
	}
	for _, s := range l.groups {
		var at []int
		var stops []float64
		for i := s.from; i < s.to; i++ {
			if !l.isFree(i) || l.beta[i] == 0 {
				continue
			}
			stop := l.nearestStop(i)
			if !negligible(i, math.Abs(stop-l.beta[i])) {
				at = nil
				break
			}
			at, stops = append(at, i), append(stops, stop)
		}
		if at != nil {
			r.assign(l, at, stops)
		}
	}
}

// nearestStop returns the bound, or the 0, that a free βᵢ is nearest to.
func (l *level) nearestStop(i int) float64 {
	above, below := l.stop(i, 1), l.stop(i, -1)
	if above-l.beta[i] < l.beta[i]-below {
		return above
	}
	return below
}
