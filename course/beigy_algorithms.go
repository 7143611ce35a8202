package course

import (
	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/proof"
)

func init() {
	add("margin-from-multipliers", "The margin from α", func(p *proof.Proof, margin func(kml.Vec) float64) {
		for seed := range int64(5) {
			set := datasets.Moons(8, 0.1, seed)
			model := kml.SVM(kml.RBF(0.5)).HardMargin().Tol(1e-12).Fit(set.X, set.Y)
			p.Given("alpha", model.Alpha())
			want := 1 / model.Function().Norm()
			p.Relative(1e-7).Hint("At the optimum, the primal and the dual objective are equal.").
				Equal("the margin", margin(model.Alpha()), want)
		}
	})
}

func init() {
	type answer = func(m int, Lambda float64) float64
	add("complexity-of-identity", "The complexity when K = I", func(p *proof.Proof, complexity answer) {
		var points kml.Vec
		for m := 1; m <= 10; m++ {
			p.Given("m", m)
			Lambda := p.Float(1, 3)
			p.Given("Lambda", Lambda)
			points = append(points, float64(m))
			identity := kml.RBF(1e-4).Gram(kml.Scalars(points...))
			want := identity.Rademacher(Lambda).Value // from all 2ᵐ choices of signs
			p.Hint("The definition has a factor in front of the expectation.").
				Equal("the complexity", complexity(m, Lambda), want)
		}
	})
}
