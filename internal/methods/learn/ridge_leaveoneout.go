package learn

import (
	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// LeaveOneOut returns each row's prediction by the model of all the other rows, in closed form.
func (o Ridge) LeaveOneOut(setup Setup, X sample.Sample, targets []float64) (predictions []float64) {
	l := setup.With(o)
	l.RequireValid()
	if o.Landmarks.Use {
		fail.Now("LeaveOneOut has no closed form with Landmarks; use CrossValidate")
	}
	l.Watcher.Run("Leave-one-out", func(poll linalg.Poll) {
		t := l.newTraining(X, targets, poll)
		require.AtLeast("the number of rows for LeaveOneOut", t.N, 2)
		solution, residuals := o.leftOutResiduals(t)
		// A row of weight 0 is left out of the whole model already.
		predictions = t.finish(solution).output(X, t.Part(1, 1))
		for k, i := range t.rows {
			predictions[i] = t.Targets[k] - residuals[k]
		}
	})
	return predictions
}

// leftOutResiduals returns the fit to all rows, and each row's residual under the fit to the others.
func (o Ridge) leftOutResiduals(t *Training) (Solution, []float64) {
	if t.isTall() {
		return o.leftOutOnFeatures(t, t.explicit(Landmarks{}))
	}
	require.Memory("LeaveOneOut on "+words.Count(t.N, "point"), 3*linalg.SymBytes(t.N), "use CrossValidate")
	residuals := make([]float64, t.N)
	dual := o.solveDual(t, t.Part(0, 0.5))
	if num.Finite(dual.err) {
		// The residual is αᵢ over entry (i, i) of the inverse of the whole system, bias and all
		// (Cawley and Talbot, 2004).
		total := simd.Sum(dual.u)
		diagonal := t.Points.Diagonal()
		condition := 0.0
		for i, row := range linalg.Rows(dual.L.InverseRoot(t.Part(0.5, 1))) {
			inverse := simd.Dot(row, row) // A⁻¹[i, i]
			residuals[i] = dual.terms[0].Coef[i] / (inverse - dual.u[i]*dual.u[i]/total)
			condition = max(condition, inverse*diagonal[i])
		}
		dual.err = max(dual.err, num.Epsilon*condition) // the error in A⁻¹ counts too
	}
	x := t.explicitIfBetter(dual.err)
	if x == nil {
		return ridgeSolution(t, dual.terms), residuals
	}
	return o.leftOutOnFeatures(t, x)
}

// leftOutOnFeatures is leftOutResiduals in the primal. Leaving a row out divides its residual by 1 − its leverage.
func (o Ridge) leftOutOnFeatures(t *Training, x *explicit) (Solution, []float64) {
	residuals := make([]float64, t.N)
	primal := o.solvePrimal(t, x)
	whitened := linalg.Transpose(x.Φ)
	primal.L.SolveRows(whitened, x.poll)
	total := floats.Sum(t.Weights)
	for i, φ := range linalg.Rows(whitened) {
		rest := 1 - t.Weights[i]*(simd.Dot(φ, φ)+1/total)
		if rest*worstError < x.relativeError(o.Lambda)+64*num.Epsilon {
			failIllConditioned("LeaveOneOut")
		}
		residuals[i] = primal.residuals[0][i] / rest
	}
	return primal.Solution, residuals
}
