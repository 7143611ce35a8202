package course

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/proof"
)

func init() {
	type answer = func(k kml.Kernel[kml.Vec], x kml.Vec) *kml.Function[kml.Vec]
	add("highest-value", "The highest value", func(p *proof.Proof, highest answer) {
		for _, e := range explicitKernels() {
			for range 10 {
				p.Given("k", e.k.Name())
				x := p.Vec(2)
				p.Given("x", x)
				most := floats.Norm(e.features(x), 2)
				f := highest(e.k, x)
				p.True("f is in the space of k", f.Kernel().Name() == e.k.Name())
				p.Hint("Any function can be scaled into the unit ball.").AtMost("‖f‖", f.Norm(), 1)
				p.Hint("Write f(x) as an inner product.").AtLeast("f(x)", f.Eval(x), most)
			}
		}
	})
}

func init() {
	type answer = func(j int, x float64) (lambda, psi float64)
	add("min-eigenpairs", "The eigenpairs of min(x, z)", func(p *proof.Proof, eigenpair answer) {
		// The kernel's corner makes quadrature converge slowly, hence the loose tolerances.
		expansion := kml.Intersection().Mercer(kml.GaussLegendre(0, 1, 150))
		for j := 1; j <= 4; j++ {
			for range 4 {
				p.Given("j", j)
				x := p.Float(0, 1)
				p.Given("x", x)
				want := expansion.Eigenfunction(j - 1).Eval(kml.Vec{x})
				lambda, psi := eigenpair(j, x)
				p.Relative(0.005).Hint("Count from 1, and use the conditions at both ends.").
					Equal("λⱼ", lambda, expansion.Eigenvalues()[j-1])
				p.Within(0.01).Hint("The square of the eigenfunction must integrate to 1.").
					Equal("|ψⱼ(x)|", math.Abs(psi), math.Abs(want))
			}
		}
	})
}

func init() {
	type answer = func(k kml.Kernel[kml.Vec], nodes []kml.Vec, w kml.Vec, j int, x kml.Vec) (lambda, psi float64)
	add("nystrom-eigenpairs", "The Nyström method", func(p *proof.Proof, nystrom answer) {
		for _, k := range []kml.Kernel[kml.Vec]{kml.RBF(1), kml.Poly(2, 1)} {
			for j := 1; j <= 4; j++ {
				nodes := p.Sample(5+j%3, 2)
				// Unequal weights from 0.1 to 1. They are not drawn, since a failure would list each draw
				// and crowd out j and x.
				w := make(kml.Vec, len(nodes))
				for i := range w {
					w[i] = float64(1+(3*i+j)%10) / 10
				}
				x := p.Vec(2)
				p.Given("k", k.Name())
				p.Given("nodes", nodes)
				p.Given("w", w)
				p.Given("j", j)
				p.Given("x", x)
				expansion := k.Mercer(kml.Measure[kml.Vec]{Nodes: nodes, Weights: w})
				want := expansion.Eigenfunction(j - 1).Eval(x)
				lambda, psi := nystrom(k, nodes, w, j, x)
				p.Relative(1e-6).Hint("The weights are unequal, and j counts from 1.").
					Equal("λⱼ", lambda, expansion.Eigenvalues()[j-1])
				p.Within(1e-6).Hint("Check the scaling, and that your function solves the equation at x.").
					Equal("|ψⱼ(x)|", math.Abs(psi), math.Abs(want))
			}
		}
	})
}

func init() {
	add("bump-norm", "The norm of a bump", func(p *proof.Proof, partialNorm func(tau float64, D int) float64) {
		try := func(tau float64, terms int) {
			p.Given("tau", tau)
			p.Given("D", terms)
			want := rkhsBumpNorm(tau, terms)
			p.Relative(1e-4).Hint("Take exactly D terms, and integrate under the normal distribution.").
				Equal("the partial sum", partialNorm(tau, terms), want)
		}
		for _, tau := range []float64{1, 0.8, 0.6} {
			for _, terms := range []int{2, 5, 10, 15, 20} {
				try(tau, terms)
			}
		}
		for range 3 {
			try(drawFloat(p, 0.6, 1), drawInt(p, 2, 20))
		}
	})
}

// rkhsBumpNorm returns the first terms of Σ cⱼ²/λⱼ for exp(−x²/2τ²), from the closed-form eigenpairs of
// RBF(1) under the standard normal distribution. Odd Hermite polynomials contribute nothing, and the
// Gaussian integral of He₂ₘ is proportional to (2m − 1)!!·(v − 1)ᵐ, where v is the variance of its argument.
func rkhsBumpNorm(tau float64, terms int) float64 {
	root5 := math.Sqrt(5)
	q := (3 - root5) / 2
	precision := 1/(tau*tau) + (root5+1)/2 // of the product of the bump, the envelope of ψⱼ and the density
	ratio := (root5/precision - 1) / q
	term := math.Sqrt(root5) / (precision * (1 - q))
	sum := 0.0
	for degree := 0; degree < terms; degree += 2 {
		sum += term
		term *= ratio * ratio * float64(degree+1) / float64(degree+2)
	}
	return sum
}
