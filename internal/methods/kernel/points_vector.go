package kernel

import (
	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/pairwise"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// dots prepares dense or sparse vectors for their dot products.
func dots(X sample.Sample) points {
	rows, isDense := X.List.([]sample.Vec)
	if !isDense {
		return sparseDots(X.Sparse())
	}
	return &vectorPoints{Sample: pairwise.Sample{Rows: rows}, width: sample.Width(rows), op: simd.Products}
}

// squaredDistances prepares dense or sparse vectors for their squared Euclidean distances.
func squaredDistances(X sample.Sample) points {
	rows, isDense := X.List.([]sample.Vec)
	if !isDense {
		return newSparseDistances(X.Sparse())
	}
	return &vectorPoints{Sample: pairwise.Sample{Rows: rows}, width: sample.Width(rows), op: simd.Distances}
}

// requireLength fails unless a kernel can compute with the square of a width or length scale.
func requireLength(name string, length float64) {
	require.Positive(name, length)
	if length < 1e-150 || length > 1e150 {
		fail.Now("%s is %v, whose square is out of range; scale the features instead", name, length)
	}
}

// vectorPoints gives a sum over the coordinates of two dense vectors, such as their dot product, by blocks.
type vectorPoints struct {
	pairwise.Sample
	width int
	op    simd.Op
}

// termSums prepares dense vectors for any of simd's sums.
func termSums(X sample.Sample, op simd.Op) points {
	return &vectorPoints{Sample: pairwise.Sample{Rows: X.Dense()}, width: sample.Width(X.Dense()), op: op}
}

func (p *vectorPoints) cost() int {
	if p.op == simd.ChiSquared {
		return 8 * p.width
	}
	return p.width
}

func (p *vectorPoints) at(i int, z points, j int) float64 {
	other := z.(*vectorPoints)
	sample.RequireWidth(other.width, p.width)
	switch p.op {
	case simd.Products:
		return simd.Dot(p.Rows[i], other.Rows[j])
	case simd.Distances:
		return simd.SqDist(p.Rows[i], other.Rows[j])
	}
	sum := 0.0
	for k, v := range p.Rows[i] {
		sum += p.op.Term(v, other.Rows[j][k])
	}
	return sum
}

func (p *vectorPoints) bind(columns []int) block {
	bound := p.Columns(columns)
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		other := x.(*vectorPoints)
		sample.RequireWidth(p.width, other.width)
		if p.op == simd.Distances {
			bound.Distances(dst, ld, &other.Sample, rows, j0, j1)
		} else {
			bound.Sums(p.op, dst, ld, &other.Sample, rows, j0, j1)
		}
	}
}

// pairPoints gives any function of two dense vectors, one pair at a time.
type pairPoints struct {
	rows  []sample.Vec
	width int
	value func(x, z sample.Vec) float64
}

// eachPair prepares dense vectors for a function that no matrix product gives.
func eachPair(X sample.Sample, value func(x, z sample.Vec) float64) points {
	return &pairPoints{rows: X.Dense(), width: sample.Width(X.Dense()), value: value}
}

func (p *pairPoints) cost() int                { return 8 * p.width }
func (p *pairPoints) bind(columns []int) block { return entrywise(p, columns) }

func (p *pairPoints) at(i int, z points, j int) float64 {
	other := z.(*pairPoints)
	sample.RequireWidth(other.width, p.width)
	return p.value(p.rows[i], other.rows[j])
}

// histograms returns p, which was prepared from X, and fails if the named kernel's points have a negative entry.
func histograms(kernel string, X sample.Sample, p points) points {
	for i, x := range X.Dense() {
		for j, v := range x {
			if v < 0 {
				fail.Now("row %d, column %d is %v, but %s is a kernel only on values of 0 or more; "+
					"use RBF, or shift the features", i, j, v, kernel)
			}
		}
	}
	return p
}
