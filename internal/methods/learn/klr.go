package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// KLR is kernel logistic regression, which minimises λ‖f‖² − Σ wᵢ log P(yᵢ|xᵢ). With two classes
// its model has one term, the log-odds. With more it has one for each class, and P is their softmax.
type KLR struct {
	Lambda        float64
	Tol           float64
	MaxIterations int // 0 picks a limit
	Landmarks     Landmarks
}

// Traits implements Method.
func (o KLR) Traits() Traits { return o.Landmarks.traits("KLR", o.Regularizer().String()) }

// Regularizer implements Regularized.
func (o KLR) Regularizer() Regularizer { return Regularizer{Symbol: "λ", Value: o.Lambda} }

// WithRegularizer implements Regularized.
func (o KLR) WithRegularizer(λ float64) Method {
	o.Lambda = λ
	return o
}

// Check implements Method.
func (o KLR) Check() {
	require.Positive("λ", o.Lambda)
	require.Positive("Tol", o.Tol)
	require.AtLeast("MaxIterations", o.MaxIterations, 0)
	o.Landmarks.check()
}

// KLRResult is the Result of KLR.
type KLRResult struct {
	Objective float64
	Gradient  []float64 // by the coefficients of each term in turn, then by the biases

	// These have an entry for the start and for each iteration.
	Objectives, GradientNorms []float64
}

// Kind implements Result.
func (*KLRResult) Kind() string { return "KLR" }

// Summary implements Result.
func (r *KLRResult) Summary(*Model) [][]string {
	return [][]string{{"objective", words.Number(r.Objective)}}
}

// Consistent implements Result.
func (*KLRResult) Consistent(m *Model) bool { return m.hasTermsOfLogits() }

// Scores are log-probabilities, up to a constant for each point.
func (*KLRResult) Scores(m *Model, X sample.Sample) []sample.Vec {
	return m.Convert(X, len(m.Classes), logits)
}

// Proba implements Prober.
func (*KLRResult) Proba(m *Model, X sample.Sample) []sample.Vec {
	return m.Convert(X, len(m.Classes), func(p, values []float64) {
		logits(p, values)
		num.Softmax(p)
	})
}

// Fit works on the Gram matrix first, which is the fast way. If the minimum
// cannot be confirmed there, it starts again on orthonormal features.
func (o KLR) Fit(t *Training) Solution {
	classes := len(t.Classes)
	if classes > 2 {
		require.Memory("KLR on "+words.Count(classes, "class label"), 200*float64(t.N)*float64(classes),
			"if they are measurements, use Ridge")
	} else {
		require.Memory("KLR on "+words.Count(t.N, "point"), 200*float64(t.N), "use a subsample")
	}
	if o.Landmarks.Use {
		return o.onLandmarks(t)
	}
	if t.isTall() {
		return o.onTall(t)
	}
	if sparse := t.sparseSpace(); sparse != nil {
		s, confirmed := o.onSparse(t, sparse)
		if confirmed {
			return s
		}
	}
	K := t.Gram(2, "use Landmarks(m)", t.Part(0, 0.05))
	diagonal := K.Diagonal()
	p := o.problem(t, gramSpace{K: K, diagonal: diagonal, poll: t.cancelOnly()}, t.N, math.Sqrt(num.MaxAbs(diagonal)))
	run := p.minimise(p.warmStart())
	if run.certified {
		t.warm.leave(run.point)
		return p.gramSolution(run)
	}
	if o.MaxIterations > 0 {
		run.requireIterations()
	}
	x := t.explicit(Landmarks{})
	if x != nil {
		return o.onFeatures(t, x)
	}
	return p.onFactor(K)
}

// warmStart returns the point that the last fit on the same data left, or else 0.
func (p *klrProblem) warmStart() direction {
	last, isWarm := p.t.warm.last().(direction)
	if !isWarm {
		return p.zero()
	}
	return slices.Clone(last)
}

// gramSolution returns the solution of a run on the Gram matrix.
func (p *klrProblem) gramSolution(run *newtonRun) Solution {
	s := run.solution()
	θ, _, bias := p.split(run.point)
	for c, α := range linalg.Rows(θ) {
		s.Terms = append(s.Terms, kernel.Term{Coef: slices.Clone(α), Bias: bias[c]})
	}
	_, byCoefficients, byBiases := p.split(run.gradient)
	run.result.Gradient = slices.Concat(byCoefficients.Data, byBiases)
	return s
}

// onFactor solves the problem on the features of K's pivoted Cholesky factor.
// The model then has coefficients only on the pivots, where they do not cancel.
func (p *klrProblem) onFactor(K *linalg.Sym) Solution {
	require.Memory("KLR with so small a λ", 6*linalg.SymBytes(K.N), "raise λ, or "+require.ScaleFeatures)
	poll := p.t.cancelOnly()
	factor := K.Root(16*num.Epsilon, poll)
	if len(factor.Pivots) == 0 {
		failIllConditioned("KLR")
	}
	features := p.options.problem(p.t, featureSpace{Φ: factor.Factor, poll: poll}, len(factor.Pivots), p.radius)
	run := features.minimise(features.zero())
	run.requireMinimum()

	θ, _, bias := features.split(run.point)
	α := linalg.NewMatrix(p.outputs, p.t.N)
	L := factor.Triangle()
	for c, coordinates := range linalg.Rows(θ) {
		L.Backward(coordinates)
		num.Scatter(linalg.Row(α, c), factor.Pivots, coordinates)
	}

	// The factor leaves out what rounding hides in K, so judge the result by K itself.
	run.point = p.join(α, bias)
	f := p.decisions(run.point)
	run.result.Objective = p.objective(run.point, f)
	run.gradient = p.gradient(run.point, f)
	if !(p.gapBound(run.gradient) <= max(p.options.Tol, 1e-4)*run.result.Objective) {
		failIllConditioned("KLR")
	}
	return p.gramSolution(run)
}

// onFeatures solves the problem of a linear kernel on its own features.
func (o KLR) onFeatures(t *Training, x *explicit) Solution {
	x.requireAccurate("KLR", o.Lambda)
	p := o.problem(t, x.featureSpace, x.Φ.Rows, x.longestColumn())
	run := p.minimise(p.zero())
	run.requireMinimum()
	return p.featureSolution(run, x)
}

// onTall is onFeatures, but turns the features to their principal axes only if it must.
func (o KLR) onTall(t *Training) Solution {
	if !t.hasFaintFeature() {
		x := t.centred()
		p := o.problem(t, x.featureSpace, x.Φ.Rows, x.longestColumn())
		run := p.minimise(p.zero())
		if run.certified {
			return p.featureSolution(run, x)
		}
	}
	return o.onFeatures(t, t.explicit(Landmarks{}))
}

// featureSolution returns the solution of a run on explicit features.
func (p *klrProblem) featureSolution(run *newtonRun, x *explicit) Solution {
	s := run.solution()
	θ, _, bias := p.split(run.point)
	byθ, _, byBiases := p.split(run.gradient)
	α := linalg.Transpose(p.lossDerivatives())
	floats.Scale(-1/(2*p.options.Lambda), α.Data) // at the minimum, 2λα + w(p − y) = 0
	for c, byCoefficients := range linalg.Rows(x.apply(byθ, byθ)) {
		x.addTerm(&s, linalg.Row(θ, c), linalg.Row(α, c), bias[c])
		if x.span != nil {
			byCoefficients = seq.Pick(byCoefficients, x.span.rows)
		}
		run.result.Gradient = append(run.result.Gradient, byCoefficients...)
	}
	run.result.Gradient = append(run.result.Gradient, byBiases...)
	return s
}

// onLandmarks solves the problem within the span of the landmarks.
func (o KLR) onLandmarks(t *Training) Solution {
	span, x := t.landmarkSpace(o.Landmarks, o.Lambda)
	if x != nil {
		return o.onFeatures(t, x)
	}
	p := o.problem(t, span, span.L.N, math.Sqrt(num.MaxAbs(span.basis.Diagonal())))
	run := p.minimise(p.warmStart())
	run.requireMinimum()
	t.warm.leave(run.point)

	s := run.solution()
	θ, _, bias := p.split(run.point)
	byθ, _, byBiases := p.split(run.gradient)
	for c, coordinates := range linalg.Rows(θ) {
		span.requireEvaluable(coordinates, 1)
		s.Terms = append(s.Terms, span.term(coordinates, bias[c]))
		run.result.Gradient = append(run.result.Gradient, span.gradientByCoefficients(linalg.Row(byθ, c))...)
	}
	run.result.Gradient = append(run.result.Gradient, byBiases...)
	return s
}
