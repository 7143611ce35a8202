package picture

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// lineStyle returns the stroke of a style. It has no width, and so draws nothing, if the
// style has no stroke.
func lineStyle(style scene.Style) draw.LineStyle {
	if !style.Stroke.Visible() {
		return draw.LineStyle{}
	}
	line := draw.LineStyle{Color: style.Stroke.Light, Width: pixels(style.Width)}
	if style.Dashed {
		for _, dash := range scene.Dash {
			line.Dashes = append(line.Dashes, pixels(dash))
		}
	}
	return line
}

// paint fills and strokes a path.
func paint(c *draw.Canvas, path vg.Path, style scene.Style) {
	if style.Fill.Visible() {
		c.SetColor(style.Fill.Light)
		c.Fill(path)
	}
	if style.Stroke.Visible() {
		c.SetLineStyle(lineStyle(style))
		c.Stroke(path)
	}
}

func glyphStyle(style scene.Style) draw.GlyphStyle {
	return draw.GlyphStyle{Color: scene.Ink.Light, Radius: pixels(style.Size / 2), Shape: marker(style)}
}

// marker is a draw.GlyphDrawer with both a fill and a stroke, in the shapes of ECharts.
type marker scene.Style

func (m marker) DrawGlyph(c *draw.Canvas, glyph draw.GlyphStyle, center vg.Point) {
	at := func(x, y vg.Length) vg.Point { return center.Add(vg.Point{X: x, Y: y}.Scale(glyph.Radius)) }
	var path vg.Path
	switch m.Symbol {
	case scene.Triangle:
		path = closedPath(at(0, 1), at(1, -1), at(-1, -1))
	case scene.Square:
		path = closedPath(at(-1, -1), at(1, -1), at(1, 1), at(-1, 1))
	case scene.Diamond:
		path = closedPath(at(0, -1), at(1, 0), at(0, 1), at(-1, 0))
	case scene.Wedge:
		path = closedPath(at(0, -1), at(1, 1), at(-1, 1))
	default:
		// Four cubic curves, since vgpdf paints an arc apart from the rest of its path.
		const k = 0.5523
		path.Move(at(1, 0))
		path.CubeTo(at(1, k), at(k, 1), at(0, 1))
		path.CubeTo(at(-k, 1), at(-1, k), at(-1, 0))
		path.CubeTo(at(-1, -k), at(-k, -1), at(0, -1))
		path.CubeTo(at(k, -1), at(1, -k), at(1, 0))
		path.Close()
	}
	paint(c, path, scene.Style(m))
}

// closedPath returns the polygon with the given corners, of which there is at least one.
func closedPath(corners ...vg.Point) vg.Path {
	var path vg.Path
	path.Move(corners[0])
	for _, corner := range corners[1:] {
		path.Line(corner)
	}
	path.Close()
	return path
}
