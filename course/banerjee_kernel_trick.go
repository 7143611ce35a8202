package course

import (
	"math"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/proof"
)

func init() {
	type answer = func(k kml.Kernel[kml.Vec], A, B []kml.Vec, x kml.Vec) float64
	add("nearest-mean", "The kernel nearest-mean rule", func(p *proof.Proof, nearer answer) {
		for _, e := range explicitKernels() {
			for m := 1; m <= 4; m++ {
				p.Given("k", e.k.Name())
				A := p.Sample(m, 2)
				B := p.Sample(3, 2)
				x := p.Vec(2)
				p.Given("A", A)
				p.Given("B", B)
				p.Given("x", x)
				toA := squaredDistance(e.features(x), e.mean(A))
				toB := squaredDistance(e.features(x), e.mean(B))
				p.Hint("The squared norms of the two means do not cancel.").
					Equal("the difference", nearer(e.k, A, B, x), toA-toB)
			}
		}
	})
}

func init() {
	add("distance-is-no-kernel", "A distance is not a kernel", func(p *proof.Proof, g func(kml.Vec) float64) {
		k := kml.Custom("|x − z|", func(x, z kml.Vec) float64 { return math.Abs(x[0] - z[0]) })
		integral := k.Integral(kml.GaussLegendre(-2, 2, 400), g)
		p.Hint("The kernel is never negative, so g has to change its sign.").Less("I(g)", integral, 0)
	})
}
