package kernel

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/pairwise"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Prepared is a sample that a kernel has prepared. Its methods check that every kernel value
// is finite. Wherever two meet, the same kernel must have prepared both.
type Prepared struct {
	Kernel *Kernel
	N      int  // the number of points
	Wide   bool // whether wide blocks are the faster, as for sparse vectors, which search an index once for each
	points points
	basis  func() column // nil unless AsBasis made it
}

// The shape of a block that fits the second-level cache.
const (
	BlockRows    = linalg.Stripe
	BlockColumns = 8 * pairwise.Align
)

// Prepare checks the points, and does whatever is done once a point. It does not copy them.
func (k *Kernel) Prepare(X sample.Sample) Prepared {
	return Prepared{Kernel: k, N: X.Len(), Wide: sample.IsSparse(X.PointType()) && !k.opaque, points: k.def.prepare(X)}
}

// Eval returns the kernel's value at the first point of x and the first of z.
func (k *Kernel) Eval(x, z sample.Sample) float64 { return k.Prepare(x).At(0, k.Prepare(z), 0) }

// Cost is roughly the number of multiplications in one kernel value.
func (p Prepared) Cost() int { return p.points.cost() }

// Work is the cost of so many kernel values, for parallel.ForSized.
func (p Prepared) Work(values int) int { return values * (p.Cost() + 16) }

// At returns the kernel's value at point i of p and point j of z.
func (p Prepared) At(i int, z Prepared, j int) float64 {
	v := p.points.at(i, z.points, j)
	if !num.Finite(v) {
		p.Kernel.failNotFinite(v, i, j)
	}
	return v
}

func (k *Kernel) failNotFinite(v float64, i, j int) {
	if k.opaque && math.IsNaN(v) {
		fail.Now("the kernel %s gave %v for points %d and %d; it must give finite numbers", k.name, v, i, j)
	}
	fail.Now("the kernel %s overflowed for points %d and %d; scale the features down, or lower its degree",
		k.name, i, j)
}

// Diagonal returns k(x, x) for each point.
func (p Prepared) Diagonal() []float64 {
	diagonal := make([]float64, p.N)
	for i := range diagonal {
		diagonal[i] = p.At(i, p, i)
	}
	return diagonal
}

// Block sets dst[r*ld+j-j0] to the kernel's value at point rows[r] of x and bound column j,
// for j0 ≤ j < j1. j0 must be a multiple of pairwise.Align. It is safe for concurrent use.
type Block func(dst []float64, ld int, x Prepared, rows []int, j0, j1 int)

// Bind gets the given points ready to be the columns of many blocks.
func (p Prepared) Bind(columns []int) Block {
	fill := p.points.bind(columns)
	return func(dst []float64, ld int, x Prepared, rows []int, j0, j1 int) {
		fill(dst, ld, x.points, rows, j0, j1)
		if p.Kernel.bounded {
			return
		}
		for r, i := range rows {
			row := dst[r*ld:][:j1-j0]
			if !simd.Finite(row) {
				c := slices.IndexFunc(row, func(v float64) bool { return !num.Finite(v) })
				p.Kernel.failNotFinite(row[c], i, columns[j0+c])
			}
		}
	}
}

// Gram returns the kernel matrix of all the points.
func (p Prepared) Gram(poll linalg.Poll) *linalg.Sym { return p.GramOf(seq.UpTo(p.N), poll) }

// GramOf returns the kernel matrix of the given points.
func (p Prepared) GramOf(rows []int, poll linalg.Poll) *linalg.Sym {
	n := len(rows)
	require.Memory("the Gram matrix of "+words.Count(n, "point"), linalg.SymBytes(n), require.UseLandmarks)
	K := linalg.NewSym(n)
	fill := p.Bind(rows)
	height, width := BlockRows, BlockColumns
	if p.Cost() <= 16 { // writing is most of the work, and long runs are written fastest
		height, width = simd.TileRows, 4*BlockColumns
	}
	if p.Wide {
		height, width = 2*simd.TileRows, 12*BlockColumns
	}
	pointsOf := func(stripe int) []int { return rows[stripe*linalg.Stripe : min(n, (stripe+1)*linalg.Stripe)] }

	// A task takes a few stripes of K, the widest first. They share each band of
	// columns while it is in the cache.
	together := min(1+p.Cost()/256, 4, 1+K.Stripes()/16)
	tasks := (K.Stripes() + together - 1) / together
	parallel.ForSized(tasks, p.Work(n*n/2), func(task int) {
		last := K.Stripes() - 1 - task*together
		first := max(0, last-together+1)
		end := K.Stripe(last).Cols
		for j := 0; j < end; j += width {
			poll(1 - num.Square(float64(end)/float64(n)))
			for b := first; b <= last; b++ {
				S := K.Stripe(b)
				for r := 0; j < S.Cols && r < S.Rows; r += height {
					some := pointsOf(b)[r:min(r+height, S.Rows)]
					fill(S.Data[r*S.Stride+j:], S.Stride, p, some, j, min(j+width, S.Cols))
				}
			}
		}
		for b := first; b <= last; b++ {
			own := pointsOf(b)
			p.finishCorner(linalg.View(K.Stripe(b), 0, b*linalg.Stripe, len(own), len(own)), own)
		}
	})
	return K
}

// finishCorner takes a square block on the diagonal of a Gram matrix, whose two triangles have
// both been computed. It checks a user's kernel for symmetry there, and makes the diagonal exact.
func (p Prepared) finishCorner(corner linalg.Matrix, rows []int) {
	if p.Kernel.opaque {
		RequireSymmetric("the kernel "+p.Kernel.name, corner, rows)
	}
	for r, i := range rows {
		linalg.Row(corner, r)[r] = p.At(i, p, i)
	}
}

// RequireSymmetric fails if K differs from its transpose by more than the rounding of single
// precision, in which matrices often arrive. rows gives the number by which to name each row.
func RequireSymmetric(what string, K linalg.Matrix, rows []int) {
	size := 0.0
	for _, row := range linalg.Rows(K) {
		size = max(size, num.MaxAbs(row))
	}
	for i := range K.Rows {
		for j, v := range linalg.Row(K, i)[:i] {
			mirror := linalg.Row(K, j)[i]
			if math.Abs(v-mirror) > 1e-6*max(math.Abs(v), math.Abs(mirror))+1e-10*size {
				fail.Now("%s is not symmetric: it is %v at rows %d and %d, but %v the other way round; "+
					"average it with its transpose", what, v, rows[i], rows[j], mirror)
			}
		}
	}
}

// Cross returns the kernel's values at all the points of p, one a row, and of z.
func (p Prepared) Cross(z Prepared, poll linalg.Poll) linalg.Matrix {
	what := "the kernel matrix of " + words.Count(p.N, "point") + " by " + words.Count(z.N, "point")
	require.Memory(what, 8*float64(p.N)*float64(z.N), require.UseBatches)
	dst := linalg.NewMatrix(p.N, z.N)
	p.CrossInto(dst, seq.UpTo(p.N), z, seq.UpTo(z.N), poll)
	return dst
}

// CrossInto writes the kernel's values at the given rows of p and columns of z to dst.
func (p Prepared) CrossInto(dst linalg.Matrix, rows []int, z Prepared, columns []int, poll linalg.Poll) {
	const width = 4 * BlockColumns // of a task
	fill := z.Bind(columns)
	down := (len(rows) + BlockRows - 1) / BlockRows
	across := (len(columns) + width - 1) / width
	parallel.ForSized(down*across, p.Work(len(rows)*len(columns)), func(task int) {
		i := task % down * BlockRows
		from := task / down * width
		some := rows[i:min(i+BlockRows, len(rows))]
		for j := from; j < min(from+width, len(columns)); j += BlockColumns {
			poll(float64(task) / float64(down*across))
			fill(dst.Data[i*dst.Stride+j:], dst.Stride, p, some, j, min(j+BlockColumns, len(columns)))
		}
	})
}

// Admit fails if the new points z cannot be compared with p's, as when they have other features.
// The message takes p's points to be the right ones.
func (p Prepared) Admit(z Prepared) {
	if p.N > 0 && z.N > 0 {
		p.CrossInto(linalg.NewMatrix(1, 1), []int{0}, z, []int{0}, func(float64) {})
	}
}
