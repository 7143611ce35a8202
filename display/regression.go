package display

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/kml"
)

// Regression draws a regression model with the points X and their targets t. On a
// line it draws the fit, for a Gaussian process with bands of two standard deviations,
// and [Figure.XRange] extends them. With more features it draws the predictions
// against the targets.
func Regression(m interface{ Predict([]kml.Vec) kml.Vec }, X []kml.Vec, t []float64) Figure {
	return newFigure(func() func(look) panel {
		s := newSample("Regression", X, nil)
		requireLengths("Regression", len(X), len(t))
		if m == nil {
			failf("Regression needs a model, not nil")
		}
		if len(X[0]) == 1 {
			data := points("data", kml.Column(X, 0), t, nil)
			data.series, data.style = false, neutral
			return func(l look) panel { return fitOnLine(m, s.X, data, l) }
		}
		lo, hi := widen(extent(t))
		diagonal := guide(line("", []float64{lo, hi}, []float64{lo, hi}))
		p := panel{kind: "a regression", axes: [2]axis{{label: "target"}, {label: "prediction"}}}
		p.layers = []layer{diagonal, points("", t, m.Predict(s.X), nil)}
		return func(look) panel { return p }
	})
}

// uncertain is a Gaussian process.
type uncertain interface {
	Variance([]kml.Vec) kml.Vec
	Noise() float64
}

func fitOnLine(m interface{ Predict([]kml.Vec) kml.Vec }, X []kml.Vec, data layer, l look) panel {
	p := panel{kind: "a regression", axes: [2]axis{{label: "x", tight: true}, {label: "t"}}}
	lo, hi := spanOf(X, l, 0.05)
	x, mean := sampleCurve(lo, hi, l.log[0], onLine(m.Predict))
	if gp, ok := m.(uncertain); ok {
		variance := gp.Variance(kml.Scalars(x...))
		p.layers = []layer{spread(x, mean, variance, gp.Noise()), spread(x, mean, variance, 0)}
		p.notes = []string{"Bands: two standard deviations of f (inner) and of a new observation (outer)."}
		byRow, isBuiltIn := m.(*kml.GPModel[kml.Vec])
		if isBuiltIn && byRow.RowNoise() != nil { // a new observation's noise is not known
			p.layers = p.layers[1:]
			p.notes = []string{"Band: two standard deviations of f."}
		}
	}
	p.layers = append(p.layers, data, line("fit", x, mean))
	return p
}

func spread(x, mean, variance []float64, noise float64) layer {
	lo, hi := slices.Clone(mean), slices.Clone(mean)
	for i, v := range variance {
		lo[i] -= 2 * math.Sqrt(v+noise)
		hi[i] += 2 * math.Sqrt(v+noise)
	}
	return band("fit", x, lo, hi)
}
