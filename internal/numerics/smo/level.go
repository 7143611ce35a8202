package smo

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// level is the programme in some of the variables, the others held still.
type level struct {
	rows         *view
	epsilon      float64
	groups       []span // each keeps its own sum
	beta, g      []float64
	up, down     []float64
	lower, upper []float64
	diag         []float64
	recent       []int // the last working set, its newest members first
}

// span is the variables from ≤ i < to.
type span struct{ from, to int }

func groupsOf(n, split int) []span {
	if split == 0 || split == n {
		return []span{{0, n}}
	}
	return []span{{0, split}, {split, n}}
}

func newLevel(rows *view, p Problem) *level {
	n := len(rows.points)
	l := &level{
		rows: rows, epsilon: p.Epsilon, groups: groupsOf(n, p.Split),
		beta: make([]float64, n), g: slices.Clone(p.Target),
		up: make([]float64, n), down: make([]float64, n),
		lower: p.Lower, upper: p.Upper, diag: rows.kernel.Diagonal,
	}
	for i := range n {
		l.set(i, 0)
	}
	return l
}

// restrict returns the level of the chosen variables, which are ascending.
func (l *level) restrict(chosen []int) *level {
	split, _ := slices.BinarySearch(chosen, l.groups[0].to)
	return &level{
		rows: l.rows.restrict(chosen), epsilon: l.epsilon, groups: groupsOf(len(chosen), split),
		beta: seq.Pick(l.beta, chosen), g: seq.Pick(l.g, chosen),
		up: seq.Pick(l.up, chosen), down: seq.Pick(l.down, chosen),
		lower: seq.Pick(l.lower, chosen), upper: seq.Pick(l.upper, chosen), diag: seq.Pick(l.diag, chosen),
	}
}

// set changes βᵢ and its offsets, but not the residual.
func (l *level) set(i int, β float64) {
	up, down := -l.epsilon, l.epsilon
	if β < 0 {
		up = l.epsilon
	} else if β > 0 {
		down = -l.epsilon
	}
	if β >= l.upper[i] {
		up = math.Inf(-1)
	}
	if β <= l.lower[i] {
		down = math.Inf(1)
	}
	l.beta[i], l.up[i], l.down[i] = β, up, down
}

// stop is the value at which βᵢ must halt when it moves in the direction of
// sign: its bound, or the kink of |βᵢ| at 0.
func (l *level) stop(i int, sign float64) float64 {
	switch β := l.beta[i]; {
	case sign > 0 && β >= 0:
		return l.upper[i]
	case sign < 0 && β <= 0:
		return l.lower[i]
	}
	return 0
}

// isFree reports whether the objective is smooth in βᵢ, in both directions.
func (l *level) isFree(i int) bool { return l.up[i] == l.down[i] }

func (l *level) free() []int {
	var free []int
	for i := range l.beta {
		if l.isFree(i) {
			free = append(free, i)
		}
	}
	return free
}

// extremes returns max(g+up) and min(g+down) over a group.
func (l *level) extremes(s span) (top, low float64) {
	return extremes(l.g[s.from:s.to], l.up[s.from:s.to], l.down[s.from:s.to])
}

func (l *level) gap() float64 {
	gap := 0.0
	for _, s := range l.groups {
		if top, low := l.extremes(s); top-low > gap {
			gap = top - low
		}
	}
	return gap
}

// multipliers returns the bias and the margin's height. Each group's
// multiplier is the mean rate of its free variables or, if it has none, the
// middle of the interval that its other variables allow.
func (l *level) multipliers() (bias, ρ float64) {
	var b []float64
	for _, s := range l.groups {
		top, low := l.extremes(s)
		sum, count := 0.0, 0.0
		for i := s.from; i < s.to; i++ {
			if l.isFree(i) {
				sum += l.g[i] + l.up[i] - low
				count++
			}
		}
		switch {
		case count > 0:
			b = append(b, low+sum/count)
		case math.IsInf(top, 0):
			b = append(b, low)
		case math.IsInf(low, 0):
			b = append(b, top)
		default:
			b = append(b, top/2+low/2)
		}
	}
	first, last := b[0], b[len(b)-1]
	return first/2 + last/2, first/2 - last/2
}

// active lists the variables that belong to some violating pair, or may soon;
// it returns nil if there are more than limit.
func (l *level) active(limit int) []int {
	active := l.rows.scratch[:0]
	for _, s := range l.groups {
		top, low := l.extremes(s)
		for i := s.from; i < s.to; i++ {
			if l.g[i]+l.up[i] >= low || l.g[i]+l.down[i] <= top {
				if len(active) == limit {
					l.rows.scratch = active
					return nil
				}
				active = append(active, i)
			}
		}
	}
	l.rows.scratch = active
	return slices.Clone(active)
}
