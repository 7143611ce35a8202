package display

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// panel is a plain figure, before its ranges are known.
type panel struct {
	kind, title  string // kind describes it, as in "a spectrum"
	notes        []string
	follows      settings // beyond those that every flat panel follows
	axes         [2]axis
	ownNames     bool // the axes' labels already follow the figure's Axes
	roughlyEqual bool // a unit is as long on both axes, if the data is not much longer than wide
	layers       []layer

	heat   *heatMap
	custom func(c *canvas) // fills the scene's panel in place of axes and layers
}

// layer is one series, one class, or a backdrop.
type layer struct {
	name   string
	class  *int // its label, if it is a class
	series bool // it takes the next style, and the next of the figure's Names
	echo   bool // it takes the style of the layer before it
	style  style
	key    key
	dashed bool

	xs, ys []float64     // what the axes must cover
	paired bool          // xs and ys are points, which may have errors
	errors *[2][]float64 // below and above each point
	bars   *bars
	draw   func(c *canvas, l layer)
}

// key is how a layer looks in the legend.
type key int

const (
	keyLine key = iota
	keyDot
	keyPatch
	keyBar
	keyRing
	keyHollow
	keyNone
)

// panel builds a plain figure, with its settings and added layers.
func (f Figure) panel() panel {
	l := f.look
	p := f.build(l)
	if p.custom != nil && f.extra != nil {
		failf("lines, points, bars and annotations cannot be added to %s", p.kind)
	}
	p.title = cmp.Or(l.title, p.title)
	p.layers = slices.Concat(p.layers, f.extra)
	p.name(l)
	if p.custom != nil {
		return p
	}
	p.placeBars()
	p.follows |= askedLogX | askedLogY | askedXRange | askedYRange | askedTicks | askedColors | askedMarkers
	if !p.ownNames {
		p.follows |= askedAxes
	}
	for i := range p.axes {
		a := &p.axes[i]
		if i < len(l.axes) && !p.ownNames {
			a.label = l.axes[i]
		}
		if l.ticks[i] != nil {
			a.ticks = l.ticks[i]
		}
		a.log = a.log || l.log[i]
		a.fixed = cmp.Or(l.ranges[i], a.fixed)
	}
	if !p.axes[0].log && !p.axes[1].log {
		p.follows |= askedEqualAxes
	}
	return p
}

// name gives every class and series its name and style. Series that share a name
// share a style, as a band does with its line.
func (p *panel) name(look look) {
	var labels []int
	for _, l := range p.layers {
		if l.class != nil {
			labels = append(labels, *l.class)
		}
	}
	labels = seq.Distinct(labels)
	ofClasses := classNames(labels, look.names)
	styles, next := map[string]style{}, len(labels)
	for i := range p.layers {
		l := &p.layers[i]
		switch {
		case l.echo:
			l.style = p.layers[i-1].style
		case l.class != nil:
			n := slices.Index(labels, *l.class)
			l.name, l.style = ofClasses[n], look.styleOf(n)
		case l.series:
			if labels == nil && next < len(look.names) {
				l.name = look.names[next]
			}
			if _, known := styles[l.name]; !known || l.name == "" {
				styles[l.name] = look.styleOf(next)
				next++
			}
			l.style = styles[l.name]
		}
	}
}

// legend lists the layers that have names. Those that share one have one entry.
func (p panel) legend() (entries []scene.Entry) {
	for _, l := range p.layers {
		if l.name == "" || l.key == keyNone {
			continue
		}
		at := slices.IndexFunc(entries, func(e scene.Entry) bool { return e.Name == l.name })
		if at >= 0 {
			entries[at] = joinEntries(entries[at], l.entry())
		} else {
			entries = append(entries, l.entry())
		}
	}
	return entries
}

// joinEntries returns the key for two layers of one name: a marker on its line, or else the later one.
func joinEntries(earlier, later scene.Entry) scene.Entry {
	switch {
	case earlier.Kind == scene.Line && later.Kind == scene.Points:
		later.Line = &earlier.Style
	case earlier.Kind == scene.Points && later.Kind == scene.Line:
		earlier.Line = &later.Style
		return earlier
	}
	return later
}

func (l layer) entry() scene.Entry {
	e := scene.Entry{Name: l.name, Kind: scene.Points}
	switch l.key {
	case keyDot:
		e.Style = l.style.marker(9)
	case keyRing:
		e.Style = ringStyle
	case keyHollow:
		e.Style = hollowStyle
	case keyPatch:
		e.Kind, e.Style = scene.Area, scene.Style{Fill: l.style.color.Fade(0.45)}
	case keyBar:
		e.Kind, e.Style = scene.Area, scene.Style{Fill: l.style.color.Fade(barOpacity)}
	default:
		e.Kind, e.Style = scene.Line, l.stroke()
	}
	return e
}

// stroke returns the style of the layer's line. Guides are thinner than data.
func (l layer) stroke() scene.Style {
	s := scene.Style{Stroke: l.style.color, Width: 2, Dashed: l.dashed}
	if !l.series {
		s.Width = 1.3
	}
	return s
}

// draw turns the panel into a scene of the given size.
func (p panel) draw(l look, width, height float64) scene.Panel {
	c := &canvas{look: l, classes: map[int]layer{}}
	c.Panel = scene.Panel{
		Title: p.title, Notes: slices.Clip(p.notes), Legend: p.legend(), LegendPlace: cmp.Or(l.legend, scene.Top),
		Width: cmp.Or(l.width, width), Height: cmp.Or(l.height, height), Sized: l.width > 0,
	}
	for _, layer := range p.layers {
		if layer.class != nil {
			c.classes[*layer.class] = layer
		}
	}
	if p.custom != nil {
		p.custom(c)
	} else {
		p.fitAxes(c)
		p.drawLayers(c)
	}
	if l.notes != nil {
		c.Notes = slices.Clip(l.notes)
	}
	c.Description = p.describe(c.Legend, c.Notes)
	if l.legend == noLegend {
		c.Legend, c.LegendPlace = nil, scene.Top
	}
	return c.Panel
}

// fitAxes sets the axes' ends so as to cover the layers.
func (p panel) fitAxes(c *canvas) {
	var xs, ys []float64
	for _, l := range p.layers {
		xs = append(xs, l.xs...)
		ys = append(ys, l.ys...)
		lo, hi := l.errorEnds()
		ys = append(append(ys, lo...), hi...)
	}
	c.x, c.y = p.axes[0], p.axes[1]
	c.x.fit(xs)
	c.y.fit(ys)
	c.estimateArea(p.follows.has(askedColorRange))

	shape := (c.x.hi/2 - c.x.lo/2) / (c.y.hi/2 - c.y.lo/2)
	natural := p.roughlyEqual && shape < 3 && shape > 0.5 && c.x.fixed == nil && c.y.fixed == nil
	equal := natural || c.look.asked.has(askedEqualAxes)
	if equal && p.follows.has(askedEqualAxes) {
		c.Aspect = c.box.X1 / c.box.Y1
		c.y.grow(max(shape/c.Aspect, 1))
		c.x.grow(max(c.Aspect/shape, 1))
	}
	c.X, c.Y = c.x.finish(), c.y.finish()
}

func (p panel) drawLayers(c *canvas) {
	for _, l := range p.layers {
		first := len(c.Layers)
		l.draw(c, l)
		drawn := c.Layers[first:]
		isDashed := func(l scene.Layer) bool { return l.Style.Dashed }
		if l.dashed && len(drawn) > 0 && !slices.ContainsFunc(drawn, isDashed) {
			c.note("Ignored: Dashed, which only lines follow.")
		}
		l.drawErrors(c)
		for i := first; i < len(c.Layers); i++ {
			c.Layers[i].Name = l.name
		}
	}
}

func (p panel) describe(legend []scene.Entry, notes []string) string {
	words := strings.ToUpper(p.kind[:1]) + p.kind[1:]
	if p.title != "" {
		words = p.title + ": " + p.kind
	}
	var names []string
	for _, e := range legend {
		names = append(names, e.Name)
	}
	if names != nil {
		words += ", showing " + strings.Join(names, ", ")
	}
	return strings.Join(append([]string{words + "."}, notes...), " ")
}
