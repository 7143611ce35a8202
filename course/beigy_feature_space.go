package course

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/proof"
)

func init() {
	type answer = func(k kml.Kernel[kml.Vec], A, B []kml.Vec) float64
	add("distance-between-means", "The distance between two means", func(p *proof.Proof, meanGap answer) {
		for _, e := range explicitKernels() {
			for m := 1; m <= 4; m++ {
				p.Given("k", e.k.Name())
				A := p.Sample(m, 2)
				B := p.Sample(3, 2)
				p.Given("A", A)
				p.Given("B", B)
				want := squaredDistance(e.mean(A), e.mean(B))
				p.Hint("There are three blocks, and each has its own number of entries.").
					Equal("the squared distance", meanGap(e.k, A, B), want)
			}
		}
	})
}

func init() {
	// The answer gets distances and no Gram matrix, which would tell it the variance.
	type answer = func(D []kml.Vec) float64
	add("variance-from-distances", "Variance from distances", func(p *proof.Proof, variance answer) {
		for m := 2; m <= 5; m++ {
			X := make([]kml.Vec, m)
			for i := range X {
				X[i] = kml.Vec{p.Rand().NormFloat64(), p.Rand().NormFloat64()}
			}
			D := make([]kml.Vec, m)
			for i := range X {
				for j := range X {
					D[i] = append(D[i], floats.Distance(X[i], X[j], 2))
				}
			}
			p.Given("D", D)
			want := stat.PopVariance(kml.Column(X, 0), nil) + stat.PopVariance(kml.Column(X, 1), nil)
			p.Hint("Try two points by hand. How often does your sum count each pair?").
				Equal("the total variance", variance(D), want)
		}
	})
}
