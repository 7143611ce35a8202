package kml

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/pairwise"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// widthOf returns the length of X's rows, having checked that they all have it
// and hold only finite numbers.
func widthOf(X []Vec) int {
	if len(X) == 0 {
		return 0
	}
	for i, x := range X {
		if len(x) != len(X[0]) {
			failf("row %d has %s but row 0 has %d; give every row the same features", i, count(len(x), "value"), len(X[0]))
		}
		if !simd.Finite(x) {
			j := slices.IndexFunc(x, func(v float64) bool { return !finite(v) })
			failf("row %d, column %d is %v; drop that row or fill the value in", i, j, x[j])
		}
	}
	if len(X[0]) == 0 {
		failf("row 0 has no values; a point needs at least one feature")
	}
	return len(X[0])
}

func requireWidth(got, want int) {
	if got != want {
		failf("points with %s meet a kernel, model or sample made for %d; give the same features throughout", count(got, "feature"), want)
	}
}

// vectorPoints gives dot products, or squared distances.
type vectorPoints struct {
	pairwise.Sample
	width     int
	distances bool
}

// geometry prepares dense or sparse vectors for their dot products or squared distances.
func geometry(X sample, distances bool) points {
	if S, ok := X.list.([]SparseVec); ok {
		return newSparsePoints(S, distances)
	}
	rows := X.list.([]Vec)
	return &vectorPoints{pairwise.Sample{Rows: rows}, widthOf(rows), distances}
}

func (p *vectorPoints) cost() int { return p.width }

func (p *vectorPoints) at(i int, z points, j int) float64 {
	o := z.(*vectorPoints)
	requireWidth(o.width, p.width)
	if p.distances {
		return simd.SqDist(p.Rows[i], o.Rows[j])
	}
	return simd.Dot(p.Rows[i], o.Rows[j])
}

func (p *vectorPoints) bind(columns []int) block {
	bound := p.Columns(columns)
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		o := x.(*vectorPoints)
		requireWidth(p.width, o.width)
		if p.distances {
			bound.Distances(dst, ld, &o.Sample, rows, j0, j1)
		} else {
			bound.Dots(dst, ld, &o.Sample, rows, j0, j1)
		}
	}
}

// coordinatePoints gives a sum over coordinates that no matrix product gives.
type coordinatePoints struct {
	rows  []Vec
	width int
	sum   func(x, z Vec) float64
}

func coordinates(X sample, sum func(x, z Vec) float64) *coordinatePoints {
	rows := X.list.([]Vec)
	return &coordinatePoints{rows, widthOf(rows), sum}
}

func (p *coordinatePoints) cost() int                { return 8 * p.width }
func (p *coordinatePoints) bind(columns []int) block { return entrywise(p, columns) }

func (p *coordinatePoints) at(i int, z points, j int) float64 {
	o := z.(*coordinatePoints)
	requireWidth(o.width, p.width)
	return p.sum(p.rows[i], o.rows[j])
}

// mappedPoints applies a function to each value of another kernel.
type mappedPoints struct {
	inner points
	apply func(row []float64)
}

func (p *mappedPoints) cost() int { return p.inner.cost() + 4 }

func (p *mappedPoints) at(i int, z points, j int) float64 {
	v := []float64{p.inner.at(i, z.(*mappedPoints).inner, j)}
	p.apply(v)
	return v[0]
}

func (p *mappedPoints) bind(columns []int) block {
	fill := p.inner.bind(columns)
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		fill(dst, ld, x.(*mappedPoints).inner, rows, j0, j1)
		for r := range rows {
			p.apply(dst[r*ld:][:j1-j0])
		}
	}
}

// each lifts a function of one number to rows.
func each(f func(v float64) float64) func(row []float64) {
	return func(row []float64) {
		for i, v := range row {
			row[i] = f(v)
		}
	}
}

// mapRows returns the rows that f writes, of the given width, from those of X.
func mapRows(X []Vec, width int, f func(dst, x Vec)) []Vec {
	requireMemory(count(len(X), "row")+" of "+count(width, "feature"), float64(len(X))*(8*float64(width)+24), "take the points in batches")
	flat, out := make([]float64, len(X)*width), make([]Vec, len(X))
	for i, x := range X {
		out[i] = flat[i*width:][:width:width]
		f(out[i], x)
	}
	return out
}
