package course

import (
	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/proof"
)

func init() {
	type answer = func(kappa, t, lambda float64) float64
	add("ridge-on-one-point", "Ridge on one point", func(p *proof.Proof, onePoint answer) {
		for range 10 {
			kappa := p.Float(0.5, 4)
			t := p.Float(-2, 2)
			lambda := p.Float(0.5, 2)
			p.Given("kappa", kappa)
			p.Given("t", t)
			p.Given("lambda", lambda)
			loss := func(values kml.Vec) float64 { return (values[0] - t) * (values[0] - t) }
			penalty := func(squaredNorm float64) float64 { return lambda * squaredNorm }
			f := kml.RBF(1).Scale(kappa).Minimize(kml.Scalars(0), loss, penalty)
			p.Within(1e-5).Hint("Both f(x) and ‖f‖² depend on κ.").
				Equal("α", onePoint(kappa, t, lambda), f.Coef()[0])
		}
	})
}

func init() {
	type answer = func(K *kml.Gram, t kml.Vec) float64
	add("least-norm", "The norm of the best interpolant", func(p *proof.Proof, leastNorm answer) {
		k := kml.RBF(0.8).Scale(2)
		for _, points := range []kml.Vec{{0}, {-1, 0.5}, {-1.5, 0, 1}} {
			for range 3 {
				// Any function will do: its projection is the least one with its values on X.
				f := k.Span(kml.Scalars(-0.7, 1.3), kml.Vec{p.Rand().NormFloat64(), p.Rand().NormFloat64()})
				X := kml.Scalars(points...)
				K := k.Gram(X)
				t := f.Values(X)
				p.Given("K", K.Dense())
				p.Given("t", t)
				least := f.Project(X)
				p.Hint("The squared norm of a function is not that of its coefficients.").
					Equal("the least ‖f‖²", leastNorm(K, t), least.Inner(least))
			}
		}
	})
}
