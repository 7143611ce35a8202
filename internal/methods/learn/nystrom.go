package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/rkhs"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Landmarks is the option that restricts a model to the span of some training rows, drawn at
// random (Nyström's method).
type Landmarks struct {
	Use   bool
	Count int
	Seed  int64
}

func (l Landmarks) check() {
	if l.Use {
		require.AtLeast("Landmarks", l.Count, 1)
	}
}

// traits returns those of a method with a free bias, which may use landmarks and explicit features.
func (l Landmarks) traits(name, setting string) Traits {
	return Traits{
		Name:           name,
		Setting:        setting,
		ShiftInvariant: !l.Use, // a shift would change the landmarks' span
		UsesFeatures:   true,
		NoTable:        l.Use,
	}
}

// draw returns the landmarks among n rows.
func (l Landmarks) draw(n int) []int { return num.NewRand(l.Seed).Perm(n)[:min(l.Count, n)] }

// nystrom is the span of the landmarks. With LLᵀ their Gram matrix, the whitened
// features φ(x) = L⁻¹k(landmarks, x) are orthonormal coordinates of that span.
// No method holds the features of more than a block of rows.
type nystrom struct {
	orthonormal
	t     *Training
	rows  []int
	basis kernel.Prepared
	L     *linalg.Sym

	// lost is the squared length of the directions that rounding hides or distorts,
	// where a landmark is dropped or nearly so. It is 0 if none is.
	lost float64
}

// nystrom draws the landmarks, and drops those that the others already span.
func (t *Training) nystrom(landmarks Landmarks) *nystrom {
	drawn := landmarks.draw(t.N)
	factor := rkhs.Factorize(t.name, t.Points, drawn, t.Part(0, 0.05))
	if len(factor.Pivots) == 0 {
		fail.Now("the kernel %s is 0 on every landmark; use more landmarks or another kernel", t.kernel.Name())
	}
	s := &nystrom{t: t, rows: seq.Pick(drawn, factor.Pivots), L: factor.Triangle()}
	s.basis = t.Points.Kernel.Prepare(t.X.Pick(s.rows))
	rounding := num.Epsilon * num.MaxAbs(s.basis.Diagonal())
	if len(s.rows) < len(drawn) || num.Square(floats.Min(s.L.Diagonal())) < 1e5*rounding {
		s.lost = max(num.MaxAbs(factor.Residual), rounding)
	}
	return s
}

// landmarkSpace returns the span in which to fit a model with the penalty λ: either the
// landmarks' or, where their Gram matrix would not do, a linear kernel's explicit features.
func (t *Training) landmarkSpace(landmarks Landmarks, λ float64) (*nystrom, *explicit) {
	if t.hasFaintFeature() {
		return nil, t.explicit(landmarks)
	}
	s := t.nystrom(landmarks)
	// Large kernel values can hide directions that the penalty would let the model use. A
	// bounded kernel has none: there the landmarks that are kept are simply the approximation.
	if t.kernel.IsBounded() || s.lost*floats.Max(t.Weights) <= worstError*λ {
		return s, nil
	}
	x := t.explicit(landmarks)
	if x == nil {
		t.Points.Diagonal() // fails if a value overflows, which is the plainer fault
		failIllConditioned(t.name)
	}
	return nil, x
}

// requireEvaluable fails if the coefficients of ⟨θ, φ(·)⟩ cancel so much that its
// values, which should have the given size, are lost in rounding.
func (s *nystrom) requireEvaluable(θ []float64, size float64) {
	if !(roundingError(s.basis.Diagonal(), s.coefficients(θ)) <= worstError*size) {
		failIllConditioned(s.t.name)
	}
}

// coefficients returns the α with Σ αⱼ k(landmarkⱼ, ·) = ⟨θ, φ(·)⟩.
func (s *nystrom) coefficients(θ []float64) []float64 {
	α := slices.Clone(θ)
	s.L.Backward(α)
	return α
}

// term returns ⟨θ, φ(·)⟩ + bias over the training rows.
func (s *nystrom) term(θ []float64, bias float64) kernel.Term {
	return kernel.SparseTerm(s.rows, s.coefficients(θ), bias)
}

// gradientByCoefficients turns a gradient by θ into one by the coefficients, in the order of the training rows.
func (s *nystrom) gradientByCoefficients(byθ []float64) []float64 {
	out := make([]float64, len(byθ))
	for k, j := range seq.Argsort(s.rows) {
		out[k] = simd.Dot(s.L.Row(j), byθ)
	}
	return out
}

func (s *nystrom) apply(θ, _ linalg.Matrix) linalg.Matrix {
	terms := make([]kernel.Term, θ.Rows)
	for c := range terms {
		terms[c].Coef = s.coefficients(linalg.Row(θ, c))
	}
	return s.basis.Values(terms, s.t.Points, s.t.cancelOnly())
}

func (s *nystrom) applyTranspose(r linalg.Matrix) linalg.Matrix {
	terms := make([]kernel.Term, r.Rows)
	for c := range terms {
		terms[c].Coef = linalg.Row(r, c)
	}
	θ := s.t.Points.Values(terms, s.basis, s.t.cancelOnly())
	for _, row := range linalg.Rows(θ) {
		s.L.Forward(row)
	}
	return θ
}

// inverse estimates the Hessian from rows that are drawn in proportion to their weights.
func (s *nystrom) inverse(w []float64, ridge float64) inverseHessian {
	rows, weights := systematicSample(w, 8*s.L.N)
	H := linalg.NewSym(s.L.N)
	s.eachBlock(rows, true, s.t.cancelOnly(), func(at int, Φ linalg.Matrix) {
		s.addScatter(H, Φ, nil, num.SquareRoots(weights[at:at+Φ.Cols]), func(int, []float64) {})
	})
	return blockInverse(H, w, ridge, s.t.cancelOnly())
}

// systematicSample returns about size rows, at even steps through the running total of w, with
// weights that have the same total. Where that would save less than half, it returns them all.
func systematicSample(w []float64, size int) (rows []int, weights []float64) {
	if len(w) <= 2*size {
		return seq.UpTo(len(w)), w
	}
	stride := simd.Sum(w) / float64(size)
	passed := 0.0
	for i, v := range w {
		hits := math.Floor((passed+v)/stride) - math.Floor(passed/stride)
		if hits > 0 {
			rows = append(rows, i)
			weights = append(weights, hits*stride)
		}
		passed += v
	}
	return rows, weights
}
