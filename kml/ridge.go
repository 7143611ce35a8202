package kml

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/linalg"
	"github.com/kernelbook/kernelbook/internal/parallel"
	"github.com/kernelbook/kernelbook/internal/simd"
)

var ridgeMethod = method{"Ridge", modelRidge, "λ", fitRidge}

// Ridge returns kernel ridge regression, which minimises
//
//	λ‖f‖² + Σ wᵢ(tᵢ − f(xᵢ) − b)².
//
// By default λ = 1. scikit-learn's KernelRidge calls λ alpha, and has no b.
func Ridge[T any](k Kernel[T]) RidgeLearner[T] {
	return RidgeLearner[T]{recipe{method: &ridgeMethod, kernel: k.kernel, opt: options{Regularizer: 1}}}
}

// RidgeLearner is made by [Ridge]. Each option returns a copy.
type RidgeLearner[T any] struct{ recipe }

func (l RidgeLearner[T]) plan(T, float64) recipe { return l.recipe }

// Lambda sets λ, the weight of the penalty.
func (l RidgeLearner[T]) Lambda(λ float64) RidgeLearner[T] {
	l.opt.Regularizer = λ
	return l
}

// Landmarks restricts the model to the span of m training rows drawn at random
// (Nyström's method). Time then grows linearly in the rows, and memory as m².
func (l RidgeLearner[T]) Landmarks(m int) RidgeLearner[T] {
	l.opt.Sketched, l.opt.Landmarks = true, m
	return l
}

// Seed sets the seed of the learner's random choices. The default is 0.
func (l RidgeLearner[T]) Seed(seed int64) RidgeLearner[T] {
	l.opt.Seed = seed
	return l
}

// Weights multiplies each row's loss by its weight. A row of weight 0 is left out.
func (l RidgeLearner[T]) Weights(w []float64) RidgeLearner[T] {
	l.opt.Weights = slices.Clone(w)
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l RidgeLearner[T]) Preprocess(s Scaler[T]) RidgeLearner[T] {
	l.opt.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l RidgeLearner[T]) Context(ctx context.Context) RidgeLearner[T] {
	l.watch.ctx = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l RidgeLearner[T]) Progress(report func(done float64)) RidgeLearner[T] {
	l.watch.progress = report
	return l
}

// Fit trains on the points X with the targets t.
func (l RidgeLearner[T]) Fit(X []T, t []float64) *RidgeModel[T] {
	return &RidgeModel[T]{newRegressor[T](l.fit(sample{X}, t))}
}

// LeaveOneOut returns each row's prediction by the model of all the other rows,
// in closed form, for about twice the cost of one fit. A scaling is learnt once,
// from all the rows. It panics if Fit would fail, and with Landmarks.
func (l RidgeLearner[T]) LeaveOneOut(X []T, t []float64) Vec { return l.leaveOneOut(sample{X}, t) }

// RidgeModel is a fitted [Ridge].
type RidgeModel[T any] struct{ regressor[T] }

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *RidgeModel[T]) UnmarshalBinary(data []byte) error { return m.restore(data, m.kind(), nil) }

func (*RidgeModel[T]) kind() string { return modelRidge }

func fitRidge(t *training) state {
	if t.Sketched {
		return state{Terms: []term{sketchedRidge(t)}}
	}
	f, _, _ := exactRidge(t, t.poll)
	return state{Terms: []term{f}}
}

// centredTargets returns the targets' weighted mean, and the targets less that.
func (t *training) centredTargets() (mean float64, centred []float64) {
	mean, centred = stat.Mean(t.targets, t.weights), slices.Clone(t.targets)
	floats.AddConst(-mean, centred)
	return mean, centred
}

// exactRidge solves Aα + b1 = t, 1ᵀα = 0, for A = K + λW⁻¹. It also returns A's
// factor and u = A⁻¹1.
func exactRidge(t *training, poll linalg.Poll) (f term, L *linalg.Sym, u []float64) {
	requirePositive("λ", t.Regularizer)
	L = t.psdGram(1, "use Landmarks(m)", part(poll, 0, 0.1))
	for i, w := range t.weights {
		L.Row(i)[i] += t.Regularizer / w
	}
	if linalg.Cholesky(L, part(poll, 0.1, 1)) != nil {
		failIllConditioned("Ridge")
	}
	mean, centred := t.centredTargets()
	sides := [][]float64{centred, repeat(1, t.n)}
	parallel.ForSized(len(sides), t.n*t.n, func(k int) { sides[k] = L.Solve(sides[k]) })
	α, u := sides[0], sides[1]
	b := simd.Sum(α) / simd.Sum(u)
	simd.Axpy(-b, u, α)
	return term{Coef: α, Bias: mean + b}, L, u
}

func sketchedRidge(t *training) term {
	λ := t.Regularizer
	requirePositive("λ", λ)
	marks := t.landmarks(part(t.poll, 0, 0.05))
	mean, centred := t.centredTargets()
	doubt := marks.lateWhiteningError() / λ
	late := doubt < 1e-3
	μ, L, pulled := marks.moments(centred, !late, part(t.poll, 0.05, 0.9))
	L.AddDiagonal(λ)
	if linalg.Cholesky(L, nil) != nil {
		failIllConditioned("Ridge")
	}
	θ := L.Solve(pulled)
	// Each round of refinement, on residuals that are computed afresh, multiplies the error by doubt at most.
	for left := doubt; late && left > 1e-7; left *= doubt {
		slope := marks.pullResiduals(θ, μ, centred)
		simd.Axpy(-λ, θ, slope)
		floats.Add(θ, L.Solve(slope))
	}
	return marks.term(θ, mean-simd.Dot(θ, μ))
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
		f, L, u := exactRidge(t, part(poll, 0, 0.5))
		predictions = linalg.Row(t.values([]term{f}, t.kernel.frame(X), unwatched), 0) // right for rows of weight 0
		total := simd.Sum(u)
		for i, row := range linalg.Rows(L.InverseRoot(part(poll, 0.5, 1))) {
			predictions[t.origin[i]] = t.targets[i] - f.Coef[i]/(simd.Dot(row, row)-u[i]*u[i]/total)
		}
	})
	return predictions
}
