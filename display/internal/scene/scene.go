// Package scene describes a figure as layers in data coordinates. Package picture draws
// it with gonum/plot and package chart with ECharts, and each leaves axes, ticks, legends
// and layout to its library.
//
// Package display hands over scenes that are safe to draw: every coordinate is finite and
// lies within its axes, and no axis is empty or too narrow to put ticks on. All text is
// plain text. Lengths are CSS pixels.
package scene

import (
	"image"
	"math"

	"gonum.org/v1/plot"
)

// Figure is a finished figure, or one frame of a slider.
type Figure struct {
	Title   string    // above all the panels
	Setting string    // of a slider's frame, such as "σ = 0.3"
	Rows    [][]Panel // from the top
	Caption string    // below them
	Font    Font
}

// Font is the type of a figure's text.
type Font struct {
	Family Family
	Size   float64 // of ticks and legends. Labels are 13/12 of it, titles 14/12, and notes 11/12
}

// Family is a style of letters.
type Family string

// The families. Pictures set them in the Liberation fonts.
const (
	Sans  Family = "sans"
	Serif Family = "serif"
	Mono  Family = "mono"
)

// Panel is one plot.
type Panel struct {
	Title       string
	Notes       []string // sentences, set small below the plot
	Description string   // the whole panel in words

	// Width and Height include the title, the legend and the axes, but not the notes.
	// A live panel follows the room that it has instead, unless Sized is set.
	Width, Height float64
	Sized         bool

	X, Y Axis
	// Aspect, unless 0, is the width of the area within the axes over its height. The
	// area shrinks to keep it, as a square matrix or equal units need.
	Aspect float64
	// Shares adds an axis on the right, from 0 to 1 and labelled in per cent.
	Shares bool

	Layers      []Layer // painted in order
	Legend      []Entry
	LegendPlace Place
	Colors      *Scale // of the colour bar and of Cells; nil for none

	// At most one of these is set. It takes the place of the axes.
	Cube  *Cube       // the layers are then Points within it
	Plot  *plot.Plot  // a user's own
	Image image.Image // a user's own
	Chart Chart       // a user's own, which only a browser can draw
}

// Chart is any chart of go-echarts.
type Chart interface {
	Validate()
	JSON() map[string]any
}

// Axis is one direction of a panel.
type Axis struct {
	Label    string
	Min, Max float64
	Log      bool
	Downward bool   // Min is at the top, as a matrix's first row is
	Whole    bool   // ticks fall on whole numbers
	Hidden   bool   // it has no ticks, labels or line
	Ticks    []Tick // nil leaves them to the library
}

// Tick is a label at a place on an axis.
type Tick struct {
	Value float64
	Label string
	Reach float64 // unless 0, the label names all that lies within so much of the value
}

// RoundStep returns 1, 2 or 5 times a power of ten, near the given step between ticks or levels.
func RoundStep(step float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(step)))
	for _, lead := range []float64{1, 2, 5} {
		if step <= 1.45*lead*power {
			return lead * power
		}
	}
	return 10 * power
}

// Place is where a legend stands.
type Place string

// The places. The first two are outside the axes, and the corners are inside.
const (
	Top         Place = "top"
	Bottom      Place = "bottom"
	TopLeft     Place = "top left"
	TopRight    Place = "top right"
	BottomLeft  Place = "bottom left"
	BottomRight Place = "bottom right"
)

// Entry is one item of a legend. Hiding it hides every layer of that name.
type Entry struct {
	Name  string
	Kind  Kind // Line, Points or Area: its key is a stroke, a marker or a patch
	Style Style
	Line  *Style // of a stroke behind the marker; nil for none
}
