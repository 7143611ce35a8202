package display

import (
	"slices"

	"github.com/kernelbook/kernelbook/display/internal/play"
	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/kml"
)

// playgroundPicture returns a playground's starting state as a row of ordinary figures.
func (f Figure) playgroundPicture() Figure {
	if f.extra != nil {
		failf("lines, points, bars and annotations cannot be added to a playground")
	}
	s := f.playState()
	names := s.ClassNames()
	model := s.Fit()
	plot := playgroundPlot(s, model).Names(names...).Axes(s.Axes[0].Label, s.Axes[1].Label)
	plot = plot.XRange(s.Axes[0].Min, s.Axes[0].Max).YRange(s.Axes[1].Min, s.Axes[1].Max)
	plot.look.colors, plot.look.symbols = f.look.colors, f.look.symbols
	if s.HasEqualUnits() {
		plot = plot.EqualAxes()
	}
	notes := []string{"A still of a playground, which moves in Lab and in HTML. It shows " + s.Call() + "."}
	if model.Err() != nil {
		notes = append(notes, model.Err().Error())
	}
	parts := []Figure{plot.Notes(append(notes, f.playgroundNotes()...)...)}

	order := s.Order()
	K := s.Kernel().Gram(seq.Pick(s.X(), order))
	if slices.Contains(f.playground.panels, "gram") && K.Err() == nil {
		matrix := Matrix(K).Title("Gram matrix")
		if !s.IsRegression() {
			matrix = matrix.ByClass(seq.Pick(s.Y(), order)).Names(names...)
		}
		parts = append(parts, matrix)
	}
	if slices.Contains(f.playground.panels, "spectrum") && K.Err() == nil {
		parts = append(parts, Spectrum(K).Title("Its eigenvalues"))
	}
	for i := range parts {
		parts[i].look.font = f.look.font
		parts[i].look.width, parts[i].look.height = f.look.width, f.look.height
		parts[i].look.legend = f.look.legend
	}
	return Row(parts...).Title(f.look.title).Caption(f.look.caption)
}

// playgroundPlot draws the model with its points, or only the points if it could not be fitted.
func playgroundPlot(s play.State, model play.Model) Figure {
	switch {
	case model.Err() != nil && s.IsRegression():
		return Plot("", "").Points("data", kml.Column(s.X(), 0), s.T())
	case model.Err() != nil:
		return Scatter(s.X(), s.Y())
	case !s.IsRegression():
		return Boundary(model.(play.Classifier), s.X(), s.Y())
	}
	plot := Regression(model.(play.Regressor), s.X(), s.T())
	if !s.ShowsBumps() {
		return plot
	}

	x := kml.Column(s.Line(), 0)
	values := s.Bumps(model)
	bumps := layer{name: "bumps", style: style{color: hues[1].Fade(0.5)}, draw: func(c *canvas, l layer) {
		for _, bump := range values {
			c.stroke(scene.Outline, l.stroke(), c.path(x, bump))
		}
	}}
	build := plot.build
	plot.build = func(l look) panel {
		p := build(l)
		p.layers = slices.Insert(p.layers, 0, bumps)
		return p
	}
	return plot
}
