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
// their labels y, which may be nil. Dragging the live chart turns it.
func Lift(Φ []kml.Vec, y []int) Figure {
	return newFigure(func() func(look) plot {
		s := newSample("Lift", Φ, y)
		if len(Φ[0]) != 3 {
			failf("Lift needs points with three coordinates, not %d; use Scatter", len(Φ[0]))
		}
		return func(l look) plot {
			p := plot{kind: "points in three dimensions", custom: func(c *canvas) { newCube(s, l).draw(c) }}
			s.groups(nil, func(class *int, _ []int) { p.layers = append(p.layers, layer{class: class, key: keyDot}) })
			return p
		}
	})
}

// Plane adds the plane ⟨w, z⟩ + b = 0 to a [Lift].
func (f Figure) Plane(w kml.Vec, b float64) Figure {
	return f.change(func(f *Figure) {
		if size := floats.Norm(w, 2); len(w) != 3 || size == 0 || !finite(size+b) {
			failf("Plane needs three finite weights, not all 0, and a finite offset; got %v and %v", w, b)
		}
		f.look.plane = &geom.HalfSpace{Normal: geom.Point{X: w[0], Y: w[1], Z: w[2]}, Offset: b}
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
		if q.axes[j] = (axis{label: "z" + subscripts.Replace(strconv.Itoa(j+1)), from: -1, to: 1}); j < len(l.axes) {
			q.axes[j].label = l.axes[j]
		}
		q.axes[j].fit(kml.Column(s.X, j))
	}
	if l.plane != nil {
		corner := func(t float64) geom.Point {
			return geom.Point{X: q.axes[0].value(t), Y: q.axes[1].value(t), Z: q.axes[2].value(t)}
		}
		half, w := corner(1).Sub(corner(0)), l.plane.Normal
		normal := geom.Point{X: w.X * half.X, Y: w.Y * half.Y, Z: w.Z * half.Z}
		q.plane = &geom.HalfSpace{Normal: normal.Times(1 / normal.Norm()), Offset: l.plane.At(corner(0)) / normal.Norm()}
	}
	return q
}

func (q cube) draw(c *canvas) {
	box := c.box
	c.camera = &scene.Camera{
		Center: geom.Point{X: (box.X0 + box.X1) / 2, Y: (box.Y0+box.Y1)/2 - 8}, Scale: min((box.X1-box.X0)/3.9, (box.Y1-box.Y0)/3.3), Yaw: 0.6, Pitch: 0.3,
	}
	if q.plane != nil { // look nearly along the plane, so that it is seen to part the points
		best := math.Inf(1)
		for _, pitch := range []float64{0.3, 0.2, 0.45} {
			for _, yaw := range []float64{0.6, -0.6, 0.45, -0.45, 0.8, -0.8, 1, -1, 0.3, -0.3, 1.2, -1.2} {
				if off := math.Abs(math.Abs(scene.Camera{Yaw: yaw, Pitch: pitch}.Project(q.plane.Normal).Z) - 0.1); off < best-0.02 {
					best, c.camera.Yaw, c.camera.Pitch = off, yaw, pitch
				}
			}
		}
	}
	q.drawFrame(c)
	q.drawPlane(c)
	const most = 3000
	step := 1 + len(q.X)/most
	if step > 1 {
		c.note("One point in %d is drawn.", step)
	}
	q.groups(nil, func(class *int, rows []int) {
		l := layer{style: styleOf(0)}
		if class != nil {
			l = c.classes[*class]
		}
		sides := [2]scene.Mark{dots(l.style, nil, nil, 7), dots(l.style, nil, nil, 7)}
		for k := 0; k < len(rows); k += step {
			z := q.X[rows[k]]
			at, m := geom.Point{X: q.axes[0].at(z[0]), Y: q.axes[1].at(z[1]), Z: q.axes[2].at(z[2])}, &sides[0]
			if q.plane != nil {
				if m.Side = q.plane.Normal; q.plane.At(at) < 0 {
					m = &sides[1]
					m.Side = q.plane.Normal.Times(-1)
				}
			}
			m.Dots.At, m.Dots.Tips = append(m.Dots.At, at), append(m.Dots.Tips, strings.TrimSpace(l.name+"\n"+text(z)))
		}
		for _, m := range sides {
			m.Solid, m.Series = true, l.name
			c.add(m)
		}
	})
}

// drawFrame draws the cube's edges, and labels three that face the first view.
func (q cube) drawFrame(c *canvas) {
	edges := scene.Mark{Stroke: scene.Frame.Fade(0.6), Width: 1, Solid: true}
	for _, a := range []float64{-1, 1} {
		for _, b := range []float64{-1, 1} {
			edges.Paths = append(edges.Paths,
				[]geom.Point{{X: -1, Y: a, Z: b}, {X: 1, Y: a, Z: b}}, []geom.Point{{X: a, Y: -1, Z: b}, {X: a, Y: 1, Z: b}}, []geom.Point{{X: a, Y: b, Z: -1}, {X: a, Y: b, Z: 1}})
		}
	}
	c.add(edges)
	near := -math.Copysign(1, c.camera.Yaw)
	for j, place := range []func(t, out float64) geom.Point{
		func(t, out float64) geom.Point { return geom.Point{X: t, Y: -1 - out, Z: -1 - out/2} },
		func(t, out float64) geom.Point { return geom.Point{X: near * (1 + out), Y: t, Z: -1 - out/2} },
		func(t, out float64) geom.Point { return geom.Point{X: near * (1 + 0.8*out), Y: 1 + 0.8*out, Z: t} },
	} {
		write := func(text string, at geom.Point, size float64, color scene.Color) {
			m := label(clip(text, 90, size), 0, 0, size, scene.Center, color)
			m.Text.At, m.Text.Halo, m.Solid = at, true, true
			c.add(m)
		}
		for _, t := range q.axes[j].ticks(3) {
			if at := q.axes[j].at(t.value); math.Abs(at) < 0.92 {
				write(t.label, place(at, 0.15), 11, scene.Muted)
			}
		}
		write(q.axes[j].label, place(0, 0.45), labelSize, scene.Ink)
	}
}

func (q cube) drawPlane(c *canvas) {
	if q.plane == nil {
		return
	}
	n, u := q.plane.Normal, geom.Point{X: 1}
	if math.Abs(n.X) > 0.7 {
		u = geom.Point{Y: 1}
	}
	u = u.Sub(n.Times(n.Dot(u))).Times(5)
	v := geom.Point{X: n.Y*u.Z - n.Z*u.Y, Y: n.Z*u.X - n.X*u.Z, Z: n.X*u.Y - n.Y*u.X}
	foot := n.Times(-q.plane.Offset)
	walls := append(geom.Box{X0: -1, Y0: -1, X1: 1, Y1: 1}.Sides(), geom.HalfSpace{Normal: geom.Point{Z: 1}, Offset: 1}, geom.HalfSpace{Normal: geom.Point{Z: -1}, Offset: 1})
	polygon := geom.ClipPolygon([]geom.Point{foot.Add(u), foot.Add(v), foot.Sub(u), foot.Sub(v)}, walls)
	if polygon == nil {
		c.note("The plane lies outside the box.")
	}
	c.add(scene.Mark{Paths: [][]geom.Point{polygon}, Closed: true, Fill: hues[2].Fade(0.25), Stroke: hues[2], Width: 1, Solid: true})
}
