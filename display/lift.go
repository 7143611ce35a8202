package display

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/kml"
)

// Lift draws points of ℝ³, such as a sample's image under a feature map, coloured by
// their labels y, which may be nil. Dragging the live chart turns it; see [Figure.View].
func Lift(Φ []kml.Vec, y []int) Figure {
	return newFigure(func() func(look) panel {
		s := newSample("Lift", Φ, y)
		if len(Φ[0]) != 3 {
			failf("Lift needs points with three coordinates, not %d; use Scatter", len(Φ[0]))
		}
		return func(l look) panel {
			p := panel{kind: "points in three dimensions", custom: newCube(s, l).draw}
			p.follows = askedPlane | askedView | askedAxes | askedColors | askedMarkers
			s.groups(nil, func(class *int, _ []int) { p.layers = append(p.layers, layer{class: class, key: keyDot}) })
			return p
		}
	}).withClasses(y != nil)
}

// Plane adds the plane ⟨w, z⟩ + b = 0 to a [Lift].
func (f Figure) Plane(w kml.Vec, b float64) Figure {
	return f.ask(askedPlane, func(l *look) {
		size := floats.Norm(w, 2)
		if len(w) != 3 || size == 0 || !finite(size+b) {
			failf("Plane needs three finite weights, not all 0, and a finite offset; got %v and %v", w, b)
		}
		l.plane = &geom.HalfSpace{Normal: geom.Point{X: w[0], Y: w[1], Z: w[2]}, Offset: b}
	})
}

// View sets the angle from which a [Lift] is seen, in degrees: turned by yaw about its
// upright axis, and from pitch above its floor, between −90 and 90. The live chart shows
// its angle in this form as it is turned.
func (f Figure) View(yaw, pitch float64) Figure {
	return f.ask(askedView, func(l *look) {
		if !finite(yaw) || !(math.Abs(pitch) <= 90) {
			failf("View has the angles %v and %v; give degrees, the second from −90 to 90", yaw, pitch)
		}
		l.view = &[2]float64{yaw * math.Pi / 180, pitch * math.Pi / 180}
	})
}

// cube is a sample scaled into [−1, 1]³.
type cube struct {
	sample
	axes  [3]axis
	plane *geom.HalfSpace // in the cube's coordinates, with a unit normal
}

func newCube(s sample, l look) cube {
	q := cube{sample: s}
	for j := range q.axes {
		q.axes[j].label = "z" + subscripts.Replace(strconv.Itoa(j+1))
		if j < len(l.axes) {
			q.axes[j].label = l.axes[j]
		}
		q.axes[j].fit(kml.Column(s.X, j))
	}
	if l.plane == nil {
		return q
	}
	along := func(share float64) geom.Point {
		return geom.Point{X: q.axes[0].value(share), Y: q.axes[1].value(share), Z: q.axes[2].value(share)}
	}
	centre, w := along(0.5), l.plane.Normal
	half := along(1).Sub(centre)
	normal := geom.Point{X: w.X * half.X, Y: w.Y * half.Y, Z: w.Z * half.Z}
	q.plane = &geom.HalfSpace{Normal: normal.Times(1 / normal.Norm()), Offset: l.plane.At(centre) / normal.Norm()}
	return q
}

// place returns where the value v lies along axis j of the cube.
func (q cube) place(j int, v float64) float64 { return 2*q.axes[j].share(v) - 1 }

func (q cube) draw(c *canvas) {
	c.Cube = &scene.Cube{}
	c.Cube.Yaw, c.Cube.Pitch = q.bestView()
	if view := c.look.view; view != nil {
		c.Cube.Yaw, c.Cube.Pitch = view[0], view[1]
	}
	for j, a := range q.axes {
		c.Cube.Axes[j].Label = a.label
		for _, v := range roundValues(a.lo, a.hi, 3) {
			if at := q.place(j, v); math.Abs(at) < 0.92 {
				c.Cube.Axes[j].Ticks = append(c.Cube.Axes[j].Ticks, scene.Tick{Value: at, Label: text(v)})
			}
		}
	}
	if q.plane != nil {
		c.Cube.Plane = q.section()
		c.Cube.PlaneStyle = scene.Style{Fill: hues[2].Fade(0.25), Stroke: hues[2], Width: 1}
		if c.Cube.Plane == nil {
			c.note("The plane lies outside the box.")
		}
	}
	q.drawPoints(c)
}

// bestView looks nearly along the plane, if there is one, so that it is seen to part the points.
func (q cube) bestView() (yaw, pitch float64) {
	yaw, pitch = 0.6, 0.3
	if q.plane == nil {
		return yaw, pitch
	}
	best := math.Inf(1)
	for _, p := range []float64{0.3, 0.2, 0.45} {
		for _, y := range []float64{0.6, -0.6, 0.45, -0.45, 0.8, -0.8, 1, -1, 0.3, -0.3, 1.2, -1.2} {
			facing := math.Abs(scene.Cube{Yaw: y, Pitch: p}.Project(q.plane.Normal).Z)
			if off := math.Abs(facing - 0.1); off < best-0.02 {
				best, yaw, pitch = off, y, p
			}
		}
	}
	return yaw, pitch
}

// drawPoints adds a layer for each class and side of the plane.
func (q cube) drawPoints(c *canvas) {
	const most = 3000
	step := 1 + len(q.X)/most
	if step > 1 {
		c.note("One point in %d is drawn.", step)
	}
	q.groups(nil, func(class *int, rows []int) {
		l := layer{style: c.look.styleOf(0)}
		if class != nil {
			l = c.classes[*class]
		}
		var points [2][]geom.Point
		var tips [2][]string
		for k := 0; k < len(rows); k += step {
			z := q.X[rows[k]]
			at := geom.Point{X: q.place(0, z[0]), Y: q.place(1, z[1]), Z: q.place(2, z[2])}
			side := 0
			if q.plane != nil && q.plane.At(at) < 0 {
				side = 1
			}
			points[side] = append(points[side], at)
			tips[side] = append(tips[side], strings.TrimSpace(l.name+"\n"+text(z)))
		}
		for side, sign := range []float64{1, -1} {
			out := scene.Layer{Kind: scene.Points, Name: l.name, Style: l.style.marker(7), Tips: tips[side]}
			out.Paths = [][]geom.Point{points[side]}
			if q.plane != nil {
				out.Side = q.plane.Normal.Times(sign)
			}
			if points[side] != nil {
				c.Layers = append(c.Layers, out)
			}
		}
	})
}

// section returns the polygon in which the plane cuts the cube, or nil.
func (q cube) section() []geom.Point {
	// u and v span the plane, and reach far enough to cover the cube.
	n, u := q.plane.Normal, geom.Point{X: 1}
	if math.Abs(n.X) > 0.7 {
		u = geom.Point{Y: 1}
	}
	u = u.Sub(n.Times(n.Dot(u))).Times(5)
	v := geom.Point{X: n.Y*u.Z - n.Z*u.Y, Y: n.Z*u.X - n.X*u.Z, Z: n.X*u.Y - n.Y*u.X}
	foot := n.Times(-q.plane.Offset)
	walls := geom.Box{X0: -1, Y0: -1, X1: 1, Y1: 1}.Sides()
	for _, up := range []float64{1, -1} {
		walls = append(walls, geom.HalfSpace{Normal: geom.Point{Z: up}, Offset: 1})
	}
	return geom.ClipPolygon([]geom.Point{foot.Add(u), foot.Add(v), foot.Sub(u), foot.Sub(v)}, walls)
}
