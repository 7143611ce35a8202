package display

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/internal/seq"
	"github.com/kernelbook/kernelbook/kml"
)

// What kml's models can tell beyond their predictions.
type (
	classifier interface{ Classes() []int }
	decider    interface{ Decision([]kml.Vec) kml.Vec }
	supported  interface{ SupportVectors() []kml.Vec }
)

// grid returns nodes about five pixels apart that fill the box.
func (c *canvas) grid() geom.Grid {
	return geom.Grid{Box: c.box, Cols: min(200, int(c.box.X1-c.box.X0)/5), Rows: min(200, int(c.box.Y1-c.box.Y0)/5)}
}

func simplified(paths [][]geom.Point) [][]geom.Point {
	out := make([][]geom.Point, len(paths))
	for i, path := range paths {
		out[i] = geom.Simplify(path, 0.2)
	}
	return out
}

func (c *canvas) shade(r geom.Region, color scene.Color, tip string) {
	c.add(scene.Mark{Paths: simplified(r.Outline), Closed: true, Fill: color, Tip: tip})
}

func (c *canvas) border(r geom.Region, color scene.Color, width float64, dashed bool) {
	c.add(scene.Mark{Paths: simplified(r.Border), Stroke: color, Width: width, Dashed: dashed})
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
	return newFigure(func() func(look) plot {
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
	})
}

type boundary struct {
	sample
	classes []int
	predict func([]kml.Vec) []int
	decide  func([]kml.Vec) kml.Vec // nil unless there are two classes and a decision function
	support []kml.Vec
}

func (b boundary) build(l look) plot {
	v := newView(b.X, l)
	var values []float64 // of the decision function, on the grid
	backdrops := []layer{{draw: func(c *canvas, _ layer) { values = b.regions(c, v) }}}
	switch {
	case b.decide != nil && len(v.origin) == 1:
		lo, hi := widen(extent(kml.Column(b.X, 0)))
		x := kml.LinSpace(lo-(hi-lo)/10, hi+(hi-lo)/10, curvePoints)
		curve := line("decision", x, b.decide(kml.Scalars(x...)))
		curve.series, curve.style = false, style{color: scene.Ink}
		backdrops = append(backdrops, curve)
	case b.decide != nil && b.support != nil:
		backdrops = append(backdrops, layer{name: "margin", style: neutral, dashed: true, draw: func(c *canvas, _ layer) {
			c.border(c.grid().Above(values, -1), scene.Muted, 1.1, true)
			c.border(c.grid().Above(values, 1), scene.Muted, 1.1, true)
		}})
	}
	p := b.plot("a decision boundary", v, b.classes, backdrops...)
	p.axes[0].tight, p.roughlyEqual = len(v.origin) == 1 && b.decide != nil, len(v.origin) > 1
	if b.support != nil {
		x, y := v.project(b.support)
		p.layers = append(p.layers, layer{name: "support vector", key: keyRing, draw: func(c *canvas, _ layer) {
			_, at := c.thin(x, y)
			c.add(rings(at))
		}})
	}
	return p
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

// Contour draws the level sets of f over the region of the points X, which it marks.
// Where f changes sign the colours diverge about 0, and that level is drawn bold.
func Contour(f func(kml.Vec) float64, X []kml.Vec) Figure {
	return newFigure(func() func(look) plot {
		s := newSample("Contour", X, nil)
		if f == nil {
			failf("Contour needs a function, not nil")
		}
		return func(l look) plot {
			v := newView(s.X, l)
			p := s.plot("a contour plot", v, nil, layer{draw: func(c *canvas, _ layer) {
				var values []float64
				for _, x := range v.lift(c, c.grid().Nodes()) {
					values = append(values, f(x))
				}
				c.colours = colourScale(values, wash)
				c.contours(values, 0)
			}})
			p.bar = true
			return p
		}
	})
}

// contours shades the bands between round levels of values on the grid, in the
// canvas's colours, and draws one level bold.
func (c *canvas) contours(values []float64, bold float64) {
	g, s := c.grid(), c.colours
	levels := []float64{s.Lo}
	for _, t := range linearTicks(s.Lo, s.Hi, 11, false) {
		if t.value > s.Lo && t.value < s.Hi {
			levels = append(levels, t.value)
		}
	}
	levels = append(levels, s.Hi)
	for i, level := range levels[:len(levels)-1] {
		floor := level
		if i == 0 {
			floor = -math.MaxFloat64
		}
		c.shade(g.Above(values, floor), s.At(level/2+levels[i+1]/2), number(level)+" to "+number(levels[i+1]))
	}
	if s.Lo < bold && bold < s.Hi {
		c.border(g.Above(values, bold), scene.Ink, 1.4, false)
	}
}

// Probability draws a classifier's probabilities under the points X with their labels y:
// of the larger label if there are two classes, and otherwise of the likeliest class.
func Probability(m interface {
	Proba([]kml.Vec) []kml.Vec
	Classes() []int
}, X []kml.Vec, y []int) Figure {
	return newFigure(func() func(look) plot {
		s := newSample("Probability", X, y)
		if m == nil {
			failf("Probability needs a model, not nil")
		}
		classes := m.Classes()
		return func(l look) plot {
			v := newView(s.X, l)
			p := s.plot("a map of probabilities", v, classes, layer{draw: func(c *canvas, _ layer) {
				c.probabilities(m.Proba(v.lift(c, c.grid().Nodes())), classes)
			}})
			p.bar = len(classes) == 2
			return p
		}
	})
}

func (c *canvas) probabilities(P []kml.Vec, classes []int) {
	if len(classes) == 2 {
		first, second := c.classes[classes[0]], c.classes[classes[1]]
		c.colours = scene.Scale{Hi: 1, Ramp: scene.Ramp{scene.Paper.Mix(first.style.color, 0.55), scene.Paper, scene.Paper.Mix(second.style.color, 0.55)}}
		c.contours(kml.Column(P, 1), 0.5)
		c.note("The colour is the probability of %s.", second.name)
		return
	}
	for j, label := range classes {
		for _, level := range []float64{0.5, 0.7, 0.9} {
			class := c.classes[label]
			c.shade(c.grid().Above(kml.Column(P, j), level), class.style.color.Fade(0.15), fmt.Sprintf("P(%s) ≥ %v", class.name, level))
		}
	}
	c.note("A class's colour deepens where its probability passes 0.5, 0.7 and 0.9.")
}
