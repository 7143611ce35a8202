package display

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// canvas collects the layers of one panel.
//
// Shapes are clipped, thinned and traced in a box of about the picture's size in pixels,
// where both directions have one scale, and are then stored in data coordinates.
type canvas struct {
	scene.Panel
	look    look
	x, y    axis
	box     geom.Box // its origin is at the axes' lower ends
	classes map[int]layer
}

// estimateArea guesses the room within the axes. The libraries decide it in the end.
func (c *canvas) estimateArea(hasColorBar bool) {
	width, height := c.Width-74, c.Height-72
	if hasColorBar {
		width -= 58
	}
	if c.Title != "" {
		height -= 18
	}
	c.box = geom.Box{X1: max(width, 100), Y1: max(height, 100)}
}

func (c *canvas) note(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if !slices.Contains(c.Notes, text) {
		c.Notes = append(c.Notes, text)
	}
}

// at returns where a point of the data lies in the box.
func (c *canvas) at(x, y float64) geom.Point {
	return geom.Point{X: c.x.share(x) * c.box.X1, Y: c.y.share(y) * c.box.Y1}
}

// data is the inverse of at.
func (c *canvas) data(p geom.Point) (x, y float64) {
	return c.x.value(p.X / c.box.X1), c.y.value(p.Y / c.box.Y1)
}

func (c *canvas) visible(p geom.Point) bool { return c.box.Grow(0.01).Has(p) }

// add stores a layer whose paths lie in the box, unless it has none.
func (c *canvas) add(l scene.Layer) {
	if len(l.Paths) == 0 {
		return
	}
	paths := make([][]geom.Point, len(l.Paths))
	for i, path := range l.Paths {
		for _, p := range path {
			x, y := c.data(p)
			paths[i] = append(paths[i], geom.Point{X: c.x.coordinate(tidy(x)), Y: c.y.coordinate(tidy(y))})
		}
	}
	l.Paths = paths
	c.Layers = append(c.Layers, l)
}

// tidy removes the rounding of a value's trip through the box.
func tidy(v float64) float64 {
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 14, 64), 64)
	if err != nil { // it was rounded up to infinity
		return v
	}
	return rounded
}

// stroke adds the visible pieces of a path, as a Line or an Outline.
func (c *canvas) stroke(kind scene.Kind, style scene.Style, path []geom.Point) {
	var pieces [][]geom.Point
	for _, run := range geom.Runs(path) {
		pieces = append(pieces, geom.ClipLine(run, c.box.Grow(0.01).Sides())...)
	}
	pieces = slices.DeleteFunc(pieces, func(piece []geom.Point) bool { return len(piece) < 2 })
	c.add(scene.Layer{Kind: kind, Style: style, Paths: pieces})
}

// fill adds the visible part of a polygon.
func (c *canvas) fill(polygon []geom.Point, color scene.Color) {
	polygon = geom.ClipPolygon(polygon, c.box.Sides())
	if len(polygon) > 2 {
		outline := [][]geom.Point{geom.Simplify(polygon, finest)}
		c.add(scene.Layer{Kind: scene.Area, Style: scene.Style{Fill: color}, Paths: outline})
	}
}

// finest is the least detail that an outline keeps, in pixels. Zooming shows it.
const finest = 0.05

// path returns where the points lie. Of very many, it keeps the highest and the
// lowest of each short run.
func (c *canvas) path(x, y []float64) []geom.Point {
	const bins = 1000
	path := make([]geom.Point, len(x))
	for i := range x {
		path[i] = c.at(x[i], y[i])
	}
	if len(path) <= mostLinePoints {
		return path
	}
	c.note("Long lines are binned, keeping each bin's extremes.")
	var kept []geom.Point
	byHeight := func(a, b geom.Point) int { return cmp.Compare(a.Y, b.Y) }
	for run := range slices.Chunk(path, len(path)/bins) {
		first, second := slices.MinFunc(run, byHeight), slices.MaxFunc(run, byHeight)
		if slices.Index(run, first) > slices.Index(run, second) {
			first, second = second, first
		}
		kept = append(kept, first, second)
	}
	return kept
}

// mostLinePoints is how many points a line may have before it is binned.
const mostLinePoints = 4000

// markers adds a marker for each visible point. tip, unless nil, says what pointing at
// point i shows. Of very many points, it keeps one in each cell of a grid.
func (c *canvas) markers(style scene.Style, x, y []float64, tip func(i int) string) {
	const most, cell = 2000, 5
	if len(x) > most {
		c.note("Points are binned: one marker stands for all of its kind nearby.")
	}
	var points []geom.Point
	var tips []string
	taken := map[[2]int]bool{}
	for i := range x {
		p := c.at(x[i], y[i])
		key := [2]int{int(p.X / cell), int(p.Y / cell)}
		if !c.visible(p) || len(x) > most && taken[key] {
			continue
		}
		taken[key] = true
		points = append(points, geom.Point{X: c.x.coordinate(x[i]), Y: c.y.coordinate(y[i])})
		if tip != nil {
			tips = append(tips, tip(i))
		}
	}
	if points != nil {
		c.Layers = append(c.Layers, scene.Layer{Kind: scene.Points, Style: style, Paths: [][]geom.Point{points}, Tips: tips})
	}
}

// markerSize shrinks markers as they get more.
func markerSize(count int, rate float64) float64 {
	return min(9, max(4, 12-rate*math.Log10(float64(count+1))))
}
