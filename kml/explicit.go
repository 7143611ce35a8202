package kml

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// A Gram matrix squares the ratio between its columns' scales: beside Unix times, a
// column of size 1 is rounded away. For a linear kernel, Ridge, KLR and PCA can
// work on the features themselves. They do so where the Gram matrix is not
// accurate enough, and the model then predicts from a weight vector.

// explicit is the training rows' features, centred and turned to their principal axes.
type explicit struct {
	featureSpace
	singular []float64 // the weighted length of each row of Φ, descending
	noise    float64   // a singular value this small cannot be told from 0
	full     bool      // no axis was dropped for being that small
	blind    bool      // a whole column is that small

	axes         linalg.Matrix // coordinates θ have the weight vector θᵀ·axes
	origin, mean Vec           // the features' mean is origin + mean, which one float64 would round
	span         *landmarkSpan // nil without landmarks
}

// linearFeatures returns the features whose dot products, times a factor, are the
// kernel. They are nil unless there are such, and they are dense. The last stands
// for the kernel's constant, which only the landmarks' span depends on.
func (t *training) linearFeatures() (F []Vec, factor float64) {
	s := t.unshifted.summands()
	if !s.isLinear() {
		return nil, 0
	}
	rows, isDense := s.parts[0].features(t.x).list.([]Vec)
	if !isDense {
		return nil, 0
	}
	factor = s.parts[0].factor
	width := len(rows[0])
	return mapRows(rows, width+1, func(dst, x Vec) {
		copy(dst, x)
		dst[width] = math.Sqrt(s.constant / factor)
	}), factor
}

// hasFaintFeature reports whether there are explicit features, and a Gram matrix would
// keep fewer than half the digits of one of them.
func (t *training) hasFaintFeature() bool {
	F, _ := t.linearFeatures()
	if F == nil {
		return false
	}
	lo, hi := columnRanges(F)
	largest := max(maxAbs(lo), maxAbs(hi))
	for j := range lo {
		if width := hi[j] - lo[j]; width > 0 && width < 1e-4*largest {
			return true
		}
	}
	return false
}

// explicit returns the explicit features, or nil if the kernel has none.
func (t *training) explicit() *explicit {
	F, factor := t.linearFeatures()
	if F == nil {
		return nil
	}
	requireMemory(t.method.name+" on features of very different sizes", 48*float64(t.n)*float64(len(F[0])), scaleFeatures)
	poll := part(t.poll, 0, 0)
	x := &explicit{}
	X := matrixOf(F)
	x.origin = centreRows(X, t.weights)
	x.mean = centreRows(X, t.weights)

	// Find the principal axes within the space that the model may use.
	within := X
	if t.Sketched {
		x.span = newLandmarkSpan(F, t.drawLandmarks(), factor, poll)
		within = linalg.Mul(X, x.span.basis, true)
	}
	weighted := linalg.NewMatrix(t.n, within.Cols)
	for i, w := range t.weights {
		floats.ScaleTo(linalg.Row(weighted, i), math.Sqrt(w*factor), linalg.Row(within, i))
	}
	svd := decompose(weighted, mat.SVDThinV, poll)
	x.singular, x.axes, x.noise = svd.values, svd.right, svd.noise
	most := min(t.n-1, X.Cols-1) // axes that there could be
	if t.Sketched {
		most = min(most, t.Landmarks)
		x.axes = linalg.Mul(x.axes, x.span.basis, false)
	}
	x.full = len(x.singular) >= most
	lo, hi := columnRanges(F)
	for j := range lo {
		x.blind = x.blind || lo[j] < hi[j] && (hi[j]-lo[j])*math.Sqrt(factor) < x.noise
	}
	floats.Scale(math.Sqrt(factor), x.axes.Data)
	x.featureSpace = featureSpace{Φ: linalg.Mul(x.axes, X, true), poll: poll}
	return x
}

// centreRows subtracts the weighted mean of X's rows from each, and returns it.
func centreRows(X linalg.Matrix, weights []float64) Vec {
	mean := make(Vec, X.Cols)
	shares := floats.ScaleTo(make([]float64, X.Rows), 1/floats.Sum(weights), weights)
	linalg.AddRows(mean, linalg.Rows(X), shares)
	for _, row := range linalg.Rows(X) {
		floats.Sub(row, mean)
	}
	return mean
}

// relativeError bounds, cautiously, the share by which rounding in the features could
// change a fit with the penalty λ.
func (x *explicit) relativeError(λ float64) float64 {
	least := 0.0
	if x.full {
		least = x.singular[len(x.singular)-1]
	}
	return x.noise / math.Hypot(least, math.Sqrt(λ)) / 10
}

func (x *explicit) requireAccurate(method string, λ float64) {
	if x.relativeError(λ) > worstError {
		failIllConditioned(method)
	}
}

// addTerm adds ⟨θ, φ(·)⟩ + bias to a model. α is that function's coefficients on the
// training rows; with landmarks, theirs are found instead.
func (x *explicit) addTerm(s *state, θ, α []float64, bias float64) {
	width := len(x.origin) - 1 // the constant feature is 0 once it is centred
	if s.Shifted == nil {
		origin := SparseVec{Index: seq.UpTo(width), Value: x.origin[:width]}
		s.Shifted = &shiftedForm{Origins: []SparseVec{origin}}
	}
	w := linalg.Mul(linalg.AsRow(θ), x.axes, false).Data
	bias -= floats.Dot(w[:width], x.mean[:width])
	s.Shifted.Weights = append(s.Shifted.Weights, w[:width])
	s.Shifted.Biases = append(s.Shifted.Biases, bias)
	f := term{Coef: α, Bias: bias - floats.Dot(w[:width], x.origin[:width])}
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

func newLandmarkSpan(F []Vec, rows []int, factor float64, poll linalg.Poll) *landmarkSpan {
	slices.Sort(rows)
	// The first landmark and the others' differences from it have the same span.
	// Once the first is shrunk to their size, it hides nothing of them.
	A := matrixOf(seq.Pick(F, rows))
	first, others := linalg.Row(A, 0), linalg.Rows(A)[1:]
	size := 0.0
	for _, row := range others {
		floats.Sub(row, first)
		size = max(size, maxAbs(row))
	}
	shrink := 1.0
	if size > 0 && size < maxAbs(first) {
		shrink = size / maxAbs(first)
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

// singularVectors is a singular value decomposition, one vector a row, cut off
// where its values reach noise. It keeps at least one value.
type singularVectors struct {
	values      []float64
	left, right linalg.Matrix
	noise       float64
}

func decompose(A linalg.Matrix, kind mat.SVDKind, poll linalg.Poll) singularVectors {
	var svd mat.SVD
	converged := false
	linalg.Await(poll, A.Rows*A.Cols*min(A.Rows, A.Cols), func() { converged = svd.Factorize(dense(A), kind) })
	if !converged {
		failf("the features have no singular value decomposition; %s", scaleFeatures)
	}
	const noiseShare = 64 * epsilon
	rank := max(1, svd.Rank(noiseShare))
	values := svd.Values(nil)
	out := singularVectors{values: values[:rank], noise: noiseShare * values[0]}
	var U, V mat.Dense
	svd.VTo(&V)
	out.right = linalg.Transpose(linalg.View(V.RawMatrix(), 0, 0, A.Cols, rank))
	if kind&mat.SVDThinU != 0 {
		svd.UTo(&U)
		out.left = linalg.Transpose(linalg.View(U.RawMatrix(), 0, 0, A.Rows, rank))
	}
	return out
}
