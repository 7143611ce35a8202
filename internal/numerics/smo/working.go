package smo

import (
	"math"
	"slices"
)

// workingSet chooses the variables of the next smaller level: the free ones of
// the last set, which stops the iterates from zigzagging, and then the worst
// offenders. The result is ascending.
func (l *level) workingSet() []int {
	kept := slices.DeleteFunc(l.recent, func(i int) bool { return !l.isFree(i) })
	kept = kept[:min(len(kept), workingSize/2)]
	taken := make([]bool, len(l.beta))
	for _, i := range kept {
		taken[i] = true
	}
	l.recent = append(l.offenders(workingSize-len(kept), func(i int) bool { return taken[i] }), kept...)
	set := slices.Clone(l.recent)
	slices.Sort(set)
	return slices.Compact(set)
}

// offenders returns up to count variables that skip does not exclude, taken
// evenly from those that most want to rise and to fall in each group. One may
// be listed twice.
func (l *level) offenders(count int, skip func(i int) bool) []int {
	found := make([]int, 0, count)
	each := max(1, count/(2*len(l.groups)))
	for _, s := range l.groups {
		rising, falling := newRanking(each), newRanking(each)
		up, down := l.up[s.from:s.to], l.down[s.from:s.to]
		for k, g := range l.g[s.from:s.to] {
			if v := g + up[k]; v > rising.bar && !skip(s.from+k) {
				rising.add(s.from+k, v)
			}
			if v := -(g + down[k]); v > falling.bar && !skip(s.from+k) {
				falling.add(s.from+k, v)
			}
		}
		rising.trim()
		falling.trim()
		for k := range each {
			for _, side := range [][]entry{rising.entries, falling.entries} {
				if k < len(side) {
					found = append(found, side[k].index)
				}
			}
		}
	}
	return found
}

type entry struct {
	index int
	value float64
}

// ranking keeps the size largest of the values added to it.
type ranking struct {
	size    int
	bar     float64 // a value at or below this cannot be among them
	entries []entry
}

func newRanking(size int) ranking {
	return ranking{size: size, bar: math.Inf(-1), entries: make([]entry, 0, 2*size)}
}

func (r *ranking) add(index int, value float64) {
	r.entries = append(r.entries, entry{index, value})
	if len(r.entries) == 2*r.size {
		r.trim()
	}
}

// trim drops all but the largest entries, by Hoare's selection.
func (r *ranking) trim() {
	e, k := r.entries, r.size-1
	if len(e) <= r.size {
		return
	}
	for from, to := 0, len(e)-1; from < to; {
		pivot := e[k].value
		i, j := from, to
		for i <= j {
			for e[i].value > pivot {
				i++
			}
			for e[j].value < pivot {
				j--
			}
			if i <= j {
				e[i], e[j] = e[j], e[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			from = i
		}
		if k < i {
			to = j
		}
	}
	r.entries, r.bar = e[:r.size], e[k].value
}
