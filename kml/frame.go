package kml

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// frame is a prepared sample whose kernel values are checked as they are computed.
type frame struct {
	kernel *expr
	points points
	n      int
}

func (e *expr) frame(X sample) frame { return frame{e, e.prepare(X), X.len()} }

func (f frame) at(i int, z frame, j int) float64 {
	v := f.points.at(i, z.points, j)
	if !finite(v) {
		f.kernel.overflow(v, i, j)
	}
	return v
}

func (e *expr) overflow(v float64, i, j int) {
	if e.opaque && math.IsNaN(v) {
		failf("the kernel %s gave %v for points %d and %d; it must give finite numbers", e.label, v, i, j)
	}
	failf("the kernel %s overflowed for points %d and %d; scale the features down, or lower its degree", e.label, i, j)
}

func (f frame) diagonal() []float64 {
	d := make([]float64, f.n)
	for i := range d {
		d[i] = f.at(i, f, i)
	}
	return d
}

// filler is a block of frames.
type filler func(dst []float64, ld int, x frame, rows []int, j0, j1 int)

func (f frame) bind(columns []int) filler {
	fill := f.points.bind(columns)
	return func(dst []float64, ld int, x frame, rows []int, j0, j1 int) {
		fill(dst, ld, x.points, rows, j0, j1)
		for r := 0; r < len(rows) && !f.kernel.bounded; r++ {
			if row := dst[r*ld:][:j1-j0]; !simd.Finite(row) {
				c := slices.IndexFunc(row, func(v float64) bool { return !finite(v) })
				f.kernel.overflow(row[c], rows[r], columns[j0+c])
			}
		}
	}
}

// work is the cost of so many kernel values, for parallel.ForSized.
func (f frame) work(values int) int { return values * (f.points.cost() + 16) }

// gram returns the kernel matrix of the given rows.
func (f frame) gram(rows []int, poll linalg.Poll) *linalg.Sym {
	n := len(rows)
	requireMemory("the Gram matrix of "+count(n, "point"), linalg.SymBytes(n), useLandmarks)
	K, fill := linalg.NewSym(n), f.bind(rows)
	height, width := blockRows, blockColumns
	if f.points.cost() <= 16 { // writing is most of the work, and long runs are written fastest
		height, width = simd.TileRows, 4*blockColumns
	}
	// The stripes of a task share each band of columns while it is in the cache.
	together := min(1+f.points.cost()/256, 4, 1+K.Stripes()/16)
	parallel.ForSized((K.Stripes()+together-1)/together, f.work(n*n/2), func(task int) {
		last := K.Stripes() - 1 - task*together
		first, end := max(0, last-together+1), K.Stripe(last).Cols
		own := func(b int) []int { return rows[b*linalg.Stripe : min(n, (b+1)*linalg.Stripe)] }
		for j := 0; j < end; j += width {
			poll(1 - square(float64(end)/float64(n)))
			for b := first; b <= last; b++ {
				for S, r := K.Stripe(b), 0; j < S.Cols && r < S.Rows; r += height {
					fill(S.Data[r*S.Stride+j:], S.Stride, f, own(b)[r:min(r+height, S.Rows)], j, min(j+width, S.Cols))
				}
			}
		}
		for b := first; b <= last; b++ {
			corner := linalg.View(K.Stripe(b), 0, b*linalg.Stripe, len(own(b)), len(own(b)))
			if f.kernel.opaque {
				requireSymmetric("the kernel "+f.kernel.label, corner, own(b))
			}
			for r, i := range own(b) {
				linalg.Row(corner, r)[r] = f.at(i, f, i)
			}
		}
	})
	return K
}

const useLandmarks = "use a subsample, a Nystrom or Fourier feature map, or a learner's Landmarks(m)"

// cross writes the kernel's values at the given rows of f and columns of z to dst.
func (f frame) cross(dst linalg.Matrix, rows []int, z frame, columns []int, poll linalg.Poll) {
	const width = 4 * blockColumns
	fill := z.bind(columns)
	down, across := (len(rows)+blockRows-1)/blockRows, (len(columns)+width-1)/width
	parallel.ForSized(down*across, f.work(len(rows)*len(columns)), func(task int) {
		i, from := task%down*blockRows, task/down*width
		for j := from; j < min(from+width, len(columns)); j += blockColumns {
			poll(float64(task) / float64(down*across))
			fill(dst.Data[i*dst.Stride+j:], dst.Stride, f, rows[i:min(i+blockRows, len(rows))], j, min(j+blockColumns, len(columns)))
		}
	})
}

// crossAll returns the kernel's values at all the points of f and z.
func (f frame) crossAll(z frame, poll linalg.Poll) linalg.Matrix {
	requireMemory("the kernel matrix of "+count(f.n, "point")+" by "+count(z.n, "point"), 8*float64(f.n)*float64(z.n), "take the points in batches")
	dst := linalg.NewMatrix(f.n, z.n)
	f.cross(dst, seq.UpTo(f.n), z, seq.UpTo(z.n), poll)
	return dst
}

// term is Σₖ Coef[k]·k(x_At[k], ·) + Bias over the points of some basis.
type term struct {
	At   []int `json:",omitempty"` // ascending; nil for the whole basis
	Coef []float64
	Bias float64
}

// evaluate calls use, from several goroutines, with the values of the terms
// over the basis f at points j, j+1, … of z, one row a term.
func (f frame) evaluate(terms []term, z frame, poll linalg.Poll, use func(j int, values linalg.Matrix)) {
	// A task holds a sum for each term and point, so with many terms it takes few points.
	const mostSums = 1 << 19
	step := min(blockColumns, max(8, mostSums/max(len(terms), 1)&^7))
	all, tasks := seq.UpTo(max(f.n, z.n)), (z.n+step-1)/step
	parallel.ForSized(tasks, f.work(f.n*z.n), func(task int) {
		j := task * step
		width := min(step, z.n-j)
		ld := (width + 7) &^ 7 // whole vectors, so that a value does not depend on its place in the batch
		fill, next, rows := z.bind(all[j:j+width]), make([]int, len(terms)), make([][]float64, 0, blockRows)
		withScratch((blockRows+len(terms))*ld, func(scratch []float64) {
			clear(scratch)
			K, sums := scratch[:blockRows*ld], linalg.Matrix{Rows: len(terms), Cols: ld, Stride: ld, Data: scratch[blockRows*ld:]}
			for i0 := 0; i0 < f.n; i0 += blockRows {
				poll(float64(task) / float64(tasks))
				i1 := min(i0+blockRows, f.n)
				fill(K, ld, f, all[i0:i1], 0, width)
				for t := range terms {
					next[t] = terms[t].add(linalg.Row(sums, t), K, i0, i1, next[t], rows)
				}
			}
			sums.Cols = width
			for t := range terms {
				f.addBias(linalg.Row(sums, t), terms[t].Bias)
			}
			use(j, sums)
		})
	})
}

// addBias finishes a term's values, and checks them.
func (f frame) addBias(sums []float64, bias float64) {
	for c := range sums {
		sums[c] += bias
	}
	if !simd.Finite(sums) {
		failf("a sum of the kernel %s overflowed; scale the features down", f.kernel.label)
	}
}

// add takes the term's coefficients from k on, as far as they belong to basis
// points i0 ≤ i < i1, whose rows K holds. It returns where it stopped. rows is
// empty room to list them in.
func (t *term) add(sum, K []float64, i0, i1, k int, rows [][]float64) int {
	for ; k < len(t.Coef); k++ {
		i := t.place(k)
		if i >= i1 {
			break
		}
		rows = append(rows, K[(i-i0)*len(sum):][:len(sum)])
	}
	simd.Combine(t.Coef[k-len(rows):], rows, 0, sum)
	return k
}

// values returns the terms' values at every point of z, one row a term.
func (f frame) values(terms []term, z frame, poll linalg.Poll) linalg.Matrix {
	requireMemory(count(len(terms), "value")+" for each of "+count(z.n, "point"), 16*float64(z.n)*float64(len(terms)), "take the points in batches")
	out := linalg.NewMatrix(len(terms), z.n)
	f.evaluate(terms, z, poll, func(j int, values linalg.Matrix) {
		for t := range terms {
			copy(linalg.Row(out, t)[j:], linalg.Row(values, t))
		}
	})
	return out
}
