package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/linsvm"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Conjugate gradients only multiply by the Gram matrix. For a linear kernel on sparse rows X, that product is
// X(Xᵀα), so Ridge and KLR need not store the matrix. They still turn to it if the iterations are slow to converge.

// sparseSpace is gramSpace without the matrix. It leaves out the kernel's constant, which cancels where Σα = 0.
type sparseSpace struct {
	gramSpace
	rows   linsvm.Rows
	budget int // the products that are left
}

// sparseSpace returns nil unless the kernel is linear, on many sparse rows.
func (t *Training) sparseSpace() *sparseSpace {
	split := t.kernel.SplitLinear()
	if t.N < manyRows || !split.IsLinear() {
		return nil
	}
	_, isDense := split.Linear[0].DenseWidth(t.X)
	if isDense {
		return nil
	}
	rows := t.linearRows()(seq.UpTo(t.N))
	entries := t.N + rows.Entries()
	// A sparse product takes about as long for each entry as Cholesky's method takes for 100 of its n³.
	budget := math.Pow(float64(t.N), 3) / float64(100*entries)
	return &sparseSpace{
		gramSpace: gramSpace{diagonal: t.Points.Diagonal(), poll: t.cancelOnly()},
		rows:      rows,
		budget:    int(min(budget, 20_000)),
	}
}

func (s *sparseSpace) timesMetric(θ linalg.Matrix) linalg.Matrix {
	s.poll(0)
	s.budget--
	products := linalg.NewMatrix(θ.Rows, θ.Cols)
	for c, row := range linalg.Rows(θ) {
		copy(linalg.Row(products, c), linsvm.GramTimes(s.rows, row))
	}
	return products
}

// onSparse returns false if it cannot confirm the minimum.
func (o KLR) onSparse(t *Training, in *sparseSpace) (Solution, bool) {
	p := o.problem(t, in, t.N, math.Sqrt(num.MaxAbs(in.diagonal)))
	run := p.minimise(p.zero())
	if !run.certified {
		return Solution{}, false
	}
	s := p.gramSolution(run)
	for n, term := range s.Terms { // the model's kernel has its constant, and Σα is only nearly 0
		s.Terms[n].Bias -= t.linearConstant() * floats.Sum(term.Coef)
	}
	return s, true
}

// linearConstant returns the constant that t.Points adds to its dot products.
func (t *Training) linearConstant() float64 {
	if t.origins != nil {
		return 0
	}
	return t.kernel.SplitLinear().Constant
}

// solveSparse solves the equations of dualRidge. It returns nil unless every solution is accurate.
func (o Ridge) solveSparse(t *Training, in *sparseSpace) (terms []kernel.Term) {
	defer parallel.KeepAwake()()
	times := func(α []float64) []float64 {
		product := in.timesMetric(linalg.AsRow(α)).Data
		for i, w := range t.Weights {
			product[i] += o.Lambda / w * α[i]
		}
		return product
	}
	budget := in.budget
	means, centred := t.centredTargets()
	for c, targets := range centred {
		α := balancedSolution(times, targets, t.Weights, budget)
		residual := floats.SubTo(make([]float64, t.N), targets, times(α))
		bias := stat.Mean(residual, t.Weights)
		floats.AddConst(-bias, residual)
		worst := max(num.MaxAbs(residual), roundingError(in.diagonal, α))
		if !(worst <= goodError/100*num.MaxAbs(targets)) {
			return nil
		}
		bias -= t.linearConstant() * floats.Sum(α)
		terms = append(terms, kernel.Term{Coef: α, Bias: means[c] + bias})
	}
	return terms
}

// balancedSolution solves Aα + b1 = targets with Σα = 0, by projected conjugate gradients (Nocedal and Wright, 2006,
// section 16.3). times multiplies by A, and the weights precondition it.
func balancedSolution(times func([]float64) []float64, targets, weights []float64, steps int) []float64 {
	goal := 1e-12 * num.MaxAbs(targets)
	α := make([]float64, len(targets))
	search := make([]float64, len(targets))
	residual := slices.Clone(targets)
	previous := math.Inf(1)
	for range steps {
		floats.AddConst(-stat.Mean(residual, weights), residual) // b takes up the mean
		if !(num.MaxAbs(residual) > goal) {
			break
		}
		z := num.Products(weights, residual)
		size := simd.Dot(residual, z)
		floats.AddScaledTo(search, z, size/previous, search)
		previous = size
		image := times(search)
		length := size / simd.Dot(search, image)
		simd.Axpy(length, search, α)
		simd.Axpy(-length, image, residual)
	}
	return α
}
