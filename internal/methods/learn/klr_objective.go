package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// This file is KLR's objective and its derivatives, in any space.

// direction is a point or a step. It holds θ and the biases, followed by θG and the biases
// again, so that sums and inner products need no further product with the metric G.
type direction []float64

func (u direction) inner(v direction) float64 { return simd.Dot(u[:len(u)/2], v[len(v)/2:]) }

// klrProblem is the objective on one training set, in one space.
type klrProblem struct {
	options       KLR
	t             *Training
	space         space
	outputs, size int           // the shape of θ
	radius        float64       // the largest ‖φ(xᵢ)‖
	proba         linalg.Matrix // where gradient was last called, one row a training row
}

func (o KLR) problem(t *Training, in space, size int, radius float64) *klrProblem {
	outputs := len(t.Classes)
	if outputs == 2 {
		outputs = 1
	}
	proba := linalg.NewMatrix(t.N, len(t.Classes))
	return &klrProblem{options: o, t: t, space: in, outputs: outputs, size: size, radius: radius, proba: proba}
}

// zero returns the point at which every function and bias is 0.
func (p *klrProblem) zero() direction { return make(direction, 2*p.outputs*(p.size+1)) }

func (p *klrProblem) join(θ linalg.Matrix, bias []float64) direction {
	return slices.Concat(θ.Data, bias, p.space.timesMetric(θ).Data, bias)
}

// split returns the parts of u, which share its storage.
func (p *klrProblem) split(u direction) (θ, θG linalg.Matrix, bias []float64) {
	end := p.outputs * p.size
	θ = linalg.Matrix{Rows: p.outputs, Cols: p.size, Stride: p.size, Data: u[:end]}
	θG = θ
	θG.Data = u[len(u)/2:][:end]
	return θ, θG, u[end : len(u)/2]
}

// decisions returns f(xᵢ) + b, one row a training row.
func (p *klrProblem) decisions(u direction) linalg.Matrix {
	θ, θG, bias := p.split(u)
	f := linalg.Transpose(p.space.apply(θ, θG))
	for i := range f.Rows {
		floats.Add(linalg.Row(f, i), bias)
	}
	return f
}

// chainRule returns the derivative of an objective whose loss has the derivatives r
// by the decisions, and whose penalty is taken at u.
func (p *klrProblem) chainRule(r linalg.Matrix, u direction) direction {
	r = linalg.Transpose(r)
	byBiases := make([]float64, p.outputs)
	for c := range byBiases {
		byBiases[c] = simd.Sum(linalg.Row(r, c))
	}
	θ, _, _ := p.split(u)
	byθ := p.space.applyTranspose(r)
	simd.Axpy(2*p.options.Lambda, θ.Data, byθ.Data)
	return p.join(byθ, byBiases)
}

// objective is taken at u, whose decisions are f.
func (p *klrProblem) objective(u direction, f linalg.Matrix) float64 {
	return p.objectiveAlong(u, u, f, f, 0)
}

// objectiveAlong is taken at u + length·d, whose decisions are f + length·df.
func (p *klrProblem) objectiveAlong(u, d direction, f, df linalg.Matrix, length float64) float64 {
	θ, θG, _ := p.split(floats.AddScaledTo(make(direction, len(u)), u, length, d))
	total := p.options.Lambda * simd.Dot(θ.Data, θG.Data)
	values := make([]float64, p.outputs)
	scores := make([]float64, len(p.t.Classes))
	for i, own := range p.t.Class {
		floats.AddScaledTo(values, linalg.Row(f, i), length, linalg.Row(df, i))
		logits(scores, values)
		total += p.t.Weights[i] * negativeLogSoftmax(scores, own)
	}
	return total
}

// negativeLogSoftmax returns −log P(own), and keeps its digits when P is near 1.
func negativeLogSoftmax(scores []float64, own int) float64 {
	top := floats.MaxIdx(scores)
	others := 0.0
	for c, s := range scores {
		if c != top {
			others += math.Exp(s - scores[top])
		}
	}
	return scores[top] - scores[own] + math.Log1p(others)
}

// gradient returns the gradient at u, whose decisions are f. It also sets the probabilities.
func (p *klrProblem) gradient(u direction, f linalg.Matrix) direction {
	for i, row := range linalg.Rows(p.proba) {
		logits(row, linalg.Row(f, i))
		num.Softmax(row)
	}
	return p.chainRule(p.lossDerivatives(), u)
}

// lossDerivatives returns the loss's derivative by each decision, wᵢ(pᵢ − yᵢ).
func (p *klrProblem) lossDerivatives() linalg.Matrix {
	r := linalg.NewMatrix(p.t.N, p.outputs)
	residual := make([]float64, len(p.t.Classes))
	for i, own := range p.t.Class {
		proba := linalg.Row(p.proba, i)
		copy(residual, proba)
		residual[own] = -complement(proba, own)
		floats.ScaleTo(linalg.Row(r, i), p.t.Weights[i], residual[len(residual)-p.outputs:])
	}
	return r
}

// complement returns 1 − proba[c], without cancelling.
func complement(proba []float64, c int) float64 {
	if proba[c] < 0.5 {
		return 1 - proba[c]
	}
	return floats.Sum(proba[:c]) + floats.Sum(proba[c+1:])
}

// curvatures returns the loss's second derivative by output c, at each training row.
func (p *klrProblem) curvatures(c int) []float64 {
	w := make([]float64, p.t.N)
	for i := range w {
		proba := linalg.Row(p.proba, i)
		w[i] = p.t.Weights[i] * proba[c] * complement(proba, c)
	}
	return w
}

// hessianTimes returns the Hessian times d, whose decisions are df.
func (p *klrProblem) hessianTimes(d direction, df linalg.Matrix) direction {
	r := linalg.NewMatrix(p.t.N, p.outputs)
	for i, w := range p.t.Weights {
		proba := linalg.Row(p.proba, i)
		v := linalg.Row(df, i)
		out := linalg.Row(r, i)
		if p.outputs == 1 {
			out[0] = w * proba[0] * proba[1] * v[0]
			continue
		}
		// Measured from the likeliest class, a probability near 1 cancels nothing.
		copy(out, v)
		floats.AddConst(-v[floats.MaxIdx(proba)], out)
		mean := floats.Dot(proba, out)
		for c := range out {
			out[c] = w * proba[c] * (out[c] - mean)
		}
	}
	return p.chainRule(r, d)
}

// gapBound bounds how far the objective is above its minimum at the current point,
// whose gradient is g. It trusts nothing that the solver has computed.
//
// The penalty makes the objective 2λ-strongly convex in f, so moving f gains at
// most ‖∂f‖²/4λ. Setting a bias to its best value gains about ∂b²/2 over its
// curvature, and changes ∂f by at most |∂b|·max ‖φ(xᵢ)‖.
func (p *klrProblem) gapBound(g direction) float64 {
	θ, θG, byBiases := p.split(g)
	slope := math.Sqrt(math.Abs(simd.Dot(θ.Data, θG.Data)) + p.space.noise(θ))
	slope += floats.Norm(byBiases, 2) * p.radius
	gap := slope * slope / (4 * p.options.Lambda)
	for c, b := range byBiases {
		gap += b * b / (2 * max(simd.Sum(p.curvatures(c)), tinyCurvature))
	}
	return gap
}
