package course

import (
	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/proof"
)

func init() {
	// overPairs returns the means of u − v and of (u − v)², over all u in a and v in b.
	overPairs := func(a, b kml.Vec) (difference, square float64) {
		pairs := float64(len(a) * len(b))
		for _, u := range a {
			for _, v := range b {
				difference += (u - v) / pairs
				square += (u - v) * (u - v) / pairs
			}
		}
		return difference, square
	}
	add("fisher-quotient", "J from projections", func(p *proof.Proof, quotient func(a, b kml.Vec) float64) {
		for m := 2; m <= 6; m++ {
			a := p.Vec(m)
			b := p.Vec(3)
			p.Given("a", a)
			p.Given("b", b)
			gap, _ := overPairs(a, b)
			_, withinA := overPairs(a, a) // twice the variance
			_, withinB := overPairs(b, b)
			scatter := (float64(len(a))*withinA + float64(len(b))*withinB) / 2
			p.Hint("The denominator is not made of variances: nothing in it is divided by a class's size.").
				Equal("J", quotient(a, b), gap*gap/scatter)
		}
	})
}

func init() {
	unit := func(v kml.Vec) kml.Vec { return floats.ScaleTo(make(kml.Vec, len(v)), 1/floats.Norm(v, 2), v) }
	add("fisher-heavy-penalty", "α for a huge λ", func(p *proof.Proof, limit func(mu1, mu2 kml.Vec) kml.Vec) {
		for n := 5; n <= 8; n++ {
			set := datasets.Moons(n, 0.2, int64(n))
			model := kml.KFD(kml.RBF(1)).Lambda(1e10).Fit(set.X, set.Y)
			means := model.Means()
			p.Given("mu1", means[0])
			p.Given("mu2", means[1])
			alpha := limit(means[0], means[1])
			length := floats.Norm(alpha, 2)
			p.Greater("the length of α", length, 0)
			if length == 0 {
				return
			}
			p.Within(1e-6).Hint("If only the sign is wrong, look at which class projects higher.").
				EqualVec("α scaled to length 1", unit(alpha), unit(model.Coef()))
		}
	})
}
