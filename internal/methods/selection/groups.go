package selection

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// dealGroups deals whole groups into folds, and returns each fold's rows, ascending.
//
// It aims for each fold to have an equal share of each class, by making the sum of the squared shares
// small. It takes the groups that weigh most first, and puts each where it adds least to that sum.
// The seed orders groups whose weights are alike. What groups and classes are called makes no difference.
func dealGroups(groups, labels []int, folds int, seed int64) [][]int {
	group, groupCount := byFirstRow(groups)
	if groupCount < folds {
		fail.Now("cannot deal %s into %s; use fewer folds",
			words.Count(groupCount, "group"), words.Count(folds, "fold"))
	}
	class, classCount := byFirstRow(labels)
	shares := classShares(group, class, groupCount, classCount)

	// Without the jitter, groups of different sizes would be dealt alike under every seed.
	random := num.NewRand(seed)
	priority := make([]float64, groupCount)
	for g, share := range shares {
		priority[g] = -floats.Norm(share, 2) * (1 + random.Float64())
	}

	held := linalg.Rows(linalg.NewMatrix(folds, classCount)) // each fold's share of each class
	totals := make([]float64, folds)
	foldOf := make([]int, groupCount)
	for dealt, g := range seq.Argsort(priority) {
		best := dealt // the first groups open a fold each, so that none stays empty
		if dealt >= folds {
			best = leastOverlap(held, totals, shares[g])
		}
		foldOf[g] = best
		floats.Add(held[best], shares[g])
		totals[best] += floats.Sum(shares[g])
	}
	return seq.Members(seq.Pick(foldOf, group), folds)
}

// leastOverlap returns the fold that has least of a group's classes; of equals, the one with the least total.
func leastOverlap(held []sample.Vec, totals []float64, share sample.Vec) int {
	const rounding = 1e-12
	best, least := 0, math.Inf(1)
	for f := range held {
		overlap := floats.Dot(held[f], share)
		isLess := overlap < least*(1-rounding)
		isEqual := overlap <= least*(1+rounding)
		if isLess || isEqual && totals[f] < totals[best]*(1-rounding) {
			best, least = f, overlap
		}
	}
	return best
}

// classShares returns the share of each class's rows that each group holds.
func classShares(group, class []int, groupCount, classCount int) []sample.Vec {
	shares := linalg.Rows(linalg.NewMatrix(groupCount, classCount))
	sizes := make([]float64, classCount)
	for i, c := range class {
		shares[group[i]][c]++
		sizes[c]++
	}
	for _, share := range shares {
		floats.Div(share, sizes)
	}
	return shares
}

// byFirstRow numbers the distinct values in the order in which they first occur.
func byFirstRow(values []int) (numbers []int, count int) {
	known := map[int]int{}
	for _, v := range values {
		number, isKnown := known[v]
		if !isKnown {
			number = len(known)
			known[v] = number
		}
		numbers = append(numbers, number)
	}
	return numbers, len(known)
}
