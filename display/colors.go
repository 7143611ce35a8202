package display

import (
	"image/color"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// This file holds the methods that choose colours and markers.

// Colors sets the colours that the classes, and then the series, take in turn. Each is
// written as "#0072b2", or is a CSS name such as "teal".
func (f Figure) Colors(colors ...string) Figure {
	return f.ask(askedColors, func(l *look) { l.colors = parseColors(colors) })
}

// markerNames is in the order of scene's symbols.
var markerNames = []string{"circle", "triangle", "square", "diamond", "wedge"}

// Markers sets the shapes that the classes, and then the series, take in turn: "circle",
// "triangle", "square", "diamond", or "wedge" for a triangle that points down.
func (f Figure) Markers(shapes ...string) Figure {
	return f.ask(askedMarkers, func(l *look) {
		l.symbols = nil
		for _, shape := range shapes {
			n := slices.Index(markerNames, shape)
			if n < 0 {
				failf("there is no marker %q; give one of %q", shape, markerNames)
			}
			l.symbols = append(l.symbols, scene.Symbol(n))
		}
	})
}

// ColorRange fixes the ends of the colour bar, as the frames of a slider often need.
// Values beyond them take the colour of the nearer end.
func (f Figure) ColorRange(lo, hi float64) Figure {
	return f.ask(askedColorRange, func(l *look) {
		requireRange(lo, hi)
		l.colorRange = &[2]float64{lo, hi}
	})
}

// ColorMap makes the colour bar run evenly through two or more colours, from its lower
// end up. They are written as for [Figure.Colors].
func (f Figure) ColorMap(colors ...string) Figure {
	return f.ask(askedColorMap, func(l *look) {
		if len(colors) < 2 {
			failf(`ColorMap needs at least two colours, such as "white" and "black"`)
		}
		l.colorMap = parseColors(colors)
	})
}

// SharedColors gives the heat maps of a [Row], or of all a [Slider]'s frames, one colour scale.
func (f Figure) SharedColors() Figure { return f.ask(askedSharedColors, nil) }

func parseColors(names []string) (colors []scene.Color) {
	for _, name := range names {
		if c, known := colornames.Map[strings.ToLower(name)]; known {
			colors = append(colors, scene.Color{Light: color.NRGBA(c), Dark: color.NRGBA(c)})
			continue
		}
		digits, marked := strings.CutPrefix(name, "#")
		rgb, err := strconv.ParseUint(digits, 16, 32)
		if !marked || len(digits) != 6 || err != nil {
			failf(`%q is not a colour that can be read; write six digits, as "#0072b2", or give a CSS name such as "teal"`, name)
		}
		colors = append(colors, scene.RGB(uint32(rgb), uint32(rgb)))
	}
	return colors
}

// styleOf returns the style of the nth class or series.
func (l look) styleOf(n int) style {
	s := defaultStyle(n)
	if l.colors != nil {
		s.color = l.colors[n%len(l.colors)]
	}
	if l.symbols != nil {
		s.symbol = l.symbols[n%len(l.symbols)]
	}
	return s
}

// scale returns a figure's natural colour scale, as ColorRange and ColorMap change it.
// signed is the ramp for values of both signs, or nil to keep the natural one always.
func (l look) scale(natural scene.Scale, signed scene.Ramp) *scene.Scale {
	s := natural
	if l.colorRange != nil {
		s.Lo, s.Hi = widen(l.colorRange[0], l.colorRange[1])
		if signed != nil {
			s.Ramp = rampFor(s.Lo, s.Hi, signed)
		}
	}
	if l.colorMap != nil {
		s.Ramp = l.colorMap
	}
	return &s
}
