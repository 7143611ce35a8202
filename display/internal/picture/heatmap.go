package picture

import (
	"image"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// heatMap draws cells as one image. The library's HeatMap fills a rectangle for each cell,
// which leaves seams between them and makes large files.
type heatMap struct {
	cells *scene.Cells
	panel scene.Panel // the cells fill its axes, whatever ranges a user gives the plot later
	style text.Style  // of the cells' labels, at their largest
}

func (h heatMap) Plot(c draw.Canvas, p *plot.Plot) {
	topLeft := geom.Point{X: h.panel.X.Min, Y: h.panel.Y.Max}
	bottomRight := geom.Point{X: h.panel.X.Max, Y: h.panel.Y.Min}
	if h.panel.Y.Downward {
		topLeft.Y, bottomRight.Y = bottomRight.Y, topLeft.Y
	}
	start := locate(c, p, topLeft)
	end := locate(c, p, bottomRight)
	columns := strip{start: start.X, end: end.X, count: h.cells.Cols}
	rows := strip{start: start.Y, end: end.Y, count: h.cells.Rows}

	left, right, shownColumns := columns.visible(c.Min.X, c.Max.X)
	bottom, top, shownRows := rows.visible(c.Min.Y, c.Max.Y)
	if len(shownColumns) == 0 || len(shownRows) == 0 {
		return
	}
	img := image.NewNRGBA(image.Rect(0, 0, len(shownColumns), len(shownRows)))
	for y, row := range shownRows {
		for x, column := range shownColumns {
			color := h.panel.Colors.At(h.cells.Values[row*h.cells.Cols+column])
			if !color.Visible() {
				color = scene.Paper
			}
			img.SetNRGBA(x, len(shownRows)-1-y, color.Light)
		}
	}
	c.DrawImage(vg.Rectangle{Min: vg.Point{X: left, Y: bottom}, Max: vg.Point{X: right, Y: top}}, img)
	h.drawLabels(c, rows, columns)
}

// drawLabels writes each cell's label in it, if all fit at a size that can be read.
func (h heatMap) drawLabels(c draw.Canvas, rows, columns strip) {
	const smallest = 9 * pixel
	style := h.style
	size := min(style.Font.Size, rows.cellSize()-4*pixel)
	for _, label := range h.cells.Labels {
		// Leave a margin if the cell allows it, and otherwise use nearly all of the cell.
		perSize := style.Width(label) / style.Font.Size
		roomy := 0.8 * columns.cellSize() / perSize
		tight := (columns.cellSize() - 2*pixel) / perSize
		size = min(size, max(roomy, min(tight, smallest)))
	}
	if size < min(smallest, style.Font.Size) {
		return
	}
	style.Font.Size = size
	for i, label := range h.cells.Labels {
		at := vg.Point{X: columns.center(i % h.cells.Cols), Y: rows.center(i / h.cells.Cols)}
		half := vg.Point{X: style.Width(label) / 2, Y: size / 2}
		if !c.Contains(at.Sub(half)) || !c.Contains(at.Add(half)) {
			continue
		}
		style.Color = scene.Ink.Light
		if color := h.panel.Colors.At(h.cells.Values[i]); color.Visible() {
			style.Color = color.Contrast().Light
		}
		c.FillText(style, at, label)
	}
}

// strip is the rows or the columns of a heat map, from one place on the canvas to another.
type strip struct {
	start, end vg.Length
	count      int
}

func (s strip) cellSize() vg.Length { return max(s.end-s.start, s.start-s.end) / vg.Length(s.count) }

func (s strip) center(i int) vg.Length {
	return s.start + (s.end-s.start)*(vg.Length(i)+0.5)/vg.Length(s.count)
}

// visible returns the ends of the part of the strip that lies between lo and hi, and the
// index of the cell at each of some even steps from the lower end to the upper.
func (s strip) visible(lo, hi vg.Length) (from, to vg.Length, cells []int) {
	from = max(lo, min(s.start, s.end))
	to = min(hi, max(s.start, s.end))
	if to <= from {
		return from, to, nil
	}
	steps := s.count
	if to-from < s.cellSize()*vg.Length(s.count)-0.01*pixel {
		// The cells at the ends may be cut, so the steps are as fine as print.
		steps = int(math.Ceil(printZoom * float64((to-from)/pixel)))
	}
	for i := range steps {
		at := from + (to-from)*(vg.Length(i)+0.5)/vg.Length(steps)
		cell := int((at - s.start) / (s.end - s.start) * vg.Length(s.count))
		cells = append(cells, min(max(cell, 0), s.count-1))
	}
	return from, to, cells
}
