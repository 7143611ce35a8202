package display

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Row sets figures side by side, up to three on a line unless [Figure.Columns] says
// otherwise. One of them may be a [Slider]. On a narrow screen they stack.
func Row(figures ...Figure) Figure {
	row := Figure{parts: slices.Clone(figures)}
	isSlider := func(f Figure) bool { return f.knob != nil }
	at := slices.IndexFunc(figures, isSlider)
	switch {
	case len(figures) == 0:
		return Figure{err: errors.New("display: Row needs at least one figure")}
	case at < 0:
		return row
	case slices.ContainsFunc(figures[at+1:], isSlider):
		return Figure{err: errors.New("display: a Row takes one Slider; put a Row inside the Slider instead")}
	}
	inner := figures[at]
	slider := Figure{knob: inner.knob, look: look{start: inner.look.start}, err: inner.err}
	for _, frame := range inner.parts {
		frame.look.title = cmp.Or(inner.look.title, frame.look.title)
		frame.look.caption = cmp.Or(inner.look.caption, frame.look.caption)
		row.parts[at] = frame
		slider.parts = append(slider.parts, Row(row.parts...))
	}
	return slider
}

// Columns sets how many of a [Row]'s figures, or of the [Images], stand on a line.
// Columns(1) makes a column.
func (f Figure) Columns(n int) Figure {
	if f.err == nil && n < 1 {
		f.err = fmt.Errorf("display: Columns is %d; give 1 or more", n)
	}
	f.look.columns = n
	return f
}

// Panel returns the ith figure of a [Row], counted from 0. Of a [Slider] it takes the
// starting frame.
func (f Figure) Panel(i int) (panel Figure) {
	err := try(func() {
		leaves := f.frames()[f.look.start].leaves()
		if i < 0 || i >= len(leaves) {
			failf("there is no panel %d in a figure of %d, counted from 0", i, len(leaves))
		}
		panel = leaves[i]
	})
	panel.err = err
	return panel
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
			f.knob.values = append(f.knob.values, text(v))
			f.parts = append(f.parts, frame(v))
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

// frames lists a slider's frames, or else the figure itself.
func (f Figure) frames() []Figure {
	f.check()
	if f.playground != nil {
		return []Figure{f.playgroundPicture()}
	}
	if f.knob == nil {
		return []Figure{f}
	}
	frames := slices.Clone(f.parts)
	for i := range frames {
		if frames[i].knob != nil {
			failf("a Slider's frame cannot be a Slider")
		}
		l := &frames[i].look
		l.title = cmp.Or(l.title, f.look.title)
		l.caption = cmp.Or(l.caption, f.look.caption)
		l.columns = cmp.Or(l.columns, f.look.columns)
	}
	return frames
}

// leaves lists the plain figures in a row.
func (f Figure) leaves() (list []Figure) {
	f.check()
	if f.playground != nil {
		failf("a Playground cannot stand in a Row or a Slider; show it alone, or take its picture with Panel(0)")
	}
	if f.parts == nil {
		return []Figure{f}
	}
	for _, part := range f.parts {
		list = append(list, part.leaves()...)
	}
	return list
}
