package kml

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

var ridgeMethod = method{
	name: "Ridge", model: modelRidge, regularizer: "λ", fit: fitRidge,
	checkRegularizer: requireLambda, shiftInvariant: true, usesFeatures: true,
}

func fitRidge(t *training) state {
	if t.Sketched {
		return landmarkRidge(t)
	}
	dual := solveDualRidge(t, t.poll)
	if x := t.explicitIfBetter(dual.err); x != nil {
		return solvePrimalRidge(t, x).state
	}
	return state{Terms: []term{dual.f}}
}

// explicitIfBetter judges a solution on the Gram matrix by its error. It returns nil
// to accept it, or the features on which to start again. It fails if neither will do.
func (t *training) explicitIfBetter(err float64) *explicit {
	if err <= goodError {
		return nil
	}
	x := t.explicit()
	if x == nil && !(err <= worstError) {
		failIllConditioned(t.method.name)
	}
	return x
}

// centredTargets returns the targets' weighted mean, and the targets less that.
func (t *training) centredTargets() (mean float64, centred []float64) {
	mean, centred = stat.Mean(t.targets, t.weights), slices.Clone(t.targets)
	floats.AddConst(-mean, centred)
	return mean, centred
}

// dualRidge is the solution of Aα + b1 = t and 1ᵀα = 0, for A = K + λW⁻¹.
type dualRidge struct {
	f   term
	L   *linalg.Sym // A's Cholesky factor
	u   []float64   // A⁻¹1
	err float64     // see solveError; +Inf if A is singular
}

func solveDualRidge(t *training, poll linalg.Poll) dualRidge {
	L := t.psdGram(1, "use Landmarks(m)", part(poll, 0, 0.1))
	ridge := make([]float64, t.n)
	for i, w := range t.weights {
		ridge[i] = t.Regularizer / w
		L.Row(i)[i] += ridge[i]
	}
	if !factorDefinite(L, part(poll, 0.1, 1)) {
		return dualRidge{err: math.Inf(1)}
	}
	mean, centred := t.centredTargets()
	sides := [][]float64{centred, repeat(1, t.n)}
	parallel.ForSized(len(sides), t.n*t.n, func(k int) { sides[k] = L.Solve(sides[k]) })
	α, u := sides[0], sides[1]
	b := simd.Sum(α) / simd.Sum(u)
	simd.Axpy(-b, u, α)
	err := t.solveError(term{Coef: α, Bias: b}, ridge, centred)
	return dualRidge{f: term{Coef: α, Bias: mean + b}, L: L, u: u, err: err}
}

// primalRidge is the solution of (ΦWΦᵀ + λI)θ = ΦWt, for centred features and targets.
type primalRidge struct {
	state
	L         *linalg.Sym // that matrix's Cholesky factor
	residuals []float64
}

// solvePrimalRidge loses nothing by forming ΦWΦᵀ: on principal axes it is all but diagonal.
func solvePrimalRidge(t *training, x *explicit) primalRidge {
	λ := t.Regularizer
	x.requireAccurate("Ridge", λ)
	r := primalRidge{L: x.scatter(t.weights)}
	r.L.AddDiagonal(λ)
	if !factorDefinite(r.L, x.poll) {
		failIllConditioned("Ridge")
	}
	mean, centred := t.centredTargets()
	weightedTargets := floats.MulTo(make([]float64, t.n), t.weights, centred)
	θ := linalg.AsRow(r.L.Solve(x.pull(linalg.AsRow(weightedTargets)).Data))
	r.residuals = floats.SubTo(centred, centred, x.values(θ, θ).Data)
	α := floats.MulTo(make([]float64, t.n), t.weights, r.residuals)
	floats.Scale(1/λ, α)
	x.addTerm(&r.state, θ.Data, α, mean)
	return r
}

func landmarkRidge(t *training) state {
	λ := t.Regularizer
	marks, x := t.landmarksFor(λ)
	if x != nil {
		return solvePrimalRidge(t, x).state
	}
	mean, centred := t.centredTargets()
	errorBound := marks.lateWhiteningError() / λ
	late := errorBound < 1e-3
	μ, L, pulled := marks.moments(centred, !late, part(t.poll, 0.05, 0.9))
	L.AddDiagonal(λ)
	if !factorDefinite(L, part(t.poll, 0.9, 0.95)) {
		failIllConditioned("Ridge")
	}
	θ := L.Solve(pulled)
	// Each round of refinement, on residuals that are computed afresh, multiplies
	// the error by errorBound at most.
	for left := errorBound; late && left > 1e-7; left *= errorBound {
		slope := marks.pullResiduals(θ, μ, centred)
		simd.Axpy(-λ, θ, slope)
		floats.Add(θ, L.Solve(slope))
	}
	marks.requireEvaluable(θ, maxAbs(centred))
	return state{Terms: []term{marks.term(θ, mean-simd.Dot(θ, μ))}}
}

func (r recipe) leaveOneOut(X sample, targets []float64) (predictions []float64) {
	r.check()
	if r.opt.Sketched {
		failf("LeaveOneOut has no closed form with Landmarks; use CrossValidate")
	}
	r.watch.run("Leave-one-out", func(poll linalg.Poll) {
		t := r.start(X, targets, poll)
		requireAtLeast("the number of rows for LeaveOneOut", t.n, 2)
		requireMemory("LeaveOneOut on "+count(t.n, "point"), 3*linalg.SymBytes(t.n), "use CrossValidate")
		s, residuals := leftOutResiduals(t)
		// A row of weight 0 is left out of the whole model already.
		predictions = linalg.Row(t.finish(s).predictor.values(X, part(poll, 1, 1)), 0)
		for k, i := range t.origin {
			predictions[i] = t.targets[k] - residuals[k]
		}
	})
	return predictions
}

// leftOutResiduals returns the fit to all rows, and each row's residual under the
// fit to the others.
func leftOutResiduals(t *training) (state, []float64) {
	residuals := make([]float64, t.n)
	dual := solveDualRidge(t, part(t.poll, 0, 0.5))
	if finite(dual.err) {
		total, diagonal := simd.Sum(dual.u), t.diagonal()
		condition := 0.0
		for i, row := range linalg.Rows(dual.L.InverseRoot(part(t.poll, 0.5, 1))) {
			inverse := simd.Dot(row, row) // A⁻¹[i, i]
			residuals[i] = dual.f.Coef[i] / (inverse - dual.u[i]*dual.u[i]/total)
			condition = max(condition, inverse*diagonal[i])
		}
		dual.err = max(dual.err, epsilon*condition) // the error in A⁻¹ counts too
	}
	x := t.explicitIfBetter(dual.err)
	if x == nil {
		return state{Terms: []term{dual.f}}, residuals
	}

	// Leaving a row out divides its residual by 1 − its leverage.
	primal := solvePrimalRidge(t, x)
	whitened := linalg.Transpose(x.Φ)
	primal.L.SolveRows(whitened, x.poll)
	total := floats.Sum(t.weights)
	for i, φ := range linalg.Rows(whitened) {
		rest := 1 - t.weights[i]*(simd.Dot(φ, φ)+1/total)
		if rest*worstError < x.relativeError(t.Regularizer)+64*epsilon {
			failIllConditioned("LeaveOneOut")
		}
		residuals[i] = primal.residuals[i] / rest
	}
	return primal.state, residuals
}
