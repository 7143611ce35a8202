package display

import (
	"cmp"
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
	return flat(plot{kind: "a plot", axes: [2]axis{{label: xLabel}, {label: yLabel}}})
}

func flat(p plot) Figure { return Figure{build: func(look) plot { return p }} }

func (f Figure) with(create func() layer) Figure {
	return f.change(func(f *Figure) { f.extra = append(f.extra, create()) })
}

func requireLengths(what string, n int, others ...int) {
	for _, m := range others {
		if m != n {
			failf("%s has lists of %d and of %d values; give them the same length", what, n, m)
		}
	}
}

// Line adds a line through the points (xᵢ, yᵢ). A value that is not finite leaves a gap.
func (f Figure) Line(name string, x, y []float64) Figure {
	return f.with(func() layer { return line(name, x, y) })
}

// Curve adds the graph of g from lo to hi.
func (f Figure) Curve(name string, g func(x float64) float64, lo, hi float64) Figure {
	return f.with(func() layer {
		if requireRange(lo, hi); g == nil {
			failf("Curve needs a function, not nil")
		}
		x, y := kml.LinSpace(lo, hi, curvePoints), make([]float64, curvePoints)
		if f.look.log[0] && lo > 0 {
			x = kml.LogSpace(lo, hi, curvePoints)
		}
		for i := range x {
			y[i] = g(x[i])
		}
		return line(name, x, y)
	})
}

const curvePoints = 401

// Dashed makes the line that was added last a dashed one.
func (f Figure) Dashed() Figure {
	return f.change(func(f *Figure) {
		if len(f.extra) == 0 {
			failf("Dashed needs a Line or a Curve before it")
		}
		f.extra = slices.Clone(f.extra)
		f.extra[len(f.extra)-1].dashed = true
	})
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
		l := hull(X)
		l.name, l.series = name, true
		return l
	})
}

// Arrow adds an arrow from one point of the plane to another.
func (f Figure) Arrow(name string, from, to kml.Vec) Figure {
	return f.with(func() layer {
		ends := []kml.Vec{from, to}
		return layer{name: name, series: true, xs: kml.Column(ends, 0), ys: kml.Column(ends, 1), draw: func(c *canvas, l layer) {
			tail, tip := c.at(l.xs[0], l.ys[0]), c.at(l.xs[1], l.ys[1])
			back := tail.Sub(tip).Times(10 / tail.Sub(tip).Norm())
			if side := (geom.Point{X: -0.4 * back.Y, Y: 0.4 * back.X}); back.Finite() {
				c.add(l.stroke(c.clip([]geom.Point{tail, tip.Add(back)})))
				c.fill([]geom.Point{tip, tip.Add(back).Add(side), tip.Add(back).Sub(side)}, l.style.color, l.name)
			}
		}}
	})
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
		if other.check(); other.build == nil {
			failf("Overlay takes a single figure, not a Row or a Slider")
		}
		p := other.build(other.look)
		if p.custom != nil {
			failf("Overlay cannot take %s", p.kind)
		}
		f.extra = slices.Concat(f.extra, p.layers, other.extra)
	})
}

func rule(name string, x, y []float64) layer {
	return layer{name: name, style: style{color: scene.Ink}, dashed: true, xs: x, ys: y, draw: func(c *canvas, l layer) {
		a, b := geom.Point{X: c.box.X0, Y: c.box.Y0}, geom.Point{X: c.box.X1, Y: c.box.Y1}
		if x != nil {
			a.X, b.X = c.x.at(x[0]), c.x.at(x[0])
		} else {
			a.Y, b.Y = c.y.at(y[0]), c.y.at(y[0])
		}
		c.add(l.stroke(c.clip([]geom.Point{a, b})))
	}}
}

// clip returns the visible pieces of a line, without points that change nothing.
func (c *canvas) clip(path []geom.Point) (pieces [][]geom.Point) {
	for _, run := range geom.Runs(path) {
		for _, piece := range geom.ClipLine(run, c.box.Grow(0.01).Sides()) {
			pieces = append(pieces, geom.Simplify(piece, 0.1))
		}
	}
	return pieces
}

func (c *canvas) fill(polygon []geom.Point, color scene.Color, tip string) {
	if polygon = geom.ClipPolygon(polygon, c.box.Sides()); len(polygon) > 2 {
		c.add(scene.Mark{Paths: [][]geom.Point{geom.Simplify(polygon, 0.1)}, Closed: true, Fill: color, Tip: tip})
	}
}

// path returns where the points lie. Of very many, it keeps the highest and the
// lowest of each short run.
func (c *canvas) path(x, y []float64) []geom.Point {
	const most = 1000
	path := make([]geom.Point, len(x))
	for i := range x {
		path[i] = c.at(x[i], y[i])
	}
	if len(path) <= 4*most {
		return path
	}
	c.note("Long lines are binned, keeping each bin's extremes.")
	var kept []geom.Point
	for run := range slices.Chunk(path, len(path)/most) {
		height := func(a, b geom.Point) int { return cmp.Compare(a.Y, b.Y) }
		kept = append(kept, slices.MinFunc(run, height), slices.MaxFunc(run, height))
	}
	return kept
}

func tip(name string, x, y float64) string {
	return strings.TrimSpace(name + "\n(" + number(x) + ", " + number(y) + ")")
}

func line(name string, x, y []float64) layer {
	requireLengths("a line", len(x), len(y))
	x, y = slices.Clone(x), slices.Clone(y)
	return layer{name: name, series: true, xs: x, ys: y, draw: func(c *canvas, l layer) {
		path := c.path(x, y)
		c.add(l.stroke(c.clip(path)))
		var lone []geom.Point // a point between gaps has no line to show it
		for _, run := range geom.Runs(path) {
			if len(run) == 1 && c.box.Has(run[0]) {
				lone = append(lone, run[0])
			}
		}
		if lone != nil {
			c.add(dots(l.style, lone, nil, 7))
		}
		stops := &scene.Dots{Size: 12}
		for i := 0; i < len(x); i += 1 + len(x)/25 {
			if at := c.at(x[i], y[i]); c.box.Has(at) {
				stops.At, stops.Tips = append(stops.At, at), append(stops.Tips, tip(l.name, x[i], y[i]))
			}
		}
		c.add(scene.Mark{Dots: stops})
	}}
}

// points draws markers. rows, if not nil, numbers them in the tooltips.
func points(name string, x, y []float64, rows []int) layer {
	requireLengths("a set of points", len(x), len(y))
	x, y = slices.Clone(x), slices.Clone(y)
	return layer{name: name, series: true, key: keyDot, xs: x, ys: y, draw: func(c *canvas, l layer) {
		shown, at := c.thin(x, y)
		tips := make([]string, len(shown))
		for k, i := range shown {
			if tips[k] = tip(l.name, x[i], y[i]); rows != nil {
				tips[k] += ", row " + strconv.Itoa(rows[i])
			}
		}
		c.add(dots(l.style, at, tips, min(9, max(4, 12-2.3*math.Log10(float64(len(x)+1))))))
	}}
}

// thin returns the points that are visible, and where. Of very many, it keeps one in
// each cell of a grid.
func (c *canvas) thin(x, y []float64) (shown []int, at []geom.Point) {
	const most, cell = 2000, 5
	taken := map[[2]int]bool{}
	for i := range x {
		p := c.at(x[i], y[i])
		if key := [2]int{int(p.X / cell), int(p.Y / cell)}; c.box.Grow(0.01).Has(p) && (len(x) <= most || !taken[key]) {
			shown, at, taken[key] = append(shown, i), append(at, p), true
		}
	}
	if len(x) > most {
		c.note("Points are binned: one marker stands for all of its kind nearby.")
	}
	return shown, at
}

func band(name string, x, lo, hi []float64) layer {
	requireLengths("a band", len(x), len(lo), len(hi))
	x, ys := slices.Clone(x), slices.Concat(lo, hi)
	return layer{name: name, series: true, key: keyPatch, xs: x, ys: ys, draw: func(c *canvas, l layer) {
		below, above := c.path(x, ys[:len(x)]), c.path(x, ys[len(x):])
		for i := range below { // carry the upper edge along, so that both share their gaps
			if below[i].Z = above[i].Y; c.y.log && math.IsNaN(below[i].Y) {
				below[i].Y = c.box.Y1
			}
		}
		for _, run := range geom.Runs(below) {
			polygon := make([]geom.Point, 2*len(run))
			for i, p := range run {
				polygon[i], polygon[len(polygon)-1-i] = geom.Point{X: p.X, Y: p.Y}, geom.Point{X: p.X, Y: p.Z}
			}
			c.fill(polygon, l.style.color.Fade(0.22), "")
		}
	}}
}

func hull(X []kml.Vec) layer {
	return layer{key: keyPatch, xs: kml.Column(X, 0), ys: kml.Column(X, 1), draw: func(c *canvas, l layer) {
		var corners []geom.Point
		for i := range l.xs {
			corners = append(corners, c.at(l.xs[i], l.ys[i]))
		}
		corners = geom.Hull(slices.Concat(geom.Runs(corners)...))
		c.fill(corners, l.style.color.Fade(0.15), "")
		c.add(l.stroke(c.clip(append(corners, corners[:min(1, len(corners))]...))))
	}}
}
