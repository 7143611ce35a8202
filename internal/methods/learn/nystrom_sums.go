package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// This file sums over the training rows' Nyström features, a block of rows at a time.

// nystromBlock is the number of rows in a block.
const nystromBlock = 8 * kernel.BlockColumns

// eachBlock calls use with the features of rows[at:], a block at a time, one column a
// training row. Unless whitened, they are the plain kernel values.
func (s *nystrom) eachBlock(rows []int, whitened bool, poll linalg.Poll, use func(at int, Φ linalg.Matrix)) {
	defer parallel.KeepAwake()()
	const width = nystromBlock
	m := s.L.N
	all := seq.UpTo(m)
	cancel := s.t.cancelOnly()
	buffer := linalg.NewMatrix(m, width+8) // keeps rows off multiples of 4096 bytes, where they evict one another
	for at := 0; at < len(rows); at += width {
		poll(float64(at) / float64(len(rows)))
		some := rows[at:min(at+width, len(rows))]
		if !whitened {
			Φ := linalg.View(buffer, 0, 0, m, len(some))
			s.basis.CrossInto(Φ, all, s.t.Points, some, cancel)
			use(at, Φ)
			continue
		}
		Φ := linalg.Matrix{Rows: len(some), Cols: m, Stride: m, Data: buffer.Data}
		s.t.Points.CrossInto(Φ, some, s.basis, all, cancel)
		s.L.SolveRows(Φ, cancel)
		use(at, linalg.Transpose(Φ))
	}
}

// addScatter adds Σ wᵢ(φᵢ − centre)(φᵢ − centre)ᵀ to S, over the columns of Φ, which it replaces
// by √wᵢ(φᵢ − centre). centre may be nil. It calls visit with each new row while that is in the cache.
func (s *nystrom) addScatter(S *linalg.Sym, Φ linalg.Matrix, centre, roots []float64, visit func(int, []float64)) {
	unweighted := floats.Min(roots) == 1 && floats.Max(roots) == 1
	ones := num.Repeat(1, Φ.Cols)
	parallel.ForSized(Φ.Rows, 8*Φ.Rows*Φ.Cols, func(j int) {
		row := linalg.Row(Φ, j)
		if centre != nil {
			simd.Axpy(-centre[j], ones, row)
		}
		if !unweighted {
			floats.Mul(row, roots)
		}
		visit(j, row)
	})
	S.AddOuter(1, Φ, s.t.cancelOnly())
}

// featureMoments are weighted sums over the features φᵢ of the training rows.
type featureMoments struct {
	mean    []float64   // μ
	scatter *linalg.Sym // Σ wᵢ(φᵢ − μ)(φᵢ − μ)ᵀ
	cross   [][]float64 // Σ wᵢtᵢφᵢ, for each target
}

// moments takes any number of targets, each of whose weighted sum is 0.
// If late, it sums the plain kernel values and
// whitens the sums, which halves the work but magnifies rounding: see lateWhiteningError.
func (s *nystrom) moments(targets [][]float64, late bool, poll linalg.Poll) featureMoments {
	m, t := s.L.N, s.t
	sums := featureMoments{scatter: linalg.NewSym(m), cross: linalg.Rows(linalg.NewMatrix(len(targets), m))}
	// The sums are taken about the first block's mean, and are then corrected by the offset from it.
	offset := make([]float64, m)
	s.eachBlock(seq.UpTo(t.N), !late, poll, func(at int, Φ linalg.Matrix) {
		if at == 0 {
			for _, row := range linalg.Rows(Φ) {
				sums.mean = append(sums.mean, simd.Sum(row)/float64(Φ.Cols))
			}
		}
		roots := num.SquareRoots(t.Weights[at : at+Φ.Cols])
		var scaledTargets [][]float64
		for _, column := range targets {
			scaledTargets = append(scaledTargets, num.Products(roots, column[at:at+Φ.Cols]))
		}
		s.addScatter(sums.scatter, Φ, sums.mean, roots, func(j int, row []float64) {
			offset[j] += simd.Dot(row, roots)
			for c, scaled := range scaledTargets {
				sums.cross[c][j] += simd.Dot(row, scaled)
			}
		})
	})
	total := floats.Sum(t.Weights)
	sums.scatter.AddOuter(-1/total, linalg.AsColumn(offset), nil)
	simd.Axpy(1/total, offset, sums.mean)
	if late {
		s.L.Forward(sums.mean)
		for _, cross := range sums.cross {
			s.L.Forward(cross)
		}
		sums.scatter = whiten(s.L, sums.scatter, progress.Part(poll, 1, 1))
	}
	return sums
}

// whiten returns L⁻¹SL⁻ᵀ.
func whiten(L, S *linalg.Sym, poll linalg.Poll) *linalg.Sym {
	D := S.Dense()
	L.SolveRows(D, poll)
	D = linalg.Transpose(D)
	L.SolveRows(D, poll)
	return linalg.SymOf(D)
}

// lateWhiteningError estimates the error in the scatter if it is whitened late. That magnifies
// rounding by the inverse of the landmarks' least eigenvalue, which inverse iteration finds.
func (s *nystrom) lateWhiteningError() float64 {
	m := s.L.N
	random := num.NewRand(0)
	v := make([]float64, m)
	for j := range v {
		v[j] = random.NormFloat64()
	}
	for range 4 {
		floats.Scale(1/floats.Norm(v, 2), v)
		v = s.L.Solve(v)
	}
	magnification := floats.Norm(v, 2)
	variance := 0.0 // of a typical kernel value
	s.eachBlock(seq.Evenly(s.t.N, kernel.BlockColumns), false, progress.Ignore, func(_ int, Φ linalg.Matrix) {
		for _, row := range linalg.Rows(Φ) {
			variance += stat.PopVariance(row, nil) / float64(m)
		}
	})
	return 4 * num.Epsilon * math.Sqrt(float64(m)) * variance * floats.Sum(s.t.Weights) * magnification
}

// residualSum returns Σ wᵢrᵢ(φᵢ − μ) for rᵢ = tᵢ − ⟨θ, φᵢ − μ⟩, in one pass over the rows.
func (s *nystrom) residualSum(θ, μ, targets []float64) []float64 {
	const parts = 16 // each has its own sum, so the count must not follow the number of cores
	const height = 2 * simd.TileRows
	m, t := s.L.N, s.t
	all := seq.UpTo(t.N)
	α := s.coefficients(θ)
	offset := simd.Dot(θ, μ)
	fill := s.basis.Bind(seq.UpTo(m))
	sums := linalg.NewMatrix(parts, m+1) // of wᵢrᵢ times each kernel value, and then of wᵢrᵢ itself
	parallel.ForSized(parts, t.Points.Work(t.N*m), func(part int) {
		sum := linalg.Row(sums, part)
		K := linalg.NewMatrix(height, m)
		values := linalg.Rows(K)
		residuals := make([]float64, height)
		for rows := range slices.Chunk(all[part*t.N/parts:(part+1)*t.N/parts], height) {
			t.Poll(0)
			fill(K.Data, K.Stride, t.Points, rows, 0, m)
			for r, i := range rows {
				residuals[r] = t.Weights[i] * (targets[i] - (simd.Dot(α, values[r]) - offset))
				sum[m] += residuals[r]
			}
			simd.Combine(residuals, values[:len(rows)], 0, sum[:m])
		}
	})
	total := make([]float64, m+1)
	linalg.AddRows(total, linalg.Rows(sums), num.Repeat(1, parts))
	s.L.Forward(total)
	simd.Axpy(-total[m], μ, total)
	return total[:m]
}
