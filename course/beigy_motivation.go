package course

import (
	"math"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/proof"
)

func init() {
	add("xor-feature", "A feature for XOR", func(p *proof.Proof, feature func(x kml.Vec) float64) {
		for range 100 {
			x := p.Vec(2)
			p.Given("x", x)
			hinted := p.Hint("Try your feature by hand on one point of each quadrant.")
			if (x[0] < 0) != (x[1] < 0) {
				hinted.Greater("the feature where the signs differ", feature(x), 0)
			} else {
				hinted.Less("the feature where the signs agree", feature(x), 0)
			}
		}
	})
}

func init() {
	add("sample-size", "The sample size", func(p *proof.Proof, size func(r, rho, epsilon float64) int) {
		compare := func(r, rho, epsilon float64) {
			p.Given("r", r)
			p.Given("rho", rho)
			p.Given("epsilon", epsilon)
			least := 1
			for 2*r/(rho*math.Sqrt(float64(least))) > epsilon {
				least++
			}
			p.Hint("If you are off by one, look at which way you round.").
				EqualInt("the least m", size(r, rho, epsilon), least)
		}
		compare(1, 0.5, 0.5) // the term equals epsilon at a whole m, with no rounding error
		for range 20 {
			compare(p.Float(1, 2), p.Float(0.2, 1), p.Float(0.1, 0.5))
		}
	})
}
