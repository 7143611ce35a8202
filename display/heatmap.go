package display

import (
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// heatMap is a table of coloured cells.
type heatMap struct {
	rows, cols side
	values     []float64 // row by row
	aspect     float64   // its width over its height; 0 to fill the panel

	scale   func(values []float64) scene.Scale // the natural one for some values
	signed  scene.Ramp                         // for a ColorRange of both signs; nil to keep the natural ramp
	peers   []float64                          // the values of all the maps that share its scale; nil for none
	best    *[2]int                            // a cell to outline
	missing string                             // if not "", what a cell of NaN says
	plain   bool                               // the cells never show their numbers
}

// side is the rows or the columns of a heat map.
type side struct {
	axis  scene.Axis
	names []string  // of the cells, for tooltips
	cuts  []float64 // between classes, on the axis
}

func (s side) length() float64 { return s.axis.Max - s.axis.Min }

// namedSide has one cell for each name.
func namedSide(prefix string, names []string) side {
	s := side{axis: scene.Axis{Min: -0.5, Max: float64(len(names)) - 0.5, Whole: true, Ticks: namedTicks(names)}}
	for _, name := range names {
		s.names = append(s.names, prefix+name)
	}
	return s
}

func (h *heatMap) panel(kind string) panel {
	follows := askedColorRange | askedColorMap | askedSharedColors | askedAxes | askedTicks
	return panel{kind: kind, follows: follows, heat: h, custom: h.draw}
}

func (h *heatMap) draw(c *canvas) {
	c.X, c.Y = h.cols.axis, h.rows.axis
	c.Y.Downward = true
	for i, a := range []*scene.Axis{&c.X, &c.Y} {
		if i < len(c.look.axes) {
			a.Label = c.look.axes[i]
		}
		if ticks := c.look.ticks[i]; ticks != nil {
			own := axis{lo: a.Min, hi: a.Max, ticks: ticks}
			a.Ticks = own.finish().Ticks
		}
	}
	c.Aspect = h.aspect
	natural := h.scale(h.values)
	if h.peers != nil {
		natural = h.scale(h.peers)
	}
	c.Colors = c.look.scale(natural, h.signed)

	cells := &scene.Cells{
		Rows: len(h.rows.names), Cols: len(h.cols.names), Values: h.values,
		RowNames: h.rows.names, ColNames: h.cols.names,
	}
	c.estimateArea(true)
	width := c.box.X1
	if h.aspect > 0 {
		width = min(width, h.aspect*c.box.Y1)
	}
	cells.Labels = h.labels(width/float64(cells.Cols), *c.Colors)
	c.Layers = append(c.Layers, scene.Layer{Kind: scene.HeatMap, Cells: cells})
	h.drawLines(c)
}

// drawLines cuts between the classes, and outlines the best cell.
func (h *heatMap) drawLines(c *canvas) {
	cuts := scene.Layer{Kind: scene.Outline, Style: scene.Style{Stroke: scene.Paper, Width: 1.5}}
	for _, y := range h.rows.cuts {
		cuts.Paths = append(cuts.Paths, []geom.Point{{X: c.X.Min, Y: y}, {X: c.X.Max, Y: y}})
	}
	for _, x := range h.cols.cuts {
		cuts.Paths = append(cuts.Paths, []geom.Point{{X: x, Y: c.Y.Min}, {X: x, Y: c.Y.Max}})
	}
	if cuts.Paths != nil {
		c.Layers = append(c.Layers, cuts)
	}
	if h.best == nil {
		return
	}
	centre := geom.Point{X: float64(h.best[1]), Y: float64(h.best[0])}
	corners := geom.Empty().Cover(centre).Grow(0.48).Corners()
	outline := [][]geom.Point{append(corners, corners[:2]...)} // past the start, so that its corner is closed too
	style := scene.Style{Stroke: hues[1], Width: 3}
	c.Layers = append(c.Layers, scene.Layer{Kind: scene.Outline, Style: style, Paths: outline})
}

// labels writes every value with as many digits as suit a cell of that width, or
// with two. It returns nil if there are too many cells to read.
func (h *heatMap) labels(cellWidth float64, colors scene.Scale) (labels []string) {
	const digitWidth = 6.5
	if h.plain || len(h.values) > 400 {
		return nil
	}
	for digits := 4; digits >= 2; digits-- {
		labels = nil
		longest := 0
		for _, v := range h.values {
			label := cellLabel(v, max(-colors.Lo, colors.Hi), digits)
			if math.IsNaN(v) && h.missing != "" {
				label = h.missing
			} else {
				longest = max(longest, utf8.RuneCountInString(label))
			}
			labels = append(labels, label)
		}
		if float64(longest)*digitWidth <= cellWidth {
			break
		}
	}
	return labels
}

// cellLabel writes a value of a map whose largest magnitude is size.
func cellLabel(v, size float64, digits int) string {
	switch {
	case v == math.Trunc(v) && size < 1e6:
		return minus(strconv.FormatFloat(v+0, 'f', 0, 64))
	case size >= 0.1 && math.Abs(v) < 1:
		decimals := min(digits, 3)
		rounded := math.Round(v*math.Pow10(decimals))/math.Pow10(decimals) + 0 // +0 turns −0 into 0
		return minus(strconv.FormatFloat(rounded, 'f', decimals, 64))
	}
	return minus(strconv.FormatFloat(v+0, 'g', digits, 64))
}
