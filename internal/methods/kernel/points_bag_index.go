package kernel

import (
	"math"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Blocks between two samples of bags go through an inverted index, and so visit only the keys that two bags share.
// Each band of columns has an index of its own, which stays in the cache while many rows use it.

const (
	bandWidth = BlockColumns

	// A key that more than one in commonShare of a band's bags have is stored densely, for the vector routines.
	commonShare = 12
)

// band is the inverted index of up to bandWidth bags.
type band[K comparable] struct {
	numbers  map[K]int32 // of each key's list
	lists    []postingList
	postings []posting
	dense    []float64 // a row of width values for each common key
	width    int
}

// postingList says where a key's values are: in postings, or in dense if it is common.
type postingList struct {
	start, count int32
	common       bool
}

// posting says that a column of the band has some key, with the given value.
type posting struct {
	column int
	value  float64
}

func (p *bagPoints[K]) newBand(columns []int) *band[K] {
	bags := seq.Pick(p.bags, columns)
	numbers, numbered, counts := numberKeys(bags)
	b := &band[K]{numbers: numbers, width: len(columns)}
	b.allocate(counts)
	for c, keys := range numbered {
		for k, v := range bags[c].values {
			list := &b.lists[keys[k]]
			if list.common {
				b.dense[int(list.start)*b.width+c] = v
				continue
			}
			b.postings[list.start+list.count] = posting{column: c, value: v}
			list.count++
		}
	}
	return b
}

// allocate makes an empty list for each key, with room for its count.
func (b *band[K]) allocate(counts []int) {
	b.lists = make([]postingList, len(counts))
	var postings, denseRows int32
	for n, count := range counts {
		if count*commonShare > bandWidth {
			b.lists[n] = postingList{start: denseRows, common: true}
			denseRows++
		} else {
			b.lists[n] = postingList{start: postings}
			postings += int32(count)
		}
	}
	b.postings = make([]posting, postings)
	b.dense = mem.Floats(int(denseRows) * b.width)
}

// dots sets dst to the dot products of x with the band's bags. It adds in the order of x's keys, and rounds
// as simd.Axpy does, so the bits do not depend on which keys are common.
func (b *band[K]) dots(dst []float64, x bag[K]) {
	fuses := simd.Current() != simd.Go
	clear(dst)
	for k, key := range x.keys {
		number, found := b.numbers[key]
		if !found {
			continue
		}
		v := x.values[k]
		list := b.lists[number]
		if list.common {
			simd.Axpy(v, b.dense[int(list.start)*b.width:][:b.width], dst)
			continue
		}
		for _, p := range b.postings[list.start:][:list.count] {
			if fuses {
				dst[p.column] = math.FMA(v, p.value, dst[p.column])
			} else {
				dst[p.column] += v * p.value
			}
		}
	}
}

func (p *bagPoints[K]) bindBands(columns []int) block {
	bands := make([]*band[K], (len(columns)+bandWidth-1)/bandWidth)
	parallel.For(len(bands), func(n int) {
		bands[n] = p.newBand(columns[n*bandWidth : min(len(columns), (n+1)*bandWidth)])
	})
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		bags := x.(*bagPoints[K]).bags
		mem.WithScratch(bandWidth, func(values []float64) {
			for from := j0; from < j1; {
				b := bands[from/bandWidth]
				skipped := from % bandWidth
				count := min(b.width-skipped, j1-from)
				for r, i := range rows {
					b.dots(values[:b.width], bags[i])
					copy(dst[r*ld+from-j0:][:count], values[skipped:])
				}
				from += count
			}
		})
	}
}
