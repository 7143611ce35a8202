package display

import (
	"math"
	"strconv"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
)

type heatMap struct {
	rows, cols side
	values     []float64
	labels     [2]string
	square     bool
	best       *[2]int // a cell to outline
	missing    string  // if not "", what a cell of NaN says
}

func (h heatMap) plot(kind string, colours scene.Scale) plot {
	return plot{kind: kind, bar: true, custom: func(c *canvas) {
		c.colours = colours
		h.draw(c)
	}}
}

func widest(marks []mark) (width float64) {
	for _, m := range marks {
		width = max(width, scene.Width(m.text, tickSize, false))
	}
	return width
}

func (h heatMap) draw(c *canvas) {
	rows, cols, box := len(h.rows.names), len(h.cols.names), c.box
	// A few classes' names run along the side, where they take no room from the map.
	upright := len(h.rows.cuts) > 0 && widest(h.rows.marks)*float64(len(h.rows.marks)) < 0.85*min(box.Y1-box.Y0, box.X1-box.X0)
	left := min(widest(h.rows.marks), 0.4*(box.X1-box.X0))
	if upright {
		left = 14
	}
	margin := left + 6 + 20*float64(min(1, len(h.labels[1])))
	box.X0, box.Y1 = box.X0+margin, box.Y1-18-18*float64(min(1, len(h.labels[0])))
	if size := min(box.X1-box.X0, box.Y1-box.Y0, 70*float64(rows)); h.square {
		box.X0 += (box.X1 - box.X0 - size) / 2
		box.X1, box.Y1 = box.X0+size, box.Y0+size
	}
	c.box = box
	cell := geom.Point{X: (box.X1 - box.X0) / float64(cols), Y: (box.Y1 - box.Y0) / float64(rows)}
	at := func(row, col float64) geom.Point { return geom.Point{X: box.X0 + col*cell.X, Y: box.Y0 + row*cell.Y} }
	c.add(scene.Mark{Raster: &scene.Raster{Box: box, Rows: rows, Cols: cols, Values: h.values, Scale: c.colours, RowNames: h.rows.names, ColNames: h.cols.names}})
	h.writeNumbers(c, cell, at)

	var cuts [][]geom.Point
	for _, cut := range h.rows.cuts {
		cuts = append(cuts, []geom.Point{at(cut, 0), at(cut, float64(cols))})
	}
	for _, cut := range h.cols.cuts {
		cuts = append(cuts, []geom.Point{at(0, cut), at(float64(rows), cut)})
	}
	c.add(scene.Mark{Paths: cuts, Stroke: scene.Paper, Width: 1.5}, frame(box))
	if b := h.best; b != nil {
		outline := frame(geom.Empty().Cover(at(float64(b[0]), float64(b[1])), at(float64(b[0]+1), float64(b[1]+1))).Grow(-1))
		outline.Stroke, outline.Width = hues[1], 3
		c.add(outline)
	}

	free := math.Inf(-1)
	for _, m := range h.rows.marks {
		if y := at(m.at, 0).Y; upright {
			name := label(m.text, box.X0-10, y, tickSize, scene.Center, scene.Muted)
			name.Text.Angle = math.Pi / 2
			c.add(name)
		} else if y > free {
			c.add(label(clip(m.text, left+0.1, tickSize), box.X0-5, y, tickSize, scene.Right, scene.Muted))
			free = y + tickSize
		}
	}
	free = math.Inf(-1)
	for _, m := range h.cols.marks {
		name := clip(m.text, max(44, (box.X1-box.X0)/float64(len(h.cols.marks))-3), tickSize)
		if x, half := at(0, m.at).X, scene.Width(name, tickSize, false)/2; x-half > free {
			c.add(label(name, x, box.Y1+11, tickSize, scene.Center, scene.Muted))
			free = x + half + 2
		}
	}
	c.axisLabels(h.labels[0], h.labels[1], box.Y1+28, box.X0-margin+7)
}

// writeNumbers writes every value in its cell, with as many digits as fit, if two do.
func (h heatMap) writeNumbers(c *canvas, cell geom.Point, at func(row, col float64) geom.Point) {
	size, cols := min(labelSize, cell.Y-4, max(10, cell.X/3.6)), len(h.cols.names)
	for digits := 4; digits >= 2 && size >= 9 && len(h.values) <= 400; digits-- {
		var marks []scene.Mark
		for n, v := range h.values {
			text := strconv.FormatFloat(v+0, 'g', digits, 64)
			if scale := max(-c.colours.Lo, c.colours.Hi); v == math.Trunc(v) && scale < 1e6 {
				text = strconv.FormatFloat(v+0, 'f', 0, 64)
			} else if scale >= 0.1 && math.Abs(v) < 1 {
				text = strconv.FormatFloat(math.Round(v*math.Pow10(min(digits, 3)))/math.Pow10(min(digits, 3))+0, 'f', min(digits, 3), 64)
			}
			if math.IsNaN(v) && h.missing != "" {
				text = h.missing
			}
			color, p := scene.Ink, at(float64(n/cols)+0.5, float64(n%cols)+0.5)
			if finite(v) {
				color = c.colours.At(v).Contrast()
			}
			if scene.Width(minus(text), size, false) <= cell.X-2 {
				marks = append(marks, label(minus(text), p.X, p.Y, size, scene.Center, color))
			}
		}
		if len(marks) == len(h.values) {
			c.add(marks...)
			return
		}
	}
}
