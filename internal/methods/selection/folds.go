package selection

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Split is one fold: the rows to train on, and those to hold out.
type Split struct{ Train, Test []int }

// Folding is how rows are dealt into folds.
type Folding struct {
	Count   int
	Repeats int
	Groups  []int
	Forward bool
	Splits  []Split // the user's own; a nil Train means all the other rows

	// These say which options were called, since any value may be given to them.
	HasCount, HasRepeats, HasGroups, HasSplits bool
}

// check fails if the options contradict each other, or are not for n rows.
func (f Folding) check(n int) {
	switch {
	case f.HasSplits && (f.HasCount || f.HasRepeats || f.HasGroups || f.Forward):
		fail.Now("Splits gives the folds outright; leave out Folds, Repeats, Groups and Forward")
	case f.HasSplits && len(f.Splits) == 0:
		fail.Now("Splits has no folds; give at least one")
	case f.Forward && f.Repeats > 1:
		fail.Now("Forward folds are not random, so Repeats would give the same ones again; leave one of them out")
	case f.HasGroups && len(f.Groups) != n:
		fail.Now("there are %s but Groups has %s; give the group of each point",
			words.Count(n, "point"), words.Count(len(f.Groups), "value"))
	case f.HasRepeats:
		require.AtLeast("Repeats", f.Repeats, 1)
	}
	for s, split := range f.Splits {
		split.check(s+1, n)
	}
	if !f.HasSplits && (f.Count < 2 || f.Count > n) {
		fail.Now("cannot deal %s into %s; give from 2 folds to one a row",
			words.Count(n, "row"), words.Count(f.Count, "fold"))
	}
}

func (s Split) check(number, n int) {
	seen := make([]bool, n)
	for _, i := range slices.Concat(s.Train, s.Test) {
		if i < 0 || i >= n {
			fail.Now("split %d names row %d, but there are %s; give rows from 0 to %d",
				number, i, words.Count(n, "row"), n-1)
		}
		if seen[i] {
			fail.Now("split %d names row %d twice; a row is either trained on or held out, once", number, i)
		}
		seen[i] = true
	}
	if s.isEmpty(n) {
		fail.Now("split %d has no rows to train on, or none to hold out; give it some of each", number)
	}
}

func (s Split) isEmpty(n int) bool {
	return len(s.Test) == 0 || len(s.Test) == n || s.Train != nil && len(s.Train) == 0
}

// trainingRows returns the rows to train on, of n. Most folds do not store them, because with one
// row a fold that would take n² numbers.
func (s Split) trainingRows(n int) []int {
	if s.Train != nil {
		return s.Train
	}
	return seq.Without(seq.UpTo(n), seq.Distinct(s.Test))
}

// isStratified reports whether single rows are dealt at random.
func (f Folding) isStratified() bool { return !f.HasSplits && !f.HasGroups && !f.Forward }

// deal returns the folds of rows that have the labels. Repeat r has the folds of the seed + r.
func (f Folding) deal(labels []int, seed int64) (folds []Split) {
	if f.HasSplits {
		return f.Splits
	}
	if f.Forward {
		return f.dealForward(len(labels))
	}
	for r := range int64(max(f.Repeats, 1)) {
		var held [][]int
		if f.HasGroups {
			held = dealGroups(f.Groups, labels, f.Count, seed+r)
		} else {
			held = learn.Stratify(labels, f.Count, seed+r)
		}
		for _, rows := range held {
			folds = append(folds, Split{Test: rows})
		}
	}
	return folds
}

// dealForward cuts the last rows into equal blocks, and trains on all that comes before each.
// With groups it counts in groups.
func (f Folding) dealForward(n int) (folds []Split) {
	rows := seq.UpTo(n)
	starts, unit := rows, "row"
	if f.HasGroups {
		starts, unit = groupStarts(f.Groups), "group"
	}
	size := len(starts) / (f.Count + 1)
	if size == 0 {
		fail.Now("%d forward folds need at least %d %ss, but there are %d; use fewer folds",
			f.Count, f.Count+1, unit, len(starts))
	}
	edges := slices.Concat(starts, []int{n})
	for first := len(starts) - f.Count*size; first < len(starts); first += size {
		from, to := edges[first], edges[first+size]
		folds = append(folds, Split{Train: rows[:from:from], Test: rows[from:to:to]})
	}
	return folds
}

// groupStarts returns the first row of each group, and fails unless each group's rows are adjacent.
func groupStarts(groups []int) (starts []int) {
	seen := map[int]bool{}
	for i, group := range groups {
		if i > 0 && group == groups[i-1] {
			continue
		}
		if seen[group] {
			fail.Now("Forward needs each group's rows to be adjacent, but the group %d starts again at row %d; "+
				"sort the rows by time, or leave Groups out", group, i)
		}
		seen[group] = true
		starts = append(starts, i)
	}
	return starts
}

// within returns the folding of a search that is fitted to some rows, of n, in an outer fold. If it
// says nothing of groups or time itself, it follows the outer folding.
func (f Folding) within(outer Folding, rows []int, n int) Folding {
	if f.isStratified() {
		f.Groups, f.HasGroups = outer.Groups, outer.HasGroups
		f.Forward = outer.Forward
	}
	f.check(n)
	if f.HasGroups {
		f.Groups = seq.Pick(f.Groups, rows)
	}
	if f.HasSplits {
		f.Splits = splitsAmong(f.Splits, rows)
	}
	return f
}

// splitsAmong keeps just the given rows in each split, and numbers them by their places.
func splitsAmong(splits []Split, rows []int) (kept []Split) {
	places := map[int]int{}
	for place, i := range rows {
		places[i] = place
	}
	renumber := func(old []int) []int {
		found := []int{}
		for _, i := range old {
			place, isKept := places[i]
			if isKept {
				found = append(found, place)
			}
		}
		return found
	}
	for _, split := range splits {
		inner := Split{Test: renumber(split.Test)}
		if split.Train != nil {
			inner.Train = renumber(split.Train)
		}
		if !inner.isEmpty(len(rows)) {
			kept = append(kept, inner)
		}
	}
	if kept == nil {
		fail.Now("none of the search's Splits has rows on both sides within an outer fold's training rows; " +
			"give it Groups or Folds instead")
	}
	return kept
}

// describe returns words such as "5 folds of whole groups, repeated 3 times".
func (f Folding) describe(folds int) string {
	text := words.Count(folds/max(f.Repeats, 1), "fold")
	if f.HasGroups {
		text += " of whole groups"
	}
	if f.Forward {
		text += ", forward in time"
	}
	if f.Repeats > 1 {
		text += ", repeated " + words.Count(f.Repeats, "time")
	}
	return text
}
