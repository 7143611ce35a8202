package display

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/kml"
)

// Plot returns empty axes with the given labels, to add lines and points to. The
// same methods add them to a [Scatter], a [Boundary] or any other flat figure.
// Series that share a name share a colour; one named "" is left out of the legend.
func Plot(xLabel, yLabel string) Figure {
	return flat(panel{kind: "a plot", axes: [2]axis{{label: xLabel}, {label: yLabel}}})
}

func flat(p panel) Figure { return Figure{build: func(look) panel { return p }} }

func (f Figure) with(create func() layer) Figure {
	return f.change(func(f *Figure) { f.extra = append(f.extra, create()) })
}

// changeLast changes the layer that was added last. It fails with the message if there is none.
func (f Figure) changeLast(message string, set func(l *layer)) Figure {
	return f.change(func(f *Figure) {
		if len(f.extra) == 0 {
			failf("%s", message)
		}
		f.extra = slices.Clone(f.extra)
		set(&f.extra[len(f.extra)-1])
	})
}

// Line adds a line through the points (xᵢ, yᵢ). A value that is not finite leaves a gap.
func (f Figure) Line(name string, x, y []float64) Figure {
	return f.with(func() layer { return line(name, x, y) })
}

// Curve adds the graph of g from lo to hi, sampled most finely where it bends.
func (f Figure) Curve(name string, g func(x float64) float64, lo, hi float64) Figure {
	return f.with(func() layer {
		requireRange(lo, hi)
		if g == nil {
			failf("Curve needs a function, not nil")
		}
		x, y := sampleCurve(lo, hi, f.look.log[0], func(x []float64) []float64 {
			y := make([]float64, len(x))
			for i, v := range x {
				y[i] = g(v)
			}
			return y
		})
		return line(name, x, y)
	})
}

// Dashed makes the line that was added last a dashed one.
func (f Figure) Dashed() Figure {
	return f.changeLast("Dashed needs a Line or a Curve before it", func(l *layer) { l.dashed = true })
}

// Points adds a marker at each (xᵢ, yᵢ).
func (f Figure) Points(name string, x, y []float64) Figure {
	return f.with(func() layer { return points(name, x, y, nil) })
}

// Band shades the space between lo and hi, over x.
func (f Figure) Band(name string, x, lo, hi []float64) Figure {
	return f.with(func() layer { return band(name, x, lo, hi) })
}

// Polygon shades the convex hull of points in the plane.
func (f Figure) Polygon(name string, X []kml.Vec) Figure {
	return f.with(func() layer {
		l := hull(kml.Column(X, 0), kml.Column(X, 1))
		l.name, l.series = name, true
		return l
	})
}

// Arrow adds an arrow from one point of the plane to another.
func (f Figure) Arrow(name string, from, to kml.Vec) Figure {
	return f.with(func() layer {
		ends := []kml.Vec{from, to}
		return layer{name: name, series: true, xs: kml.Column(ends, 0), ys: kml.Column(ends, 1), draw: drawArrow}
	})
}

func drawArrow(c *canvas, l layer) {
	tail, tip := c.at(l.xs[0], l.ys[0]), c.at(l.xs[1], l.ys[1])
	if tail == tip {
		return
	}
	kind := scene.Arrow
	if !c.visible(tip) { // only the shaft is in view
		kind = scene.Outline
	}
	c.stroke(kind, l.stroke(), []geom.Point{tail, tip})
}

// Annotate writes a text just above the point (x, y).
func (f Figure) Annotate(text string, x, y float64) Figure {
	draw := func(c *canvas, _ layer) {
		at := c.at(x, y)
		if c.visible(at) {
			style := scene.Style{Fill: scene.Ink}
			c.add(scene.Layer{Kind: scene.Label, Style: style, Text: text, Paths: [][]geom.Point{{at}}})
		}
	}
	return f.with(func() layer { return layer{xs: []float64{x}, ys: []float64{y}, draw: draw} })
}

// HLine adds a dashed line across the figure at the height y.
func (f Figure) HLine(name string, y float64) Figure {
	return f.with(func() layer { return rule(name, nil, []float64{y}) })
}

// VLine adds a dashed line up the figure at x.
func (f Figure) VLine(name string, x float64) Figure {
	return f.with(func() layer { return rule(name, []float64{x}, nil) })
}

// Overlay adds the series of another flat figure, such as a second [ROC] curve.
func (f Figure) Overlay(other Figure) Figure {
	return f.change(func(f *Figure) {
		other.check()
		if other.build == nil {
			failf("Overlay takes a single figure, not a Row or a Slider")
		}
		p := other.build(other.look)
		if p.custom != nil {
			failf("Overlay cannot take %s", p.kind)
		}
		f.extra = slices.Concat(f.extra, p.layers, other.extra)
		f.hasClasses = f.hasClasses || other.hasClasses
	})
}

// rule is a line across the figure, at one x or at one y.
func rule(name string, x, y []float64) layer {
	l := layer{name: name, style: style{color: scene.Ink}, dashed: true, xs: x, ys: y}
	l.draw = func(c *canvas, l layer) {
		from, to := geom.Point{}, geom.Point{X: c.box.X1, Y: c.box.Y1}
		if x != nil {
			from.X = c.x.share(x[0]) * c.box.X1
			to.X = from.X
		} else {
			from.Y = c.y.share(y[0]) * c.box.Y1
			to.Y = from.Y
		}
		c.stroke(scene.Outline, l.stroke(), []geom.Point{from, to})
	}
	return l
}

// pointTip says what pointing at a point shows.
func pointTip(name string, x, y float64) string {
	return strings.TrimSpace(name + "\n(" + number(x) + ", " + number(y) + ")")
}

func line(name string, x, y []float64) layer {
	requireLengths(fmt.Sprintf("the line %q", name), len(x), len(y))
	l := layer{name: name, series: true, paired: true, xs: slices.Clone(x), ys: slices.Clone(y)}
	l.draw = func(c *canvas, l layer) {
		path := c.path(l.xs, l.ys)
		kind := scene.Line
		if !l.series && l.name == "" && l.dashed {
			kind = scene.Outline
		}
		c.stroke(kind, l.stroke(), path)

		// A point between two gaps has no line to show it.
		var loneX, loneY []float64
		for _, run := range geom.Runs(path) {
			if len(run) == 1 {
				x, y := c.data(run[0])
				loneX, loneY = append(loneX, x), append(loneY, y)
			}
		}
		c.markers(l.style.marker(7), loneX, loneY, func(i int) string { return pointTip(l.name, loneX[i], loneY[i]) })
	}
	return l
}

// points draws markers. rows, if not nil, numbers them in the tooltips.
func points(name string, x, y []float64, rows []int) layer {
	requireLengths(fmt.Sprintf("the set of points %q", name), len(x), len(y))
	l := layer{name: name, series: true, paired: true, key: keyDot, xs: slices.Clone(x), ys: slices.Clone(y)}
	l.draw = func(c *canvas, l layer) {
		c.markers(l.style.marker(markerSize(len(l.xs), 2.3)), l.xs, l.ys, func(i int) string {
			tip := pointTip(l.name, l.xs[i], l.ys[i])
			if rows != nil {
				tip += ", row " + strconv.Itoa(rows[i])
			}
			return tip
		})
	}
	return l
}

func band(name string, x, lo, hi []float64) layer {
	requireLengths("a band", len(x), len(lo), len(hi))
	l := layer{name: name, series: true, key: keyPatch, xs: slices.Clone(x), ys: slices.Concat(lo, hi)}
	l.draw = func(c *canvas, l layer) {
		n := len(l.xs)
		below, above := c.path(l.xs, l.ys[:n]), c.path(l.xs, l.ys[n:])
		for i := range below {
			below[i].Z = above[i].Y // carry the upper edge along, so that both share their gaps
			if c.y.log && math.IsNaN(below[i].Y) {
				below[i].Y = 0 // the band reaches below every positive number
			}
		}
		for _, run := range geom.Runs(below) {
			polygon := make([]geom.Point, 2*len(run))
			for i, p := range run {
				polygon[i] = geom.Point{X: p.X, Y: p.Y}
				polygon[len(polygon)-1-i] = geom.Point{X: p.X, Y: p.Z}
			}
			c.fill(polygon, l.style.color.Fade(0.22))
		}
	}
	return l
}

func hull(x, y []float64) layer {
	return layer{key: keyPatch, xs: x, ys: y, draw: func(c *canvas, l layer) {
		var corners []geom.Point
		for i := range x {
			corners = append(corners, c.at(x[i], y[i]))
		}
		corners = geom.Hull(slices.Concat(geom.Runs(corners)...))
		c.fill(corners, l.style.color.Fade(0.15))
		c.stroke(scene.Outline, l.stroke(), append(corners, corners[:min(1, len(corners))]...))
	}}
}
