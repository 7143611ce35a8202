package display

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/kml"
)

// What kml's models can tell beyond their predictions.
type (
	classifier interface{ Classes() []int }
	decider    interface{ Decision([]kml.Vec) kml.Vec }
	supported  interface{ SupportVectors() []kml.Vec }
)

// grid returns nodes about four pixels apart that fill the box.
func (c *canvas) grid() geom.Grid {
	return geom.Grid{Box: c.box, Cols: min(200, int(c.box.X1)/4), Rows: min(200, int(c.box.Y1)/4)}
}

// simplified drops needless points, and then paths of fewer than least.
func simplified(paths [][]geom.Point, least int) (out [][]geom.Point) {
	for _, path := range paths {
		path = geom.Simplify(path, finest)
		if len(path) >= least {
			out = append(out, path)
		}
	}
	return out
}

func (c *canvas) shade(r geom.Region, color scene.Color, tip string) {
	style := scene.Style{Fill: color}
	c.add(scene.Layer{Kind: scene.Area, Style: style, Paths: simplified(r.Outline, 3), Tips: []string{tip}})
}

func (c *canvas) border(r geom.Region, color scene.Color, width float64, dashed bool) {
	style := scene.Style{Stroke: color, Width: width, Dashed: dashed}
	c.add(scene.Layer{Kind: scene.Outline, Style: style, Paths: simplified(r.Border, 2)})
}

// region shades what a model gives to one class.
func (c *canvas) region(r geom.Region, label int) {
	class, known := c.classes[label]
	if !known {
		class = layer{name: "class " + strconv.Itoa(label), style: neutral}
	}
	c.shade(r, class.style.color.Fade(0.17), "predicted: "+class.name)
}

// Boundary draws the regions that a classifier gives to each class, under the points
// X with their labels y, which may be nil. For an SVM it rings the support vectors and,
// with two classes, dashes the margins. On a line it draws the decision function; with
// more than two features it says which plane it shows: see [Figure.Slice].
func Boundary(m interface{ Predict([]kml.Vec) []int }, X []kml.Vec, y []int) Figure {
	return newFigure(func() func(look) panel {
		s := newSample("Boundary", X, y)
		if m == nil {
			failf("Boundary needs a model, not nil")
		}
		predict := func(X []kml.Vec) []int {
			labels := m.Predict(X)
			requireLengths("the model's Predict", len(X), len(labels))
			return labels
		}
		classes := predict(s.X[:min(len(X), 2000)])
		if c, ok := m.(classifier); ok {
			classes = c.Classes()
		} else if _, ok := m.(decider); ok { // a one-class machine
			classes = []int{-1, 1}
		}
		b := boundary{sample: s, predict: predict, classes: seq.Distinct(classes)}
		if d, ok := m.(decider); ok && len(b.classes) == 2 {
			b.decide = d.Decision
		}
		if svm, ok := m.(supported); ok {
			b.support = svm.SupportVectors()
		}
		return b.build
	}).withClasses(true)
}

type boundary struct {
	sample
	classes []int
	predict func([]kml.Vec) []int
	decide  func([]kml.Vec) kml.Vec // nil unless there are two classes and a decision function
	support []kml.Vec
}

func (b boundary) build(l look) panel {
	v := newView(b.X, l)
	var values []float64 // of the decision function, on the grid
	backdrops := []layer{{draw: func(c *canvas, _ layer) { values = b.regions(c, v) }}}
	switch {
	case b.decide != nil && len(v.origin) == 1:
		lo, hi := spanOf(b.X, l, 0.1)
		x, y := sampleCurve(lo, hi, l.log[0], onLine(b.decide))
		curve := line("decision", x, y)
		curve.series, curve.style = false, style{color: scene.Ink}
		backdrops = append(backdrops, curve)
	case b.decide != nil && b.support != nil:
		backdrops = append(backdrops, layer{name: "margin", style: neutral, dashed: true, draw: func(c *canvas, _ layer) {
			c.border(c.grid().Above(values, -1), scene.Muted, 1.1, true)
			c.border(c.grid().Above(values, 1), scene.Muted, 1.1, true)
		}})
	}
	p := b.panel("a decision boundary", v, b.classes, backdrops...)
	p.axes[0].tight, p.roughlyEqual = len(v.origin) == 1 && b.decide != nil, len(v.origin) > 1
	if b.support != nil {
		rings := func(c *canvas, _ layer) { b.ringSupport(c, v) }
		p.layers = append(p.layers, layer{name: "support vector", key: keyRing, draw: rings})
	}
	return p
}

// ringSupport rings the support vectors. A ring round a labelled point is hidden with that point's class.
func (b boundary) ringSupport(c *canvas, v view) {
	x, y := v.project(b.support)
	owners := map[geom.Point]string{}
	for i := range x {
		owners[geom.Point{X: x[i], Y: y[i]}] = ""
	}
	sampleX, sampleY := v.project(b.X)
	for i, label := range b.y {
		at := geom.Point{X: sampleX[i], Y: sampleY[i]}
		if _, ringed := owners[at]; ringed {
			owners[at] = c.classes[label].name
		}
	}

	rings := map[string][]int{}
	for i := range x {
		owner := owners[geom.Point{X: x[i], Y: y[i]}]
		rings[owner] = append(rings[owner], i)
	}
	for _, owner := range slices.Sorted(maps.Keys(rings)) {
		first := len(c.Layers)
		c.markers(ringStyle, seq.Pick(x, rings[owner]), seq.Pick(y, rings[owner]), nil)
		if len(c.Layers) > first {
			c.Layers[first].Owner = owner
		}
	}
}

// regions shades each class's region, and returns the decision function if there is one.
func (b boundary) regions(c *canvas, v view) []float64 {
	g := c.grid()
	if b.decide == nil {
		regions := g.Regions(func(pixels []geom.Point) []int { return b.predict(v.lift(c, pixels)) })
		labels := slices.Sorted(maps.Keys(regions))
		for _, label := range labels {
			c.region(regions[label], label)
		}
		for _, label := range labels {
			c.border(regions[label], scene.Ink, 1.2, false)
		}
		return nil
	}
	values := b.decide(v.lift(c, g.Nodes()))
	requireLengths("the model's Decision", g.Rows*g.Cols, len(values))
	above := g.Above(values, math.SmallestNonzeroFloat64)
	c.region(g.Above(floats.ScaleTo(make([]float64, len(values)), -1, values), 0), b.classes[0])
	c.region(above, b.classes[1])
	c.border(above, scene.Ink, 1.6, false)
	return values
}
