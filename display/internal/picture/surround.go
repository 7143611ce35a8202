package picture

import (
	"image"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// Lengths round the area within the axes.
const (
	labelGap = 5 * pixel  // between a frame and a label on its right
	barGap   = 10 * pixel // left of the colour bar
	barWidth = 12 * pixel
)

// surround is the plotter of all that lies round the data: the frame, the axis of shares,
// the colour bar and the legend. Its glyph boxes make the library leave room for them.
type surround struct {
	original theme // for a plot whose TextHandler a user has replaced
}

func (s surround) themeOf(p *plot.Plot) theme {
	if t, ok := p.TextHandler.(theme); ok {
		return t
	}
	return s.original
}

func (s surround) GlyphBoxes(p *plot.Plot) []plot.GlyphBox {
	t := s.themeOf(p)
	return []plot.GlyphBox{
		{X: 1, Rectangle: vg.Rectangle{Max: vg.Point{X: t.roomOnRight()}}},
		{Y: 1, Rectangle: vg.Rectangle{Max: vg.Point{Y: t.roomAbove()}}},
	}
}

func (s surround) Plot(c draw.Canvas, p *plot.Plot) {
	t := s.themeOf(p)
	c.Canvas = repaired(c)
	if hasAxes(t.panel) && (!t.panel.X.Hidden || !t.panel.Y.Hidden) {
		drawFrame(c)
	}
	if t.panel.Shares {
		t.drawShares(c)
	}
	if t.panel.Colors != nil {
		t.drawColorBar(c)
	}
	t.drawLegend(c, p)
}

func (t theme) roomAbove() vg.Length {
	halfLabel := 0.65 * t.styles.tick.Font.Size // of a tick at the very top
	if t.panel.LegendPlace == scene.Bottom {
		return halfLabel
	}
	return max(halfLabel, t.legendHeight())
}

func (t theme) roomOnRight() vg.Length {
	room := t.sharesWidth()
	if t.panel.Colors != nil {
		// The labels change little with the bar's height, so a usual one stands for all.
		room += barGap + barWidth + labelGap + widestLabel(t.barTicks(250*pixel), t.styles.tick)
	}
	return max(room, 6*pixel)
}

func drawFrame(c draw.Canvas) {
	c.SetLineStyle(draw.LineStyle{Color: scene.Frame.Light, Width: pixel})
	c.Stroke(c.Path())
}

// onShares returns p with the axis of shares as its vertical axis. That axis is a little
// longer than from 0 to 1, so that a line at either end stays clear of the frame.
func onShares(p plot.Plot) *plot.Plot {
	p.Y.Min = -0.03
	p.Y.Max = 1.03
	p.Y.Scale = plot.LinearScale{}
	return &p
}

func (t theme) sharesWidth() vg.Length {
	if !t.panel.Shares {
		return 0
	}
	return labelGap + t.styles.tick.Width("100%")
}

func (t theme) drawShares(c draw.Canvas) {
	axis := onShares(plot.Plot{}).Y
	style := aligned(t.styles.tick, text.XLeft, text.YCenter)
	var ticks []plot.Tick
	for percent := 0; percent <= 100; percent += 25 {
		ticks = append(ticks, plot.Tick{Value: float64(percent) / 100, Label: strconv.Itoa(percent) + "%"})
	}
	for _, tick := range thin(ticks, axis, c.Size().Y, style.Height) {
		c.FillText(style, vg.Point{X: c.Max.X + labelGap, Y: c.Y(axis.Norm(tick.Value))}, tick.Label)
	}
}

func (t theme) barTicks(height vg.Length) []plot.Tick {
	ticker := roundTicks{vertical: true, length: height, style: t.styles.tick}
	return ticker.Ticks(t.panel.Colors.Lo, t.panel.Colors.Hi)
}

// drawColorBar draws the bar beside c. The library's ColorBar needs a plot of its own, and
// makes an image of 16 bits a channel, which its PDF canvas refuses.
func (t theme) drawColorBar(c draw.Canvas) {
	const steps = 512
	scale := t.panel.Colors
	gradient := image.NewNRGBA(image.Rect(0, 0, 1, steps))
	for row := range steps {
		gradient.SetNRGBA(0, row, scale.Ramp.At(1-float64(row)/(steps-1)).Light)
	}
	bar := c
	bar.Min.X = c.Max.X + t.sharesWidth() + barGap
	bar.Max.X = bar.Min.X + barWidth
	bar.DrawImage(bar.Rectangle, gradient)
	drawFrame(bar)

	style := aligned(t.styles.tick, text.XLeft, text.YCenter)
	for _, tick := range t.barTicks(bar.Size().Y) {
		y := bar.Y(wideScale{}.Normalize(scale.Lo, scale.Hi, tick.Value))
		bar.FillText(style, vg.Point{X: bar.Max.X + labelGap, Y: y}, tick.Label)
	}
}
