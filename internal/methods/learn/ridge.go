package learn

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Ridge is kernel ridge regression with a free bias. It minimises λ‖f‖² + Σ wᵢ(tᵢ − f(xᵢ) − b)².
// Several targets share one factorisation, and each gets a term.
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

// MultiRidgeResult is the Result of Ridge for several targets.
type MultiRidgeResult struct{}

// Kind implements Result.
func (*MultiRidgeResult) Kind() string { return "MultiRidge" }

// Summary implements Result.
func (*MultiRidgeResult) Summary(m *Model) [][]string {
	return [][]string{{"targets", strconv.Itoa(len(m.Terms))}}
}

// Consistent implements Result.
func (*MultiRidgeResult) Consistent(m *Model) bool { return len(m.Classes) == 0 }

func ridgeSolution(t *Training, terms []kernel.Term) Solution {
	if t.Many != nil {
		return Solution{Terms: terms, Result: &MultiRidgeResult{}}
	}
	return Solution{Terms: terms, Result: &RidgeResult{}}
}

// Fit solves the dual problem, and turns to the primal if that is not accurate enough, or is much the smaller.
func (o Ridge) Fit(t *Training) Solution {
	if o.Landmarks.Use {
		return o.fitLandmarks(t)
	}
	if t.isTall() {
		return o.solvePrimal(t, t.explicit(Landmarks{})).Solution
	}
	if sparse := t.sparseSpace(); sparse != nil {
		terms := o.solveSparse(t, sparse)
		if terms != nil {
			return ridgeSolution(t, terms)
		}
	}
	dual := o.solveDual(t, t.Poll)
	x := t.explicitIfBetter(dual.err)
	if x != nil {
		return o.solvePrimal(t, x).Solution
	}
	return ridgeSolution(t, dual.terms)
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
	terms []kernel.Term
	L     *linalg.Sym // A's Cholesky factor
	u     []float64   // A⁻¹1
	err   float64     // see solveError; +Inf if A is singular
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
	means, centred := t.centredTargets()
	solutions := solveEach(L, append(centred, num.Repeat(1, t.N)))
	dual := dualRidge{L: L, u: solutions[len(means)]}
	for c, mean := range means {
		α := solutions[c]
		b := simd.Sum(α) / simd.Sum(dual.u)
		simd.Axpy(-b, dual.u, α)
		dual.err = max(dual.err, t.solveError(kernel.Term{Coef: α, Bias: b}, ridge, centred[c]))
		dual.terms = append(dual.terms, kernel.Term{Coef: α, Bias: mean + b})
	}
	return dual
}

// primalRidge is the solution of (ΦWΦᵀ + λI)θ = ΦWt, for centred features and targets.
type primalRidge struct {
	Solution
	L         *linalg.Sym // that matrix's Cholesky factor
	residuals [][]float64 // of each target
}

// solvePrimal loses nothing by forming ΦWΦᵀ: on principal axes it is all but diagonal.
func (o Ridge) solvePrimal(t *Training, x *explicit) primalRidge {
	x.requireAccurate("Ridge", o.Lambda)
	r := primalRidge{Solution: ridgeSolution(t, nil), L: x.scatter(t.Weights)}
	r.L.AddDiagonal(o.Lambda)
	if !factorDefinite(r.L, x.poll) {
		failIllConditioned("Ridge")
	}
	means, centred := t.centredTargets()
	for c, targets := range centred {
		side := x.applyTranspose(linalg.AsRow(num.Products(t.Weights, targets)))
		θ := linalg.AsRow(r.L.Solve(side.Data))
		residuals := floats.SubTo(targets, targets, x.apply(θ, θ).Data)
		α := num.Products(t.Weights, residuals) // at the minimum, λαᵢ = wᵢrᵢ
		floats.Scale(1/o.Lambda, α)
		x.addTerm(&r.Solution, θ.Data, α, means[c])
		r.residuals = append(r.residuals, residuals)
	}
	return r
}

// fitLandmarks solves the primal problem on the Nyström features.
func (o Ridge) fitLandmarks(t *Training) Solution {
	λ := o.Lambda
	span, x := t.landmarkSpace(o.Landmarks, λ)
	if x != nil {
		return o.solvePrimal(t, x).Solution
	}
	means, centred := t.centredTargets()
	errorBound := span.lateWhiteningError() / λ
	late := errorBound < 1e-3
	sums := span.moments(centred, late, t.Part(0.05, 0.9))
	L := sums.scatter
	L.AddDiagonal(λ)
	if !factorDefinite(L, t.Part(0.9, 0.95)) {
		failIllConditioned("Ridge")
	}
	var terms []kernel.Term
	for c, θ := range solveEach(L, sums.cross) {
		// Each round of iterative refinement, on residuals that are computed afresh, multiplies
		// the error by errorBound at most.
		for left := errorBound; late && left > 1e-7; left *= errorBound {
			descent := span.residualSum(θ, sums.mean, centred[c])
			simd.Axpy(-λ, θ, descent)
			floats.Add(θ, L.Solve(descent))
		}
		span.requireEvaluable(θ, num.MaxAbs(centred[c]))
		terms = append(terms, span.term(θ, means[c]-simd.Dot(θ, sums.mean)))
	}
	return ridgeSolution(t, terms)
}
