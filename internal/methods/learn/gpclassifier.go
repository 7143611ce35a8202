package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// GPClassifier is Gaussian process classification with the logistic likelihood, by Laplace's method
// (Rasmussen and Williams, 2006, algorithms 3.1, 3.2 and 5.1). With two classes its model has one
// term, the posterior mean of the log-odds. With more it has one for each class against the rest.
type GPClassifier struct {
	Tuning
	Seed int64 // draws the starts
}

// Traits implements Method.
func (o GPClassifier) Traits() Traits {
	if o.Tune {
		return Traits{Name: "GPClassifier", Setting: "tuned", NoTable: true, Unweighted: true}
	}
	return Traits{Name: "GPClassifier", Unweighted: true}
}

// Check implements Method.
func (o GPClassifier) Check() { o.checkTuning() }

// Fit implements Method.
func (o GPClassifier) Fit(t *Training) Solution {
	data := laplaceGP{X: t.X, labels: oneAgainstRest(t.Class, len(t.Classes))}
	result := &GPClassifierResult{}
	s := Solution{Result: result}
	poll := t.Poll
	if o.Tune {
		t.Gram(9, "use a subsample, or KLR with Landmarks(m)", t.cancelOnly())
		const priorVariance = 10 // of the log-odds: probabilities near 0 and 1 are then likely
		tuner := o.newTuner(t, data, o.Seed, 0, priorVariance)
		end := tuner.best(t.Part(0, 0.95))
		s.Iterations = end.Iterations
		result.Warnings = tuner.warnings(end)
		t.useKernel(tuner.settingAt(end.X).kernel)
		poll = t.Part(0.95, 1)
	}
	K := t.Gram(3, "use a subsample, or KLR with Landmarks(m)", progress.Part(poll, 0, 0.05))
	for c, y := range data.labels {
		done := 0.05 + 0.95*float64(c)/float64(len(data.labels))
		found := findMode(K, y, progress.Part(poll, done, done))
		s.Terms = append(s.Terms, kernel.Term{Coef: found.α})
		result.LogLikelihood += found.logLikelihood
		s.Iterations += found.iterations
	}
	return s
}

// oneAgainstRest returns the labels, 0 or 1, of each problem of two classes.
func oneAgainstRest(class []int, classes int) (labels [][]float64) {
	for _, rows := range seq.Members(class, classes) {
		labels = append(labels, num.Scatter(make([]float64, len(class)), rows, num.Repeat(1, len(rows))))
	}
	if classes == 2 {
		return labels[1:]
	}
	return labels
}

// mode is the posterior's peak, about which Laplace's method fits a Gaussian.
type mode struct {
	f, α          []float64   // f = Kα
	roots         []float64   // of W = p(1 − p), the likelihood's curvature
	L             *linalg.Sym // the Cholesky factor of I + √W·K·√W
	logLikelihood float64
	iterations    int
}

// findMode runs Newton's method on the log posterior, which is concave. It halves a step that overshoots.
func findMode(K *linalg.Sym, y []float64, poll linalg.Poll) mode {
	defer parallel.KeepAwake()()
	m := mode{f: make([]float64, K.N), α: make([]float64, K.N)}
	value := logPosterior(y, m.f, m.α)
	for change := math.Inf(1); ; m.iterations++ {
		m.factor(K, poll)
		if change <= 1e-7 { // convergence is quadratic, so the error is far less
			break
		}
		α, f := m.newtonStep(K, y)
		change = floats.Distance(f, m.f, math.Inf(1))
		next := logPosterior(y, f, α)
		if !(next > value) && change <= goodError*1e2 { // rounding hides the rest
			m.α, m.f = α, f
			change = 0
			continue
		}
		for halvings := 0; !(next >= value) && halvings < 30; halvings++ {
			α, f = midpoint(α, m.α), midpoint(f, m.f)
			next = logPosterior(y, f, α)
		}
		if !(next >= value) || m.iterations == 100 {
			fail.Now("GPClassifier cannot be fitted accurately: the kernel's values are too large; "+
				"Scale it down, or %s", require.ScaleFeatures)
		}
		m.α, m.f, value = α, f, next
	}
	m.logLikelihood = logPosterior(y, m.f, m.α)
	for _, d := range m.L.Diagonal() {
		m.logLikelihood -= math.Log(d)
	}
	return m
}

func midpoint(a, b []float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(a)), num.Scaled(0.5, a), 0.5, b)
}

// logPosterior returns log p(y | f) − ½fᵀK⁻¹f.
func logPosterior(y, f, α []float64) float64 {
	total := -simd.Dot(α, f) / 2
	for i, v := range f {
		total -= num.Softplus((1 - 2*y[i]) * v)
	}
	return total
}

// factor sets the curvatures and their factor, from f.
func (m *mode) factor(K *linalg.Sym, poll linalg.Poll) {
	m.roots = slices.Clone(m.f)
	num.Apply(m.roots, func(f float64) float64 { return math.Sqrt(num.Logistic(f) * num.Logistic(-f)) })
	m.L = K.ScaledBy(m.roots)
	m.L.AddDiagonal(1)
	err := linalg.Cholesky(m.L, poll)
	if err != nil {
		fail.Now("GPClassifier cannot be fitted accurately: the kernel's values are too large; "+
			"Scale it down, or %s", require.ScaleFeatures)
	}
}

// damp returns b − √W·(LLᵀ)⁻¹·√W·K·b, which is (I + WK)⁻¹b.
func (m *mode) damp(K *linalg.Sym, b []float64) []float64 {
	Kb := make([]float64, len(b))
	K.MulVec(Kb, b)
	removed := num.Products(m.roots, m.L.Solve(num.Products(m.roots, Kb)))
	return floats.SubTo(removed, b, removed)
}

// newtonStep returns the next point. It solves for the change in α, so that rounding shrinks with the step.
func (m *mode) newtonStep(K *linalg.Sym, y []float64) (α, f []float64) {
	residual := make([]float64, len(y))
	for i, v := range m.f {
		sign := 2*y[i] - 1
		residual[i] = sign*num.Logistic(-sign*v) - m.α[i]
	}
	α = m.damp(K, residual)
	floats.Add(α, m.α)
	f = make([]float64, len(y))
	K.MulVec(f, α)
	return α, f
}

// byKernel returns twice the log likelihood's derivative by K. Beside the part that regression has too,
// it has one through the mode, which moves with K.
func (m *mode) byKernel(K *linalg.Sym, poll linalg.Poll) *linalg.Sym {
	inverse := m.L.Inverse(poll)
	// The posterior variance of fᵢ is (1 − inverse[i, i])/Wᵢ, and Wᵢ changes with fᵢ at the rate Wᵢ(1 − 2pᵢ).
	byMode := inverse.Diagonal()
	for i, f := range m.f {
		byMode[i] = -(1 - byMode[i]) * (1 - 2*num.Logistic(f)) / 2
	}
	through := m.damp(K, byMode)
	W := inverse.ScaledBy(m.roots)
	W.EachRow(func(i int, row []float64) {
		for j := range row {
			row[j] = m.α[i]*m.α[j] - row[j] + through[i]*m.α[j] + m.α[i]*through[j]
		}
	})
	return W
}

// laplaceGP is the evidence of classification: the sum over the problems of two classes.
type laplaceGP struct {
	X      sample.Sample
	labels [][]float64
}

func (e laplaceGP) at(s setting, poll linalg.Poll) (found evaluation) {
	K := s.kernel.Prepare(e.X).Gram(poll)
	var modes []mode
	for _, y := range e.labels {
		m := findMode(K, y, poll)
		found.value += m.logLikelihood
		m.L = nil // with many classes they would not all fit
		modes = append(modes, m)
	}
	found.gradient = func(d kernel.Derivatives) ([]float64, float64) {
		total := linalg.NewSym(K.N)
		for _, m := range modes {
			m.factor(K, poll)
			m.byKernel(K, poll).EachRow(func(i int, row []float64) { simd.Axpy(0.5, row, total.Row(i)) })
		}
		return d.OfGram(e.X, total), 0
	}
	return found
}

// baseline returns the log likelihood of the base rates.
func (e laplaceGP) baseline() (total float64) {
	for _, y := range e.labels {
		rate := stat.Mean(y, nil)
		total -= float64(len(y)) * stat.Entropy([]float64{rate, 1 - rate})
	}
	return total
}
