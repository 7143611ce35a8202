package smo

import (
	"math"
	"slices"
)

// workingSet chooses the variables of the next smaller level. Up to half are the
// free ones of the last set, which stops the iterates from zigzagging, and the
// rest are the worst violators. The result is ascending.
func (l *level) workingSet() []int {
	kept := slices.DeleteFunc(l.lastWorkingSet, func(i int) bool { return !l.isFree(i) })
	kept = kept[:min(len(kept), workingSize/2)]
	isKept := make([]bool, len(l.beta))
	for _, i := range kept {
		isKept[i] = true
	}
	added := l.violators(workingSize-len(kept), func(i int) bool { return isKept[i] })
	l.lastWorkingSet = append(added, kept...)

	set := slices.Clone(l.lastWorkingSet)
	slices.Sort(set)
	return slices.Compact(set)
}

// violators returns up to count variables that skip does not exclude. It takes
// them evenly from those with the largest g + up, which should rise, and those with
// the least g + down, which should fall, in each group. One may be listed twice.
func (l *level) violators(count int, skip func(i int) bool) []int {
	found := make([]int, 0, count)
	perSide := max(1, count/(2*len(l.groups)))
	for _, s := range l.groups {
		rising := newRanking(perSide)
		falling := newRanking(perSide)
		up := s.of(l.up)
		down := s.of(l.down)
		for k, g := range s.of(l.residual) {
			i := s.from + k
			if rate := g + up[k]; rate > rising.threshold && !skip(i) {
				rising.add(i, rate)
			}
			if rate := -(g + down[k]); rate > falling.threshold && !skip(i) {
				falling.add(i, rate)
			}
		}
		rising.trim()
		falling.trim()

		// The two sides alternate, so that any prefix of the list has both.
		for k := range perSide {
			if k < len(rising.entries) {
				found = append(found, rising.entries[k].index)
			}
			if k < len(falling.entries) {
				found = append(found, falling.entries[k].index)
			}
		}
	}
	return found
}

// entry is a variable and the value by which it is ranked.
type entry struct {
	index int
	value float64
}

// ranking keeps the size largest of the values added to it, in no particular order.
// It holds up to twice as many between calls of trim, so that adding one takes
// constant time on average.
type ranking struct {
	size      int
	threshold float64 // a value at or below this cannot be among the largest
	entries   []entry
}

func newRanking(size int) ranking {
	return ranking{size: size, threshold: math.Inf(-1), entries: make([]entry, 0, 2*size)}
}

func (r *ranking) add(index int, value float64) {
	r.entries = append(r.entries, entry{index: index, value: value})
	if len(r.entries) == 2*r.size {
		r.trim()
	}
}

// trim drops all but the size largest entries, by Hoare's selection (quickselect).
func (r *ranking) trim() {
	if len(r.entries) <= r.size {
		return
	}
	e := r.entries
	last := r.size - 1 // the place of the least entry that stays
	from, to := 0, len(e)-1
	for from < to {
		// Move the entries above the pivot to the front, and those below it to the back.
		pivot := e[last].value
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
				i++
				j--
			}
		}
		// Go on with the part that holds the place last.
		if j < last {
			from = i
		}
		if last < i {
			to = j
		}
	}
	r.entries = e[:r.size]
	r.threshold = e[last].value
}
