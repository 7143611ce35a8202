package picture

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// namedTicks is a plot.Ticker for ticks that a scene gives, such as the names of classes.
type namedTicks struct {
	all   []plot.Tick // in order
	shown []plot.Tick // wrapped and thinned to fit the axis
}

func newNamedTicks(given []scene.Tick) namedTicks {
	var ticks []plot.Tick
	for _, tick := range given {
		ticks = append(ticks, plot.Tick{Value: tick.Value, Label: tick.Label})
	}
	slices.SortStableFunc(ticks, func(a, b plot.Tick) int { return cmp.Compare(a.Value, b.Value) })
	return namedTicks{all: ticks, shown: ticks}
}

func (n namedTicks) Ticks(lo, hi float64) []plot.Tick { return within(n.shown, lo, hi) }

func within(ticks []plot.Tick, lo, hi float64) []plot.Tick {
	return slices.DeleteFunc(slices.Clone(ticks), func(t plot.Tick) bool { return t.Value < lo || t.Value > hi })
}

// nameFitter arranges the named ticks of one axis.
type nameFitter struct {
	axis   plot.Axis
	ticks  []plot.Tick // those within the axis
	length vg.Length   // of the axis
	depth  vg.Length   // the most room that labels may take at right angles to the axis
	slot   vg.Length   // the least distance between two ticks
}

func newNameFitter(axis plot.Axis, names namedTicks, length, depth vg.Length) nameFitter {
	f := nameFitter{axis: axis, length: length, depth: depth, slot: length}
	f.ticks = within(names.all, axis.Min, axis.Max)
	for i := 1; i < len(f.ticks); i++ {
		f.slot = min(f.slot, distance(f.ticks[i-1], f.ticks[i], axis, length))
	}
	return f
}

// below arranges labels under a horizontal axis. They stay level if they fit, if need be on
// several lines. Otherwise short ones are thinned and long ones are turned. The room is
// what lies left of the axis, which slanted labels reach into.
func (f nameFitter) below(style text.Style, room vg.Length) ([]plot.Tick, text.Style) {
	const gap = 6 * pixel
	style = aligned(style, text.XCenter, text.YTop)
	level := func(label string) vg.Length { return style.Width(label) + gap }
	widest := widestLabel(f.ticks, style)
	if widest <= f.length && apart(f.ticks, f.axis, f.length, level) {
		return f.ticks, style
	}
	wrapped := f.wrapped(style, f.slot-gap, 3)
	if keepsWords(f.ticks, wrapped) {
		return wrapped, style
	}
	if widest < 2.5*style.Font.Size {
		return thin(f.ticks, f.axis, f.length, level), style
	}

	style = aligned(style, text.XRight, text.YCenter)
	slanted := f.slot >= math.Sqrt2*style.Font.Size && widest/math.Sqrt2 <= f.depth
	for _, tick := range f.ticks {
		start := room + vg.Length(f.axis.Norm(tick.Value))*f.length
		slanted = slanted && style.Height(tick.Label) <= f.slot && style.Width(tick.Label)/math.Sqrt2 <= start
	}
	if slanted {
		style.YAlign = -0.8
		style.Rotation = math.Pi / 4
		return f.ticks, style
	}
	ticks, style := f.stacked(style)
	style.Rotation = math.Pi / 2
	return ticks, style
}

// beside arranges labels left of a vertical axis. If they name groups of rows and fit, they
// run along the axis, where they take little room.
func (f nameFitter) beside(style text.Style, groups bool) ([]plot.Tick, text.Style) {
	along := func(label string) vg.Length { return style.Width(label) + 6*pixel }
	fits := apart(f.ticks, f.axis, f.length, along)
	for _, tick := range f.ticks {
		at := f.axis.Norm(tick.Value)
		fits = fits && style.Width(tick.Label)/2 <= vg.Length(min(at, 1-at))*f.length
	}
	if groups && fits && widestLabel(f.ticks, style) > 2.5*style.Font.Size {
		style = aligned(style, text.XCenter, text.YBottom)
		style.Rotation = math.Pi / 2
		return f.ticks, style
	}
	return f.stacked(aligned(style, text.XRight, text.YCenter))
}

// stacked fits labels that stand at right angles to the axis. It wraps them, then makes
// them smaller, and at last gives each several ticks' room and leaves the others out.
func (f nameFitter) stacked(style text.Style) ([]plot.Tick, text.Style) {
	const mostLines = 4
	// The space between lines may be shared with a neighbour.
	extent := func(label string) vg.Length { return style.Height(label) - (lineHeight-1)*style.Font.Size }
	size := style.Font.Size
	var ticks []plot.Tick
	for _, share := range []vg.Length{1, 11.0 / 12, 10.0 / 12, 9.0 / 12} {
		style.Font.Size = share * size
		ticks = f.wrapped(style, f.depth, mostLines)
		if keepsWords(f.ticks, ticks) && apart(ticks, f.axis, f.length, extent) {
			return ticks, style
		}
	}
	if widestLabel(f.ticks, style) < 2.5*size {
		style.Font.Size = size // numbers lose nothing by being thinned
	}
	return thin(ticks, f.axis, f.length, extent), style
}

func (f nameFitter) wrapped(style text.Style, width vg.Length, mostLines int) []plot.Tick {
	ticks := slices.Clone(f.ticks)
	for i := range ticks {
		ticks[i].Label = wrap(ticks[i].Label, style, width, mostLines)
	}
	return ticks
}

// keepsWords reports whether wrapping has neither split nor dropped a word of any label.
func keepsWords(ticks, wrapped []plot.Tick) bool {
	return slices.EqualFunc(ticks, wrapped, func(a, b plot.Tick) bool { return sameWords(a.Label, b.Label) })
}

func widestLabel(ticks []plot.Tick, style text.Style) vg.Length {
	var widest vg.Length
	for _, tick := range ticks {
		widest = max(widest, style.Width(tick.Label))
	}
	return widest
}
