package kernel

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/pairwise"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// A fit needs the dot products of a sample's bags with each other, so it pays to study their keys once. In text, most
// of the keys that two bags share are a few frequent ones. Those become a small dense matrix, which the multiply
// routine takes. The others go through an inverted index.
// The division is the same for every block, and so are the bits.

// frequentShare makes a key frequent if more than one in so many bags have it.
const frequentShare = 5

// dividedBags is a sample's bags, each divided into its frequent keys and its rare ones.
type dividedBags struct {
	frequent [][]float64  // a row for each bag, and a column for each frequent key
	rare     []bag[int32] // with the keys numbered from 0
	rareKeys int
}

func divide[K comparable](bags []bag[K]) *dividedBags {
	_, numbered, counts := numberKeys(bags)
	d := &dividedBags{rare: make([]bag[int32], len(bags)), rareKeys: len(counts)}
	width := 0
	columnOf := slices.Repeat([]int{-1}, len(counts))
	for key, count := range counts {
		if count*frequentShare > len(bags) {
			columnOf[key] = width
			width++
		}
	}
	d.frequent = linalg.Rows(linalg.NewMatrix(len(bags), width))
	for i, keys := range numbered {
		rare := bag[int32]{keys: keys[:0], values: make([]float64, 0, len(keys))}
		for k, key := range keys {
			if columnOf[key] >= 0 {
				d.frequent[i][columnOf[key]] = bags[i].values[k]
				continue
			}
			rare.keys = append(rare.keys, key)
			rare.values = append(rare.values, bags[i].values[k])
		}
		d.rare[i] = rare
	}
	return d
}

// ownColumns is some of a sample's bags, ready to be the columns of blocks whose rows are of that sample too.
type ownColumns struct {
	*dividedBags
	panels simd.Panels // the frequent keys

	// Rare key k has the places from starts[k] up to starts[k+1].
	// They hold the columns that have it, ascending, and its value in each.
	starts  []int
	columns []int32
	values  []float64
}

func (d *dividedBags) bind(columns []int) *ownColumns {
	c := &ownColumns{dividedBags: d, panels: pairwise.Pack(seq.Pick(d.frequent, columns), nil)}
	c.starts = make([]int, d.rareKeys+1)
	for _, j := range columns {
		for _, key := range d.rare[j].keys {
			c.starts[key]++
		}
	}
	entries := 0
	for key, count := range c.starts {
		entries += count
		c.starts[key] = entries
	}

	// Each of starts is now its list's end. Filling the lists backwards brings it to their start.
	c.columns = make([]int32, entries)
	c.values = make([]float64, entries)
	for column, j := range slices.Backward(columns) {
		for k, key := range d.rare[j].keys {
			c.starts[key]--
			c.columns[c.starts[key]] = int32(column)
			c.values[c.starts[key]] = d.rare[j].values[k]
		}
	}
	return c
}

// fill is a block.
func (c *ownColumns) fill(dst []float64, ld int, rows []int, j0, j1 int) {
	for r := 0; r < len(rows); r += simd.TileRows { // a few rows at a time, which stay in the cache
		some := rows[r:min(r+simd.TileRows, len(rows))]
		simd.Multiply(simd.Products, 1, seq.Pick(c.frequent, some), c.panels.From(j0), false, dst[r*ld:], ld, j1-j0)
		for k, i := range some {
			c.addRare(dst[(r+k)*ld:][:j1-j0], c.rare[i], int32(j0))
		}
	}
}

// addRare adds the dot products of x with the columns from j0 on.
func (c *ownColumns) addRare(dst []float64, x bag[int32], j0 int32) {
	for k, key := range x.keys {
		from, to := c.starts[key], c.starts[key+1]
		if j0 > 0 {
			skipped, _ := slices.BinarySearch(c.columns[from:to], j0)
			from += skipped
		}
		v := x.values[k]
		values := c.values[from:to]
		for n, column := range c.columns[from:to] {
			place := uint(column - j0)
			if place >= uint(len(dst)) {
				break
			}
			dst[place] += v * values[n]
		}
	}
}
