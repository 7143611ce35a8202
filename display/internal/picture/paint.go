// Package picture draws a scene on gonum/plot's canvases, on white paper.
//
// Text is drawn as outlines: gonum's PDF canvas has no Greek letters, and an
// SVG file would otherwise depend on the fonts of whoever opens it.
package picture

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"

	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/vg"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// pixel is the length of a scene's unit.
const pixel = vg.Inch / 96

// painter draws one scene.
type painter struct {
	canvas vg.Canvas
	color  func(color.NRGBA) color.Color // adapts a colour to the canvas; may be nil
	image  func(geom.Box, *image.NRGBA)  // draws cells without smoothing them; may be nil
	height float64
	origin geom.Point
}

func (p painter) paint(s scene.Scene) {
	p.height = s.Height
	p.mark(scene.Mark{Paths: [][]geom.Point{geom.Box{X1: s.Width, Y1: s.Height}.Corners()}, Fill: scene.Paper})
	for _, panel := range s.Panels {
		p.origin = panel.Origin
		for _, m := range flatten(panel) {
			p.mark(m)
		}
	}
}

// flatten projects a panel's solid marks, and puts those behind its plane first.
func flatten(panel scene.Panel) []scene.Mark {
	if panel.Camera == nil {
		return panel.Marks
	}
	project := func(points []geom.Point) []geom.Point {
		flat := make([]geom.Point, len(points))
		for i, q := range points {
			flat[i] = panel.Camera.Project(q)
		}
		return flat
	}
	marks := slices.Clone(panel.Marks)
	for i := range marks {
		switch m := &marks[i]; {
		case !m.Solid:
		case m.Dots != nil:
			dots := *m.Dots
			dots.At = project(dots.At)
			m.Dots = &dots
		case m.Text != nil:
			text := *m.Text
			text.At = panel.Camera.Project(text.At)
			m.Text = &text
		default:
			m.Paths = slices.Clone(m.Paths)
			for j, path := range m.Paths {
				m.Paths[j] = project(path)
			}
		}
	}
	depth := func(m scene.Mark) int {
		if m.Text != nil {
			return 2
		}
		return cmp.Compare(panel.Camera.Project(m.Side).Z, 0)
	}
	slices.SortStableFunc(marks, func(a, b scene.Mark) int { return depth(a) - depth(b) })
	return marks
}

func (p painter) point(q geom.Point) vg.Point {
	q = q.Add(p.origin)
	return vg.Point{X: vg.Length(q.X) * pixel, Y: vg.Length(p.height-q.Y) * pixel}
}

func (p painter) mark(m scene.Mark) {
	switch {
	case m.Raster != nil:
		p.raster(m.Raster)
	case m.Text != nil:
		path := p.letters(m.Text)
		if m.Text.Halo {
			p.path(path, scene.Mark{Stroke: scene.Paper, Width: 3})
		}
		p.path(path, m)
	case m.Dots != nil:
		for _, at := range m.Dots.At {
			p.path(p.polylines([][]geom.Point{symbol(m.Dots.Symbol, at, m.Dots.Size/2)}, true), m)
		}
	default:
		p.path(p.polylines(m.Paths, m.Closed), m)
	}
}

func (p painter) setColor(c scene.Color) {
	if p.color != nil {
		p.canvas.SetColor(p.color(c.Light))
		return
	}
	p.canvas.SetColor(c.Light)
}

func (p painter) path(path vg.Path, style scene.Mark) {
	if len(path) == 0 {
		return
	}
	if style.Fill.Visible() {
		p.setColor(style.Fill)
		p.canvas.Fill(path)
	}
	if style.Stroke.Visible() {
		var dashes []vg.Length
		if style.Dashed {
			dashes = []vg.Length{vg.Length(scene.Dash[0]) * pixel, vg.Length(scene.Dash[1]) * pixel}
		}
		p.setColor(style.Stroke)
		p.canvas.SetLineWidth(vg.Length(style.Width) * pixel)
		p.canvas.SetLineDash(dashes, 0)
		p.canvas.Stroke(path)
	}
}

func (p painter) polylines(lines [][]geom.Point, closed bool) vg.Path {
	var path vg.Path
	for _, line := range lines {
		if len(line) < 2 {
			continue
		}
		path.Move(p.point(line[0]))
		for _, q := range line[1:] {
			path.Line(p.point(q))
		}
		if closed {
			path.Close()
		}
	}
	return path
}

// outlines are the symbols as ECharts draws them, in the square [−1, 1]².
var outlines = [scene.Symbols][]geom.Point{
	scene.Triangle: {{Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}},
	scene.Square:   {{X: -1, Y: -1}, {X: 1, Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}},
	scene.Diamond:  {{Y: -1}, {X: 1}, {Y: 1}, {X: -1}},
	scene.Wedge:    {{Y: 1}, {X: 1, Y: -1}, {X: -1, Y: -1}},
}

func symbol(s scene.Symbol, at geom.Point, radius float64) []geom.Point {
	outline := slices.Clone(outlines[s])
	if s == scene.Circle {
		for i, sides := 0.0, 12+2*math.Ceil(radius); i < sides; i++ {
			sin, cos := math.Sincos(2 * math.Pi * i / sides)
			outline = append(outline, geom.Point{X: cos, Y: sin})
		}
	}
	for i, q := range outline {
		outline[i] = at.Add(q.Times(radius))
	}
	return outline
}

func (p painter) letters(t *scene.Text) vg.Path {
	const baseline = 0.35 // below the middle of a line, as a share of its size
	sin, cos := math.Sincos(t.Angle)
	unit := t.Size / scene.Em
	pen := -float64(t.Align) * scene.Width(t.String, t.Size, t.Bold)
	var path vg.Path
	for _, r := range t.String {
		glyph := scene.GlyphOf(r, t.Bold)
		for _, segment := range glyph.Outline {
			var at [3]vg.Point
			for i, arg := range segment.Args {
				along, down := pen+float64(arg.X)/64*unit, baseline*t.Size+float64(arg.Y)/64*unit
				at[i] = p.point(t.At.Add(geom.Point{X: along*cos + down*sin, Y: down*cos - along*sin}))
			}
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(at[0])
			case sfnt.SegmentOpLineTo:
				path.Line(at[0])
			case sfnt.SegmentOpQuadTo:
				// As a cubic: the PDF canvas takes a quadratic's control point for a cubic's.
				from := path[len(path)-1].Pos
				path.CubeTo(from.Add(at[0].Scale(2)).Scale(1.0/3), at[1].Add(at[0].Scale(2)).Scale(1.0/3), at[1])
			case sfnt.SegmentOpCubeTo:
				path.CubeTo(at[0], at[1], at[2])
			}
		}
		pen += glyph.Advance * unit
	}
	return path
}

func (p painter) raster(r *scene.Raster) {
	// Viewers smooth an image as they stretch it, so files get one with large cells.
	wide, high := 1, 1
	if p.image == nil {
		wide = int(math.Ceil(4 * (r.Box.X1 - r.Box.X0) / float64(r.Cols)))
		high = int(math.Ceil(4 * (r.Box.Y1 - r.Box.Y0) / float64(r.Rows)))
	}
	cells := image.NewNRGBA(image.Rect(0, 0, r.Cols*wide, r.Rows*high))
	for n, v := range r.Values {
		c := r.Scale.At(v)
		if !c.Visible() {
			c = scene.Paper
		}
		for k := range wide * high {
			cells.SetNRGBA(n%r.Cols*wide+k%wide, n/r.Cols*high+k/wide, c.Light)
		}
	}
	if p.image != nil {
		p.image(geom.Box{X0: r.Box.X0 + p.origin.X, Y0: r.Box.Y0 + p.origin.Y, X1: r.Box.X1 + p.origin.X, Y1: r.Box.Y1 + p.origin.Y}, cells)
		return
	}
	p.setColor(scene.Ink) // in a PDF, an image takes the last colour's opacity
	p.canvas.DrawImage(vg.Rectangle{
		Min: p.point(geom.Point{X: r.Box.X0, Y: r.Box.Y1}),
		Max: p.point(geom.Point{X: r.Box.X1, Y: r.Box.Y0}),
	}, cells)
}
