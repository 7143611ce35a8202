package display

import (
	"math"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
)

const barOpacity = 0.75

// bars is what a series of bars has beside its heights.
type bars struct {
	labels []string
	width  float64 // on the horizontal axis, where the groups are 1 apart
}

// Bars adds a bar of each height, above its label. The bars of several series stand
// side by side where they share a label. The labels lie at x = 0, 1, 2, ….
func (f Figure) Bars(name string, labels []string, heights []float64) Figure {
	return f.with(func() layer {
		requireLengths("a series of bars", len(labels), len(heights))
		for i, label := range labels {
			if slices.Contains(labels[:i], label) {
				failf("two bars of one series have the label %q; give each its own", label)
			}
		}
		return layer{
			name: name, series: true, paired: true, key: keyBar,
			ys: slices.Clone(heights), bars: &bars{labels: slices.Clone(labels)}, draw: drawBars,
		}
	})
}

// placeBars gives each label its place on the horizontal axis, and each bar its place in its group.
func (p *panel) placeBars() {
	var labels []string
	var series []*layer
	for i := range p.layers {
		l := &p.layers[i]
		if l.bars == nil {
			continue
		}
		series = append(series, l)
		for _, label := range l.bars.labels {
			if !slices.Contains(labels, label) {
				labels = append(labels, label)
			}
		}
	}
	if series == nil {
		return
	}
	const groupWidth = 0.8
	width := groupWidth / float64(len(series))
	for n, l := range series {
		offset := (float64(n)+0.5)*width - groupWidth/2
		l.xs = nil
		for _, label := range l.bars.labels {
			l.xs = append(l.xs, float64(slices.Index(labels, label))+offset)
		}
		l.bars = &bars{labels: l.bars.labels, width: width}
	}
	p.axes[0].ticks = namedTicks(labels)
	p.axes[1].baseline = true
	room := layer{xs: []float64{-0.5, float64(len(labels)) - 0.5}, ys: []float64{0}, draw: func(*canvas, layer) {}}
	p.layers = append(p.layers, room)
}

// namedTicks puts the names at 0, 1, 2, ….
func namedTicks(names []string) []scene.Tick {
	ticks := make([]scene.Tick, len(names))
	for i, name := range names {
		ticks[i] = scene.Tick{Value: float64(i), Label: name}
	}
	return ticks
}

func drawBars(c *canvas, l layer) {
	out := scene.Layer{Kind: scene.Bars, Style: scene.Style{Fill: l.style.color.Fade(barOpacity)}}
	half := 0.47 * l.bars.width
	for i, x := range l.xs {
		c.appendBar(&out, x-half, x+half, l.ys[i], l.name+"\n"+l.bars.labels[i]+": "+number(l.ys[i]))
	}
	c.add(out)
}

// appendBar adds to a layer the visible part of a bar that stands on 0.
func (c *canvas) appendBar(to *scene.Layer, left, right, height float64, tip string) {
	foot, top := c.at(left, 0), c.at(right, height)
	if c.y.log {
		foot.Y = 0
	}
	lower := geom.Point{X: max(foot.X, 0), Y: max(min(foot.Y, top.Y), 0)}
	upper := geom.Point{X: min(top.X, c.box.X1), Y: min(max(foot.Y, top.Y), c.box.Y1)}
	if lower.X < upper.X && lower.Y < upper.Y {
		to.Paths = append(to.Paths, []geom.Point{lower, upper})
		to.Tips = append(to.Tips, strings.TrimSpace(tip))
	}
}

// ErrorBars gives error bars to the [Figure.Line], [Figure.Points] or [Figure.Bars] that
// was added last. They reach so far below and above each value: pass the same list twice
// for ± a standard error.
func (f Figure) ErrorBars(below, above []float64) Figure {
	const message = "ErrorBars needs a Line, Points or Bars before it"
	return f.changeLast(message, func(l *layer) {
		if !l.paired {
			failf(message)
		}
		requireLengths("ErrorBars", len(l.ys), len(below), len(above))
		for _, size := range slices.Concat(below, above) {
			if size < 0 {
				failf("an error bar has the length %v; give distances from the values, which are 0 or more", size)
			}
		}
		l.errors = &[2][]float64{slices.Clone(below), slices.Clone(above)}
	})
}

// errorEnds returns the ends of the layer's error bars, if it has any.
func (l layer) errorEnds() (lo, hi []float64) {
	if l.errors == nil {
		return nil, nil
	}
	for i, y := range l.ys {
		lo = append(lo, y-l.errors[0][i])
		hi = append(hi, y+l.errors[1][i])
	}
	return lo, hi
}

func (l layer) drawErrors(c *canvas) {
	out := scene.Layer{Kind: scene.ErrorBars, Style: scene.Style{Stroke: l.style.color, Width: 1.3}}
	if l.bars != nil {
		out.Style.Stroke = scene.Ink
	}
	lo, hi := l.errorEnds()
	for i := range lo {
		from, to := c.at(l.xs[i], lo[i]), c.at(l.xs[i], hi[i])
		if c.y.log && lo[i] <= 0 && !math.IsNaN(to.Y) {
			from.Y = -1 // below the axes
		}
		ends := []geom.Point{from, to}
		if c.visible(from) && c.visible(to) {
			out.Paths = append(out.Paths, ends)
		} else { // a cap on the frame would pass for the bar's end
			c.stroke(scene.Outline, out.Style, ends)
		}
	}
	c.add(out)
}
