package display

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/display/internal/chart"
	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/kml"
)

// Row sets figures side by side, up to three on a line. One of them may be a [Slider].
func Row(figures ...Figure) Figure {
	row := Figure{parts: slices.Clone(figures)}
	at := slices.IndexFunc(figures, func(f Figure) bool { return f.knob != nil })
	switch {
	case len(figures) == 0:
		return Figure{err: errors.New("display: Row needs at least one figure")}
	case at < 0:
		return row
	case slices.ContainsFunc(figures[at+1:], func(f Figure) bool { return f.knob != nil }):
		return Figure{err: errors.New("display: a Row takes one Slider; put a Row inside the Slider instead")}
	}
	slider := figures[at]
	slider.parts, slider.look.title = nil, ""
	for _, frame := range figures[at].parts {
		row.parts[at] = frame.Title(cmp.Or(figures[at].look.title, frame.look.title))
		slider.parts = append(slider.parts, Row(row.parts...))
	}
	return slider
}

type knob struct {
	name   string
	values []string
}

// Slider shows frame(v) for the value v that the reader picks. It calls frame for
// every value at once, so it works on a page that has no kernel. It starts at the
// middle value, unless [Figure.Start] says otherwise.
func Slider[V any](name string, values []V, frame func(V) Figure) Figure {
	if len(values) == 0 || len(values) > 200 || frame == nil {
		return Figure{err: fmt.Errorf("display: Slider needs a function and from 1 to 200 values, but has %d", len(values))}
	}
	f := Figure{knob: &knob{name: name}}
	f.err = try(func() {
		for _, v := range values {
			f.knob.values, f.parts = append(f.knob.values, text(v)), append(f.parts, frame(v))
		}
	})
	return f.Start((len(values) - 1) / 2)
}

// Start makes a slider start at its ith value, counted from 0. That frame is also its picture.
func (f Figure) Start(i int) Figure {
	if f.err == nil && (f.knob == nil || i < 0 || i >= len(f.parts)) {
		f.err = fmt.Errorf("display: Start(%d) needs a Slider with that many values, counted from 0", i)
	}
	f.look.start = i
	return f
}

// text writes any value for a reader.
func text(v any) string {
	switch v := v.(type) {
	case float64:
		return minus(strconv.FormatFloat(v+0, 'g', 5, 64))
	case kml.Vec:
		words := make([]string, len(v))
		for i, x := range v {
			words[i] = text(x)
		}
		return "(" + strings.Join(words, ", ") + ")"
	case interface{ Name() string }:
		return v.Name()
	}
	return fmt.Sprint(v)
}

func (f Figure) check() {
	switch {
	case f.err != nil:
		panic(fault{f.err})
	case f.build == nil && f.parts == nil:
		failf("the figure is a zero value; start from Plot, Matrix or their kin")
	}
}

// render lays out every frame.
func (f Figure) render() chart.Drawing {
	if f.check(); f.knob == nil {
		s, description := f.arrange()
		return chart.Drawing{Frames: []scene.Scene{s}, Still: s, Description: description}
	}
	d := chart.Drawing{Start: f.look.start}
	for i, frame := range f.parts {
		if frame.knob != nil {
			failf("a Slider's frame cannot be a Slider")
		}
		frame.look.title = cmp.Or(frame.look.title, f.look.title)
		s, description := frame.arrange()
		d.Frames, d.Captions = append(d.Frames, s), append(d.Captions, f.knob.name+" = "+f.knob.values[i])
		if i == d.Start {
			d.Still, d.Description = captioned(s, d.Captions[i]), description+" At "+d.Captions[i]+", of "+strings.Join(f.knob.values, ", ")+"."
		}
	}
	return d
}

// captioned returns s with a line above it, where a live slider has its control.
func captioned(s scene.Scene, caption string) scene.Scene {
	const height = 26
	out := scene.Scene{Width: s.Width, Height: s.Height + height}
	for _, p := range s.Panels {
		p.Origin.Y += height
		out.Panels = append(out.Panels, p)
	}
	mark := label(clip(caption, s.Width-16, 13), s.Width/2, height/2, 13, scene.Center, scene.Ink)
	out.Panels = append(out.Panels, scene.Panel{Marks: []scene.Mark{mark}})
	return out
}

// leaves lists the plain figures in a row.
func (f Figure) leaves() (list []Figure) {
	if f.check(); f.parts == nil {
		return []Figure{f}
	}
	for _, part := range f.parts {
		list = append(list, part.leaves()...)
	}
	return list
}

// arrange lays out a figure or a row.
func (f Figure) arrange() (s scene.Scene, description string) {
	leaves := f.leaves()
	across := min(len(leaves), 3)
	if len(leaves) == 4 {
		across = 2
	}
	size := [...]geom.Point{{X: 560, Y: 370}, {X: 410, Y: 350}, {X: 300, Y: 310}}[across-1]
	var heading []scene.Mark
	if f.parts != nil && f.look.title != "" {
		heading, s.Height = titleMarks(f.look.title, size.X*float64(across))
		s.Panels, description = []scene.Panel{{Marks: heading}}, f.look.title+". "
	}
	for line := range slices.Chunk(leaves, across) {
		plots, origin, top, height := make([]plot, len(line)), geom.Point{Y: s.Height}, 0.0, 0.0
		for i, leaf := range line {
			plots[i] = leaf.plot(size)
			_, own := plots[i].heading()
			top = max(top, own)
		}
		for _, p := range plots {
			panel, bottom := p.draw(top)
			panel.Origin = origin
			s.Panels, origin.X, height = append(s.Panels, panel), origin.X+p.width, max(height, bottom)
			description += p.describe() + " "
		}
		s.Width, s.Height = max(s.Width, origin.X), s.Height+math.Ceil(height)
	}
	return s, strings.TrimSpace(description)
}

// plot builds a plain figure, with its settings and added layers.
func (f Figure) plot(size geom.Point) plot {
	p := f.build(f.look)
	if p.layers = slices.Concat(p.layers, f.extra); p.custom != nil && f.extra != nil {
		failf("lines and points cannot be added to %s", p.kind)
	}
	p.title, p.width, p.height = cmp.Or(f.look.title, p.title), cmp.Or(f.look.width, size.X), cmp.Or(f.look.height, size.Y)
	p.equal = p.equal || f.look.equal
	for i := range p.axes {
		a := &p.axes[i]
		if i < len(f.look.axes) && !p.ownNames {
			a.label = f.look.axes[i]
		}
		a.log, a.fixed = a.log || f.look.log[i], cmp.Or(f.look.ranges[i], a.fixed)
	}
	p.name(f.look.names)
	return p
}
