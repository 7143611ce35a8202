// Package scene is the one description of a figure that is drawn twice, as a
// picture and as a chart: marks that are already laid out and clipped.
//
// Lengths are CSS pixels, and y grows downwards.
package scene

import (
	"math"

	"github.com/kernelbook/kernelbook/display/internal/geom"
)

// Scene is a finished figure.
type Scene struct {
	Width, Height float64
	Panels        []Panel
}

// Panel is one plot. Its marks are relative to Origin and are painted in order.
type Panel struct {
	Origin geom.Point
	Marks  []Mark
	Camera *Camera // projects the marks that are Solid
}

// Mark is one thing to paint. Exactly one of Paths, Dots, Text and Raster is set.
type Mark struct {
	Paths  [][]geom.Point // filled by the non-zero rule if Fill is set, and stroked if Stroke is
	Dots   *Dots
	Text   *Text
	Raster *Raster

	Fill, Stroke Color
	Width        float64 // of the stroke
	Closed       bool    // the stroke returns to each path's start
	Dashed       bool

	Tip     string // the tooltip of Paths
	Series  string // the legend entry that hides this mark
	Toggles string // the series that a click on this mark hides

	Solid bool       // the points lie in the cube [−1, 1]³
	Side  geom.Point // of a solid mark: the direction in which it lies from the panel's plane
}

// Dash is the pattern of a dashed stroke.
var Dash = []float64{6, 4}

// Dots are equal markers. With neither fill nor stroke they only carry tooltips.
type Dots struct {
	At     []geom.Point
	Tips   []string // nil, or one a point
	Symbol Symbol
	Size   float64 // the side of the square that the symbol fills
}

// Symbol is a marker's shape.
type Symbol int

// The symbols, in the order in which classes take them.
const (
	Circle Symbol = iota
	Triangle
	Square
	Diamond
	Wedge // a triangle that points down
	Symbols
)

// Align says which part of a text lies at its anchor, as a share of its width.
type Align float64

// The alignments. Vertically a text is always centred on its anchor.
const (
	Left   Align = 0
	Center Align = 0.5
	Right  Align = 1
)

// Text is one line of plain text, painted with the mark's Fill.
type Text struct {
	At     geom.Point
	String string
	Size   float64
	Bold   bool
	Align  Align
	Angle  float64 // anticlockwise, in radians
	Halo   bool    // outlined in the paper's colour, to be legible over other marks
}

// Raster is a matrix of coloured cells. Cells that are not finite stay blank.
type Raster struct {
	Box        geom.Box
	Rows, Cols int
	Values     []float64 // row by row, from the top
	Scale      Scale
	// RowNames and ColNames name the cells in tooltips; nil for no tooltips.
	RowNames, ColNames []string
}

// Bounds returns the box that a flat mark covers.
func (m Mark) Bounds() geom.Box {
	box := geom.Empty()
	switch {
	case m.Solid:
	case m.Raster != nil:
		return m.Raster.Box
	case m.Text != nil:
		return m.Text.Bounds()
	case m.Dots != nil:
		box = box.Cover(m.Dots.At...).Grow(m.Dots.Size / 2)
	default:
		for _, path := range m.Paths {
			box = box.Cover(path...)
		}
	}
	return box
}

// Bounds returns the box that the text covers.
func (t Text) Bounds() geom.Box {
	w := Width(t.String, t.Size, t.Bold)
	sin, cos := math.Sincos(t.Angle)
	box := geom.Empty()
	for _, along := range []float64{-float64(t.Align) * w, (1 - float64(t.Align)) * w} {
		for _, down := range []float64{-0.6 * t.Size, 0.6 * t.Size} {
			box = box.Cover(geom.Point{X: t.At.X + along*cos + down*sin, Y: t.At.Y - along*sin + down*cos})
		}
	}
	return box
}

// Camera is an orthographic view of the cube [−1, 1]³, with z upwards.
type Camera struct {
	Center     geom.Point // where the cube's centre appears
	Scale      float64    // pixels a unit
	Yaw, Pitch float64    // radians about the z axis, and above the floor
}

// Project returns where p appears. The result's Z grows towards the viewer.
// The chart's script has the same formula, to follow a drag.
func (c Camera) Project(p geom.Point) geom.Point {
	sy, cy := math.Sincos(c.Yaw)
	sp, cp := math.Sincos(c.Pitch)
	right, away := p.X*cy-p.Y*sy, p.X*sy+p.Y*cy
	return geom.Point{
		X: c.Center.X + c.Scale*right,
		Y: c.Center.Y - c.Scale*(p.Z*cp+away*sp),
		Z: p.Z*sp - away*cp,
	}
}
