package kml

import (
	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// space is where KLR looks for each f, in coordinates θ, one row an f.
type space interface {
	// lower returns the rows whose dot products with others are inner products.
	lower(θ linalg.Matrix) linalg.Matrix
	// values returns each f at the training rows, given θ and its lowered form.
	values(θ, lowered linalg.Matrix) linalg.Matrix
	// pull returns the coordinates of Σ rᵢ k(xᵢ, ·), for each row of r.
	pull(r linalg.Matrix) linalg.Matrix
	// inverse returns the inverse, or an estimate of it, of the Hessian of
	// ½·ridge·‖f‖² + ½ Σ wᵢ(f(xᵢ) + b)². It is nil if that cannot be factored.
	inverse(w []float64, ridge float64) inverseHessian
	// noise estimates the rounding error in the inner product of θ with itself.
	noise(θ linalg.Matrix) float64
}

// inverseHessian turns the gradient in one f and its bias into a step.
type inverseHessian func(θ, lowered []float64, bias float64) (step []float64, biasStep float64)

// gramSpace is the span of all the training rows, and θ their coefficients. If K
// is singular, many θ stand for one f, and inner products cancel.
type gramSpace struct {
	K        *linalg.Sym
	diagonal []float64
	poll     linalg.Poll
}

func (s gramSpace) lower(θ linalg.Matrix) linalg.Matrix           { return s.K.Mul(θ) }
func (s gramSpace) values(_, lowered linalg.Matrix) linalg.Matrix { return lowered }
func (s gramSpace) pull(r linalg.Matrix) linalg.Matrix            { return r }

func (s gramSpace) noise(θ linalg.Matrix) (total float64) {
	for _, row := range linalg.Rows(θ) {
		for i, v := range row {
			total += v * v * s.diagonal[i]
		}
	}
	return epsilon * total
}

// inverse uses Woodbury's identity. With S = √W and B = ridge·I + SKS, the step is
// (θ − Sv)/ridge for v = B⁻¹S(Kθ + ridge·b), where the bias's step b makes the
// entries of Sv add up to the bias's gradient.
func (s gramSpace) inverse(w []float64, ridge float64) inverseHessian {
	root := squareRoots(w)
	B := weighted(s.K, root)
	B.AddDiagonal(ridge)
	if linalg.Cholesky(B, s.poll) != nil {
		return nil
	}
	perBias := B.Solve(root)
	floats.Scale(ridge, perBias)
	curvature := max(simd.Dot(root, perBias), tinyCurvature)
	return func(θ, lowered []float64, bias float64) ([]float64, float64) {
		v := B.Solve(floats.MulTo(make([]float64, len(θ)), root, lowered))
		b := (bias - simd.Dot(root, v)) / curvature
		simd.Axpy(b, perBias, v)
		for i := range v {
			v[i] = (θ[i] - root[i]*v[i]) / ridge
		}
		return v, b
	}
}

// tinyCurvature stands in for a bias's curvature when every probability has reached 0 or 1.
const tinyCurvature = 0x1p-500

// orthonormal is the part of a space whose coordinates are orthonormal.
type orthonormal struct{}

func (orthonormal) lower(θ linalg.Matrix) linalg.Matrix { return θ }
func (orthonormal) noise(linalg.Matrix) float64         { return 0 }

// blockInverse inverts the Hessian's block for f, which is scatter + ridge·I, apart
// from its entry for the bias. It overwrites scatter.
func blockInverse(scatter *linalg.Sym, w []float64, ridge float64, poll linalg.Poll) inverseHessian {
	scatter.AddDiagonal(ridge)
	if linalg.Cholesky(scatter, poll) != nil {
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

func (s featureSpace) values(θ, _ linalg.Matrix) linalg.Matrix { return linalg.Mul(θ, s.Φ, false) }
func (s featureSpace) pull(r linalg.Matrix) linalg.Matrix      { return linalg.Mul(r, s.Φ, true) }

func (s featureSpace) inverse(w []float64, ridge float64) inverseHessian {
	return blockInverse(s.scatter(w), w, ridge, s.poll)
}

// scatter returns Σ wᵢφᵢφᵢᵀ.
func (s featureSpace) scatter(w []float64) *linalg.Sym {
	scaled, roots := linalg.NewMatrix(s.Φ.Rows, s.Φ.Cols), squareRoots(w)
	for j, row := range linalg.Rows(scaled) {
		floats.MulTo(row, linalg.Row(s.Φ, j), roots)
	}
	return outer(scaled, s.poll)
}
