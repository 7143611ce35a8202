package kml

import (
	"sort"
)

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
			at, place[key] = len(b.keys), len(b.keys)
			b.keys, b.values = append(b.keys, key), append(b.values, 0)
		}
		b.values[at]++
	}
	return b
}

// bagPoints gives the dot products of bags, through an inverted index.
type bagPoints[K comparable] struct{ bags []bag[K] }

func (p *bagPoints[K]) cost() int { return 200 }

func (p *bagPoints[K]) at(i int, z points, j int) (sum float64) {
	x, other := p.bags[i], z.(*bagPoints[K])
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

func (p *bagPoints[K]) bind(columns []int) block {
	type posting struct {
		column int
		value  float64
	}
	index := map[K][]posting{}
	for c, j := range columns {
		for k, key := range p.bags[j].keys {
			index[key] = append(index[key], posting{c, p.bags[j].values[k]})
		}
	}
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		for r, i := range rows {
			row, own := dst[r*ld:][:j1-j0], x.(*bagPoints[K]).bags[i]
			clear(row)
			for k, key := range own.keys {
				list, v := index[key], own.values[k]
				for _, p := range list[sort.Search(len(list), func(n int) bool { return list[n].column >= j0 }):] {
					if p.column >= j1 {
						break
					}
					row[p.column-j0] += v * p.value
				}
			}
		}
	}
}
