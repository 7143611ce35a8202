package display

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/internal/seq"
	"github.com/kernelbook/kernelbook/kml"
)

// plot is a plain figure, ready to lay out.
type plot struct {
	kind, title   string // kind describes it, as in "a spectrum"
	notes         []string
	width, height float64
	axes          [2]axis
	ownNames      bool // the axes' labels already follow the figure's Axes
	equal         bool // a unit is as long on both axes
	roughlyEqual  bool // so it is if the data is not much longer than wide
	bar           bool // a layer sets a colour scale
	shares        bool // the right side is an axis from 0 to 100%
	layers        []layer
	custom        func(c *canvas) // fills the box in place of axes and layers
}

// layer is one series, one class, or a backdrop.
type layer struct {
	name   string
	class  *int // its label, if it is a class
	series bool // it takes the next style, and the next of the figure's Names
	style  style
	key    key
	dashed bool
	xs, ys []float64 // what the axes must cover
	draw   func(c *canvas, l layer)
}

// key is how a layer looks in the legend.
type key int

const (
	keyLine key = iota
	keyDot
	keyPatch
	keyRing
	keyHollow
)

// canvas collects the marks of one plot.
type canvas struct {
	x, y    axis
	box     geom.Box
	marks   []scene.Mark
	notes   []string
	colours scene.Scale
	camera  *scene.Camera
	classes map[int]layer
}

func (c *canvas) add(marks ...scene.Mark) { c.marks = append(c.marks, marks...) }

func (c *canvas) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(c.notes, text) {
		c.notes = append(c.notes, text)
	}
}

func (c *canvas) at(x, y float64) geom.Point { return geom.Point{X: c.x.at(x), Y: c.y.at(y)} }

// classNames names the labels, which are ascending.
func classNames(labels []int, names []string) []string {
	out := make([]string, len(labels))
	for i, label := range labels {
		switch {
		case labels[0] >= 0 && labels[len(labels)-1] < len(names):
			out[i] = names[label]
		case len(names) == len(labels):
			out[i] = names[i]
		case names != nil:
			failf("Names has %d names for the labels %v; give one for each", len(names), labels)
		default:
			out[i] = "class " + minus(strconv.Itoa(label))
		}
	}
	return out
}

// name gives every class and series its name and style. Series that share a name
// share a style, as a band does with its line.
func (p *plot) name(names []string) {
	var labels []int
	for _, l := range p.layers {
		if l.class != nil {
			labels = append(labels, *l.class)
		}
	}
	labels = seq.Distinct(labels)
	ofClasses, styles, next := classNames(labels, names), map[string]style{}, len(labels)
	for i := range p.layers {
		switch l := &p.layers[i]; {
		case l.class != nil:
			n := slices.Index(labels, *l.class)
			l.name, l.style = ofClasses[n], styleOf(n)
		case l.series:
			if labels == nil && next < len(names) {
				l.name = names[next]
			}
			if _, known := styles[l.name]; !known || l.name == "" {
				styles[l.name], next = styleOf(next), next+1
			}
			l.style = styles[l.name]
		}
	}
}

func (p plot) describe() string {
	var names []string
	for _, l := range p.entries() {
		names = append(names, l.name)
	}
	words := strings.ToUpper(p.kind[:1]) + p.kind[1:]
	if p.title != "" {
		words = p.title + ": " + p.kind
	}
	if names != nil {
		words += ", showing " + strings.Join(names, ", ")
	}
	return strings.Join(append([]string{words + "."}, p.notes...), " ")
}

// draw lays the plot out below a heading of the given height, and returns its own.
func (p plot) draw(top float64) (scene.Panel, float64) {
	heading, _ := p.heading()
	c := &canvas{box: geom.Box{X0: 8, Y0: top, X1: p.width - 12, Y1: max(p.height-6, top+150)}, notes: slices.Clip(p.notes), classes: map[int]layer{}}
	for _, l := range p.layers {
		if l.class != nil {
			c.classes[*l.class] = l
		}
	}
	bottom := c.box.Y1
	if p.bar {
		c.box.X1 -= 58
	}
	if p.custom != nil {
		p.custom(c)
		bottom = min(bottom, c.box.Y1+42) // a small matrix leaves room unused
	} else {
		p.drawAxes(c)
	}
	if p.bar {
		c.colourBar(p.width)
	}
	c.add(heading...)
	for _, line := range wrap(strings.Join(c.notes, " "), p.width-20, 11, false, 6) {
		c.add(label(line, p.width/2, bottom+7, 11, scene.Center, scene.Muted))
		bottom += 14
	}
	return scene.Panel{Marks: c.marks, Camera: c.camera}, bottom + 6
}

// fitAxes shrinks the box to leave room for ticks and labels, and sets the axes' ends.
func (p plot) fitAxes(c *canvas) {
	var xs, ys []float64
	for _, l := range p.layers {
		xs, ys = append(xs, l.xs...), append(ys, l.ys...)
	}
	c.x, c.y = p.axes[0], p.axes[1]
	c.x.fit(xs)
	c.y.fit(ys)
	widest := 30.0 // enough for most labels, so that a slider's frames line up
	for _, t := range c.y.ticks(5) {
		widest = max(widest, scene.Width(t.label, tickSize, false))
	}
	c.box.X0, c.box.Y1 = c.box.X0+widest+6, c.box.Y1-18
	if c.y.label != "" {
		c.box.X0 += 18
	}
	if c.x.label != "" {
		c.box.Y1 -= 18
	}
	if p.shares {
		c.box.X1 -= 30
	}
	c.x.from, c.x.to, c.y.from, c.y.to = c.box.X0, c.box.X1, c.box.Y1, c.box.Y0
	shape := (c.x.hi/2 - c.x.lo/2) / (c.y.hi/2 - c.y.lo/2)
	if ratio := shape * (c.box.Y1 - c.box.Y0) / (c.box.X1 - c.box.X0); (p.equal || p.roughlyEqual && shape < 3 && shape > 0.5 && c.x.fixed == nil && c.y.fixed == nil) && !c.x.log && !c.y.log {
		c.y.grow(max(ratio, 1))
		c.x.grow(max(1/ratio, 1))
	}
}

func (p plot) drawAxes(c *canvas) {
	p.fitAxes(c)
	box, free := c.box, math.Inf(-1)
	var rules [][]geom.Point
	var labels []scene.Mark
	for _, t := range c.x.ticks(max(3, (box.X1-box.X0)/70)) {
		x, half := c.x.at(t.value), scene.Width(t.label, tickSize, false)/2
		if rules = append(rules, []geom.Point{{X: x, Y: box.Y0}, {X: x, Y: box.Y1}}); x-half > free && x+half < p.width {
			labels, free = append(labels, label(t.label, x, box.Y1+11, tickSize, scene.Center, scene.Muted)), x+half+6
		}
	}
	for _, t := range c.y.ticks(5) {
		y := c.y.at(t.value)
		rules = append(rules, []geom.Point{{X: box.X0, Y: y}, {X: box.X1, Y: y}})
		labels = append(labels, label(t.label, box.X0-5, y, tickSize, scene.Right, scene.Muted))
	}
	for share := 0.0; p.shares && share <= 100; share += 25 {
		labels = append(labels, label(number(share)+"%", box.X1+5, c.share(share/100), tickSize, scene.Left, scene.Muted))
	}
	c.add(scene.Mark{Paths: rules, Stroke: scene.Rule, Width: 1})
	for _, l := range p.layers {
		first := len(c.marks)
		l.draw(c, l)
		for i := first; i < len(c.marks); i++ {
			c.marks[i].Series = l.name
		}
	}
	c.add(frame(box))
	c.add(labels...)
	c.axisLabels(c.x.label, c.y.label, box.Y1+28, 14)
}

// share returns the height of a share on the right-hand axis.
func (c *canvas) share(v float64) float64 { return c.box.Y1 + (c.box.Y0-c.box.Y1)*(0.03+0.94*v) }

func frame(box geom.Box) scene.Mark {
	return scene.Mark{Paths: [][]geom.Point{box.Corners()}, Closed: true, Stroke: scene.Frame, Width: 1}
}

// axisLabels writes the two labels, at the given height and distance from the left.
func (c *canvas) axisLabels(x, y string, below, beside float64) {
	box := c.box
	upright := label(clip(y, box.Y1-box.Y0+30, labelSize), beside, (box.Y0+box.Y1)/2, labelSize, scene.Center, scene.Ink)
	upright.Text.Angle = math.Pi / 2
	for _, m := range []scene.Mark{label(clip(x, box.X1-box.X0+20, labelSize), (box.X0+box.X1)/2, below, labelSize, scene.Center, scene.Ink), upright} {
		if m.Text.String != "" {
			c.add(m)
		}
	}
}

func (c *canvas) colourBar(width float64) {
	const steps = 64
	s, box := c.colours, geom.Box{X0: c.box.X1 + 10, Y0: c.box.Y0, X1: c.box.X1 + 22, Y1: c.box.Y1}
	bar := &scene.Raster{Box: box, Rows: steps, Cols: 1, Scale: scene.Scale{Hi: 1, Ramp: s.Ramp}, Values: kml.LinSpace(1, 0, steps)}
	c.add(scene.Mark{Raster: bar}, frame(box))
	a := axis{lo: s.Lo, hi: s.Hi, from: box.Y1, to: box.Y0}
	for _, t := range a.ticks(5) {
		size := min(tickSize, tickSize*(width-box.X1-6)/scene.Width(t.label, tickSize, false))
		c.add(label(t.label, box.X1+4, a.at(t.value), size, scene.Left, scene.Muted))
	}
}
