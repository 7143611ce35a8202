package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/linsvm"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/smo"
)

// This file has the routes by which a linear kernel does without its Gram matrix.

// manyRows is the number from which they are taken. Below it a Gram matrix costs a few milliseconds.
const manyRows = 1000

// NeedsNoGram reports whether the kernel is linear, on rows that these routes fit faster than a Gram matrix would.
func NeedsNoGram(k *kernel.Kernel, X sample.Sample) bool {
	split := k.SplitLinear()
	if X.Len() < 2*manyRows || !split.IsLinear() { // a fold may have only half the rows
		return false
	}
	width, isDense := split.Linear[0].DenseWidth(X)
	return !isDense || 16*width <= X.Len()
}

// linearRows returns a function that gives some rows in the form that linsvm takes, or nil unless the kernel is linear.
func (t *Training) linearRows() func(rows []int) linsvm.Rows {
	split := t.kernel.SplitLinear()
	if t.N < manyRows || !split.IsLinear() {
		return nil
	}
	part := split.Linear[0]
	F := part.Features(t.X)
	if t.origins != nil {
		F = part.Moved(t.X, t.origins[0]) // as t.Points has them
	}
	dense, isDense := F.List.([]sample.Vec)
	if !isDense {
		sparse := F.Sparse()
		return func(rows []int) linsvm.Rows {
			row := func(k int) ([]int, []float64) { return sparse[rows[k]].Index, sparse[rows[k]].Value }
			return linsvm.Sparse(len(rows), row, part.Factor)
		}
	}
	if len(dense[0]) == 0 || mem.Fits(16*float64(t.N)*float64(len(dense[0]))) != nil {
		return nil
	}
	return func(rows []int) linsvm.Rows { return linsvm.Dense(seq.Pick(dense, rows), part.Factor) }
}

// suitsLinear reports whether linsvm takes a programme. The kernel's constant cancels in it, since Σβ = 0.
// MaxIterations counts the steps of smo, so it keeps a fit there.
func (s qpSolver) suitsLinear(rows []int, p smo.Problem) bool {
	isBalanced := math.Abs(floats.Sum(p.Start)) <= 1e-9*floats.Norm(p.Start, 1)
	return s.linear != nil && len(rows) >= manyRows && p.Split == 0 && isBalanced && s.options.MaxIterations == 0
}

// isTall reports whether the kernel is linear, on dense features that are far fewer than the rows.
func (t *Training) isTall() bool {
	split := t.kernel.SplitLinear()
	if t.N < manyRows || !split.IsLinear() {
		return false
	}
	width, _ := split.Linear[0].DenseWidth(t.X)
	return width > 0 && 8*width <= t.N
}

// centred returns the features of a linear kernel, centred but on their own axes. That saves explicit's singular
// value decomposition, but says nothing of their accuracy, so the caller must confirm its result.
func (t *Training) centred() *explicit {
	plain, factor, _ := t.linearFeatures()
	width := len(plain[0])
	require.Memory(t.name+" on "+words.Count(t.N, "point"), 32*float64(t.N)*float64(width), "use a subsample")
	X := sample.Matrix(plain)
	x := &explicit{axes: linalg.NewMatrix(width, width+1)}
	x.origin = append(centreRows(X, t.Weights), 0) // the constant's feature is not needed without landmarks
	x.mean = append(centreRows(X, t.Weights), 0)
	for j := range width {
		linalg.Row(x.axes, j)[j] = math.Sqrt(factor)
	}
	floats.Scale(math.Sqrt(factor), X.Data)
	x.featureSpace = featureSpace{Φ: linalg.Transpose(X), poll: t.cancelOnly()}
	return x
}

// longestColumn returns the greatest length of a training row's features.
func (s featureSpace) longestColumn() float64 {
	squares := make([]float64, s.Φ.Cols)
	for _, row := range linalg.Rows(s.Φ) {
		for i, v := range row {
			squares[i] += v * v
		}
	}
	return math.Sqrt(num.MaxAbs(squares))
}
