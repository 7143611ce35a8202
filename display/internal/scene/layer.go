package scene

import "github.com/kernelbook/kernelbook/display/internal/geom"

// Layer is marks of one kind and style.
type Layer struct {
	Kind  Kind
	Name  string // its entry in the legend; "" for none
	Owner string // another entry, with which it is hidden too; "" for none
	Style Style
	Paths [][]geom.Point // what they mean depends on the kind
	Tips  []string       // what pointing shows, on one or more lines; see the kinds

	OnShares bool       // y is measured on the panel's axis of shares
	Text     string     // of a Label
	Cells    *Cells     // of a HeatMap
	Side     geom.Point // in a Cube: the direction in which the points lie from its plane
}

// Kind says how a layer's paths are drawn.
type Kind int

// The kinds.
const (
	// Line strokes each path as data: pointing anywhere along it gives its value there.
	Line Kind = iota
	// Outline strokes each path as a guide or a border, which has no values to show.
	Outline
	// Points puts a marker at each point of its one path. Tips has one for each, or is
	// nil if the markers only decorate others.
	Points
	// Area fills its paths together by the non-zero rule, so holes wind the other way.
	// Tips has one for the whole, or is nil.
	Area
	// Bars fills a rectangle for each path, which is its lower left and upper right corners.
	// Tips has one for each.
	Bars
	// ErrorBars draws each path, a lower and an upper point, as an upright line with caps.
	ErrorBars
	// Arrow draws its one path, of two points, with a head 10 pixels long at the second.
	Arrow
	// Label writes Text, in the style's Fill and at the size of ticks, just above its one
	// point. It moves sideways as far as it must to stay within the axes.
	Label
	// HeatMap colours Cells by the panel's Colors. The cells fill the axes evenly.
	HeatMap
)

// Style is how a layer looks. A zero colour paints nothing.
type Style struct {
	Fill, Stroke Color
	Width        float64 // of the stroke
	Dashed       bool
	Symbol       Symbol  // of Points
	Size         float64 // the side of the square that a marker fills
}

// Dash is the pattern of a dashed stroke.
var Dash = []float64{6, 4}

// Symbol is a marker's shape.
type Symbol int

// The symbols, in the order in which classes take them.
const (
	Circle Symbol = iota
	Triangle
	Square
	Diamond
	Wedge // a triangle that points down
	Symbols
)

// Cells is a matrix to colour. Cells that are not finite stay blank.
type Cells struct {
	Rows, Cols int
	Values     []float64 // row by row, from the top

	// Labels, unless nil, has a text for each cell. They are written in if they all fit
	// at 9 pixels or more, in the Contrast of each cell's colour, or in Ink on a blank.
	Labels []string
	// RowNames and ColNames name the cells when pointed at. A name may be "".
	RowNames, ColNames []string
}
