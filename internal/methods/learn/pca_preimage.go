package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// The coordinates y of a PCA stand for the point Ψ = μ + Σ y_c v_c of feature space, where μ is the
// training rows' mean and the v_c are the directions. That is a sum Σ γᵢφ(xᵢ) over the basis.
// Its pre-image is the z that minimises ‖φ(z) − Ψ‖.
//
// Both methods here give weighted means of the xᵢ, which commute with any scaling of the
// features. So they work in the user's units, and need nothing that a model's file lacks.

// Denoise returns the pre-image of each point's coordinates.
func (r *PCAResult) Denoise(m *Model, X sample.Sample) sample.Sample {
	requirePreImages(m)
	return r.PreImages(m, m.Outputs(X))
}

// PreImages returns a point for each row of coordinates.
func (*PCAResult) PreImages(m *Model, coordinates []sample.Vec) sample.Sample {
	requirePreImages(m)
	width := sample.Width(coordinates)
	if len(coordinates) > 0 && width != len(m.Terms) {
		fail.Now("each row has %s, but the model has %s; give rows like those of Transform",
			words.Count(width, "coordinate"), words.Count(len(m.Terms), "component"))
	}
	out := linalg.Rows(newOutputs(len(coordinates), len(m.Points.Dense()[0])))
	progress.Run("Finding pre-images", func(poll linalg.Poll) {
		s := newPreImager(m)
		prepare, solve := s.prepareLinear, s.linear
		if m.Basis.Kernel.IsGaussian() {
			prepare, solve = s.prepareGaussian, s.gaussian
		}
		prepare(progress.Part(poll, 0, 0.1))
		parallel.ForSized(len(out), m.Basis.Work(len(out)*m.Basis.N), func(i int) {
			poll(0.1 + 0.9*float64(i)/float64(len(out)))
			floats.AddTo(out[i], s.centre, solve(coordinates[i]))
			if !simd.Finite(out[i]) {
				fail.Now("the coordinates in row %d are so large that their pre-image overflows; scale them down", i)
			}
		})
	})
	return sample.Of(out)
}

func requirePreImages(m *Model) {
	k := m.Basis.Kernel
	if !sample.IsDense(m.Points.PointType()) {
		fail.Now("pre-images are dense vectors, but the model's points have the type %v; "+
			"use the training row whose coordinates are nearest", m.Points.PointType())
	}
	if !k.IsGaussian() && !k.IsDotProduct() {
		fail.Now("pre-images under %s are not known; use RBF, RBFGamma or Linear, "+
			"with any Scale, LengthScales or Preprocess", k.Name())
	}
	if k.IsDotProduct() && len(m.Support) < m.Rows {
		fail.Now("a linear PCA with Landmarks does not keep the training rows' mean, which pre-images need; " +
			"fit it without Landmarks")
	}
}

// preImager holds what the pre-images of one model share. Its methods measure points from centre.
type preImager struct {
	m          *Model
	centre     sample.Vec   // the mean of the basis points
	points     []sample.Vec // the basis points, less that
	directions [][]float64  // each direction's coefficients on the whole basis

	// These are for the Gaussian kernel.
	fill     kernel.Block
	mean     []float64   // the coefficients of μ
	overlaps [][]float64 // ⟨v_c, φ(xᵢ)⟩ for each direction, and then ⟨μ, φ(xᵢ)⟩
}

func newPreImager(m *Model) *preImager {
	n := m.Basis.N
	numbers := len(m.Points.Dense()[0]) + 3*len(m.Terms)
	require.Memory("finding pre-images", 8*float64(n)*float64(numbers), "use Landmarks(m) or fewer components")
	X := sample.Matrix(m.Points.Dense())
	s := &preImager{m: m, points: linalg.Rows(X)}
	s.centre = centreRows(X, num.Repeat(1, n))
	return s
}

// prepareLinear writes each direction as a sum of the centred rows, Σ yᵢxᵢ / Σ yᵢ², where yᵢ is
// row i's coordinate. The model's own coefficients may be for rows that are not centred.
func (s *preImager) prepareLinear(poll linalg.Poll) {
	p := s.m.predictor
	s.directions = linalg.Rows(p.basis.Values(p.terms, p.basis.Kernel.Prepare(s.m.Points), poll))
	for _, y := range s.directions {
		squares := simd.Dot(y, y)
		if squares > 0 {
			floats.Scale(1/squares, y)
		}
	}
}

// linear returns the exact pre-image Σ γᵢxᵢ, to which μ adds only the centre.
func (s *preImager) linear(y []float64) sample.Vec {
	γ := make([]float64, len(s.points))
	linalg.AddRows(γ, s.directions, y)
	z := make(sample.Vec, len(s.centre))
	linalg.AddRows(z, s.points, γ)
	return z
}

// prepareGaussian sets the directions, and the fields that only the Gaussian kernel needs.
func (s *preImager) prepareGaussian(poll linalg.Poll) {
	basis := s.m.Basis
	s.fill = basis.Bind(seq.UpTo(basis.N))
	var terms []kernel.Term
	for c := range s.m.Terms {
		α := s.m.Function(c).Coef
		s.directions = append(s.directions, α)
		terms = append(terms, kernel.Term{Coef: α})
	}
	s.mean = num.Repeat(1/float64(basis.N), basis.N)
	terms = append(terms, kernel.Term{Coef: s.mean})
	s.overlaps = linalg.Rows(basis.Values(terms, basis, poll))
	if len(s.m.Support) == s.m.Rows {
		return
	}

	// A model with landmarks knows μ only along its directions. In all others, the
	// landmarks' own mean stands in for it: take that, and move it to the coordinates 0.
	for c, α := range s.directions {
		coordinate := simd.Sum(s.overlaps[c])/float64(basis.N) + s.m.Terms[c].Bias
		simd.Axpy(-coordinate, α, s.mean)
		simd.Axpy(-coordinate, s.overlaps[c], s.overlaps[len(s.directions)])
	}
}

// guess is a candidate z for a pre-image. As ‖φ(z)‖ is constant, the best has the largest overlap.
type guess struct {
	z       sample.Vec
	weights []float64 // γᵢ k(z, xᵢ)
	overlap float64   // their sum, ⟨φ(z), Ψ⟩
}

// gaussian is the fixed-point iteration of Mika and others (1999),
//
//	z ← Σ γᵢ k(z, xᵢ) xᵢ / Σ γᵢ k(z, xᵢ).
//
// Some γᵢ are negative, so the plain iteration can diverge. This one starts from the basis
// point that is nearest to Ψ, and takes only steps that bring it nearer.
func (s *preImager) gaussian(y []float64) sample.Vec {
	const mostSteps = 1000
	γ := slices.Clone(s.mean)
	linalg.AddRows(γ, s.directions, y)
	overlaps := slices.Clone(s.overlaps[len(y)])
	linalg.AddRows(overlaps, s.overlaps[:len(y)], y)
	best := s.evaluate(s.points[floats.MaxIdx(overlaps)], γ)
	for range mostSteps {
		next, improved := s.step(best, γ)
		if !improved {
			break
		}
		best = next
	}
	return best.z
}

// step moves towards the iteration's next point. That is the way of the overlap's gradient,
// if the overlap is positive, so halving the step mends one that goes too far.
func (s *preImager) step(from guess, γ []float64) (next guess, improved bool) {
	const mostHalvings = 10
	if !(from.overlap > 0) {
		return from, false
	}
	z := make(sample.Vec, len(s.centre))
	linalg.AddRows(z, s.points, num.Scaled(1/from.overlap, from.weights))
	if !simd.Finite(z) {
		return from, false
	}
	for range mostHalvings {
		next = s.evaluate(z, γ)
		gain := next.overlap - from.overlap
		if math.Abs(gain) <= 1e-13*from.overlap {
			break // it has converged
		}
		if gain > 0 {
			return next, true
		}
		floats.Add(z, from.z)
		floats.Scale(0.5, z)
	}
	return from, false
}

func (s *preImager) evaluate(z sample.Vec, γ []float64) guess {
	point := floats.AddTo(make(sample.Vec, len(z)), s.centre, z)
	prepared := s.m.Basis.Kernel.Prepare(sample.Of([]sample.Vec{point}))
	weights := make([]float64, len(γ))
	s.fill(weights, len(γ), prepared, []int{0}, 0, len(γ))
	floats.Mul(weights, γ)
	return guess{z: z, weights: weights, overlap: simd.Sum(weights)}
}
