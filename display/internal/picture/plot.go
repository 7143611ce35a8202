package picture

import (
	"cmp"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// Plot returns one panel as a plot that a user may change. Its ticks and legend suit the
// panel's size. A panel that is a user's own plot gives a copy, and a chart an empty plot.
func Plot(p scene.Panel, font scene.Font) *plot.Plot {
	alone := newTile(p, newStyles(font))
	arrange([][]*tile{{alone}})
	if alone.title != "" {
		alone.fitted.Title.Text = alone.title
	}
	return alone.fitted
}

// theme is what a plot needs to fit itself to a size. It is stored as the plot's
// TextHandler, so that it stays with a plot that a user changes and then shows.
type theme struct {
	lettering
	panel  scene.Panel
	styles styles
	width  vg.Length // of the whole plot
}

// newPlot builds a panel's plot, which is not yet fitted to a size.
func newPlot(panel scene.Panel, s styles) *plot.Plot {
	if panel.Plot != nil {
		// Drawing a plot can change its axes, so only a copy is drawn.
		own := *panel.Plot
		own.Title.Text = cmp.Or(panel.Title, own.Title.Text)
		return &own
	}
	t := theme{panel: panel, styles: s, width: pixels(panel.Width)}
	p := plot.New()
	p.TextHandler = t
	p.Title.Text = panel.Title
	p.Title.TextStyle = aligned(s.title, text.XCenter, text.YTop)

	switch {
	case panel.Cube != nil:
		p.Add(onRepaired(cubePlotter{cube: *panel.Cube, layers: panel.Layers, styles: s}))
	case panel.Image != nil:
		p.Add(onRepaired(imagePlotter{image: panel.Image}))
	default:
		if cellsOf(panel) == nil {
			rule := draw.LineStyle{Color: scene.Rule.Light, Width: pixel}
			p.Add(onRepaired(&plotter.Grid{Vertical: rule, Horizontal: rule}))
		}
		for _, layer := range panel.Layers {
			p.Add(layerPlotter(layer, panel, s))
		}
	}
	p.Add(surround{original: t})

	if !hasAxes(panel) {
		panel.X = scene.Axis{Max: 1, Hidden: true}
		panel.Y = panel.X
	}
	setAxis(&p.X, panel.X, s, false)
	setAxis(&p.Y, panel.Y, s, true)
	t.setLegend(&p.Legend)
	return p
}

// hasAxes reports whether a panel draws its layers against two axes.
func hasAxes(panel scene.Panel) bool {
	return panel.Cube == nil && panel.Image == nil && panel.Plot == nil && panel.Chart == nil
}

// cellsOf returns the cells of a panel's heat map, or nil if it has none.
func cellsOf(panel scene.Panel) *scene.Cells {
	for _, layer := range panel.Layers {
		if layer.Kind == scene.HeatMap {
			return layer.Cells
		}
	}
	return nil
}

func setAxis(a *plot.Axis, from scene.Axis, s styles, vertical bool) {
	a.Min = from.Min
	a.Max = from.Max
	a.Label.TextStyle = aligned(s.label, text.XCenter, text.YBottom)
	switch {
	case from.Log:
		a.Scale = plot.LogScale{}
		a.Label.TextStyle.Handler = logLabelLettering{}
	case math.IsInf(from.Max-from.Min, 0):
		a.Scale = wideScale{}
	}
	if from.Downward {
		a.Scale = plot.InvertedScale{Normalizer: a.Scale}
	}

	// The frame takes the place of the axis's line and tick marks.
	a.Width = 0
	a.Tick.Length = 0
	a.Padding = 3 * pixel
	a.Label.Padding = 2 * pixel
	a.Tick.Label = aligned(s.tick, text.XCenter, text.YTop)
	if vertical {
		a.Padding = 1.5 * pixel
		a.Label.Padding = 5 * pixel
		a.Tick.Label = aligned(s.tick, text.XRight, text.YCenter)
	}

	switch {
	case from.Hidden:
		a.Tick.Marker = plot.ConstantTicks{}
		return
	case from.Ticks != nil:
		a.Tick.Marker = newNamedTicks(from.Ticks)
	default:
		a.Tick.Marker = roundTicks{log: from.Log, whole: from.Whole, vertical: vertical}
	}
	a.Label.Text = from.Label
}

// fit returns a copy of p whose labels and legend suit a plot of the given size, in which the
// area within the axes has the size area. It leaves alone the tickers that a user has set.
func (t theme) fit(p plot.Plot, size, area vg.Point) *plot.Plot {
	t.width = size.X
	p.TextHandler = t

	switch marker := p.Y.Tick.Marker.(type) {
	case roundTicks:
		marker.length = area.Y
		marker.style = p.Y.Tick.Label
		p.Y.Tick.Marker = marker
	case namedTicks:
		cells := cellsOf(t.panel)
		groups := cells != nil && len(marker.all) < cells.Rows
		fitter := newNameFitter(p.Y, marker, area.Y, 0.33*size.X)
		marker.shown, p.Y.Tick.Label = fitter.beside(t.styles.tick, groups)
		p.Y.Tick.Marker = marker
	}
	switch marker := p.X.Tick.Marker.(type) {
	case roundTicks:
		marker.length = area.X
		marker.style = p.X.Tick.Label
		p.X.Tick.Marker = marker
	case namedTicks:
		var room vg.Length
		if p.Y.Tick.Label.Rotation == 0 {
			room = widestLabel(p.Y.Tick.Marker.Ticks(p.Y.Min, p.Y.Max), p.Y.Tick.Label)
		}
		fitter := newNameFitter(p.X, marker, area.X, 0.33*size.Y)
		marker.shown, p.X.Tick.Label = fitter.below(t.styles.tick, room)
		p.X.Tick.Marker = marker
	}

	const overhang = 16 * pixel
	p.X.Label.Text = wrap(p.X.Label.Text, p.X.Label.TextStyle, area.X+overhang, 3)
	p.Y.Label.Text = wrap(p.Y.Label.Text, p.Y.Label.TextStyle, area.Y+overhang, 3)

	if t.panel.LegendPlace == scene.Bottom && len(t.panel.Legend) > 0 {
		// The library keeps no room under the label. So the legend's room is added to the
		// padding above the label, and the label is raised by as much.
		room := t.legendHeight()
		if p.X.Label.Text == "" {
			// An empty label would get no padding. A space stands in, and lends the legend its line.
			p.X.Label.Text = " "
			room -= p.X.Label.TextStyle.Height(" ")
		}
		p.X.Label.Padding = 2*pixel + room
		p.X.Label.TextStyle.YAlign = text.YAlignment(room / p.X.Label.TextStyle.Height(p.X.Label.Text))
	}
	return &p
}

// plotterFunc is a function that is a plot.Plotter.
type plotterFunc func(draw.Canvas, *plot.Plot)

func (f plotterFunc) Plot(c draw.Canvas, p *plot.Plot) { f(c, p) }

// onRepaired makes a plotter draw on a repaired canvas. It also hides the plotter's data
// range and glyph boxes from the plot, since a scene's axes already have their margins.
func onRepaired(inner plot.Plotter) plot.Plotter {
	return plotterFunc(func(c draw.Canvas, p *plot.Plot) {
		c.Canvas = repaired(c)
		inner.Plot(c, p)
	})
}
