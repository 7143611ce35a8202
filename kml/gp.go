package kml

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

var gpMethod = method{
	name: "GP", model: modelGP, regularizer: "noise", fit: fitGP,
	checkRegularizer: func(noise float64) { requireNonNegative("the noise's variance", noise) },
}

// GP returns Gaussian process regression: the targets are f(x) plus Gaussian
// noise, and f has the prior mean 0 and the covariance k. By default the noise's
// variance is 0.01. It is scikit-learn's GaussianProcessRegressor.
func GP[T any](k Kernel[T]) GPLearner[T] {
	return GPLearner[T]{recipe{method: &gpMethod, kernel: k.kernel, opt: options{Regularizer: 0.01}}}
}

// GPLearner is made by [GP]. Each option returns a copy.
type GPLearner[T any] struct{ recipe }

func (l GPLearner[T]) plan(T, float64) recipe { return l.recipe }

// Noise sets the variance of the noise, scikit-learn's alpha.
func (l GPLearner[T]) Noise(variance float64) GPLearner[T] {
	l.opt.Regularizer = variance
	return l
}

// ScaleTargets puts the prior and the noise on standardised targets, as
// scikit-learn's normalize_y does. The model still answers in the targets' units.
func (l GPLearner[T]) ScaleTargets() GPLearner[T] {
	l.opt.ScaleTargets = true
	return l
}

// Tune has Fit maximise the marginal likelihood over the noise, an overall factor,
// and the kernel's widths, periods, length scales and factors. The search is local,
// starting from the given values. The model's Kernel and Noise say what it found.
// The noise stays above 1e-10 of the targets' mean square, so use ScaleTargets for
// targets that lie far from 0.
func (l GPLearner[T]) Tune() GPLearner[T] {
	l.opt.Tune = true
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l GPLearner[T]) Preprocess(s Scaler[T]) GPLearner[T] {
	l.opt.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l GPLearner[T]) Context(ctx context.Context) GPLearner[T] {
	l.watch.ctx = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l GPLearner[T]) Progress(report func(done float64)) GPLearner[T] {
	l.watch.progress = report
	return l
}

// Fit conditions the process on the points X with the targets t.
func (l GPLearner[T]) Fit(X []T, t []float64) *GPModel[T] {
	return &GPModel[T]{newRegressor[T](l.fit(sample{X}, t))}
}

// GPModel is a fitted [GP]. Predict gives the posterior mean.
type GPModel[T any] struct{ regressor[T] }

// Variance returns the posterior variance of f at each point. Add Noise for that
// of a new observation.
func (m *GPModel[T]) Variance(X []T) Vec { return m.core().variance(sample{X}) }

// Covariance returns the posterior covariance matrix of f at the points.
func (m *GPModel[T]) Covariance(X []T) *mat.Dense {
	return dense(m.core().covariance(sample{X}).Dense())
}

// Sample returns n draws of f from the posterior, each with a value for every point.
func (m *GPModel[T]) Sample(X []T, n int, seed int64) []Vec { return m.core().draw(sample{X}, n, seed) }

// Noise returns the variance of the noise, in the targets' units.
func (m *GPModel[T]) Noise() float64 { return m.core().Noise * square(m.core().Scale) }

// LogLikelihood returns the log marginal likelihood of the training targets,
// standardised if the learner scaled them.
func (m *GPModel[T]) LogLikelihood() float64 { return m.core().Objective }

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *GPModel[T]) UnmarshalBinary(data []byte) error { return m.restore(data, m.kind(), nil) }

func (*GPModel[T]) kind() string { return modelGP }

func fitGP(t *training) state {
	s, mean, poll := state{Noise: t.Regularizer, Scale: 1}, 0.0, t.poll
	if t.ScaleTargets {
		column := Rows(mat.NewVecDense(t.n, t.targets))
		a := Standardize().learn(column)
		mean, s.Scale, t.targets = a.shift[0], a.divisor[0], slices.Concat(a.apply(column)...)
	}
	if t.Tune {
		t.psdGram(7, "use a subsample", part(poll, 0, 0))
		var e *expr
		e, s.Noise, s.Iterations = tune(t, part(poll, 0, 0.95))
		t.unshifted, t.frame = e, e.frame(t.x)
		poll = part(poll, 0.95, 1)
	}
	L := t.psdGram(1, "use a subsample, or Ridge with Landmarks(m)", part(poll, 0, 0.1))
	L.AddDiagonal(s.Noise)
	if !factorDefinite(L, part(poll, 0.1, 1)) {
		failSingular(s.Noise)
	}
	α := L.Solve(t.targets)
	if !(t.solveError(term{Coef: α}, repeat(s.Noise, t.n), t.targets) <= worstError) {
		failSingular(s.Noise)
	}
	s.Objective = logLikelihood(L, α, t.targets)
	floats.Scale(s.Scale, α)
	s.Terms = []term{{Coef: α, Bias: mean}}
	return s
}

// noisyFactor replaces K by the Cholesky factor of K + noise·I.
func noisyFactor(K *linalg.Sym, noise float64, poll linalg.Poll) *linalg.Sym {
	K.AddDiagonal(noise)
	if linalg.Cholesky(K, poll) != nil {
		failSingular(noise)
	}
	return K
}

func failSingular(noise float64) {
	failf("the GP's covariance is singular, or within rounding of it, with a noise of %v, as it is when points "+
		"repeat or lie close, or the kernel's values are huge; raise Noise, or %s", noise, scaleFeatures)
}

func logLikelihood(L *linalg.Sym, α, targets []float64) float64 {
	total := -simd.Dot(α, targets)/2 - float64(L.N)*math.Log(2*math.Pi)/2
	for _, d := range L.Diagonal() {
		total -= math.Log(d)
	}
	return total
}

// explained returns L⁻¹k(basis, x) for the given points of z, one row each.
func (m *fitted) explained(z frame, rows []int) linalg.Matrix {
	V := linalg.NewMatrix(len(rows), m.basis.n)
	z.cross(V, rows, m.basis, seq.UpTo(m.basis.n), unwatched)
	m.factor().SolveRows(V, nil)
	return V
}

func (m *fitted) variance(X sample) []float64 {
	z := m.basis.kernel.frame(X)
	variance := z.diagonal()
	watch("Predicting", func(poll linalg.Poll) {
		for rows := range slices.Chunk(seq.UpTo(z.n), 8*blockRows) {
			poll(float64(rows[0]) / float64(z.n))
			for r, v := range linalg.Rows(m.explained(z, rows)) {
				variance[rows[r]] = max(variance[rows[r]]-simd.Dot(v, v), 0) * square(m.Scale)
			}
		}
	})
	return variance
}

func (m *fitted) covariance(X sample) *linalg.Sym {
	z := m.basis.kernel.frame(X)
	requireMemory("the covariance of "+count(z.n, "point"), 5*linalg.SymBytes(z.n)+8*float64(z.n)*float64(m.basis.n), "use Variance, or fewer points")
	C := z.gram(seq.UpTo(z.n), unwatched)
	C.AddOuter(-1, m.explained(z, seq.UpTo(z.n)), nil)
	C.EachRow(func(i int, row []float64) {
		row[i] = max(row[i], 0) // a variance of 0 may round to below it
		floats.Scale(square(m.Scale), row)
	})
	return C
}

func (m *fitted) draw(X sample, n int, seed int64) []Vec {
	requireAtLeast("the number of draws", n, 0)
	requireMemory(count(n, "draw"), 16*float64(n)*float64(X.len()+3), "ask for fewer")
	if X.len() == 0 {
		return make([]Vec, n)
	}
	root, mean, random := rootOf(m.covariance(X), 1e-12, unwatched).Factor, m.output(X), newRand(seed)
	normal := linalg.NewMatrix(n, root.Rows)
	each(func(float64) float64 { return random.NormFloat64() })(normal.Data)
	draws := linalg.Rows(linalg.Mul(normal, root, false))
	for _, f := range draws {
		floats.Add(f, mean)
	}
	return draws
}
