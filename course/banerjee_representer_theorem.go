package course

import (
	"slices"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/matrix"
	"github.com/kernelbook/kernelbook/proof"
	"github.com/kernelbook/kernelbook/vec"
)

// ridgeProblem draws a small regression problem, and names its targets and regulariser.
// The points are unevenly spaced and k(x, x) is not 1, so that no shortcut is right by accident.
func ridgeProblem(p *proof.Proof, n int) (k kml.Kernel[kml.Vec], X []kml.Vec, y kml.Vec, lambda float64) {
	random := p.Rand() // not recorded, so that a message cites only what the answer was given
	positions := vec.Build(n, func(i int) float64 { return float64(i) + (random.Float64()-0.5)/2 })
	y = vec.Build(n, func(int) float64 { return 2 + random.NormFloat64() })
	lambda = p.Float(0.2, 0.8)
	p.Given("y", y)
	p.Given("lambda", lambda)
	return kml.RBF(0.8).Scale(2), kml.Scalars(positions...), y, lambda
}

// ridgeObjective returns Σ (yᵢ − f(xᵢ))² + λ‖f‖².
func ridgeObjective(f *kml.Function[kml.Vec], X []kml.Vec, y kml.Vec, lambda float64) float64 {
	residuals := vec.Sub(y, f.Values(X))
	return vec.Dot(residuals, residuals) + lambda*f.Inner(f)
}

// leastRidgeObjective searches for the least objective of a function with the centres Z.
func leastRidgeObjective(k kml.Kernel[kml.Vec], X []kml.Vec, y kml.Vec, Z []kml.Vec, lambda float64) float64 {
	J := func(beta kml.Vec) float64 { return ridgeObjective(k.Span(Z, beta), X, y, lambda) }
	return J(vec.Minimize(J, vec.Fill(len(Z), 0)))
}

func init() {
	type answer = func(kappa, y, lambda float64) float64
	add("ridge-on-one-point", "Ridge on one point", func(p *proof.Proof, onePoint answer) {
		for range 10 {
			kappa := p.Float(0.5, 4)
			y := p.Float(-2, 2)
			lambda := p.Float(0.5, 2)
			p.Given("kappa", kappa)
			p.Given("y", y)
			p.Given("lambda", lambda)
			X := kml.Scalars(0)
			want := leastRidgeObjective(kml.RBF(1).Scale(kappa), X, kml.Vec{y}, X, lambda)
			p.Within(1e-6).Hint("Add the loss and the penalty at the best α. Both depend on κ.").
				Equal("the least objective", onePoint(kappa, y, lambda), want)
		}
	})
}

func init() {
	type answer = func(K *kml.Gram, y kml.Vec, lambda float64) (kml.Vec, float64)
	add("ridge-with-bias", "Ridge regression with a bias", func(p *proof.Proof, ridgeWithBias answer) {
		for _, n := range []int{4, 2, 3, 6} {
			k, X, y, lambda := ridgeProblem(p, n)
			K := k.Gram(X)
			p.Given("K", K.Dense())
			J := func(c kml.Vec) float64 { // c holds α and then b
				return ridgeObjective(k.Span(X, c[:n]), X, vec.Sub(y, vec.Fill(n, c[n])), lambda)
			}
			want := vec.Minimize(J, vec.Fill(n+1, 0))
			alpha, b := ridgeWithBias(K, y, lambda)
			p.Within(1e-4).Hint("The bias is not penalised, and is chosen together with α.").
				Equal("b", b, want[n])
			p.Within(1e-4).Hint("The function has to fit only what the bias leaves.").
				EqualVec("α", alpha, want[:n])
		}
	})
}

func init() {
	type answer = func(K *kml.Gram, y kml.Vec, lambda float64) kml.Vec
	add("ridge-leave-one-out", "Leave one out", func(p *proof.Proof, leaveOneOut answer) {
		for _, n := range []int{4, 2, 3, 6} {
			k, X, y, lambda := ridgeProblem(p, n)
			K := k.Gram(X)
			p.Given("K", K.Dense())
			want := vec.Build(n, func(i int) float64 {
				others := slices.Concat(X[:i], X[i+1:])
				targets := slices.Concat(y[:i], y[i+1:])
				alpha := matrix.Solve(matrix.AddDiagonal(k.Gram(others), lambda), targets)
				return y[i] - k.Span(others, alpha).Eval(X[i])
			})
			p.Within(1e-7).Hint("Each is a target minus the prediction of a fit, with no bias, that never saw it.").
				EqualVec("the residuals", leaveOneOut(K, y, lambda), want)
		}
	})
}

func init() {
	type answer = func(k kml.Kernel[kml.Vec], X []kml.Vec, y kml.Vec, Z []kml.Vec, lambda float64) float64
	add("ridge-fewer-centres", "Fewer centres", func(p *proof.Proof, leastWith answer) {
		for _, centres := range []kml.Vec{{1.5, 2.5}, {2}, {0.5, 1.7, 3.5}} {
			k, X, y, lambda := ridgeProblem(p, 5)
			Z := kml.Scalars(centres...)
			p.Given("k", k)
			p.Given("X", X)
			p.Given("Z", Z)
			want := leastRidgeObjective(k, X, y, Z, lambda)
			p.Relative(1e-6).Hint("Include the penalty. The norm of a function is not that of its coefficients.").
				Equal("the least objective", leastWith(k, X, y, Z, lambda), want)
		}
	})
}
