package picture

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// cubePlotter draws points in three dimensions, within a labelled cube.
type cubePlotter struct {
	cube   scene.Cube
	layers []scene.Layer
	styles styles
}

// cubeLabel is a text that is centred on a point.
type cubeLabel struct {
	text  string
	style text.Style
	at    vg.Point
}

func (l cubeLabel) bounds() vg.Rectangle { return l.style.Rectangle(l.text).Add(l.at) }

func (q cubePlotter) Plot(c draw.Canvas, _ *plot.Plot) {
	c.Max.Y -= 4 * pixel // keeps the top corner clear of the legend

	// Shrink the cube until it fits with its labels.
	scale := min(c.Size().X, c.Size().Y) / 2
	labels, bounds := q.arrange(scale, c.Size().X)
	for scale > 10*pixel && (bounds.Size().X > c.Size().X || bounds.Size().Y > c.Size().Y) {
		scale *= 0.97
		labels, bounds = q.arrange(scale, c.Size().X)
	}
	center := c.Center().Sub(bounds.Min.Add(bounds.Max).Scale(0.5))
	locate := func(p geom.Point) vg.Point { return center.Add(q.project(p, scale)) }

	edgeStyle := draw.LineStyle{Color: scene.Frame.Fade(0.6).Light, Width: pixel}
	for axis := range 3 {
		for _, middle := range edgeMiddles(axis) {
			from := locate(middle.Sub(unit(axis)))
			to := locate(middle.Add(unit(axis)))
			c.StrokeLines(edgeStyle, []vg.Point{from, to})
		}
	}
	drawPoints := func(behind bool) {
		for _, layer := range q.layers {
			if (q.cube.Project(layer.Side).Z < 0) != behind {
				continue
			}
			style := glyphStyle(layer.Style)
			for _, point := range slices.Concat(layer.Paths...) {
				c.DrawGlyphNoClip(style, locate(point))
			}
		}
	}
	drawPoints(true)
	if len(q.cube.Plane) > 0 {
		var corners []vg.Point
		for _, corner := range q.cube.Plane {
			corners = append(corners, locate(corner))
		}
		paint(&c, closedPath(corners...), q.cube.PlaneStyle)
	}
	drawPoints(false)
	for _, label := range labels {
		c.FillText(label.style, center.Add(label.at), label.text)
	}
}

// project returns where p appears, from the cube's centre, if a unit has the length scale.
func (q cubePlotter) project(p geom.Point, scale vg.Length) vg.Point {
	seen := q.cube.Project(p)
	return vg.Point{X: vg.Length(seen.X), Y: vg.Length(seen.Y)}.Scale(scale)
}

// arrange places the labels round a cube of the given scale, in a panel of the given width.
// It also returns the box that covers the cube and the labels.
func (q cubePlotter) arrange(scale, width vg.Length) ([]cubeLabel, vg.Rectangle) {
	const gap = 4 * pixel
	var labels []cubeLabel
	isFree := func(label cubeLabel) bool {
		return !slices.ContainsFunc(labels, func(other cubeLabel) bool {
			return overlap(label.bounds(), other.bounds())
		})
	}

	// A tick is left out if its place is taken.
	var tickDepths [3]vg.Length
	for axis, a := range q.cube.Axes {
		middle, outward := q.labelledEdge(axis)
		if length(q.project(unit(axis), scale)) < q.styles.note.Font.Size {
			continue // the edge is seen nearly end on
		}
		for _, tick := range a.Ticks {
			label := cubeLabel{text: tick.Label, style: q.styles.note}
			depth := reach(label, outward)
			label.at = q.project(middle.Add(unit(axis).Times(tick.Value)), scale).Add(outward.Scale(gap + depth))
			if isFree(label) {
				labels = append(labels, label)
				tickDepths[axis] = max(tickDepths[axis], 2*depth)
			}
		}
	}
	// The name of an axis moves outwards until it is free. An axis that points at the viewer has none.
	for axis, a := range q.cube.Axes {
		if a.Label == "" || length(q.project(unit(axis), scale)) < pixel {
			continue
		}
		middle, outward := q.labelledEdge(axis)
		label := cubeLabel{text: wrap(a.Label, q.styles.label, width/4, 3), style: q.styles.label}
		label.at = q.project(middle, scale).Add(outward.Scale(2*gap + tickDepths[axis] + reach(label, outward)))
		for !isFree(label) {
			label.at = label.at.Add(outward.Scale(gap))
		}
		labels = append(labels, label)
	}

	var corner vg.Point
	for axis := range 3 {
		side := q.project(unit(axis), scale)
		corner = corner.Add(vg.Point{X: max(side.X, -side.X), Y: max(side.Y, -side.Y)})
	}
	bounds := vg.Rectangle{Min: corner.Scale(-1), Max: corner}
	for _, label := range labels {
		box := label.bounds()
		bounds.Min = vg.Point{X: min(bounds.Min.X, box.Min.X), Y: min(bounds.Min.Y, box.Min.Y)}
		bounds.Max = vg.Point{X: max(bounds.Max.X, box.Max.X), Y: max(bounds.Max.Y, box.Max.Y)}
	}
	return labels, bounds
}

// labelledEdge chooses, of the four edges along an axis, one on the cube's outline: the
// lowest for x and y, and the leftmost for z. It returns the edge's middle, and the
// direction on the page that leads away from the cube.
func (q cubePlotter) labelledEdge(axis int) (middle geom.Point, outward vg.Point) {
	const tiny = 1e-6
	along := q.project(unit(axis), 1)
	switch {
	case axis == 2:
		outward = vg.Point{X: -1}
	case math.Abs(float64(along.X)) < tiny:
		outward = vg.Point{X: 1} // the edge is upright too, so it takes the other side
	default:
		outward = vg.Point{X: along.Y, Y: -along.X}.Scale(1 / length(along))
		if outward.Y > 0 {
			outward = outward.Scale(-1)
		}
	}
	farthest := vg.Length(math.Inf(-1))
	for _, candidate := range edgeMiddles(axis) {
		// Of edges that coincide on the page, the nearer wins.
		out := q.project(candidate, 1).Dot(outward) + vg.Length(tiny*q.cube.Project(candidate).Z)
		if out > farthest {
			farthest = out
			middle = candidate
		}
	}
	return middle, outward
}

// unit returns the unit vector along axis 0, 1 or 2.
func unit(axis int) geom.Point { return [3]geom.Point{{X: 1}, {Y: 1}, {Z: 1}}[axis] }

// edgeMiddles returns the middles of the cube's four edges along an axis.
func edgeMiddles(axis int) []geom.Point {
	u := unit((axis + 1) % 3)
	v := unit((axis + 2) % 3)
	return []geom.Point{u.Add(v), u.Sub(v), v.Sub(u), u.Add(v).Times(-1)}
}

// reach returns how far a label extends from its centre in a direction.
func reach(label cubeLabel, direction vg.Point) vg.Length {
	size := label.bounds().Size()
	return (size.X*max(direction.X, -direction.X) + size.Y*max(direction.Y, -direction.Y)) / 2
}

// overlap reports whether two labels' boxes overlap, or stand so close as to read as one.
func overlap(a, b vg.Rectangle) bool {
	const space = 3 * pixel
	return a.Min.X < b.Max.X+space && b.Min.X < a.Max.X+space && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}
