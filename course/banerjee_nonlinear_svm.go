package course

import (
	"slices"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/proof"
)

func init() {
	add("svm-bias", "The bias", func(p *proof.Proof, bias func(alpha, y, g kml.Vec, C float64) float64) {
		for seed := range int64(6) {
			for _, C := range []float64{0.5, 2, 20} {
				set := datasets.Moons(8, 0.4, seed)
				model := kml.SVM(kml.RBF(1)).C(C).Tol(1e-11).Fit(set.X, set.Y)
				alpha := model.Alpha()
				if !slices.ContainsFunc(alpha, func(a float64) bool { return 0 < a && a < C }) {
					continue // the task promises such a point
				}
				g := model.Function().Values(set.X)
				p.Given("alpha", alpha)
				p.Given("y", set.Signs())
				p.Given("g", g)
				p.Given("C", C)
				p.Within(1e-7).Hint("A point whose multiplier is 0 or C need not lie on the margin.").
					Equal("the bias", bias(alpha, set.Signs(), g, C), model.Bias())
			}
		}
	})
}

func init() {
	add("leave-one-out-bound", "The leave-one-out bound", func(p *proof.Proof, bound func(kml.Vec) float64) {
		for n := 5; n <= 8; n++ {
			// At the smaller values of C, some multipliers reach it.
			for _, C := range []float64{0.5, 5, 100} {
				set := datasets.Moons(n, 0.3, int64(n))
				model := kml.SVM(kml.Linear()).C(C).Tol(1e-11).Fit(set.X, set.Y)
				p.Given("alpha", model.Alpha())
				want := float64(len(model.Support())) / float64(n)
				p.Hint("A multiplier that has reached C counts too, and the answer is a rate.").
					Equal("the bound", bound(model.Alpha()), want)
			}
		}
	})
}
