package picture

import (
	"image/color"
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// margin is the blank border of a panel.
const margin = 6 * pixel

// insets are the distances from a tile's edges to the area within its axes.
type insets struct{ left, right, top, bottom vg.Length }

// tile is a panel's place in a figure. Its plot is drawn round the area within the axes,
// which lets areas line up and keep their proportions. plot.Align does the first, but only
// for panels of one size.
type tile struct {
	size   vg.Point // without the notes
	styles styles
	title  string // wrapped; a foreign plot draws its own
	notes  string // wrapped

	base    *plot.Plot // as built, or as a user left it
	theme   theme
	foreign bool // base was not built by this package, and has no theme
	sized   bool // a user has set its size

	least  vg.Point     // the least size that the area has had
	fitted *plot.Plot   // base, with labels that suit that size, and so any larger one
	needs  insets       // the room that fitted takes round the area
	area   vg.Rectangle // from the tile's top left corner, so its heights are negative
}

func newTile(panel scene.Panel, s styles) *tile {
	t := &tile{
		size:   vg.Point{X: pixels(panel.Width), Y: pixels(panel.Height)},
		styles: s,
		base:   newPlot(panel, s),
	}
	t.area = vg.Rectangle{Min: vg.Point{Y: -t.size.Y}, Max: vg.Point{X: t.size.X}}
	t.least = t.size
	t.notes = wrap(strings.Join(panel.Notes, " "), s.note, t.size.X-2*margin, 12)
	theme, ok := t.base.TextHandler.(theme)
	t.theme = theme
	t.foreign = !ok
	t.sized = panel.Sized || theme.panel.Sized
	if ok {
		t.title = wrap(t.base.Title.Text, t.base.Title.TextStyle, t.size.X-2*margin, 3)
	}
	return t
}

// arrange fits the plots of a figure to their tiles. The areas of a row start at one height.
// Those that are free to stretch also end at one, and start at one place in each column.
func arrange(rows [][]*tile) {
	// The labels depend on the area's size and the area on the labels, so it takes some rounds.
	for range 4 {
		lefts := map[int]vg.Length{}
		for _, row := range rows {
			for column, t := range row {
				t.measure()
				if t.stretches() {
					lefts[column] = max(lefts[column], t.needs.left)
				}
			}
		}
		for _, row := range rows {
			var top, bottom vg.Length
			for _, t := range row {
				top = max(top, t.needs.top)
				if t.stretches() {
					bottom = max(bottom, t.needs.bottom)
				}
			}
			for column, t := range row {
				room := t.needs
				room.top = top
				if t.stretches() {
					room.left = lefts[column]
					room.bottom = bottom
				}
				t.place(room)
			}
		}
	}
}

// aspect returns the proportions that the area must keep, or 0.
func (t *tile) aspect() float64 {
	if img := t.theme.panel.Image; img != nil && !img.Bounds().Empty() {
		return float64(img.Bounds().Dx()) / float64(img.Bounds().Dy())
	}
	return t.theme.panel.Aspect
}

// stretches reports whether the tile has axes that take whatever room they are given.
func (t *tile) stretches() bool { return hasAxes(t.theme.panel) && t.aspect() == 0 }

// measure fits the plot to the present area, and finds the room that it needs round that.
func (t *tile) measure() {
	t.fitted = t.base
	if !t.foreign {
		t.least = vg.Point{X: min(t.least.X, t.area.Size().X), Y: min(t.least.Y, t.area.Size().Y)}
		t.fitted = t.theme.fit(*t.base, t.size, t.least)
		t.fitted.Title.Text = ""
	}
	whole := t.canvasRound(draw.Canvas{Rectangle: t.area})
	t.needs = insets{
		left:   margin + t.area.Min.X - whole.Min.X,
		right:  margin + whole.Max.X - t.area.Max.X,
		top:    margin + whole.Max.Y - t.area.Max.Y + heightOf(t.title, t.base.Title.TextStyle),
		bottom: margin + t.area.Min.Y - whole.Min.Y,
	}
}

// canvasRound returns the canvas on which the plot draws its data in the given area.
func (t *tile) canvasRound(area draw.Canvas) draw.Canvas {
	// The library's margins depend a little on the canvas, so the guess is corrected repeatedly.
	// It starts large, since they mean nothing on a canvas that is smaller than they are.
	whole := draw.Crop(area, -t.size.X/2, t.size.X/2, -t.size.Y/2, t.size.Y/2)
	for range 8 {
		got := t.fitted.DataCanvas(whole)
		lower := area.Min.Sub(got.Min)
		upper := area.Max.Sub(got.Max)
		miss := float64(length(lower) + length(upper))
		if miss < 1e-3 || math.IsNaN(miss) || math.IsInf(miss, 0) {
			break
		}
		whole = draw.Crop(whole, lower.X, upper.X, lower.Y, upper.Y)
	}
	return whole
}

// place sets the area so as to leave the given room round it. If that leaves too little,
// the tile grows downwards.
func (t *tile) place(room insets) {
	const largestCell = 70 * pixel
	width := max(t.size.X-room.left-room.right, t.size.X/8)
	height := max(t.size.Y-room.top-room.bottom, min(t.size.Y/3, 110*pixel))
	if cells := cellsOf(t.theme.panel); cells != nil && t.aspect() > 0 && !t.sized {
		height = min(height, largestCell*vg.Length(cells.Rows))
	}
	t.area.Min = vg.Point{X: room.left, Y: -room.top - height}
	t.area.Max = vg.Point{X: room.left + width, Y: -room.top}
	if t.aspect() > 0 {
		t.area = withAspect(t.area, t.aspect())
	}
	t.needs.bottom = room.bottom
}

// withAspect returns the largest rectangle of the given proportions at the top centre of r.
func withAspect(r vg.Rectangle, aspect float64) vg.Rectangle {
	width := min(r.Size().X, r.Size().Y*vg.Length(aspect))
	left := r.Min.X + (r.Size().X-width)/2
	return vg.Rectangle{
		Min: vg.Point{X: left, Y: r.Max.Y - width/vg.Length(aspect)},
		Max: vg.Point{X: left + width, Y: r.Max.Y},
	}
}

// plotHeight returns the height that the tile uses, without its notes.
func (t *tile) plotHeight() vg.Length { return t.needs.bottom - t.area.Min.Y }

// height returns the height that the tile uses.
func (t *tile) height() vg.Length { return t.plotHeight() + heightOf(t.notes, t.styles.note) }

// draw draws the tile with its top left corner at the given point.
func (t *tile) draw(c draw.Canvas, corner vg.Point) {
	c.Rectangle = t.area.Add(corner)
	p := *t.fitted
	if p.BackgroundColor == color.White {
		p.BackgroundColor = nil // the paper shows, and a neighbour's labels are not covered
	}
	c.Push()
	p.Draw(t.canvasRound(c))
	c.Pop()

	if t.title != "" {
		// Centre the title over the area, unless it would then stick out of the tile.
		style := t.base.Title.TextStyle
		half := style.Width(t.title)/2 + margin
		x := min(max(c.Center().X, corner.X+half), corner.X+t.size.X-half)
		c.FillText(style, vg.Point{X: x, Y: corner.Y - margin}, t.title)
	}
	at := corner.Add(vg.Point{X: t.size.X / 2, Y: margin/2 - t.plotHeight()})
	c.FillText(aligned(t.styles.note, text.XCenter, text.YTop), at, t.notes)
}
