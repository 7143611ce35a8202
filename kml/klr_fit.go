package kml

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/linalg"
	"github.com/kernelbook/kernelbook/internal/mem"
	"github.com/kernelbook/kernelbook/internal/simd"
)

var klrMethod = method{"KLR", modelKLR, "λ", fitKLR}

// KLR runs Newton's method in feature space. Each step is solved by conjugate
// gradients in that space's inner product, so a singular Gram matrix does no
// harm, and Cholesky factors are brought in only when the steps get hard.

// space is where KLR looks for each f, in coordinates θ, one row an f.
type space interface {
	// lower returns the rows whose dot products with others are inner products.
	lower(θ linalg.Matrix) linalg.Matrix
	// values returns each f at the training rows, given θ and its lowered form.
	values(θ, lowered linalg.Matrix) linalg.Matrix
	// pull returns the coordinates of Σ rᵢ k(xᵢ, ·), for each row of r.
	pull(r linalg.Matrix) linalg.Matrix
	// inverse returns a function that roughly undoes f ↦ ridge·f + Σ wᵢf(xᵢ)k(xᵢ, ·).
	inverse(w []float64, ridge float64) func(θ, lowered []float64) []float64
}

// gramSpace is the span of all the training rows, and θ their coefficients.
type gramSpace struct {
	K    *linalg.Sym
	poll linalg.Poll
}

func (s gramSpace) lower(θ linalg.Matrix) linalg.Matrix           { return s.K.Mul(θ) }
func (s gramSpace) values(_, lowered linalg.Matrix) linalg.Matrix { return lowered }
func (s gramSpace) pull(r linalg.Matrix) linalg.Matrix            { return r }

// inverse uses Woodbury's identity, with the factor of ridge·I + √W K √W.
func (s gramSpace) inverse(w []float64, ridge float64) func(θ, lowered []float64) []float64 {
	root := squareRoots(w)
	L := weighted(s.K, root)
	L.AddDiagonal(ridge)
	if linalg.Cholesky(L, s.poll) != nil {
		failIllConditioned("KLR")
	}
	return func(θ, lowered []float64) []float64 {
		z := L.Solve(floats.MulTo(make([]float64, len(θ)), root, lowered))
		for i := range z {
			z[i] = (θ[i] - root[i]*z[i]) / ridge
		}
		return z
	}
}

func failIllConditioned(method string) {
	failf("%s did not converge: λ is too small beside the kernel's values, and rounding drowns it; raise λ, or scale the features with Preprocess(kml.Standardize())", method)
}

// direction is a point or a step: θ and the biases, followed by the lowered θ and
// the biases again, so that sums need no further product with K.
type direction []float64

func (u direction) inner(v direction) float64 { return simd.Dot(u[:len(u)/2], v[len(v)/2:]) }

// newton is one fit.
type newton struct {
	*training
	space
	outputs, size int           // the shape of θ
	p             linalg.Matrix // at the current point: the probabilities, one row a training row
}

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

// gradient also sets the probabilities.
func (n *newton) gradient(u direction, f linalg.Matrix) direction {
	r, residual := linalg.NewMatrix(n.n, n.outputs), make([]float64, len(n.classes))
	for i, own := range n.class {
		p := linalg.Row(n.p, i)
		logits(p, linalg.Row(f, i))
		softmax(p)
		copy(residual, p)
		residual[own] = 0
		residual[own] = -floats.Sum(residual) // p − 1, without cancelling
		floats.ScaleTo(linalg.Row(r, i), n.weights[i], residual[len(residual)-n.outputs:])
	}
	return n.back(r, u)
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
		mean := floats.Dot(p, v)
		for c := range out {
			out[c] = w * p[c] * (v[c] - mean)
		}
	}
	return n.back(r, d)
}

// preconditioner inverts the Hessian's block for each f, or does next to nothing.
func (n *newton) preconditioner(factored bool) func(r direction) direction {
	inverses, totals := make([]func(θ, lowered []float64) []float64, n.outputs), make([]float64, n.outputs)
	for c := range inverses {
		w := make([]float64, n.n)
		for i := range w {
			p := linalg.Row(n.p, i)
			if w[i] = n.weights[i] * p[c] * (1 - p[c]); n.outputs == 1 {
				w[i] = n.weights[i] * p[0] * p[1]
			}
		}
		if totals[c] = max(simd.Sum(w), 0x1p-500); factored {
			inverses[c] = n.inverse(w, 2*n.Regularizer)
		}
	}
	return func(r direction) direction {
		if !factored {
			return r
		}
		θ, lowered, bias := n.split(r)
		z, zBias := linalg.NewMatrix(n.outputs, n.size), floats.DivTo(make([]float64, n.outputs), bias, totals)
		for c, inverse := range inverses {
			copy(linalg.Row(z, c), inverse(linalg.Row(θ, c), linalg.Row(lowered, c)))
		}
		if n.outputs > 1 { // adding one function to every class changes no probability
			floats.AddConst(-floats.Sum(zBias)/float64(n.outputs), zBias)
			mean := linalg.Mul(linalg.AsRow(repeat(1/float64(n.outputs), n.outputs)), z, false)
			for c := range n.outputs {
				floats.Sub(linalg.Row(z, c), mean.Data)
			}
		}
		return n.join(z, zBias)
	}
}

// step solves Hd = −g until the residual has shrunk by the factor accuracy.
func (n *newton) step(g direction, factored bool, accuracy float64, limit int) (d direction, df linalg.Matrix, solved bool) {
	precondition := n.preconditioner(factored)
	d, df = make(direction, len(g)), linalg.NewMatrix(n.n, n.outputs)
	r := direction(floats.ScaleTo(make([]float64, len(g)), -1, g))
	search := slices.Clone(precondition(r))
	size := r.inner(search)
	for goal := accuracy * accuracy * size; size > max(goal, 0); limit-- {
		if n.poll(0); limit == 0 {
			return d, df, false
		}
		values := n.decisions(search)
		curved := n.curve(search, values)
		length := size / search.inner(curved)
		if !(length > 0) || !finite(length) {
			break
		}
		simd.Axpy(length, search, d)
		simd.Axpy(length, values.Data, df.Data)
		simd.Axpy(-length, curved, r)
		z, previous := precondition(r), size
		size = r.inner(z)
		floats.AddScaledTo(search, z, size/previous, search)
	}
	return d, df, true
}

func fitKLR(t *training) state {
	requirePositive("λ", t.Regularizer)
	requirePositive("Tol", t.Tol)
	requireAtLeast("MaxIterations", t.MaxIterations, 0)
	n := &newton{training: t, outputs: len(t.classes), size: t.n}
	if n.outputs == 2 {
		n.outputs = 1
	}
	requireMemory("KLR on "+count(len(t.classes), "class label"), 200*float64(t.n)*float64(n.outputs), "if they are measurements, use Ridge")
	n.p = linalg.NewMatrix(t.n, len(t.classes))
	var marks *landmarks
	if t.Sketched {
		marks = t.landmarks(part(t.poll, 0, 0.05))
		n.space, n.size = marks, marks.L.N
	} else {
		n.space = gramSpace{t.psdGram(2, "use Landmarks(m)", part(t.poll, 0, 0.05)), part(t.poll, 0, 0)}
	}
	u := make(direction, 2*n.outputs*(n.size+1))
	if t.warm != nil && t.warm.solutions != nil {
		u = t.warm.solutions[0]
	}
	s, u, g := n.minimise(u)
	if t.warm != nil {
		t.warm.solutions = [][]float64{u}
	}
	θ, _, bias := n.split(u)
	_, slopes, biasSlopes := n.split(g)
	for c, coef := range linalg.Rows(θ) {
		f, slope := term{Coef: slices.Clone(coef), Bias: bias[c]}, linalg.Row(slopes, c)
		if marks != nil {
			f, slope = marks.term(coef, bias[c]), marks.slopes(slope)
		}
		s.Terms, s.Gradient = append(s.Terms, f), append(s.Gradient, slope...)
	}
	s.Gradient = append(s.Gradient, biasSlopes...)
	return s
}

// minimise returns the record of the run, the minimiser and the gradient there.
func (n *newton) minimise(u direction) (s state, at, gradient direction) {
	canFactor := mem.Fits(float64(n.outputs+1)*linalg.SymBytes(n.size)) == nil
	factored := canFactor && (n.n <= 400 || n.Sketched)
	f := n.decisions(u)
	s.Objective = n.objective(u, u, f, f, 0)
	for share, done := 1.0, false; ; s.Iterations++ {
		g := n.gradient(u, f)
		s.Objectives, s.Norms = append(s.Objectives, s.Objective), append(s.Norms, math.Sqrt(max(g.inner(g), 0)))
		switch {
		case !finite(s.Objective + s.Norms[s.Iterations]):
			failIllConditioned("KLR")
		case done:
			return s, u, g
		case s.Iterations == cmp.Or(n.MaxIterations, 200):
			failf("KLR did not converge in %s; raise λ or MaxIterations, or scale the features", count(s.Iterations, "iteration"))
		}
		accuracy, limit := min(0.1, max(math.Sqrt(share), 1e-3)), 1000
		if factored && !n.Sketched {
			accuracy = 1e-6
		} else if canFactor && !factored {
			limit = 20 + n.n/40 // about half of what a factorisation costs
		}
		d, df, solved := n.step(g, factored, accuracy, limit)
		factored = factored || canFactor && !solved
		decrement := max(-g.inner(d), 0)
		share, s.Gap = decrement/2/s.Objective, decrement/2
		done = share <= n.Tol && solved
		n.poll(0.05 + 0.95*math.Sqrt(max(0, math.Log(share)/math.Log(min(n.Tol, 0.5)))))

		length, next := 1.0, n.objective(u, d, f, df, 1)
		for !(next <= s.Objective*(1+8*epsilon)-1e-4*length*decrement) && length > 1e-12 {
			length /= 2
			next = n.objective(u, d, f, df, length)
		}
		if !(next < s.Objective) && !done { // rounding hides what is left
			if done = true; !(share < 1e-6) {
				failIllConditioned("KLR")
			}
		}
		simd.Axpy(length, d, u)
		simd.Axpy(length, df.Data, f.Data)
		s.Objective = next
	}
}
