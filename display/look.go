package display

import (
	"slices"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// look is what a figure's methods set.
type look struct {
	// These belong to a figure as a whole, even if it is a row or a slider.
	title, caption string
	columns, start int

	asked         settings
	axes, names   []string
	log           [2]bool
	ranges        [2]*[2]float64
	ticks         [2][]scene.Tick
	width, height float64
	font          scene.Font
	notes         []string // in place of the automatic ones, unless nil
	legend        scene.Place

	colors     []scene.Color
	symbols    []scene.Symbol
	colorRange *[2]float64
	colorMap   scene.Ramp

	order    []int // the classes by which a matrix is sorted
	positive *int  // the label that a curve takes as positive; nil for the larger of two
	slice    *[2]int
	plane    *geom.HalfSpace
	view     *[2]float64 // a lift's yaw and pitch, in radians
}

// settings is a set of the methods that only some kinds of figure can follow.
type settings uint

const (
	askedLogX settings = 1 << iota
	askedLogY
	askedXRange
	askedYRange
	askedTicks
	askedEqualAxes
	askedSlice
	askedByClass
	askedPlane
	askedView
	askedColorRange
	askedColorMap
	askedSharedColors
	askedColors
	askedMarkers
	askedAxes
	askedPositive
)

// settingNames is in the order of the constants.
var settingNames = []string{
	"LogX", "LogY", "XRange", "YRange", "XTicks or YTicks", "EqualAxes", "Slice", "ByClass", "Plane", "View",
	"ColorRange", "ColorMap", "SharedColors", "Colors", "Markers", "Axes", "Positive",
}

func (s settings) has(other settings) bool { return s&other != 0 }

func (s settings) names() (names []string) {
	for bit, name := range settingNames {
		if s.has(1 << bit) {
			names = append(names, name)
		}
	}
	return names
}

// ask applies a setting. A figure that cannot follow it says so in a note.
func (f Figure) ask(setting settings, set func(l *look)) Figure {
	return f.change(func(f *Figure) {
		f.look.asked |= setting
		if set != nil {
			set(&f.look)
		}
	})
}

// Title sets the text above the figure. Most other methods, given a row or a slider,
// apply to each of its parts.
func (f Figure) Title(s string) Figure {
	f.look.title = s
	return f
}

// Caption sets the text below the figure.
func (f Figure) Caption(s string) Figure {
	f.look.caption = s
	return f
}

// Notes replaces the sentences that a figure writes below itself, such as that its points are
// binned. With no arguments it removes them, as for a paper whose caption says the same.
func (f Figure) Notes(sentences ...string) Figure {
	return f.change(func(f *Figure) { f.look.notes = append([]string{}, sentences...) })
}

// Axes names the axes: x, y and, in a [Lift], z. A [Boundary] or a [Scatter] takes
// the names of all the features, such as a data set's Features.
func (f Figure) Axes(names ...string) Figure {
	return f.ask(askedAxes, func(l *look) { l.axes = slices.Clone(names) })
}

// Names names the classes, such as by a data set's Classes, or else the series in
// the order in which they were given. If every label is a place in names, it picks its
// own name; otherwise the labels take the names in ascending order. In a row where some
// parts show classes, only those take the names.
func (f Figure) Names(names ...string) Figure {
	onlyClasses := f.showsClasses()
	return f.change(func(f *Figure) {
		if f.hasClasses || !onlyClasses {
			f.look.names = slices.Clone(names)
		}
	})
}

func (f Figure) showsClasses() bool {
	return f.hasClasses || slices.ContainsFunc(f.parts, Figure.showsClasses)
}

// LogX makes the horizontal axis logarithmic. Values that are not above 0 leave gaps.
func (f Figure) LogX() Figure { return f.ask(askedLogX, func(l *look) { l.log[0] = true }) }

// LogY makes the vertical axis logarithmic. Values that are not above 0 leave gaps.
func (f Figure) LogY() Figure { return f.ask(askedLogY, func(l *look) { l.log[1] = true }) }

// XRange fixes the ends of the horizontal axis, as the frames of a slider often need.
// Of a [Matrix] it shows the columns from lo to hi.
func (f Figure) XRange(lo, hi float64) Figure { return f.fix(askedXRange, 0, lo, hi) }

// YRange fixes the ends of the vertical axis. Of a [Matrix] it shows the rows from lo to hi.
func (f Figure) YRange(lo, hi float64) Figure { return f.fix(askedYRange, 1, lo, hi) }

func (f Figure) fix(setting settings, axis int, lo, hi float64) Figure {
	return f.ask(setting, func(l *look) {
		requireRange(lo, hi)
		l.ranges[axis] = &[2]float64{lo, hi}
	})
}

// EqualAxes gives a unit the same length on both axes.
func (f Figure) EqualAxes() Figure { return f.ask(askedEqualAxes, nil) }

// Size sets the width and the height of each panel, in CSS pixels from 200 to 4,000.
// There are 96 to an inch.
func (f Figure) Size(width, height int) Figure {
	return f.change(func(f *Figure) {
		if min(width, height) < 200 || max(width, height) > 4000 {
			failf("the size is %d × %d; give from 200 to 4,000 pixels each way", width, height)
		}
		f.look.width, f.look.height = float64(width), float64(height)
	})
}

// Font sets the letters: the family "sans", "serif" or "mono", and the size of the ticks'
// labels, in CSS pixels from 6 to 36. Other text keeps its proportion. The default is
// "sans" at 12, which is 9 points. A row has one font, that of its first part to set one.
func (f Figure) Font(family string, size float64) Figure {
	return f.change(func(f *Figure) {
		font := scene.Font{Family: scene.Family(family), Size: size}
		if !slices.Contains([]scene.Family{scene.Sans, scene.Serif, scene.Mono}, font.Family) {
			failf(`there is no font %q; give "sans", "serif" or "mono"`, family)
		}
		if !(size >= 6 && size <= 36) {
			failf("the font's size is %v; give from 6 to 36 pixels", size)
		}
		f.look.font = font
	})
}

// noLegend is the place of a legend that is left out.
const noLegend scene.Place = "none"

// Legend sets where the legend stands: "top" (the default) or "bottom", outside the axes;
// "top left", "top right", "bottom left" or "bottom right", inside them; or "none".
func (f Figure) Legend(place string) Figure {
	places := []scene.Place{
		scene.Top, scene.Bottom, scene.TopLeft, scene.TopRight, scene.BottomLeft, scene.BottomRight, noLegend,
	}
	return f.change(func(f *Figure) {
		if !slices.Contains(places, scene.Place(place)) {
			failf("a legend has no place %q; give one of %q", place, places)
		}
		f.look.legend = scene.Place(place)
	})
}
