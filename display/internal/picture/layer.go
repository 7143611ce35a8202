package picture

import (
	"image"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// layerPlotter returns the plotter of one layer of a panel.
func layerPlotter(layer scene.Layer, panel scene.Panel, s styles) plot.Plotter {
	parts := layerParts(layer, panel, s)
	return onRepaired(plotterFunc(func(c draw.Canvas, p *plot.Plot) {
		if layer.OnShares {
			p = onShares(*p)
		}
		for _, part := range parts {
			part.Plot(c, p)
		}
	}))
}

func layerParts(layer scene.Layer, panel scene.Panel, s styles) []plot.Plotter {
	switch layer.Kind {
	case scene.HeatMap:
		return []plot.Plotter{heatMap{cells: layer.Cells, panel: panel, style: s.label}}
	case scene.Area:
		return []plot.Plotter{polygon(layer.Style, layer.Paths...)}
	}
	var parts []plot.Plotter
	for _, path := range layer.Paths {
		if len(path) == 0 {
			continue
		}
		first := path[0]
		last := path[len(path)-1]
		switch layer.Kind {
		case scene.Line, scene.Outline:
			parts = append(parts, &plotter.Line{XYs: xys(path...), LineStyle: lineStyle(layer.Style)})
		case scene.Points:
			parts = append(parts, &plotter.Scatter{XYs: xys(path...), GlyphStyle: glyphStyle(layer.Style)})
		case scene.Bars:
			// The library's BarChart has a width on the page, not in the data.
			box := geom.Box{X0: first.X, Y0: first.Y, X1: last.X, Y1: last.Y}
			parts = append(parts, polygon(layer.Style, box.Corners()))
		case scene.ErrorBars:
			parts = append(parts, errorBar(first, last, layer.Style))
		case scene.Arrow:
			parts = append(parts, arrow(first, last, layer.Style))
		case scene.Label:
			style := aligned(s.tick, text.XCenter, text.YBottom)
			style.Color = layer.Style.Fill.Light
			parts = append(parts, label(first, layer.Text, style))
		}
	}
	return parts
}

func xys(points ...geom.Point) plotter.XYs {
	out := make(plotter.XYs, len(points))
	for i, p := range points {
		out[i] = plotter.XY{X: p.X, Y: p.Y}
	}
	return out
}

// locate returns where a point of the data lies on c.
func locate(c draw.Canvas, p *plot.Plot, at geom.Point) vg.Point {
	return vg.Point{X: c.X(p.X.Norm(at.X)), Y: c.Y(p.Y.Norm(at.Y))}
}

func polygon(style scene.Style, rings ...[]geom.Point) *plotter.Polygon {
	shape := &plotter.Polygon{LineStyle: lineStyle(style)}
	if style.Fill.Visible() {
		shape.Color = style.Fill.Light
	}
	for _, ring := range rings {
		shape.XYs = append(shape.XYs, xys(ring...))
	}
	return shape
}

func errorBar(lower, upper geom.Point, style scene.Style) plotterFunc {
	bar := plotter.YErrorBars{
		XYs:       xys(lower),
		YErrors:   plotter.YErrors{{High: upper.Y - lower.Y}},
		LineStyle: lineStyle(style),
		CapWidth:  8 * pixel,
	}
	return func(c draw.Canvas, p *plot.Plot) {
		// The library clips a bar only above and below.
		if c.ContainsX(locate(c, p, lower).X) {
			bar.Plot(c, p)
		}
	}
}

func arrow(from, to geom.Point, style scene.Style) plotterFunc {
	const headLength = 10 * pixel
	return func(c draw.Canvas, p *plot.Plot) {
		tail := locate(c, p, from)
		tip := locate(c, p, to)
		shaft := tail.Sub(tip)
		if length(shaft) == 0 {
			return
		}
		back := shaft.Scale(headLength / length(shaft))
		neck := tip.Add(back)
		if length(shaft) > headLength {
			c.StrokeLines(lineStyle(style), c.ClipLinesXY([]vg.Point{tail, neck})...)
		}
		side := vg.Point{X: -0.4 * back.Y, Y: 0.4 * back.X}
		c.FillPolygon(style.Stroke.Light, c.ClipPolygonXY([]vg.Point{tip, neck.Add(side), neck.Sub(side)}))
	}
}

// label writes text above a point. Unlike the library's Labels, it stays within the axes.
func label(point geom.Point, words string, style text.Style) plotterFunc {
	const gap = 4 * pixel
	return func(c draw.Canvas, p *plot.Plot) {
		at := locate(c, p, point)
		if !c.Contains(at) {
			return
		}
		lines := wrap(words, style, c.Size().X-2*gap, 4)
		half := style.Width(lines)/2 + gap
		at.X = min(max(at.X, c.Min.X+half), c.Max.X-half)
		at.Y = min(at.Y+gap, c.Max.Y-style.Height(lines))
		// A pale backing keeps the words legible over lines and markers.
		backing := style.Rectangle(lines).Add(at)
		c.SetColor(scene.Paper.Fade(0.75).Light)
		c.Fill(backing.Path())
		c.FillText(style, at, lines)
	}
}

// imagePlotter draws an image as large as fits, at the top and in its own proportions.
type imagePlotter struct{ image image.Image }

func (i imagePlotter) Plot(c draw.Canvas, _ *plot.Plot) {
	size := i.image.Bounds().Size()
	if size.X > 0 && size.Y > 0 {
		c.DrawImage(withAspect(c.Rectangle, float64(size.X)/float64(size.Y)), i.image)
	}
}
