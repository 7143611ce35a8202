package play

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/kml"
)

func (s State) drawRegression(model Regressor) (d Drawing) {
	line := s.Line()
	mean := model.Predict(line)
	if gp, isGP := model.(*kml.GPModel[kml.Vec]); isGP {
		variance := gp.Variance(line)
		d.Shapes = []Shape{s.band(mean, variance, gp.Noise()), s.band(mean, variance, 0)}
		d.Facts = []string{"log likelihood " + number(gp.LogLikelihood())}
	}
	if s.ShowsBumps() {
		for i, bump := range s.Bumps(model) {
			d.Shapes = append(d.Shapes, newShape("bump", i, s.curve(bump)))
		}
		bias := model.Bias()
		d.Shapes = append(d.Shapes, newShape("bias", 0, s.curve([]float64{bias, bias})))
	}
	d.Shapes = append(d.Shapes, newShape("fit", 0, s.curve(mean)))

	fitted := model.Predict(s.X())
	for i, α := range model.Coef() {
		d.Tips = append(d.Tips, "f(x) + b = "+number(fitted[i])+", α = "+number(α))
	}
	rmse := kml.RMSE(s.T(), fitted)
	d.Facts = append(d.Facts, "‖f‖ = "+number(model.Function().Norm()), "RMSE on the points "+number(rmse))
	return d
}

// Bumps returns, for each point xᵢ, the values of b + αᵢk(xᵢ, ·) on [State.Line]. Measured from the
// bias b, they sum to the fit.
func (s State) Bumps(model Model) []kml.Vec {
	bumps := kml.Rows(s.Kernel().Cross(s.X(), s.Line()))
	for i, α := range model.Coef() {
		floats.Scale(α, bumps[i])
		floats.AddConst(model.Bias(), bumps[i])
	}
	return bumps
}

// band covers two standard deviations on each side of the mean.
func (s State) band(mean, variance []float64, noise float64) Shape {
	lo, hi := slices.Clone(mean), slices.Clone(mean)
	for i, v := range variance {
		lo[i] -= 2 * math.Sqrt(v+noise)
		hi[i] += 2 * math.Sqrt(v+noise)
	}
	return newShape("band", 0, s.between(lo, hi))
}
