// Package display draws matrices, spectra, decision boundaries and other figures
// under a notebook's cell, and saves them to files.
//
// A figure is described once and drawn twice: as a picture by gonum/plot, and as a
// live ECharts chart with tooltips. The output holds the picture, and a script swaps
// the chart in once it has drawn, so the figure also shows where scripts do not run.
// Titles and names are always plain text. Outside a notebook, showing prints a summary.
package display

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/display/internal/chart"
	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/picture"
	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/internal/atomicfile"
	"github.com/kernelbook/kernelbook/kml"
)

// Figure is a description of a figure. Its methods return changed copies. Models
// and functions that it was given are called when it is shown or saved.
type Figure struct {
	_     [0]func()
	look  look
	build func(look) plot // nil for a row or a slider
	extra []layer
	parts []Figure // of a row, or a slider's frames
	knob  *knob    // of a slider
	err   error
}

// look is what a figure's methods set.
type look struct {
	title         string
	axes          []string
	log           [2]bool
	ranges        [2]*[2]float64
	width, height float64
	names         []string
	order         []int // the classes by which a matrix is sorted
	slice         *[2]int
	plane         *geom.HalfSpace
	equal         bool
	start         int
}

// fault is an error in what a figure was given.
type fault struct{ error }

func failf(format string, args ...any) { panic(fault{fmt.Errorf("display: "+format, args...)}) }

// try returns the error that this package or kml panicked with.
func try(f func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case fault:
			err = r.error
		default:
			panic(r)
		}
	}()
	return kml.Try(f)
}

// newFigure runs prepare at once, to check and copy the data.
func newFigure(prepare func() func(look) plot) (f Figure) {
	f.err = try(func() { f.build = prepare() })
	return f
}

// change applies set to the figure, or to each part of a row or slider.
func (f Figure) change(set func(f *Figure)) Figure {
	if f.parts == nil {
		f.extra = slices.Clip(f.extra)
		f.err = cmp.Or(f.err, try(func() { set(&f) }))
		return f
	}
	f.parts = slices.Clone(f.parts)
	for i, part := range f.parts {
		f.parts[i] = part.change(set)
	}
	return f
}

// Title sets the text above the figure. The other methods, given a row or a slider,
// apply to each of its parts.
func (f Figure) Title(s string) Figure {
	f.look.title = s
	return f
}

// Axes names the axes: x, y and, in a [Lift], z. A [Boundary] or a [Scatter] takes
// the names of all the features, such as a data set's Features.
func (f Figure) Axes(names ...string) Figure {
	return f.change(func(f *Figure) { f.look.axes = slices.Clone(names) })
}

// Names names the classes, such as by a data set's Classes, or else the series in
// the order in which they were given. If every label is a place in names, it picks its
// own name; otherwise the labels take the names in ascending order.
func (f Figure) Names(names ...string) Figure {
	return f.change(func(f *Figure) { f.look.names = slices.Clone(names) })
}

// LogX makes the horizontal axis logarithmic. Values that are not above 0 leave gaps.
func (f Figure) LogX() Figure { return f.change(func(f *Figure) { f.look.log[0] = true }) }

// LogY makes the vertical axis logarithmic. Values that are not above 0 leave gaps.
func (f Figure) LogY() Figure { return f.change(func(f *Figure) { f.look.log[1] = true }) }

// XRange fixes the ends of the horizontal axis, as the frames of a slider often need.
func (f Figure) XRange(lo, hi float64) Figure { return f.fix(0, lo, hi) }

// YRange fixes the ends of the vertical axis.
func (f Figure) YRange(lo, hi float64) Figure { return f.fix(1, lo, hi) }

func (f Figure) fix(axis int, lo, hi float64) Figure {
	return f.change(func(f *Figure) {
		requireRange(lo, hi)
		f.look.ranges[axis] = &[2]float64{lo, hi}
	})
}

func requireRange(lo, hi float64) {
	if !(lo < hi && finite(lo) && finite(hi)) {
		failf("the range is [%v, %v]; give finite ends, the lower first", lo, hi)
	}
}

// EqualAxes gives a unit the same length on both axes.
func (f Figure) EqualAxes() Figure { return f.change(func(f *Figure) { f.look.equal = true }) }

// Size sets the width and the height, in CSS pixels from 200 to 4,000.
func (f Figure) Size(width, height int) Figure {
	return f.change(func(f *Figure) {
		if min(width, height) < 200 || max(width, height) > 4000 {
			failf("the size is %d × %d; give from 200 to 4,000 pixels each way", width, height)
		}
		f.look.width, f.look.height = float64(width), float64(height)
	})
}

// Err draws the figure, and returns the first error in it.
func (f Figure) Err() error { return try(func() { f.render() }) }

// Show draws the figure under the cell. If it has an error, the cell fails with it.
func (f Figure) Show() { Show(f) }

// Save writes the figure to a .png, .svg, .pdf or .html file, atomically. A slider's
// picture is its starting frame. The page's live chart loads ECharts from a CDN.
func (f Figure) Save(path string) error {
	var d chart.Drawing
	if err := try(func() { d = f.render() }); err != nil {
		return err
	}
	encode, known := map[string]func(scene.Scene) ([]byte, error){
		".png": picture.PNG, ".svg": picture.SVG, ".pdf": picture.PDF,
		".html": func(scene.Scene) ([]byte, error) { return d.Page() },
	}[strings.ToLower(filepath.Ext(path))]
	if !known {
		return fmt.Errorf("display: the name %q does not say the format; end it in .png, .svg, .pdf or .html", path)
	}
	data, err := encode(d.Still)
	if err != nil {
		return fmt.Errorf("display: %w", err)
	}
	return atomicfile.Write(path, data)
}

// String describes the figure in words, or gives its error.
func (f Figure) String() (text string) {
	if err := try(func() { text = f.render().Description }); err != nil {
		return err.Error()
	}
	return text
}

func finite(v float64) bool { return v*0 == 0 }

// number writes a value for a tooltip or a label.
func number(v float64) string { return minus(strconv.FormatFloat(v+0, 'g', 4, 64)) }

func minus(text string) string { return strings.Replace(text, "-", "−", 1) }
