// Package display draws matrices, spectra, decision boundaries and other figures
// under a notebook's cell, and saves them to files.
//
// A figure is described once and drawn twice: as a picture by gonum/plot, and as a live
// ECharts chart that zooms. A cell's output is the picture, and then a script that swaps
// the chart in once it has drawn, so the figure also shows where scripts do not run.
// [Figure.Gonum] and [Figure.ECharts] hand out the libraries' own objects, and [From]
// takes them back. Titles and names are always plain text. Outside a notebook, showing
// prints a summary.
package display

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
)

// Figure is a description of a figure. Its methods return changed copies. Models
// and functions that it was given are called when it is shown or saved.
type Figure struct {
	_          [0]func()
	look       look
	build      func(look) panel // nil for a row or a slider
	extra      []layer
	hasClasses bool // its Names are those of classes
	isMatrix   bool
	parts      []Figure // of a row, or a slider's frames
	knob       *knob    // of a slider
	playground *playgroundSetup
	err        error
	step       *step
}

// raise abandons the current step with err, which try or kml.Try then returns.
func raise(err error) { fail.If(err) }

func failf(format string, args ...any) { raise(fmt.Errorf("display: "+format, args...)) }

// try calls f, and returns the error that any package of the library panicked with.
func try(f func()) error { return fail.Try(f) }

// newFigure runs prepare at once, to check and copy the data.
func newFigure(prepare func() func(look) panel) (f Figure) {
	f.err = try(func() { f.build = prepare() })
	f.step = stepFrom(nil)
	return f
}

// withClasses notes whether the figure shows classes.
func (f Figure) withClasses(has bool) Figure {
	f.hasClasses = has
	return f
}

// change applies set to the figure, or to each part of a row or slider.
func (f Figure) change(set func(f *Figure)) Figure {
	if f.parts == nil {
		before := f
		f.step = stepFrom(&before)
		f.extra = slices.Clip(f.extra)
		err := try(func() { set(&f) })
		f.err = cmp.Or(f.err, err)
		return f
	}
	f.parts = slices.Clone(f.parts)
	for i, part := range f.parts {
		f.parts[i] = part.change(set)
	}
	return f
}

func (f Figure) check() {
	switch {
	case f.err != nil:
		raise(f.err)
	case f.build == nil && f.parts == nil && f.playground == nil:
		failf("the figure is a zero value; start from Plot, Matrix or their kin")
	}
}

// Err draws the figure, and returns the first error in it.
func (f Figure) Err() error { return try(func() { f.render() }) }

// Show draws the figure under the cell. If it has an error, the cell fails with it.
func (f Figure) Show() { Show(f) }

// String describes the figure in words, or gives its error.
func (f Figure) String() (text string) {
	if err := try(func() { text = f.render().description }); err != nil {
		return err.Error()
	}
	return text
}

func finite(v float64) bool { return v*0 == 0 }

func requireRange(lo, hi float64) {
	if !(lo < hi && finite(lo) && finite(hi)) {
		failf("the range is [%v, %v]; give finite ends, the lower first", lo, hi)
	}
}

func requireLengths(what string, n int, others ...int) {
	for _, m := range others {
		if m != n {
			failf("%s has lists of %d and of %d values; give them the same length", what, n, m)
		}
	}
}
