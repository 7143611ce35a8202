package course

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/proof"
)

func init() {
	add("stable-logistic-loss", "The logistic loss", func(p *proof.Proof, loss func(z, y float64) float64) {
		for range 20 {
			z := p.Float(-10, 10)
			p.Given("z", z)
			y := float64(p.Rand().IntN(2))
			p.Given("y", y)
			p.Within(1e-9).Equal("the loss for moderate z", loss(z, y), math.Log(1+math.Exp(z))-y*z)
		}
		for _, c := range []struct{ z, y, want float64 }{
			{z: 1000, y: 0, want: 1000},
			{z: 1000, y: 1, want: 0},
			{z: -1000, y: 0, want: 0},
			{z: -1000, y: 1, want: 1000},
			{z: 750, y: 0, want: 750}, // just past where exp overflows
		} {
			p.Given("z", c.z)
			p.Given("y", c.y)
			p.Within(1e-9).Hint("math.Exp overflows above 709, so never give it a large positive number.").
				Equal("the loss for extreme z", loss(c.z, c.y), c.want)
		}
	})
}

func init() {
	add("limit-of-bias", "The bias alone", func(p *proof.Proof, limit func(n0, n1 float64) float64) {
		for _, c := range []struct{ n0, n1 int }{{18, 2}, {7, 5}, {3, 14}} {
			X := datasets.Moons(c.n0+c.n1, 0.3, 2).X
			y := append(make([]int, c.n0), slices.Repeat([]int{1}, c.n1)...)
			model := kml.KLR(kml.RBF(1)).Lambda(1e9).Fit(X, y)
			p.Given("n0", c.n0)
			p.Given("n1", c.n1)
			p.Within(1e-6).Hint("w₀ is not a probability, but the log-odds of label 1.").
				Equal("the limit of w₀", limit(float64(c.n0), float64(c.n1)), model.Bias())
		}
	})
}
