package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// A Gram matrix squares the ratio between its columns' scales: beside Unix times, a
// column of size 1 is rounded away. For a linear kernel, Ridge, KLR and PCA can
// work on the features themselves. They do so where the Gram matrix is not
// accurate enough, and the model then predicts from a weight vector.

// explicit is the training rows' features, centred and turned to their principal axes.
type explicit struct {
	featureSpace
	singular    []float64 // the weighted length of each row of Φ, descending
	noise       float64   // a singular value this small cannot be told from 0
	fullRank    bool      // no axis was dropped for being that small
	losesColumn bool      // a whole column is that small

	axes         linalg.Matrix // coordinates θ have the weight vector θᵀ·axes
	origin, mean sample.Vec    // the features' mean is origin + mean, which one float64 would round
	span         *landmarkSpan // nil without landmarks
}

// linearFeatures returns the features whose dot products, times a factor and plus a constant,
// are the kernel. They are nil unless there are such, and they are dense.
func (t *Training) linearFeatures() (F []sample.Vec, factor, constant float64) {
	split := t.kernel.SplitLinear()
	if !split.IsLinear() {
		return nil, 0, 0
	}
	part := split.Linear[0]
	F, _ = part.Features(t.X).List.([]sample.Vec)
	return F, part.Factor, split.Constant
}

// hasFaintFeature reports whether there are explicit features, and a Gram matrix would
// keep fewer than half the digits of one of them.
func (t *Training) hasFaintFeature() bool {
	F, factor, constant := t.linearFeatures()
	if F == nil {
		return false
	}
	lo, hi := sample.ColumnRanges(F)
	largest := max(num.MaxAbs(lo), num.MaxAbs(hi), math.Sqrt(constant/factor))
	for j := range lo {
		width := hi[j] - lo[j]
		if width > 0 && width < 1e-4*largest {
			return true
		}
	}
	return false
}

// explicit returns the explicit features, within the span of any landmarks. It is nil if the kernel has none.
func (t *Training) explicit(landmarks Landmarks) *explicit {
	plain, factor, constant := t.linearFeatures()
	if plain == nil {
		return nil
	}
	width := len(plain[0])
	require.Memory(t.name+" on a linear kernel's own features", 48*float64(t.N)*float64(width+1),
		"use a subsample, or "+require.ScaleFeatures)
	poll := t.cancelOnly()

	// One more feature stands for the kernel's constant, which only the landmarks' span depends on.
	X := linalg.NewMatrix(t.N, width+1)
	for i, row := range linalg.Rows(X) {
		copy(row, plain[i])
		row[width] = math.Sqrt(constant / factor)
	}
	x := &explicit{}
	mostAxes := min(t.N-1, width)
	if landmarks.Use {
		x.span = newLandmarkSpan(X, landmarks.draw(t.N), factor, poll)
		mostAxes = min(mostAxes, landmarks.Count)
	}
	x.origin = centreRows(X, t.Weights)
	x.mean = centreRows(X, t.Weights)
	x.findAxes(X, t.Weights, factor, poll)
	x.fullRank = len(x.singular) >= mostAxes
	lo, hi := sample.ColumnRanges(plain)
	for j := range lo {
		if lo[j] < hi[j] && (hi[j]-lo[j])*math.Sqrt(factor) < x.noise {
			x.losesColumn = true
		}
	}
	x.featureSpace = featureSpace{Φ: linalg.Mul(x.axes, X, true), poll: poll}
	return x
}

// findAxes finds the principal axes of the centred features X, within the space that the model may use.
func (x *explicit) findAxes(X linalg.Matrix, weights []float64, factor float64, poll linalg.Poll) {
	if x.span != nil {
		X = linalg.Mul(X, x.span.basis, true)
	}
	weighted := linalg.NewMatrix(X.Rows, X.Cols)
	for i, w := range weights {
		floats.ScaleTo(linalg.Row(weighted, i), math.Sqrt(w*factor), linalg.Row(X, i))
	}
	svd := decompose(weighted, mat.SVDThinV, poll)
	x.singular = svd.values
	x.noise = svd.noise
	x.axes = svd.right
	if x.span != nil {
		x.axes = linalg.Mul(x.axes, x.span.basis, false)
	}
	floats.Scale(math.Sqrt(factor), x.axes.Data)
}

// relativeError bounds, cautiously, the share by which rounding in the features could
// change a fit with the penalty λ.
func (x *explicit) relativeError(λ float64) float64 {
	least := 0.0
	if x.fullRank {
		least = x.singular[len(x.singular)-1]
	}
	return x.noise / math.Hypot(least, math.Sqrt(λ)) / 10
}

func (x *explicit) requireAccurate(method string, λ float64) {
	if x.relativeError(λ) > worstError {
		failIllConditioned(method)
	}
}

// addTerm adds ⟨θ, φ(·)⟩ + bias to a solution. α is that function's coefficients on the
// training rows; with landmarks, theirs are found instead.
func (x *explicit) addTerm(s *Solution, θ, α []float64, bias float64) {
	width := len(x.origin) - 1 // the constant feature is 0 once it is centred
	if s.Shifted == nil {
		from := sample.SparseVec{Index: seq.UpTo(width), Value: x.origin[:width]}
		s.Shifted = &ShiftedForm{Origins: []sample.SparseVec{from}}
	}
	w := linalg.Mul(linalg.AsRow(θ), x.axes, false).Data
	bias -= floats.Dot(w[:width], x.mean[:width])
	s.Shifted.Weights = append(s.Shifted.Weights, w[:width])
	s.Shifted.Biases = append(s.Shifted.Biases, bias)
	f := kernel.Term{Coef: α, Bias: bias - floats.Dot(w[:width], x.origin[:width])}
	if x.span != nil { // then f may hold a part of the constant
		f.Bias -= w[width] * x.origin[width]
		f.At = x.span.rows
		f.Coef = linalg.Mul(linalg.AsRow(w), x.span.inverse, true).Data
	}
	s.Terms = append(s.Terms, f)
}

// landmarkSpan is the span of some rows' features.
type landmarkSpan struct {
	rows    []int         // ascending
	basis   linalg.Matrix // orthonormal rows
	inverse linalg.Matrix // turns a weight vector into a coefficient for each row
}

func newLandmarkSpan(F linalg.Matrix, rows []int, factor float64, poll linalg.Poll) *landmarkSpan {
	slices.Sort(rows)
	// The first landmark and the others' differences from it have the same span.
	// Once the first is shrunk to their size, it hides nothing of them.
	A := sample.Matrix(seq.Pick(linalg.Rows(F), rows))
	first := linalg.Row(A, 0)
	size := 0.0
	for _, row := range linalg.Rows(A)[1:] {
		floats.Sub(row, first)
		size = max(size, num.MaxAbs(row))
	}
	shrink := 1.0
	if size > 0 && size < num.MaxAbs(first) {
		shrink = size / num.MaxAbs(first)
	}
	floats.Scale(shrink, first)

	// With A = UΣVᵀ, a weight vector w is Aᵀc for c = UΣ⁻¹Vᵀw.
	svd := decompose(A, mat.SVDThin, poll)
	for k, σ := range svd.values {
		c := linalg.Row(svd.left, k)
		c[0] = shrink*c[0] - floats.Sum(c[1:])
		if σ > 0 {
			floats.Scale(1/(σ*factor), c)
		}
	}
	inverse := linalg.Mul(linalg.Transpose(svd.left), svd.right, false)
	return &landmarkSpan{rows: rows, basis: svd.right, inverse: inverse}
}

// truncatedSVD is a singular value decomposition, one vector a row, cut off
// where its values reach noise. It keeps at least one value.
type truncatedSVD struct {
	values      []float64
	left, right linalg.Matrix
	noise       float64
}

func decompose(A linalg.Matrix, kind mat.SVDKind, poll linalg.Poll) truncatedSVD {
	var svd mat.SVD
	converged := false
	linalg.Await(poll, A.Rows*A.Cols*min(A.Rows, A.Cols), func() { converged = svd.Factorize(linalg.Dense(A), kind) })
	if !converged {
		fail.Now("the features have no singular value decomposition; %s", require.ScaleFeatures)
	}
	const noiseShare = 64 * num.Epsilon
	rank := max(1, svd.Rank(noiseShare))
	values := svd.Values(nil)
	out := truncatedSVD{values: values[:rank], noise: noiseShare * values[0]}
	var U, V mat.Dense
	svd.VTo(&V)
	out.right = linalg.Transpose(linalg.View(V.RawMatrix(), 0, 0, A.Cols, rank))
	if kind&mat.SVDThinU != 0 {
		svd.UTo(&U)
		out.left = linalg.Transpose(linalg.View(U.RawMatrix(), 0, 0, A.Rows, rank))
	}
	return out
}
