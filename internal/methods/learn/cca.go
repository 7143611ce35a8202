package learn

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"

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

// CCA is regularised kernel canonical correlation analysis, on incomplete Cholesky factors of the
// two Gram matrices (Hardoon, Szedmak and Shawe-Taylor, 2004). For f and g of mean 0 it maximises
//
//	Σ f(aᵢ)g(bᵢ) / √((Σ f(aᵢ)² + λ‖f‖²)(Σ g(bᵢ)² + λ‖g‖²)).
//
// Its points are the pairs (aᵢ, bᵢ), and its kernel is the Tensor of the two views' kernels. The
// product is never used: the first half of the model's terms are the f, under the first kernel
// alone, and the second half are the g.
type CCA struct {
	Components int
	Lambda     float64
	Scalers    [2]Scaler
}

// Traits implements Method.
func (o CCA) Traits() Traits { return Traits{Name: "CCA", Setting: "λ = " + words.Number(o.Lambda)} }

// Check implements Method.
func (o CCA) Check() { require.Positive("λ", o.Lambda) }

// scaledKernel returns the learner's kernel behind the scalings that it learns from X.
func (l Learner) scaledKernel(X sample.Sample) *kernel.Kernel {
	o, hasViews := l.Method.(CCA)
	if !hasViews {
		return l.Scaler.Before(l.Kernel, X)
	}
	parts := l.Kernel.Spec().Parts
	return kernel.Tensor(o.Scalers[0].Before(parts[0], X.Field(0)), o.Scalers[1].Before(parts[1], X.Field(1)))
}

// kernelName returns the name of the learner's kernel, or those of its two views' kernels.
func (l Learner) kernelName() string {
	_, hasViews := l.Method.(CCA)
	if !hasViews {
		return l.Kernel.Name()
	}
	return viewNames(l.Kernel)
}

func viewNames(tensor *kernel.Kernel) string {
	parts := tensor.Spec().Parts
	return parts[0].Name() + ", " + parts[1].Name()
}

// Fit whitens each view. The directions are then the singular vectors of the cross-covariance.
func (o CCA) Fit(t *Training) Solution {
	if o.Components < 1 || o.Components > t.N {
		fail.Now("CCA was asked for %s of %s; give from 1 to %d",
			words.Count(o.Components, "component"), words.Count(t.N, "pair"), t.N)
	}
	require.Memory("CCA on "+words.Count(t.N, "pair"), 14*linalg.SymBytes(t.N), "use a subsample")
	a := o.whitenView(t, 0, t.Part(0, 0.4))
	b := o.whitenView(t, 1, t.Part(0.4, 0.8))
	cross := linalg.Mul(linalg.Transpose(a.W), b.W, false)
	found := min(o.Components, cross.Rows, cross.Cols)
	squares, left := leadingEigen(linalg.Outer(cross, t.Part(0.8, 0.85)), found, "raise λ", t.Part(0.85, 1))
	right := linalg.Mul(left, cross, false)

	// A component beyond the rank of the cross-covariance keeps two empty terms.
	terms := make([]kernel.Term, 2*o.Components)
	result := &CCAResult{Correlations: make([]float64, o.Components)}
	floor := max(8*num.Epsilon*float64(t.N)*squares[0], 1e-24)
	for c := 0; c < found && squares[c] > floor; c++ {
		t.Poll(0)
		p, q := linalg.Row(left, c), linalg.Row(right, c)
		sign := num.Orientation(a.coordinates(p))
		f, fValues := a.term(p, sign)
		g, gValues := b.term(q, sign)
		terms[c] = f
		terms[o.Components+c] = g
		result.Correlations[c] = min(1, simd.Dot(fValues, gValues)/float64(t.N-1))
	}
	return Solution{Terms: terms, Result: result}
}

// ccaView is one view in whitened coordinates. With TTᵀ the Gram matrix of the pivots, a point has
// the features φ(x) = T⁻¹k(pivots, x). With LLᵀ their scatter plus λI, it has the whitened
// features L⁻¹(φ(x) − mean).
type ccaView struct {
	pivots   []int
	diagonal []float64 // of the pivots' Gram matrix
	T, L     *linalg.Sym
	mean     []float64
	W        linalg.Matrix // the whitened features of the training rows, one a row
}

func (o CCA) whitenView(t *Training, which int, poll linalg.Poll) ccaView {
	points := t.Points.View(which)
	diagonal := points.Diagonal()
	factor := rkhs.Factorize(t.name, points, seq.UpTo(t.N), progress.Part(poll, 0, 0.6))
	if len(factor.Pivots) == 0 {
		failNoSpread(points.Kernel, which)
	}
	v := ccaView{pivots: factor.Pivots, diagonal: seq.Pick(diagonal, factor.Pivots), T: factor.Triangle()}
	for _, feature := range linalg.Rows(factor.Factor) {
		mean := simd.Sum(feature) / float64(t.N)
		floats.AddConst(-mean, feature)
		v.mean = append(v.mean, mean)
	}
	v.L = linalg.Outer(factor.Factor, progress.Part(poll, 0.6, 0.7))
	if worstError*simd.Sum(v.L.Diagonal()) <= kernel.CentringNoise*simd.Sum(diagonal) {
		failNoSpread(points.Kernel, which)
	}

	// Large kernel values can hide directions that so small a penalty would let the model use.
	lost := max(num.MaxAbs(factor.Residual), num.Epsilon*num.MaxAbs(diagonal))
	hidesDirections := !points.Kernel.IsBounded() && lost > worstError*o.Lambda
	v.L.AddDiagonal(o.Lambda)
	if hidesDirections || !factorDefinite(v.L, progress.Part(poll, 0.7, 0.8)) {
		failIllConditioned("CCA")
	}
	v.W = linalg.Transpose(factor.Factor)
	v.L.SolveRows(v.W, progress.Part(poll, 0.8, 1))
	return v
}

func failNoSpread(k *kernel.Kernel, view int) {
	fail.Now("CCA's %s view does not vary under %s, or by little more than rounding; give points that differ, or "+
		"scale the features with Preprocess", [2]string{"first", "second"}[view], k.Name())
}

// coordinates returns those of the training rows along a direction.
func (v ccaView) coordinates(direction []float64) []float64 {
	values := make([]float64, v.W.Rows)
	for i := range values {
		values[i] = simd.Dot(linalg.Row(v.W, i), direction)
	}
	return values
}

// term returns sign times the coordinate along a direction, scaled to variance 1, with its
// values at the training rows.
func (v ccaView) term(direction []float64, sign float64) (f kernel.Term, values []float64) {
	values = v.coordinates(direction)
	scale := sign * math.Sqrt(float64(len(values)-1)) / floats.Norm(values, 2)
	floats.Scale(scale, values)

	coef := num.Scaled(scale, direction)
	v.L.Backward(coef) // now the weights of φ
	bias := -simd.Dot(coef, v.mean)
	v.T.Backward(coef) // now those of k(pivots, ·)
	if !(roundingError(v.diagonal, coef) <= worstError) {
		failIllConditioned("CCA")
	}
	return kernel.SparseTerm(v.pivots, coef, bias), values
}

// CCAResult is the Result of CCA.
type CCAResult struct {
	Correlations []float64 // of each component's two coordinates, over the training rows
}

// Kind implements Result.
func (*CCAResult) Kind() string { return "CCA" }

// Summary implements Result.
func (r *CCAResult) Summary(*Model) [][]string {
	return [][]string{
		{"components", strconv.Itoa(len(r.Correlations))},
		{"first correlation", words.Number(r.Correlations[0])},
	}
}

// Consistent implements Result.
func (r *CCAResult) Consistent(m *Model) bool {
	return m.Basis.Kernel.IsTensor() && len(m.Terms) == 2*len(r.Correlations) && m.Shifted == nil
}

// Transform returns the coordinates of points of the first (0) or second (1) view.
func (r *CCAResult) Transform(m *Model, view int, X sample.Sample) []sample.Vec {
	n := len(r.Correlations)
	terms := m.Terms[view*n:][:n]
	oneView := Model{Solution: Solution{Terms: terms}, predictor: predictor{basis: m.Basis.View(view), terms: terms}}
	return oneView.Outputs(X)
}
