package kml

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/bfgs"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// scales lists the positive numbers in the kernel that tuning may change.
func (e *expr) scales() []float64 {
	var found []float64
	e.rescaled(func(v float64) float64 {
		found = append(found, v)
		return v
	})
	return found
}

// rescaled returns the kernel with each of those numbers changed, in that order.
func (e *expr) rescaled(change func(v float64) float64) *expr {
	k := kinds[e.kind]
	if k.tuned == 0 && len(e.parts) == 0 {
		return e
	}
	d := &expr{numbers: slices.Clone(e.numbers), anchor: e.anchor, user: e.user}
	for i, v := range d.numbers {
		if v > 0 && (k.tuned < 0 || i >= len(d.numbers)-k.tuned) {
			d.numbers[i] = change(v)
		}
	}
	for _, part := range e.parts {
		if e.kind != kindLengthScales || part.radial == nil || part.kind == kindRational { // otherwise the length scales are its width
			part = part.rescaled(change)
		}
		d.parts = append(d.parts, part)
	}
	return k.build(d)
}

// tune maximises the marginal likelihood in the logarithms of the noise and the
// scales. It starts both from the given values and from values that fit the
// targets' size, and keeps the better end.
func tune(t *training, poll linalg.Poll) (best *expr, noise float64, iterations int) {
	e := t.kernel
	if e.kind != kindScale || e.numbers[0] == 0 {
		e = scale(e, 1)
	}
	power := max(simd.Dot(t.targets, t.targets)/float64(t.n), 0x1p-500)
	floor := 1e-10 * power // of the noise, so that the covariance can be factored
	at := func(x []float64) (*expr, float64) {
		i := 0
		return e.rescaled(func(float64) float64 { i++; return math.Exp(x[i]) }), math.Exp(x[0]) + floor
	}
	gram := func(x []float64) *linalg.Sym {
		k, noise := at(x)
		K := k.frame(t.x).gram(seq.UpTo(t.n), part(poll, 0, 0))
		K.AddDiagonal(noise)
		return K
	}
	evaluations := 0.0
	loss := func(gradient, x []float64) (value float64) {
		evaluations++
		poll(evaluations / (evaluations + 30))
		if Try(func() { value = likelihoodSlopes(gradient, x, gram, t.targets) }) != nil {
			return math.Inf(1) // a step too far: the search backs off
		}
		return value
	}
	given := append([]float64{max(t.Regularizer, 1e-6*power)}, e.scales()...)
	sized := slices.Clone(given)
	sized[0], sized[1] = power/4, sized[1]*power*float64(t.n)/max(floats.Sum(e.frame(t.x).diagonal()), 0x1p-500)
	end := bfgs.Result{Value: math.Inf(1)}
	for _, x := range [][]float64{given, sized} {
		each(math.Log)(x)
		found := bfgs.Minimize(x, loss, 1000, 1e-10)
		iterations += found.Iterations
		if found.Value < end.Value {
			end = found
		}
	}
	if end.X == nil {
		failf("the GP cannot be tuned from %s; scale the features and targets", e.label)
	}
	if !end.Converged {
		failf("tuning the GP did not converge in %s; start from other values, or use a simpler kernel",
			count(end.Iterations, "iteration"))
	}
	best, noise = at(end.X)
	variance := square(spreadOf(t.targets)) / float64(t.n)
	if noise < 2*floor && floor > variance/100 && variance > 0 {
		failf("the GP cannot be tuned: the targets lie so far from 0, beside their spread, that the noise " +
			"cannot go low enough; use ScaleTargets")
	}
	return best, noise, iterations
}

// likelihoodSlopes returns minus the log marginal likelihood for the covariance
// C = gram(x), and sets its gradient ½ tr((C⁻¹ − ααᵀ) ∂C), with ∂C by differences.
func likelihoodSlopes(gradient, x []float64, gram func(x []float64) *linalg.Sym, targets []float64) float64 {
	const step = 1e-5
	// Stay well inside the region where the final fit passes its checks.
	L := gram(x)
	diagonal := L.Diagonal()
	if !factorDefinite(L, nil) {
		return math.Inf(1)
	}
	α := L.Solve(targets)
	if !(roundingError(diagonal, α) <= worstError/100*maxAbs(targets)) {
		return math.Inf(1)
	}
	W := outer(L.InverseRoot(nil), nil)
	W.AddOuter(-1, linalg.Matrix{Rows: len(α), Cols: 1, Stride: 1, Data: α}, nil)
	for p, v := range x {
		moved := slices.Clone(x)
		moved[p] = v + step
		above := gram(moved)
		moved[p] = v - step
		below := gram(moved)
		gradient[p] = 0
		for i := range W.N {
			d := above.Row(i)
			floats.Sub(d, below.Row(i))
			gradient[p] += (simd.Dot(d, W.Row(i)) - d[i]*W.Row(i)[i]/2) / (2 * step)
		}
	}
	return -logLikelihood(L, α, targets)
}
