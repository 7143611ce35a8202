package learn

import (
	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// space is where KLR looks for its functions. Each has coordinates θ, which are one row of a matrix.
// The inner product of two functions is θᵀGθ′, for the space's metric G.
type space interface {
	// timesMetric returns θG.
	timesMetric(θ linalg.Matrix) linalg.Matrix
	// apply returns each function at the training rows, given θ and θG.
	apply(θ, θG linalg.Matrix) linalg.Matrix
	// applyTranspose returns the coordinates of Σ rᵢ k(xᵢ, ·), for each row of r.
	applyTranspose(r linalg.Matrix) linalg.Matrix
	// inverse returns the inverse, or an estimate of it, of the Hessian of
	// ½·ridge·‖f‖² + ½ Σ wᵢ(f(xᵢ) + b)². It is nil if that cannot be factored.
	inverse(w []float64, ridge float64) inverseHessian
	// noise estimates the rounding error in the inner product of θ with itself.
	noise(θ linalg.Matrix) float64
}

// inverseHessian turns the gradient in one function and its bias into a step.
type inverseHessian func(θ, θG []float64, bias float64) (step []float64, biasStep float64)

// tinyCurvature stands in for a bias's curvature when every probability has reached 0 or 1.
const tinyCurvature = 0x1p-500

// gramSpace is the span of all the training rows. θ is their coefficients, and the metric is K.
// If K is singular, many θ stand for one function, and inner products cancel.
type gramSpace struct {
	K        *linalg.Sym
	diagonal []float64
	poll     linalg.Poll
}

func (s gramSpace) timesMetric(θ linalg.Matrix) linalg.Matrix    { return s.K.Mul(θ) }
func (s gramSpace) apply(_, θK linalg.Matrix) linalg.Matrix      { return θK }
func (s gramSpace) applyTranspose(r linalg.Matrix) linalg.Matrix { return r }

func (s gramSpace) noise(θ linalg.Matrix) float64 {
	total := 0.0
	for _, row := range linalg.Rows(θ) {
		for i, v := range row {
			total += v * v * s.diagonal[i]
		}
	}
	return num.Epsilon * total
}

// inverse uses Woodbury's identity. With S = √W and B = ridge·I + SKS, the step is
// (θ − Sv)/ridge for v = B⁻¹S(Kθ + ridge·b), where the bias's step b makes the
// entries of Sv add up to the bias's gradient.
func (s gramSpace) inverse(w []float64, ridge float64) inverseHessian {
	roots := num.SquareRoots(w)
	B := s.K.ScaledBy(roots)
	B.AddDiagonal(ridge)
	err := linalg.Cholesky(B, s.poll)
	if err != nil {
		return nil
	}
	perBias := B.Solve(roots)
	floats.Scale(ridge, perBias)
	curvature := max(simd.Dot(roots, perBias), tinyCurvature)
	return func(θ, θK []float64, bias float64) ([]float64, float64) {
		v := B.Solve(num.Products(roots, θK))
		b := (bias - simd.Dot(roots, v)) / curvature
		simd.Axpy(b, perBias, v)
		for i := range v {
			v[i] = (θ[i] - roots[i]*v[i]) / ridge
		}
		return v, b
	}
}

// orthonormal is the part of a space whose metric is the identity.
type orthonormal struct{}

func (orthonormal) timesMetric(θ linalg.Matrix) linalg.Matrix { return θ }
func (orthonormal) noise(linalg.Matrix) float64               { return 0 }

// blockInverse inverts the Hessian's block for a function, which is scatter + ridge·I, apart
// from its entry for the bias. It overwrites scatter.
func blockInverse(scatter *linalg.Sym, w []float64, ridge float64, poll linalg.Poll) inverseHessian {
	scatter.AddDiagonal(ridge)
	err := linalg.Cholesky(scatter, poll)
	if err != nil {
		return nil
	}
	curvature := max(simd.Sum(w), tinyCurvature)
	return func(θ, _ []float64, bias float64) ([]float64, float64) {
		return scatter.Solve(θ), bias / curvature
	}
}

// featureSpace is a space in which each training row's features are at hand.
type featureSpace struct {
	orthonormal
	Φ    linalg.Matrix // one column a training row
	poll linalg.Poll
}

// A blocked product would pack all of Φ for one function, so that goes row by row.

func (s featureSpace) apply(θ, _ linalg.Matrix) linalg.Matrix {
	if θ.Rows > 1 {
		return linalg.Mul(θ, s.Φ, false)
	}
	values := make([]float64, s.Φ.Cols)
	linalg.AddRows(values, linalg.Rows(s.Φ), linalg.Row(θ, 0))
	return linalg.AsRow(values)
}

func (s featureSpace) applyTranspose(r linalg.Matrix) linalg.Matrix {
	if r.Rows > 1 {
		return linalg.Mul(r, s.Φ, true)
	}
	θ := make([]float64, s.Φ.Rows)
	for j := range θ {
		θ[j] = simd.Dot(linalg.Row(s.Φ, j), linalg.Row(r, 0))
	}
	return linalg.AsRow(θ)
}

func (s featureSpace) inverse(w []float64, ridge float64) inverseHessian {
	return blockInverse(s.scatter(w), w, ridge, s.poll)
}

// scatter returns Σ wᵢφᵢφᵢᵀ.
func (s featureSpace) scatter(w []float64) *linalg.Sym {
	roots := num.SquareRoots(w)
	const width = 760 // of a block of columns, which stays in the cache
	S := linalg.NewSym(s.Φ.Rows)
	buffer := linalg.NewMatrix(s.Φ.Rows, min(width, s.Φ.Cols))
	for from := 0; from < s.Φ.Cols; from += width {
		to := min(from+width, s.Φ.Cols)
		scaled := linalg.View(buffer, 0, 0, s.Φ.Rows, to-from)
		for j := range s.Φ.Rows {
			floats.MulTo(linalg.Row(scaled, j), linalg.Row(s.Φ, j)[from:to], roots[from:to])
		}
		S.AddOuter(1, scaled, s.poll)
	}
	return S
}
