package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Ridge is kernel ridge regression with a free bias. It minimises λ‖f‖² + Σ wᵢ(tᵢ − f(xᵢ) − b)².
type Ridge struct {
	Lambda    float64
	Landmarks Landmarks
}

// Traits implements Method.
func (o Ridge) Traits() Traits { return o.Landmarks.traits("Ridge", o.Regularizer().String()) }

// Regularizer implements Regularized.
func (o Ridge) Regularizer() Regularizer { return Regularizer{Symbol: "λ", Value: o.Lambda} }

// WithRegularizer implements Regularized.
func (o Ridge) WithRegularizer(λ float64) Method {
	o.Lambda = λ
	return o
}

// Check implements Method.
func (o Ridge) Check() {
	require.Positive("λ", o.Lambda)
	o.Landmarks.check()
}

// RidgeResult is the Result of Ridge, whose models are only their term.
type RidgeResult struct{}

// Kind implements Result.
func (*RidgeResult) Kind() string { return "Ridge" }

// Summary implements Result.
func (*RidgeResult) Summary(*Model) [][]string { return nil }

// Consistent implements Result.
func (*RidgeResult) Consistent(m *Model) bool { return m.isOneFunction() }

func ridgeSolution(f kernel.Term) Solution {
	return Solution{Terms: []kernel.Term{f}, Result: &RidgeResult{}}
}

// Fit solves the dual problem, and turns to the primal if that is not accurate enough.
func (o Ridge) Fit(t *Training) Solution {
	if o.Landmarks.Use {
		return o.fitLandmarks(t)
	}
	dual := o.solveDual(t, t.Poll)
	x := t.explicitIfBetter(dual.err)
	if x != nil {
		return o.solvePrimal(t, x).Solution
	}
	return ridgeSolution(dual.f)
}

// explicitIfBetter judges a solution on the Gram matrix by its error. It returns nil
// to accept it, or the features on which to start again. It fails if neither will do.
func (t *Training) explicitIfBetter(err float64) *explicit {
	if err <= goodError {
		return nil
	}
	x := t.explicit(Landmarks{})
	if x == nil && !(err <= worstError) {
		failIllConditioned(t.name)
	}
	return x
}

// dualRidge is the solution of Aα + b1 = t and 1ᵀα = 0, for A = K + λW⁻¹.
type dualRidge struct {
	f   kernel.Term
	L   *linalg.Sym // A's Cholesky factor
	u   []float64   // A⁻¹1
	err float64     // see solveError; +Inf if A is singular
}

func (o Ridge) solveDual(t *Training, poll linalg.Poll) dualRidge {
	L := t.Gram(1, "use Landmarks(m)", progress.Part(poll, 0, 0.1))
	ridge := make([]float64, t.N)
	for i, w := range t.Weights {
		ridge[i] = o.Lambda / w
		L.Row(i)[i] += ridge[i]
	}
	if !factorDefinite(L, progress.Part(poll, 0.1, 1)) {
		return dualRidge{err: math.Inf(1)}
	}
	mean, centred := t.centredTargets()
	sides := [][]float64{centred, num.Repeat(1, t.N)}
	parallel.ForSized(len(sides), t.N*t.N, func(k int) { sides[k] = L.Solve(sides[k]) })
	α, u := sides[0], sides[1]
	b := simd.Sum(α) / simd.Sum(u)
	simd.Axpy(-b, u, α)
	err := t.solveError(kernel.Term{Coef: α, Bias: b}, ridge, centred)
	return dualRidge{f: kernel.Term{Coef: α, Bias: mean + b}, L: L, u: u, err: err}
}

// primalRidge is the solution of (ΦWΦᵀ + λI)θ = ΦWt, for centred features and targets.
type primalRidge struct {
	Solution
	L         *linalg.Sym // that matrix's Cholesky factor
	residuals []float64
}

// solvePrimal loses nothing by forming ΦWΦᵀ: on principal axes it is all but diagonal.
func (o Ridge) solvePrimal(t *Training, x *explicit) primalRidge {
	x.requireAccurate("Ridge", o.Lambda)
	r := primalRidge{Solution: Solution{Result: &RidgeResult{}}, L: x.scatter(t.Weights)}
	r.L.AddDiagonal(o.Lambda)
	if !factorDefinite(r.L, x.poll) {
		failIllConditioned("Ridge")
	}
	mean, centred := t.centredTargets()
	side := x.applyTranspose(linalg.AsRow(num.Products(t.Weights, centred)))
	θ := linalg.AsRow(r.L.Solve(side.Data))
	r.residuals = floats.SubTo(centred, centred, x.apply(θ, θ).Data)
	α := num.Products(t.Weights, r.residuals) // at the minimum, λαᵢ = wᵢrᵢ
	floats.Scale(1/o.Lambda, α)
	x.addTerm(&r.Solution, θ.Data, α, mean)
	return r
}

// fitLandmarks solves the primal problem on the Nyström features.
func (o Ridge) fitLandmarks(t *Training) Solution {
	λ := o.Lambda
	span, x := t.landmarkSpace(o.Landmarks, λ)
	if x != nil {
		return o.solvePrimal(t, x).Solution
	}
	mean, centred := t.centredTargets()
	errorBound := span.lateWhiteningError() / λ
	late := errorBound < 1e-3
	sums := span.moments(centred, late, t.Part(0.05, 0.9))
	L := sums.scatter
	L.AddDiagonal(λ)
	if !factorDefinite(L, t.Part(0.9, 0.95)) {
		failIllConditioned("Ridge")
	}
	θ := L.Solve(sums.cross)
	// Each round of iterative refinement, on residuals that are computed afresh, multiplies
	// the error by errorBound at most.
	for left := errorBound; late && left > 1e-7; left *= errorBound {
		descent := span.residualSum(θ, sums.mean, centred)
		simd.Axpy(-λ, θ, descent)
		floats.Add(θ, L.Solve(descent))
	}
	span.requireEvaluable(θ, num.MaxAbs(centred))
	return ridgeSolution(span.term(θ, mean-simd.Dot(θ, sums.mean)))
}
