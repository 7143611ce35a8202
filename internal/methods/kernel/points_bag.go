package kernel

import "sync"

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

// numberKeys numbers the keys from 0. It also returns each bag's keys as those numbers, and how many bags have each.
func numberKeys[K comparable](bags []bag[K]) (numbers map[K]int32, numbered [][]int32, counts []int) {
	entries := 0
	for _, b := range bags {
		entries += len(b.keys)
	}
	numbers = make(map[K]int32, min(entries/4, 1<<14))
	all := make([]int32, 0, entries)
	for _, b := range bags {
		start := len(all)
		for _, key := range b.keys {
			number, seen := numbers[key]
			if !seen {
				number = int32(len(counts))
				numbers[key] = number
				counts = append(counts, 0)
			}
			counts[number]++
			all = append(all, number)
		}
		numbered = append(numbered, all[start:])
	}
	return numbers, numbered, counts
}

// bagPoints gives the dot products of bags.
type bagPoints[K comparable] struct {
	bags []bag[K]

	once    sync.Once
	divided *dividedBags // made for the first block of these bags with themselves
}

// bind makes whichever index its blocks turn out to need.
func (p *bagPoints[K]) bind(columns []int) block {
	own := sync.OnceValue(func() *ownColumns {
		p.once.Do(func() { p.divided = divide(p.bags) })
		return p.divided.bind(columns)
	})
	bands := sync.OnceValue(func() block { return p.bindBands(columns) })
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		if x == points(p) {
			own().fill(dst, ld, rows, j0, j1)
		} else {
			bands()(dst, ld, x, rows, j0, j1)
		}
	}
}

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
