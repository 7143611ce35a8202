package picture

import (
	"fmt"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// Lengths in a legend.
const (
	keyWidth    = 18 * pixel
	keyGap      = 4 * pixel  // between a key and its name
	entryGap    = 12 * pixel // between entries on a line
	legendGap   = 5 * pixel  // between the lines and the plot
	cornerInset = 8 * pixel  // between the frame and a legend within it
)

// inCorner reports whether the legend stands within the axes. There it is the library's
// own legend, which is one column. Above or below the plot, this package sets it in lines.
func (t theme) inCorner() bool {
	switch t.panel.LegendPlace {
	case scene.TopLeft, scene.TopRight, scene.BottomLeft, scene.BottomRight:
		return true
	}
	return false
}

// setLegend styles the library's legend, which also takes the entries that a user adds.
func (t theme) setLegend(legend *plot.Legend) {
	place := t.panel.LegendPlace
	legend.TextStyle = aligned(t.styles.legend, text.XLeft, text.YBottom)
	legend.ThumbnailWidth = keyWidth
	legend.Padding = pixel
	legend.Left = place == scene.TopLeft || place == scene.BottomLeft
	legend.Top = place != scene.BottomLeft && place != scene.BottomRight

	// The library measures from the plot's edges, which lie beyond the frame on two sides.
	legend.XOffs = cornerInset
	if !legend.Left {
		legend.XOffs = -cornerInset - t.roomOnRight()
	}
	legend.YOffs = cornerInset
	if legend.Top {
		legend.YOffs = -cornerInset - t.roomAbove()
	}
	if t.inCorner() {
		for _, entry := range t.panel.Legend {
			legend.Add(wrap(entry.Name, legend.TextStyle, 0.6*t.width, 1), key(entry))
		}
	}
}

// legendLines breaks the legend into lines. It has none if it stands in a corner.
func (t theme) legendLines() [][]scene.Entry {
	const mostLines = 5
	if t.inCorner() {
		return nil
	}
	room := t.width - 2*margin
	var lines [][]scene.Entry
	var used vg.Length
	for i, entry := range t.panel.Legend {
		entry.Name = wrap(entry.Name, t.styles.legend, room-keyWidth-keyGap, 1)
		if len(lines) == 0 || used+t.entryWidth(entry) > room {
			if len(lines) == mostLines {
				rest := scene.Entry{Name: fmt.Sprintf("and %d more", len(t.panel.Legend)-i)}
				return append(lines, []scene.Entry{rest})
			}
			lines = append(lines, nil)
			used = 0
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], entry)
		used += t.entryWidth(entry) + entryGap
	}
	return lines
}

func (t theme) entryWidth(entry scene.Entry) vg.Length {
	return keyWidth + keyGap + t.styles.legend.Width(entry.Name)
}

func (t theme) legendLineHeight() vg.Length { return 17.0 / 12 * t.styles.legend.Font.Size }

// legendHeight returns the room that the legend takes above or below the plot.
func (t theme) legendHeight() vg.Length {
	lines := len(t.legendLines())
	if lines == 0 {
		return 0
	}
	return vg.Length(lines)*t.legendLineHeight() + legendGap
}

// drawLegend draws the legend's lines outside c, the area within the axes. In a corner it
// draws only a backing, for the library to draw the legend on.
func (t theme) drawLegend(c draw.Canvas, p *plot.Plot) {
	if t.inCorner() {
		drawBacking(c, &p.Legend)
		return
	}
	// The margins that the plot leaves within c are those that it has left round c.
	inner := p.DataCanvas(c)
	left := c.Min.X - (inner.Min.X - c.Min.X)
	right := c.Max.X + (c.Max.X - inner.Max.X)
	top := c.Max.Y + t.legendHeight()
	if t.panel.LegendPlace == scene.Bottom {
		top = c.Min.Y - (inner.Min.Y - c.Min.Y) + t.legendHeight() - legendGap
	}
	for _, line := range t.legendLines() {
		width := -entryGap
		for _, entry := range line {
			width += t.entryWidth(entry) + entryGap
		}
		// Centre the line over the data, unless it would then stick out of the plot.
		x := min(c.Center().X-width/2, right-width)
		x = max(x, min(left, (left+right-width)/2))
		for _, entry := range line {
			icon := c
			icon.Min = vg.Point{X: x, Y: top - t.legendLineHeight()}
			icon.Max = vg.Point{X: x + keyWidth, Y: top}
			key(entry).Thumbnail(&icon)
			at := vg.Point{X: icon.Max.X + keyGap, Y: icon.Center().Y}
			c.FillText(aligned(t.styles.legend, text.XLeft, text.YCenter), at, entry.Name)
			x += t.entryWidth(entry) + entryGap
		}
		top -= t.legendLineHeight()
	}
}

// drawBacking veils the data behind a legend that stands in a corner of c.
func drawBacking(c draw.Canvas, legend *plot.Legend) {
	size := legend.Rectangle(c).Size()
	if size.X == 0 {
		return
	}
	corner := c.Min.Add(vg.Point{X: cornerInset, Y: cornerInset})
	if !legend.Left {
		corner.X = c.Max.X - cornerInset - size.X
	}
	if legend.Top {
		corner.Y = c.Max.Y - cornerInset - size.Y
	}
	pad := vg.Point{X: 4 * pixel, Y: 3 * pixel}
	box := vg.Rectangle{Min: corner.Sub(pad), Max: corner.Add(size).Add(pad)}
	paint(&c, box.Path(), scene.Style{Fill: scene.Paper.Fade(0.85), Stroke: scene.Rule, Width: 1})
}

// key is the plot.Thumbnailer of a legend's entry.
type key scene.Entry

func (k key) Thumbnail(c *draw.Canvas) {
	icon := draw.Canvas{Canvas: repaired(c), Rectangle: c.Rectangle}
	switch k.Kind {
	case scene.Points:
		if k.Line != nil {
			key{Kind: scene.Line, Style: *k.Line}.Thumbnail(c)
		}
		icon.DrawGlyph(glyphStyle(k.Style), icon.Center())
	case scene.Area, scene.Bars:
		patch := k.Style
		patch.Symbol = scene.Square
		patch.Size = 11
		icon.DrawGlyph(glyphStyle(patch), icon.Center())
	default:
		line := plotter.Line{LineStyle: lineStyle(k.Style)}
		line.Thumbnail(&icon)
	}
}
