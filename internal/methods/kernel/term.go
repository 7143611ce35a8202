package kernel

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Term is the function Σₖ Coef[k]·k(basis[At[k]], ·) + Bias, over the points of some basis.
// Every model is a list of terms over one basis.
type Term struct {
	At   []int // ascending; nil for the whole basis, in order
	Coef []float64
	Bias float64
}

// SparseTerm returns Σ coef[k]·k(basis[rows[k]], ·) + bias without its zeros. The rows may be in any order.
func SparseTerm(rows []int, coef []float64, bias float64) Term {
	order := seq.Where(len(rows), func(k int) bool { return coef[k] != 0 })
	slices.SortFunc(order, func(a, b int) int { return rows[a] - rows[b] })
	return Term{At: seq.Pick(rows, order), Coef: seq.Pick(coef, order), Bias: bias}
}

// Place returns the basis point of coefficient k.
func (t *Term) Place(k int) int {
	if t.At != nil {
		return t.At[k]
	}
	return k
}

// Accumulate adds a part of the term to sum. K holds a row of len(sum) kernel values for each of
// the basis points i0 ≤ i < i1. It takes the coefficients from k on, as far as they belong to those
// points, and returns where it stopped. rows is an empty slice with room for i1 − i0 rows.
func (t *Term) Accumulate(sum, K []float64, i0, i1, k int, rows [][]float64) int {
	for ; k < len(t.Coef); k++ {
		i := t.Place(k)
		if i >= i1 {
			break
		}
		rows = append(rows, K[(i-i0)*len(sum):][:len(sum)])
	}
	simd.Combine(t.Coef[k-len(rows):], rows, 0, sum)
	return k
}

// AddBias finishes a term's values over the basis p, and checks them.
func (p Prepared) AddBias(sums []float64, bias float64) {
	for c := range sums {
		sums[c] += bias
	}
	if !simd.Finite(sums) {
		fail.Now("a sum of the kernel %s overflowed; scale the features down", p.Kernel.name)
	}
}

// Evaluate computes the terms over the basis p at the points z. It calls use, from several
// goroutines, with their values at points j, j+1, … of z, one row a term.
func (p Prepared) Evaluate(terms []Term, z Prepared, poll linalg.Poll, use func(j int, values linalg.Matrix)) {
	if p.evaluateFew(terms, z, use) {
		return
	}
	// A task holds a sum for each term and point, so with many terms it takes few points.
	const mostSums = 1 << 19
	step := min(BlockColumns, max(8, mostSums/max(len(terms), 1)&^7))
	all := seq.UpTo(max(p.N, z.N))
	tasks := (z.N + step - 1) / step
	parallel.ForSized(tasks, p.Work(p.N*z.N), func(task int) {
		j := task * step
		width := min(step, z.N-j)
		ld := (width + 7) &^ 7 // whole vectors, so that a value does not depend on its place in the batch
		fill := z.Bind(all[j : j+width])
		next := make([]int, len(terms)) // each term's first coefficient that is still to be added
		rows := make([][]float64, 0, BlockRows)
		mem.WithScratch((BlockRows+len(terms))*ld, func(scratch []float64) {
			clear(scratch)
			K := scratch[:BlockRows*ld]
			sums := linalg.Matrix{Rows: len(terms), Cols: ld, Stride: ld, Data: scratch[BlockRows*ld:]}
			for i0 := 0; i0 < p.N; i0 += BlockRows {
				poll(float64(task) / float64(tasks))
				i1 := min(i0+BlockRows, p.N)
				fill(K, ld, p, all[i0:i1], 0, width)
				for t := range terms {
					next[t] = terms[t].Accumulate(linalg.Row(sums, t), K, i0, i1, next[t], rows)
				}
			}
			sums.Cols = width
			for t := range terms {
				p.AddBias(linalg.Row(sums, t), terms[t].Bias)
			}
			use(j, sums)
		})
	})
}

// Values returns the terms over the basis p at every point of z, one row a term.
func (p Prepared) Values(terms []Term, z Prepared, poll linalg.Poll) linalg.Matrix {
	what := words.Count(len(terms), "value") + " for each of " + words.Count(z.N, "point")
	require.Memory(what, 16*float64(z.N)*float64(len(terms)), require.UseBatches)
	out := linalg.NewMatrix(len(terms), z.N)
	p.Evaluate(terms, z, poll, func(j int, values linalg.Matrix) {
		for t := range terms {
			copy(linalg.Row(out, t)[j:], linalg.Row(values, t))
		}
	})
	return out
}

// ValuesOf returns one term over the basis p at every point of z.
func (p Prepared) ValuesOf(term Term, z Prepared, poll linalg.Poll) []float64 {
	return linalg.Row(p.Values([]Term{term}, z, poll), 0)
}
