package smo

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// rowBatch is how many rows are computed together when SMO needs a new one:
// those of the worst offenders are likely to be needed next.
const rowBatch = 2 * simd.TileRows

// sweep runs up to count iterations of SMO on a small level, stopping early
// once its gap is within tol. It reports whether any variable moved.
//
// Each iteration takes the variable i that most wants to rise, pairs it with
// the j that gains most to second order (Fan, Chen and Lin, 2005), and
// minimises exactly along βᵢ + s, βⱼ − s.
func (r *run) sweep(l *level, tol float64, count int) (moved bool) {
	var tops [2]entry
	l.advance(&tops, l.g, l.g, 0)
	for range min(count, r.MaxIterations-r.iterations) {
		i, j, best := -1, -1, -1.0
		for k, s := range l.groups {
			top := tops[k]
			if top.index < 0 {
				continue
			}
			kii := l.diag[top.index]
			gain, at, gap := partner(l.g[s.from:s.to], l.down[s.from:s.to], l.diag[s.from:s.to],
				r.row(l, top.index)[s.from:s.to], top.value, kii, max(roundoff*math.Abs(kii), 0x1p-1000))
			if gap > tol && at >= 0 && gain > best {
				i, j, best = top.index, s.from+at, gain
			}
		}
		if i < 0 {
			break
		}
		ki, kj := r.row(l, i), r.row(l, j)
		step, changed := l.step(i, j, ki[j])
		if !changed {
			break
		}
		l.advance(&tops, ki, kj, step)
		moved = true
		r.iterations++
		r.travel += 2 * step
		r.effort += float64(len(l.g))
	}
	return moved
}

// step minimises along βᵢ + s, βⱼ − s and returns s. Where the curvature is
// not positive, the minimum is at the end of the segment.
func (l *level) step(i, j int, kij float64) (s float64, changed bool) {
	βi, βj := l.beta[i], l.beta[j]
	ceiling, floor := l.stop(i, 1), l.stop(j, -1)
	s = min(ceiling-βi, βj-floor)
	if curvature := (l.diag[i] - kij) + (l.diag[j] - kij); curvature > 0 {
		s = min(s, ((l.g[i]+l.up[i])-(l.g[j]+l.down[j]))/curvature)
	}
	l.set(i, arrive(βi, s, ceiling))
	l.set(j, arrive(βj, -s, floor))
	return s, l.beta[i] != βi || l.beta[j] != βj
}

// arrive returns β + s, or exactly stop if that is reached but for rounding.
func arrive(β, s, stop float64) float64 {
	if math.Abs(stop-β)-math.Abs(s) <= 4*roundoff*max(math.Abs(β), math.Abs(s)) {
		return stop
	}
	return β + s
}

// advance subtracts s(ki − kj) from the residual and finds, in each group, the
// variable that most wants to rise.
func (l *level) advance(tops *[2]entry, ki, kj []float64, s float64) {
	for k, g := range l.groups {
		value, at := advance(l.g[g.from:g.to], l.up[g.from:g.to], ki[g.from:g.to], kj[g.from:g.to], s)
		if at >= 0 {
			at += g.from
		}
		tops[k] = entry{at, value}
	}
}

// row returns row i of a small level's matrix.
func (r *run) row(l *level, i int) []float64 {
	v := l.rows
	if v.row[i] != nil {
		return v.row[i]
	}
	if from, _ := v.source(i); from != nil {
		v.place(i)
		v.inherit(i)
		return v.row[i]
	}
	r.poll()
	batch := append(make([]int, 0, rowBatch), i)
	for _, k := range l.offenders(rowBatch, func(k int) bool { from, _ := v.source(k); return v.row[k] != nil || from != nil }) {
		if len(batch) < rowBatch && !slices.Contains(batch, k) {
			batch = append(batch, k)
		}
	}
	v.load(batch)
	return v.row[i]
}
