package display

import (
	"fmt"
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/kml"
)

// Contour draws the level sets of f over the region of the points X, which it marks.
// Where f changes sign the colours diverge about 0, and that level is drawn bold.
func Contour(f func(kml.Vec) float64, X []kml.Vec) Figure {
	return newFigure(func() func(look) panel {
		s := newSample("Contour", X, nil)
		if f == nil {
			failf("Contour needs a function, not nil")
		}
		return func(l look) panel {
			v := newView(s.X, l)
			p := s.panel("a contour plot", v, nil, layer{draw: func(c *canvas, _ layer) {
				var values []float64
				for _, x := range v.lift(c, c.grid().Nodes()) {
					values = append(values, f(x))
				}
				c.Colors = l.scale(colourScale(values, wash), wash)
				c.contours(values, 0)
			}})
			p.follows |= askedColorRange | askedColorMap
			return p
		}
	})
}

// contours shades the bands between round levels of values on the grid, in the
// canvas's colours, and draws one level bold.
func (c *canvas) contours(values []float64, bold float64) {
	g, s := c.grid(), c.Colors
	levels := slices.Concat([]float64{s.Lo}, roundValues(s.Lo, s.Hi, 11), []float64{s.Hi})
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
	return newFigure(func() func(look) panel {
		s := newSample("Probability", X, y)
		if m == nil {
			failf("Probability needs a model, not nil")
		}
		classes := m.Classes()
		return func(l look) panel {
			v := newView(s.X, l)
			p := s.panel("a map of probabilities", v, classes, layer{draw: func(c *canvas, _ layer) {
				c.probabilities(m.Proba(v.lift(c, c.grid().Nodes())), classes)
			}})
			if len(classes) == 2 {
				p.follows |= askedColorRange | askedColorMap
			}
			return p
		}
	}).withClasses(true)
}

func (c *canvas) probabilities(P []kml.Vec, classes []int) {
	if len(classes) == 2 {
		first, second := c.classes[classes[0]], c.classes[classes[1]]
		pale := func(class layer) scene.Color { return scene.Paper.Mix(class.style.color, 0.55) }
		c.Colors = c.look.scale(scene.Scale{Hi: 1, Ramp: scene.Ramp{pale(first), scene.Paper, pale(second)}}, nil)
		c.contours(kml.Column(P, 1), 0.5)
		c.note("The colour is the probability of %s.", second.name)
		return
	}
	for j, label := range classes {
		for _, level := range []float64{0.5, 0.7, 0.9} {
			class := c.classes[label]
			tip := fmt.Sprintf("P(%s) ≥ %v", class.name, level)
			c.shade(c.grid().Above(kml.Column(P, j), level), class.style.color.Fade(0.15), tip)
		}
	}
	c.note("A class's colour deepens where its probability passes 0.5, 0.7 and 0.9.")
}
