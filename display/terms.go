package display

import "github.com/kernelbook/kernelbook/kml"

// Terms draws each term of a Gaussian process on the line, such as its trend and its season, from lo
// to hi. Each has a panel, with its posterior mean and a band of two standard deviations.
func Terms(g *kml.GPModel[kml.Vec], lo, hi float64) Figure {
	var panels []Figure
	err := try(func() {
		if g == nil {
			failf("Terms needs a model, not nil")
		}
		for _, term := range g.Terms() {
			panels = append(panels, Term(term, lo, hi))
		}
	})
	if err != nil {
		return Figure{err: err}
	}
	return Row(panels...).Columns(min(len(panels), 2))
}

// Term draws one of a Gaussian process's Terms, as a panel of [Terms] does.
func Term(term kml.GPTerm[kml.Vec], lo, hi float64) Figure {
	return newFigure(func() func(look) panel {
		requireRange(lo, hi)
		x, mean := sampleCurve(lo, hi, false, onLine(term.Predict))
		p := panel{kind: "a term of a Gaussian process", title: term.Name()}
		p.axes = [2]axis{{label: "x", tight: true}, {label: "share of t"}}
		fit := line("fit", x, mean)
		p.layers = []layer{spread(x, mean, term.Variance(kml.Scalars(x...)), 0), fit}
		for i := range p.layers {
			p.layers[i].key = keyNone
		}
		p.notes = []string{"Band: two standard deviations. It is wide where other terms could explain the same data."}
		return func(look) panel { return p }
	})
}
