package display

import (
	"fmt"
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/kml"
)

// mostPixels is how many pixels of images one figure shows.
const mostPixels = 40_000

// Images draws each point as a picture of the given width, row by row, in a grid with
// one colour scale. [Figure.Names] gives each a name, and [Figure.Columns] sets how many
// stand on a line. It shows as many as have 40,000 pixels in all, and says if that is not all.
//
//	display.Images(digits.X[:10], 8)
func Images(X []kml.Vec, width int) Figure {
	return newFigure(func() func(look) panel {
		if len(X) == 0 || len(X[0]) == 0 {
			failf("Images needs at least one point, with at least one value")
		}
		if width < 1 || len(X[0])%width != 0 {
			failf("a point of %d values makes no image %d wide; give a width that divides its length", len(X[0]), width)
		}
		if len(X[0]) > mostPixels {
			failf("an image has %d pixels, more than the %d that Images shows; use Matrix", len(X[0]), mostPixels)
		}
		g := imageGrid{total: len(X), width: width, height: len(X[0]) / width}
		for _, x := range X[:min(len(X), mostPixels/len(X[0]))] {
			requireLengths("Images", len(X[0]), len(x))
			g.images = append(g.images, slices.Clone(x))
		}
		return g.panel
	})
}

type imageGrid struct {
	images        []kml.Vec
	total         int // that were given
	width, height int // of one
}

// panel sets the images into one heat map, with blank cells between them.
func (g imageGrid) panel(l look) panel {
	if l.names != nil && len(l.names) != g.total {
		failf("Names has %d names for %d images; give one for each", len(l.names), g.total)
	}
	n := len(g.images)
	across := min(n, l.columns)
	if across == 0 { // about twice as wide as high
		across = min(n, int(math.Ceil(math.Sqrt(2*float64(n*g.height)/float64(g.width)))))
	}
	down := (n + across - 1) / across
	gap := max(1, g.width/8)
	heading := 0 // rows for a name above each image
	if l.names != nil {
		heading = (across*g.width + 24) / 25
	}
	stepX, stepY := g.width+gap, heading+g.height+gap
	h := &heatMap{
		cols: imageSide("column", across, 0, g.width, gap), rows: imageSide("row", down, heading, g.height, gap),
		signed: diverging, plain: true,
		scale: func(values []float64) scene.Scale { return colourScale(values, diverging) },
	}
	h.aspect = h.cols.length() / h.rows.length()
	stride := len(h.cols.names)
	h.values = slices.Repeat([]float64{math.NaN()}, len(h.rows.names)*stride)
	var labels []scene.Layer
	for i, image := range g.images {
		left, top := i%across*stepX, i/across*stepY+heading
		for r := range g.height {
			copy(h.values[(top+r)*stride+left:], image[r*g.width:][:g.width])
		}
		if l.names != nil {
			at := geom.Point{X: float64(left) + float64(g.width-1)/2, Y: float64(top) - 0.5}
			style := scene.Style{Fill: scene.Ink}
			labels = append(labels, scene.Layer{Kind: scene.Label, Style: style, Text: l.names[i], Paths: [][]geom.Point{{at}}})
		}
	}

	p := h.panel(fmt.Sprintf("a grid of images, %d × %d pixels each", g.height, g.width))
	p.follows &^= askedAxes | askedTicks
	p.custom = func(c *canvas) {
		h.draw(c)
		c.Layers = append(c.Layers, labels...)
	}
	if n < g.total {
		p.notes = []string{fmt.Sprintf("The first %d of %d images are shown.", n, g.total)}
	}
	return p
}

// imageSide names the cells along count images of that size, each with blank cells
// before it and, but for the last, after it.
func imageSide(noun string, count, before, size, after int) side {
	one := make([]string, before+size+after)
	for i := range size {
		one[before+i] = fmt.Sprint("pixel ", noun, " ", i)
	}
	names := slices.Repeat(one, count)
	names = names[:len(names)-after]
	return side{names: names, axis: scene.Axis{Min: -0.5, Max: float64(len(names)) - 0.5, Hidden: true}}
}
