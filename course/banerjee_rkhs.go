package course

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/proof"
)

func init() {
	add("mercer-norm", "‖f‖² from coefficients", func(p *proof.Proof, norm func(c, lambda kml.Vec) float64) {
		for _, sigma := range []float64{0.7, 1} {
			k := kml.RBF(sigma)
			expansion := k.Mercer(kml.GaussHermite(1, 40))
			for terms := 1; terms <= 5; terms++ {
				c := p.Vec(terms)
				lambda := slices.Clone(expansion.Eigenvalues()[:terms])
				p.Given("c", c)
				p.Given("lambda", lambda)
				f := k.Span(nil, nil)
				for t := range c {
					f = f.Plus(expansion.Eigenfunction(t).Scale(c[t]))
				}
				p.Hint("The eigenfunctions have norm 1 in L², but not in the kernel's space.").
					Equal("‖f‖²", norm(c, lambda), f.Inner(f))
			}
		}
	})
}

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
