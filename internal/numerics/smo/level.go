package smo

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// level is the programme in some of the variables, the others held still.
// The package's comment defines the symbols.
type level struct {
	rows           *view
	epsilon        float64
	groups         []span // one, or two with Split; each keeps its own sum
	beta           []float64
	residual       []float64 // g = t − Kβ
	up, down       []float64 // the offsets: ∓ε, or ∓∞ at a bound
	lower, upper   []float64
	diag           []float64 // Kᵢᵢ
	lastWorkingSet []int     // its newest members first
}

// span is the variables from ≤ i < to.
type span struct{ from, to int }

// of returns the span's part of a level's vector.
func (s span) of(x []float64) []float64 { return x[s.from:s.to] }

// groupsOf divides n variables at split, and leaves out an empty group.
func groupsOf(n, split int) []span {
	if split == 0 || split == n {
		return []span{{from: 0, to: n}}
	}
	return []span{{from: 0, to: split}, {from: split, to: n}}
}

// newLevel returns the level of all of p's variables, at β = 0.
func newLevel(rows *view, p Problem) *level {
	n := len(rows.points)
	l := &level{
		rows:     rows,
		epsilon:  p.Epsilon,
		groups:   groupsOf(n, p.Split),
		beta:     make([]float64, n),
		residual: slices.Clone(p.Target),
		up:       make([]float64, n),
		down:     make([]float64, n),
		lower:    p.Lower,
		upper:    p.Upper,
		diag:     rows.kernel.Diagonal,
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
		rows:     l.rows.restrict(chosen),
		epsilon:  l.epsilon,
		groups:   groupsOf(len(chosen), split),
		beta:     seq.Pick(l.beta, chosen),
		residual: seq.Pick(l.residual, chosen),
		up:       seq.Pick(l.up, chosen),
		down:     seq.Pick(l.down, chosen),
		lower:    seq.Pick(l.lower, chosen),
		upper:    seq.Pick(l.upper, chosen),
		diag:     seq.Pick(l.diag, chosen),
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
	l.beta[i] = β
	l.up[i] = up
	l.down[i] = down
}

// breakpoint returns the value at which βᵢ must stop when it moves in the
// direction of sign: its bound, or the kink of |βᵢ| at 0.
func (l *level) breakpoint(i int, sign float64) float64 {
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

// free lists the free variables, ascending.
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
	return extremes(s.of(l.residual), s.of(l.up), s.of(l.down))
}

// gap returns the largest violation of the optimality conditions by a pair of
// variables in one group, or 0 if there is none.
func (l *level) gap() float64 {
	gap := 0.0
	for _, s := range l.groups {
		top, low := l.extremes(s)
		if top-low > gap {
			gap = top - low
		}
	}
	return gap
}

// multipliers returns the bias and the margin's height, which are the mean and
// half the difference of the groups' multipliers. With one group, ρ is 0.
func (l *level) multipliers() (bias, ρ float64) {
	first := l.multiplier(l.groups[0])
	last := first
	if len(l.groups) > 1 {
		last = l.multiplier(l.groups[1])
	}
	return first/2 + last/2, first/2 - last/2
}

// multiplier returns the Lagrange multiplier of a group's sum. It is the mean of
// g + up over the free variables or, if there are none, the middle of the interval
// that the other variables allow.
func (l *level) multiplier(s span) float64 {
	top, low := l.extremes(s)
	var sum, count float64
	for i := s.from; i < s.to; i++ {
		if l.isFree(i) {
			sum += l.residual[i] + l.up[i] - low // these differences are small, so their sum rounds little
			count++
		}
	}
	switch {
	case count > 0:
		return low + sum/count
	case math.IsInf(top, 0):
		return low
	case math.IsInf(low, 0):
		return top
	}
	return top/2 + low/2
}

// active lists the variables that belong to some violating pair, or may soon.
// The others are set aside by shrinking. It returns nil if there are more than limit.
func (l *level) active(limit int) []int {
	active := l.rows.scratch[:0]
	for _, s := range l.groups {
		top, low := l.extremes(s)
		for i := s.from; i < s.to; i++ {
			if l.residual[i]+l.up[i] >= low || l.residual[i]+l.down[i] <= top {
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
