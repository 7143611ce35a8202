package course

import (
	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/proof"
)

func init() {
	type answer = func(k kml.Kernel[kml.Vec], x, z kml.Vec) float64
	add("section-distance", "The distance between two sections", func(p *proof.Proof, distance answer) {
		for _, e := range explicitKernels() {
			for range 10 {
				p.Given("k", e.k.Name())
				x := p.Vec(2)
				z := p.Vec(2)
				p.Given("x", x)
				p.Given("z", z)
				want := floats.Distance(e.features(x), e.features(z), 2)
				p.Hint("Do not assume that k(x, x) = 1, and do not stop at the square.").
					Equal("the distance", distance(e.k, x, z), want)
			}
		}
	})
}

func init() {
	type answer = func(k kml.Kernel[kml.Vec], x, z kml.Vec) *kml.Function[kml.Vec]
	add("gram-schmidt", "One step of Gram–Schmidt", func(p *proof.Proof, orthogonal answer) {
		for _, e := range explicitKernels() {
			for range 10 {
				p.Given("k", e.k.Name())
				x := p.Vec(2)
				z := p.Vec(2)
				w := p.Vec(2)
				p.Given("x", x)
				p.Given("z", z)
				p.Given("w", w)
				along := e.features(x)
				rest := e.features(z)
				floats.AddScaled(rest, -floats.Dot(rest, along)/floats.Dot(along, along), along)
				section := e.k.Section(x)

				f := orthogonal(e.k, x, z)
				p.Within(1e-9).Hint("Expand this inner product, and solve for c.").
					Equal("⟨f, k(·, x)⟩", f.Inner(section), 0)
				p.Within(1e-9).Hint("The coefficient of k(·, z) has to stay 1.").
					Equal("f at another point w", f.Eval(w), floats.Dot(rest, e.features(w)))
			}
		}
	})
}
