package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Sigmoid turns a decision d into the probability 1/(1 + exp(−Slope·d − Offset)) of the positive class.
type Sigmoid struct{ Slope, Offset float64 }

func (s Sigmoid) logOdds(decision float64) float64 { return s.Slope*decision + s.Offset }

const calibrationFolds = 5

// calibrate is Platt's scaling (1999). It fits a sigmoid to the decisions on rows that were
// held out of training.
func (p pairProblem) calibrate(separate separator, seed int64, poll linalg.Poll) Sigmoid {
	t := p.solver.t
	negative, positive := p.rows[:p.split], p.rows[p.split:]
	for side, rows := range [][]int{negative, positive} {
		if len(rows) < calibrationFolds {
			fail.Now("there is too little data to calibrate: the class %d has %s, and needs %d; "+
				"drop Calibrated, or use KLR", p.labels[side], words.Count(len(rows), "row"), calibrationFolds)
		}
	}
	rows := seq.Distinct(p.rows)
	class := seq.Pick(t.Class, rows)
	decisions := make([]float64, len(rows))
	k := t.Points.Kernel
	for f, held := range Stratify(class, calibrationFolds, seed) {
		heldRows := seq.Pick(rows, held)
		rest := newPairProblem(p.solver, seq.Without(negative, heldRows), seq.Without(positive, heldRows), -1)
		m := separate(rest, progress.Part(poll, float64(f)/calibrationFolds, float64(f+1)/calibrationFolds))
		term := kernel.SparseTerm(rest.rows, m.sol.Beta, m.sol.Bias)
		basis := k.Prepare(t.X.Pick(term.At))
		term.At = nil
		num.Scatter(decisions, held, basis.ValuesOf(term, k.Prepare(t.X.Pick(heldRows)), progress.CancelOnly(poll)))
	}
	// Platt's targets stop short of 0 and 1, so separable decisions get a finite slope.
	targets := num.Repeat(1/float64(len(negative)+2), len(rows))
	for n, c := range class {
		if c == t.Class[positive[0]] {
			targets[n] = 1 - 1/float64(len(positive)+2)
		}
	}
	return fitSigmoid(decisions, targets, seq.Pick(t.Weights, rows))
}

// fitSigmoid minimises the weighted cross-entropy by Newton's method. The slope is never
// negative: decisions that do not help give the base rate.
func fitSigmoid(decisions, targets, weights []float64) Sigmoid {
	size := max(num.MaxAbs(decisions), num.Epsilon)
	loss := crossEntropy{x: num.Scaled(1/size, decisions), y: targets, w: num.Scaled(1/floats.Sum(weights), weights)}
	rate := simd.Dot(loss.y, loss.w)
	base := Sigmoid{Offset: math.Log(rate / (1 - rate))}
	if floats.Max(loss.x)-floats.Min(loss.x) <= goodError { // what tells the rows apart is the solver's noise
		return base
	}

	problem := optimize.Problem{Func: loss.value, Grad: loss.gradient, Hess: loss.hessian}
	settings := &optimize.Settings{GradientThreshold: 1e-12, MajorIterations: 200}
	// The line search gives up once rounding hides its gain, so judge the end by its gradient.
	found, _ := optimize.Minimize(problem, []float64{base.Slope, base.Offset}, settings, &optimize.Newton{})
	if found == nil || !(num.MaxAbs(found.Gradient) <= goodError) {
		fail.Now("the probabilities did not converge; drop Calibrated, or use KLR")
	}
	if found.X[0] <= 0 {
		return base
	}
	return Sigmoid{Slope: found.X[0] / size, Offset: found.X[1]}
}

// crossEntropy is the loss of the probabilities σ(θ₀·xᵢ + θ₁) for the targets yᵢ, with the weights wᵢ.
type crossEntropy struct{ x, y, w []float64 }

func (c crossEntropy) value(θ []float64) (sum float64) {
	for i, x := range c.x {
		z := θ[0]*x + θ[1]
		sum += c.w[i] * (num.Softplus(z) - c.y[i]*z)
	}
	return sum
}

func (c crossEntropy) gradient(dst, θ []float64) {
	clear(dst)
	for i, x := range c.x {
		residual := c.w[i] * (num.Logistic(θ[0]*x+θ[1]) - c.y[i])
		dst[0] += residual * x
		dst[1] += residual
	}
}

func (c crossEntropy) hessian(dst *mat.SymDense, θ []float64) {
	var xx, x1, ones float64
	for i, x := range c.x {
		p := num.Logistic(θ[0]*x + θ[1])
		curvature := c.w[i] * p * (1 - p)
		xx += curvature * x * x
		x1 += curvature * x
		ones += curvature
	}
	dst.SetSym(0, 0, xx)
	dst.SetSym(0, 1, x1)
	dst.SetSym(1, 1, ones)
}

// Proba implements Prober.
func (r *SVMResult) Proba(m *Model, X sample.Sample) []sample.Vec {
	if !r.Calibrated {
		m.failWithoutProba()
	}
	return m.Convert(X, len(m.Classes), r.couple)
}

// couple is the second method of Wu, Lin and Weng (2004). It finds the p that best agrees with the
// probability rₐᵦ of each class a against each b: it minimises Σ (rᵦₐpₐ − rₐᵦpᵦ)² subject to Σp = 1.
func (r *SVMResult) couple(p, decisions []float64) {
	c := len(p)
	if c == 2 {
		z := r.Pairs[0].Platt.logOdds(decisions[0])
		p[0] = num.Logistic(-z)
		p[1] = num.Logistic(z)
		return
	}
	Q := mat.NewSymDense(c, num.Repeat(1, c*c)) // adding 11ᵀ keeps the minimiser and makes Q definite
	for n, pair := range PairsOf(c) {
		a, b := pair[0], pair[1]
		ofB := num.Logistic(r.Pairs[n].Platt.logOdds(decisions[n]))
		ofB = min(max(ofB, 1e-7), 1-1e-7)
		Q.SetSym(a, a, Q.At(a, a)+ofB*ofB)
		Q.SetSym(b, b, Q.At(b, b)+(1-ofB)*(1-ofB))
		Q.SetSym(a, b, 1-ofB*(1-ofB))
	}
	var factor mat.Cholesky
	factor.Factorize(Q)
	fail.If(factor.SolveVecTo(mat.NewVecDense(c, p), mat.NewVecDense(c, num.Repeat(1, c))))
	num.Apply(p, math.Abs) // only rounding can make one negative
	floats.Scale(1/floats.Sum(p), p)
}
