package kml

import "reflect"

// Overlap returns k(A, B) = |A ∩ B| on sets, given as slices. Order and repeats
// do not count.
func Overlap[E comparable]() Kernel[[]E] { return newKernel[[]E](overlap) }

// Jaccard returns k(A, B) = |A ∩ B| / |A ∪ B| on sets, given as slices; two empty
// sets have 1. It is also called the Tanimoto kernel.
func Jaccard[E comparable]() Kernel[[]E] { return newKernel[[]E](jaccard) }

func overlap() *expr {
	return &expr{
		kind: kindOverlap, label: "Overlap()", psd: true, bounded: true,
		formula: write(atomLevel, "|$x ∩ $z|", `\lvert $x \cap $z\rvert`),
		prepare: func(X sample) points { return members(X) },
	}
}

func jaccard() *expr {
	return &expr{
		kind: kindJaccard, label: "Jaccard()", psd: true, bounded: true,
		formula: write(productLevel, "|$x ∩ $z| / |$x ∪ $z|", `\frac{\lvert $x \cap $z\rvert}{\lvert $x \cup $z\rvert}`),
		prepare: func(X sample) points { return jaccardPoints{members(X)} },
	}
}

func members(X sample) *bagPoints[any] {
	out, sets := &bagPoints[any]{}, reflect.ValueOf(X.list)
	for i := range sets.Len() {
		elements := make([]any, sets.Index(i).Len())
		for k := range elements {
			element := sets.Index(i).Index(k)
			if !element.Comparable() || !element.Equal(element) {
				failf("row %d holds %v, which is not equal to itself and so cannot be in a set; leave it out", i, element)
			}
			elements[k] = element.Interface()
		}
		b := tally(elements)
		out.bags = append(out.bags, bag[any]{b.keys, repeat(1, len(b.keys))})
	}
	return out
}

type jaccardPoints struct{ *bagPoints[any] }

func (p jaccardPoints) share(common float64, i int, z jaccardPoints, j int) float64 {
	if sizes := len(p.bags[i].keys) + len(z.bags[j].keys); sizes > 0 {
		return common / (float64(sizes) - common)
	}
	return 1
}

func (p jaccardPoints) at(i int, z points, j int) float64 {
	o := z.(jaccardPoints)
	return p.share(p.bagPoints.at(i, o.bagPoints, j), i, o, j)
}

func (p jaccardPoints) bind(columns []int) block {
	fill := p.bagPoints.bind(columns)
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		o := x.(jaccardPoints)
		fill(dst, ld, o.bagPoints, rows, j0, j1)
		for r, i := range rows {
			for c, j := range columns[j0:j1] {
				dst[r*ld+c] = o.share(dst[r*ld+c], i, p, j)
			}
		}
	}
}
