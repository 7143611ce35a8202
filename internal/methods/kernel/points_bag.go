package kernel

import "sort"

// bag is a sparse feature vector: each key once, with its value.
type bag[K comparable] struct {
	keys   []K
	values []float64
}

// tally counts the keys, and lists them in the order in which they first occur.
func tally[K comparable](keys []K) bag[K] {
	var b bag[K]
	place := make(map[K]int, len(keys))
	for _, key := range keys {
		at, seen := place[key]
		if !seen {
			at = len(b.keys)
			place[key] = at
			b.keys = append(b.keys, key)
			b.values = append(b.values, 0)
		}
		b.values[at]++
	}
	return b
}

// bagPoints gives the dot products of bags.
type bagPoints[K comparable] struct{ bags []bag[K] }

func (p *bagPoints[K]) cost() int { return 200 }

func (p *bagPoints[K]) at(i int, z points, j int) (sum float64) {
	x := p.bags[i]
	other := z.(*bagPoints[K])
	if p == other && i == j {
		for _, v := range x.values {
			sum += v * v
		}
		return sum
	}
	theirs := make(map[K]float64, len(other.bags[j].keys))
	for k, key := range other.bags[j].keys {
		theirs[key] = other.bags[j].values[k]
	}
	for k, key := range x.keys {
		sum += x.values[k] * theirs[key]
	}
	return sum
}

// posting says that a bound column has some key, with the given value.
type posting struct {
	column int
	value  float64
}

// bind builds an inverted index, so that a block visits only the keys that two bags share.
func (p *bagPoints[K]) bind(columns []int) block {
	index := map[K][]posting{}
	for c, j := range columns {
		for k, key := range p.bags[j].keys {
			index[key] = append(index[key], posting{column: c, value: p.bags[j].values[k]})
		}
	}
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		for r, i := range rows {
			row := dst[r*ld:][:j1-j0]
			clear(row)
			own := x.(*bagPoints[K]).bags[i]
			for k, key := range own.keys {
				addPostings(row, j0, own.values[k], index[key])
			}
		}
	}
}

// addPostings adds v times the postings to a row, which starts at column j0.
func addPostings(row []float64, j0 int, v float64, postings []posting) {
	first := sort.Search(len(postings), func(n int) bool { return postings[n].column >= j0 })
	for _, p := range postings[first:] {
		c := p.column - j0
		if c >= len(row) {
			break
		}
		row[c] += v * p.value
	}
}
