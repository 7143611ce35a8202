package kml

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// This file is KLR's objective and its derivatives, in any space.

// direction is a point or a step: θ and the biases, followed by the lowered θ and
// the biases again, so that sums need no further product with K.
type direction []float64

func (u direction) inner(v direction) float64 { return simd.Dot(u[:len(u)/2], v[len(v)/2:]) }

// newton is one run of Newton's method.
type newton struct {
	*training
	space
	outputs, size int           // the shape of θ
	radius        float64       // the largest ‖φ(xᵢ)‖
	p             linalg.Matrix // at the current point: the probabilities, one row a training row
}

func newNewton(t *training, in space, size int, radius float64) *newton {
	outputs := len(t.classes)
	if outputs == 2 {
		outputs = 1
	}
	p := linalg.NewMatrix(t.n, len(t.classes))
	return &newton{training: t, space: in, outputs: outputs, size: size, radius: radius, p: p}
}

// zero returns the point at which every f and bias is 0.
func (n *newton) zero() direction { return make(direction, 2*n.outputs*(n.size+1)) }

func (n *newton) join(θ linalg.Matrix, bias []float64) direction {
	return slices.Concat(θ.Data, bias, n.lower(θ).Data, bias)
}

func (n *newton) split(u direction) (θ, lowered linalg.Matrix, bias []float64) {
	end := n.outputs * n.size
	θ = linalg.Matrix{Rows: n.outputs, Cols: n.size, Stride: n.size, Data: u[:end]}
	lowered = θ
	lowered.Data = u[len(u)/2:][:end]
	return θ, lowered, u[end : len(u)/2]
}

// decisions returns f(xᵢ) + b, one row a training row.
func (n *newton) decisions(u direction) linalg.Matrix {
	θ, lowered, bias := n.split(u)
	f := linalg.Transpose(n.values(θ, lowered))
	for i := range f.Rows {
		floats.Add(linalg.Row(f, i), bias)
	}
	return f
}

// back returns the derivative of the objective whose loss has the derivative r
// in the decisions, and whose penalty is taken at u.
func (n *newton) back(r linalg.Matrix, u direction) direction {
	r = linalg.Transpose(r)
	bias := make([]float64, n.outputs)
	for c := range bias {
		bias[c] = simd.Sum(linalg.Row(r, c))
	}
	θ, _, _ := n.split(u)
	g := n.pull(r)
	simd.Axpy(2*n.Regularizer, θ.Data, g.Data)
	return n.join(g, bias)
}

// objective is taken at u + t·d, whose decisions are f + t·df.
func (n *newton) objective(u, d direction, f, df linalg.Matrix, t float64) float64 {
	θ, lowered, _ := n.split(floats.AddScaledTo(make(direction, len(u)), u, t, d))
	total := n.Regularizer * simd.Dot(θ.Data, lowered.Data)
	values, scores := make([]float64, n.outputs), make([]float64, len(n.classes))
	for i, own := range n.class {
		logits(scores, floats.AddScaledTo(values, linalg.Row(f, i), t, linalg.Row(df, i)))
		top, others := floats.MaxIdx(scores), 0.0
		for c, s := range scores {
			if c != top {
				others += math.Exp(s - scores[top])
			}
		}
		total += n.weights[i] * (scores[top] - scores[own] + math.Log1p(others))
	}
	return total
}

// gradient returns the gradient at u, whose decisions are f. It also sets the probabilities.
func (n *newton) gradient(u direction, f linalg.Matrix) direction {
	for i, p := range linalg.Rows(n.p) {
		logits(p, linalg.Row(f, i))
		softmax(p)
	}
	return n.back(n.lossSlopes(), u)
}

// lossSlopes returns the loss's derivative in each decision, wᵢ(pᵢ − yᵢ).
func (n *newton) lossSlopes() linalg.Matrix {
	r, residual := linalg.NewMatrix(n.n, n.outputs), make([]float64, len(n.classes))
	for i, own := range n.class {
		p := linalg.Row(n.p, i)
		copy(residual, p)
		residual[own] = -complement(p, own)
		floats.ScaleTo(linalg.Row(r, i), n.weights[i], residual[len(residual)-n.outputs:])
	}
	return r
}

// complement returns 1 − p[c] for probabilities p, without cancelling.
func complement(p []float64, c int) float64 {
	if p[c] < 0.5 {
		return 1 - p[c]
	}
	return floats.Sum(p[:c]) + floats.Sum(p[c+1:])
}

// curvatures returns the loss's second derivative in output c, at each training row.
func (n *newton) curvatures(c int) []float64 {
	w := make([]float64, n.n)
	for i := range w {
		p := linalg.Row(n.p, i)
		w[i] = n.weights[i] * p[c] * complement(p, c)
	}
	return w
}

// curve returns the Hessian times d, whose decisions are df.
func (n *newton) curve(d direction, df linalg.Matrix) direction {
	r := linalg.NewMatrix(n.n, n.outputs)
	for i, w := range n.weights {
		p, v, out := linalg.Row(n.p, i), linalg.Row(df, i), linalg.Row(r, i)
		if n.outputs == 1 {
			out[0] = w * p[0] * p[1] * v[0]
			continue
		}
		// Measured from the likeliest class, a probability near 1 cancels nothing.
		copy(out, v)
		floats.AddConst(-v[floats.MaxIdx(p)], out)
		mean := floats.Dot(p, out)
		for c := range out {
			out[c] = w * p[c] * (out[c] - mean)
		}
	}
	return n.back(r, d)
}

// gapBound bounds how far the objective is above its minimum at the current point,
// whose gradient is g. It trusts nothing that the solver has computed.
//
// The penalty makes the objective 2λ-strongly convex in f, so moving f gains at
// most ‖∂f‖²/4λ. Setting a bias to its best value gains about ∂b²/2 over its
// curvature, and changes ∂f by at most |∂b|·max ‖φ(xᵢ)‖.
func (n *newton) gapBound(g direction) float64 {
	θ, lowered, bias := n.split(g)
	slope := math.Sqrt(math.Abs(simd.Dot(θ.Data, lowered.Data)) + n.noise(θ))
	slope += floats.Norm(bias, 2) * n.radius
	gap := slope * slope / (4 * n.Regularizer)
	for c, b := range bias {
		gap += b * b / (2 * max(simd.Sum(n.curvatures(c)), tinyCurvature))
	}
	return gap
}
