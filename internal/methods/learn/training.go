package learn

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/rkhs"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Training is the data of a fit, checked and prepared. Rows of weight 0 have been left out.
// A Method may change the slices of weights and targets, which are copies.
type Training struct {
	N       int
	X       sample.Sample
	Points  kernel.Prepared // X under the kernel to compute with
	Weights []float64       // all above 0
	Targets []float64       // nil unless y held targets
	Many    [][]float64     // one slice a target; nil unless y held a row of targets for each point
	Classes []int           // the labels, ascending; nil unless y held labels
	Class   []int           // each row's place in Classes

	// Poll must be called often with the share of the work that is done. It fails if the fit is cancelled.
	Poll linalg.Poll

	name    string // of the method, for messages
	learner string
	warm    *WarmStart

	// kernel is the user's, after any scaling. Points has that kernel, shifted to any origins.
	kernel  *kernel.Kernel
	origins []sample.SparseVec

	allRows int   // in the caller's data
	rows    []int // each row's number there
}

func (l Learner) newTraining(X sample.Sample, y any, poll linalg.Poll) *Training {
	traits := l.Method.Traits()
	t := &Training{Poll: poll, name: traits.Name, learner: l.Name(), allRows: X.Len()}
	t.takeRows(l, X, y)
	l.Method.Check()
	t.kernel = l.scaledKernel(t.X).Learn(t.X)
	if traits.ShiftInvariant {
		t.origins = t.kernel.OriginsFor(t.X)
	}
	t.Points = t.kernel.Shifted(t.origins).Prepare(t.X)
	if l.Kernel.IsOpaque() { // a sample of the Gram matrix shows most asymmetric kernels up
		t.Points.GramOf(seq.Evenly(t.N, 16), progress.Ignore)
	}
	return t
}

// takeRows checks the data, and keeps the rows whose weight is above 0.
func (t *Training) takeRows(l Learner, X sample.Sample, y any) {
	n := X.Len()
	require.Points(t.name, n)
	labels, isLabels := y.([]int)
	targets, isTargets := y.([]float64)
	rowsOfTargets, isMany := y.([]sample.Vec)
	given := len(labels) + len(targets) + len(rowsOfTargets)
	if isMany && given != n {
		fail.Now("%s has %s but %s of targets; give a row for each point, with a column for each target",
			t.name, words.Count(n, "point"), words.Count(given, "row"))
	}
	if (isLabels || isTargets) && given != n {
		fail.Now("%s has %s but %s; give one for each point",
			t.name, words.Count(n, "point"), words.Count(given, "label"))
	}
	require.Numbers("the target t", targets)

	weights := l.Weights.ForRows(n, labels)
	t.rows = seq.Where(n, func(i int) bool { return weights[i] != 0 })
	t.N = len(t.rows)
	if t.N == 0 {
		fail.Now("every weight is 0; give some row a weight above 0")
	}
	t.X = X
	if t.N < n {
		checkAll(l.Kernel, X)
		t.X = X.Pick(t.rows)
	}
	t.Weights = seq.Pick(weights, t.rows)
	if isTargets {
		t.Targets = seq.Pick(targets, t.rows)
	}
	if isMany {
		requireTargetRows(rowsOfTargets)
		t.Many = linalg.Columns(sample.Matrix(seq.Pick(rowsOfTargets, t.rows)))
	}
	if isLabels {
		t.Classes, t.Class = seq.Classify(seq.Pick(labels, t.rows))
		if len(t.Classes) < 2 {
			fail.Now("%s needs at least two classes, but every row that counts has the label %d", t.name, t.Classes[0])
		}
	}
}

// requireTargetRows fails unless every point has the same number of targets, all finite.
func requireTargetRows(rows []sample.Vec) {
	require.AtLeast("the number of targets in row 0", len(rows[0]), 1)
	for i, row := range rows {
		if len(row) != len(rows[0]) {
			fail.Now("row %d has %s but row 0 has %d; give every point the same targets",
				i, words.Count(len(row), "target"), len(rows[0]))
		}
		if !simd.Finite(row) {
			require.Numbers(fmt.Sprintf("the target T[%d]", i), row)
		}
	}
}

// targetColumns returns a slice for each target, be there one or many.
func (t *Training) targetColumns() [][]float64 {
	if t.Many != nil {
		return t.Many
	}
	return [][]float64{t.Targets}
}

// useKernel gives the fit another kernel, such as a tuned one. The method must not be ShiftInvariant.
func (t *Training) useKernel(k *kernel.Kernel) {
	t.kernel = k
	t.Points = k.Prepare(t.X)
}

// checkAll checks the points before some are left out, so that an error names the caller's row.
func checkAll(k *kernel.Kernel, X sample.Sample) {
	if sample.IsDense(X.PointType()) {
		X.CheckIfDense()
		return
	}
	k.Learn(X).Prepare(X)
}

// Part returns the Poll of a step that takes the fit from one share to another.
func (t *Training) Part(from, to float64) linalg.Poll { return progress.Part(t.Poll, from, to) }

// cancelOnly returns the Poll of a step that reports no progress.
func (t *Training) cancelOnly() linalg.Poll { return progress.CancelOnly(t.Poll) }

// Gram returns the Gram matrix of all the rows, and fails unless it is positive semidefinite.
// It first checks that there is room for so many matrices of that size, and otherwise gives the advice.
func (t *Training) Gram(matrices float64, advice string, poll linalg.Poll) *linalg.Sym {
	require.Memory(t.name+" on "+words.Count(t.N, "point"), matrices*linalg.SymBytes(t.N), advice)
	K := t.Points.Gram(progress.Part(poll, 0, 0.5))
	rkhs.RequirePSD(t.name, t.Points.Kernel, K, progress.Part(poll, 0.5, 1))
	return K
}

// Members lists the rows of each class.
func (t *Training) Members() [][]int { return seq.Members(t.Class, len(t.Classes)) }

// centredTargets returns each target's weighted mean, and that target less its mean.
func (t *Training) centredTargets() (means []float64, centred [][]float64) {
	for _, column := range t.targetColumns() {
		mean := stat.Mean(column, t.Weights)
		column = slices.Clone(column)
		floats.AddConst(-mean, column)
		means = append(means, mean)
		centred = append(centred, column)
	}
	return means, centred
}

// finish makes a model, in terms of the user's kernel, of what a method found.
func (t *Training) finish(s Solution) *Model {
	if len(t.Classes) == 2 && len(s.Terms) != 1 {
		panic("learn: with two classes " + t.name + " must have one term, which is positive for the larger label")
	}
	if t.origins != nil && s.Shifted == nil {
		s.unshift(t.kernel, t.origins, t.X)
	}
	m := Model{Solution: s, Learner: t.learner, Rows: t.allRows, Classes: t.Classes}
	return m.overUsedPoints(t.kernel, t.X, t.rows)
}

// averaging returns the matrix whose row g averages the members of group g, of n groups.
func averaging(group []int, n int) linalg.Matrix {
	A := linalg.NewMatrix(n, len(group))
	for g, rows := range seq.Members(group, n) {
		num.Scatter(linalg.Row(A, g), rows, num.Repeat(1/float64(len(rows)), len(rows)))
	}
	return A
}

// centreRows subtracts the weighted mean of X's rows from each, and returns it.
func centreRows(X linalg.Matrix, weights []float64) sample.Vec {
	mean := make(sample.Vec, X.Cols)
	linalg.AddRows(mean, linalg.Rows(X), num.Scaled(1/floats.Sum(weights), weights))
	for _, row := range linalg.Rows(X) {
		floats.Sub(row, mean)
	}
	return mean
}
