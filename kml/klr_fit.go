package kml

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

var klrMethod = method{
	name: "KLR", model: modelKLR, regularizer: "λ", fit: fitKLR,
	checkRegularizer: requireLambda, shiftInvariant: true, usesFeatures: true,
}

// fitKLR works on the Gram matrix first, which is the fast way. If the minimum
// cannot be confirmed there, it starts again on orthonormal features.
func fitKLR(t *training) state {
	requirePositive("Tol", t.Tol)
	requireAtLeast("MaxIterations", t.MaxIterations, 0)
	if classes := len(t.classes); classes > 2 {
		what := "KLR on " + count(classes, "class label")
		requireMemory(what, 200*float64(t.n)*float64(classes), "if they are measurements, use Ridge")
	} else {
		requireMemory("KLR on "+count(t.n, "point"), 200*float64(t.n), "use a subsample")
	}
	if t.Sketched {
		return landmarkKLR(t)
	}
	K := t.psdGram(2, "use Landmarks(m)", part(t.poll, 0, 0.05))
	diagonal := K.Diagonal()
	n := newNewton(t, gramSpace{K: K, diagonal: diagonal, poll: part(t.poll, 0, 0)}, t.n, math.Sqrt(maxAbs(diagonal)))
	run := n.minimise(n.warmStart())
	if run.certified {
		n.leaveWarm(run.point)
		return n.gramModel(run)
	}
	if t.MaxIterations > 0 {
		run.requireIterations()
	}
	if x := t.explicit(); x != nil {
		return explicitKLR(t, x)
	}
	return n.factoredKLR(K)
}

// warmStart returns the point that the last fit on the same data left, or else 0.
func (n *newton) warmStart() direction {
	if n.warm == nil || n.warm.solutions == nil {
		return n.zero()
	}
	return slices.Clone(n.warm.solutions[0])
}

func (n *newton) leaveWarm(u direction) {
	if n.warm != nil {
		n.warm.solutions = [][]float64{u}
	}
}

func (r newtonRun) requireIterations() {
	if r.exhausted {
		failf("KLR did not converge in %s; raise λ or MaxIterations, or scale the features",
			count(r.Iterations, "iteration"))
	}
}

// requireMinimum judges a run in orthonormal coordinates. Nothing cancels there,
// so Newton's decrement can be trusted where gapBound is too cautious.
func (r newtonRun) requireMinimum() {
	r.requireIterations()
	if !r.certified && !(r.Gap <= square(worstError)*r.Objective) {
		failIllConditioned("KLR")
	}
}

// gramModel returns the model of a run on the Gram matrix.
func (n *newton) gramModel(run newtonRun) state {
	s := run.state
	θ, _, bias := n.split(run.point)
	for c, α := range linalg.Rows(θ) {
		s.Terms = append(s.Terms, term{Coef: slices.Clone(α), Bias: bias[c]})
	}
	_, slopes, biasSlopes := n.split(run.gradient)
	s.Gradient = slices.Concat(slopes.Data, biasSlopes)
	return s
}

// factoredKLR solves n's problem on the features of K's pivoted Cholesky factor.
// The model then has coefficients only on the pivots, where they do not cancel.
func (n *newton) factoredKLR(K *linalg.Sym) state {
	requireMemory("KLR with so small a λ", 6*linalg.SymBytes(K.N), "raise λ, or "+scaleFeatures)
	poll := part(n.poll, 0, 0)
	factor := rootOf(K, 16*epsilon, poll)
	if len(factor.Pivots) == 0 {
		failIllConditioned("KLR")
	}
	features := newNewton(n.training, featureSpace{Φ: factor.Factor, poll: poll}, len(factor.Pivots), n.radius)
	run := features.minimise(features.zero())
	run.requireMinimum()

	θ, _, bias := features.split(run.point)
	α, L := linalg.NewMatrix(n.outputs, n.n), factor.Triangle()
	for c, coordinates := range linalg.Rows(θ) {
		L.Backward(coordinates)
		scatter(linalg.Row(α, c), factor.Pivots, coordinates)
	}

	// The factor leaves out what rounding hides in K, so judge the result by K itself.
	run.point = n.join(α, bias)
	f := n.decisions(run.point)
	run.Objective = n.objective(run.point, run.point, f, f, 0)
	run.gradient = n.gradient(run.point, f)
	if !(n.gapBound(run.gradient) <= max(n.Tol, 1e-4)*run.Objective) {
		failIllConditioned("KLR")
	}
	return n.gramModel(run)
}

// explicitKLR solves the problem of a linear kernel on its own features.
func explicitKLR(t *training, x *explicit) state {
	x.requireAccurate("KLR", t.Regularizer)
	radius := 0.0
	for _, φ := range byPoint(x.Φ) {
		radius = max(radius, floats.Norm(φ, 2))
	}
	n := newNewton(t, x.featureSpace, x.Φ.Rows, radius)
	run := n.minimise(n.zero())
	run.requireMinimum()

	s := run.state
	θ, _, bias := n.split(run.point)
	g, _, biasSlopes := n.split(run.gradient)
	α := linalg.Transpose(n.lossSlopes())
	floats.Scale(-1/(2*t.Regularizer), α.Data) // at the minimum, 2λα + w(p − y) = 0
	for c, slopes := range linalg.Rows(x.values(g, g)) {
		x.addTerm(&s, linalg.Row(θ, c), linalg.Row(α, c), bias[c])
		if x.span != nil {
			slopes = seq.Pick(slopes, x.span.rows)
		}
		s.Gradient = append(s.Gradient, slopes...)
	}
	s.Gradient = append(s.Gradient, biasSlopes...)
	return s
}

// landmarkKLR solves the problem within the span of the landmarks.
func landmarkKLR(t *training) state {
	marks, x := t.landmarksFor(t.Regularizer)
	if x != nil {
		return explicitKLR(t, x)
	}
	n := newNewton(t, marks, marks.L.N, math.Sqrt(maxAbs(marks.basis.diagonal())))
	run := n.minimise(n.warmStart())
	run.requireMinimum()
	n.leaveWarm(run.point)

	s := run.state
	θ, _, bias := n.split(run.point)
	g, _, biasSlopes := n.split(run.gradient)
	for c, coordinates := range linalg.Rows(θ) {
		marks.requireEvaluable(coordinates, 1)
		s.Terms = append(s.Terms, marks.term(coordinates, bias[c]))
		s.Gradient = append(s.Gradient, marks.slopes(linalg.Row(g, c))...)
	}
	s.Gradient = append(s.Gradient, biasSlopes...)
	return s
}
