package kml

// SparseVec is a vector that lists only its non-zero coordinates: coordinate
// Index[i] is Value[i]. Indices count from 0 and ascend. [Sparse] lifts a kernel
// to such vectors.
type SparseVec struct {
	Index []int
	Value []float64
}

// Sparse returns k on sparse vectors, with the values that it has on the same
// vectors written out. k must be built from kernels that depend on dot products
// or Euclidean distances alone: [Linear], [Poly], [Sigmoid], [RBF], [RBFGamma],
// [Matern], [RationalQuadratic] and [Constant].
func Sparse(k Kernel[Vec]) Kernel[SparseVec] {
	return newKernel[SparseVec](func() *expr { return sparse(k.expr()) })
}

func sparse(k *expr) *expr {
	requireSparse(k)
	e := derive(kindSparse, call("Sparse", k), k.formula, k)
	e.prepare, e.bounded = k.prepare, k.bounded
	return e
}

func requireSparse(e *expr) {
	if !kinds[e.kind].sparse {
		failf("%s has no sparse form; Sparse takes sums and products of Linear, Poly, Sigmoid, RBF, Matern and RationalQuadratic", e.label)
	}
	for _, part := range e.parts {
		requireSparse(part)
	}
}

func newSparsePoints(X []SparseVec, distances bool) points {
	dots := &bagPoints[int]{make([]bag[int], len(X))}
	for i, x := range X {
		if len(x.Index) != len(x.Value) {
			failf("row %d has %d indices but %d values; give one value for each index", i, len(x.Index), len(x.Value))
		}
		for k, j := range x.Index {
			if j < 0 || k > 0 && j <= x.Index[k-1] {
				failf("row %d has index %d in place %d; indices count from 0 and must ascend", i, j, k)
			}
			if !finite(x.Value[k]) {
				failf("row %d, column %d is %v; drop that row or fill the value in", i, j, x.Value[k])
			}
		}
		dots.bags[i] = bag[int]{x.Index, x.Value}
	}
	if !distances {
		return dots
	}
	p := &sparseDistances{dots: dots, norms: make([]float64, len(X))}
	for i := range X {
		p.norms[i] = dots.at(i, dots, i)
	}
	return p
}

// sparseDistances expands ‖x − z‖² into dot products, and computes it again
// from the differences wherever that cancelled.
type sparseDistances struct {
	dots  *bagPoints[int]
	norms []float64
}

func (p *sparseDistances) cost() int { return p.dots.cost() }

func (p *sparseDistances) at(i int, other points, j int) (sum float64) {
	x, z := p.dots.bags[i], other.(*sparseDistances).dots.bags[j]
	for a, b := 0, 0; a < len(x.keys) || b < len(z.keys); {
		switch {
		case b == len(z.keys) || a < len(x.keys) && x.keys[a] < z.keys[b]:
			sum, a = sum+square(x.values[a]), a+1
		case a == len(x.keys) || z.keys[b] < x.keys[a]:
			sum, b = sum+square(z.values[b]), b+1
		default:
			sum, a, b = sum+square(x.values[a]-z.values[b]), a+1, b+1
		}
	}
	return sum
}

func (p *sparseDistances) bind(columns []int) block {
	fill := p.dots.bind(columns)
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		o := x.(*sparseDistances)
		fill(dst, ld, o.dots, rows, j0, j1)
		for r, i := range rows {
			for c, j := range columns[j0:j1] {
				size := o.norms[i] + p.norms[j]
				d := size - 2*dst[r*ld+c]
				if !(d > size/256) {
					d = o.at(i, p, j)
				}
				dst[r*ld+c] = d
			}
		}
	}
}
