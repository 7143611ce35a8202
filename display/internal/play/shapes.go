package play

import (
	"math"
	"slices"
	"strconv"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/kml"
)

// Shape is a path on the plot.
type Shape struct {
	Role  string `json:"role"`  // its class in web/playground.css
	Index int    `json:"index"` // the class of a region, or the point of a bump
	Path  string `json:"path"`  // in SVG's notation, within a square of the given side, with y upward
}

// side is the width and the height of the plot in a path's units. web/plot.js has the same number.
const side = 4000

// grid is where a function of the plane is evaluated. Its level sets are interpolated between nodes.
var grid = geom.Grid{Box: geom.Box{X1: side, Y1: side}, Cols: 72, Rows: 54}

// curveSamples is at how many places a function of the line is evaluated.
const curveSamples = 300

func (a Axis) valueAt(place float64) float64 { return a.Min + a.length()*place/side }

// placeOf is the inverse of valueAt, but stops far outside the plot, where browsers still draw.
func (a Axis) placeOf(value float64) float64 {
	const farthest = 100 * side
	return min(max(side*(value-a.Min)/a.length(), -farthest), farthest)
}

// pointsAt returns the points of the plane that lie at the given places.
func (s State) pointsAt(places []geom.Point) []kml.Vec {
	X := make([]kml.Vec, len(places))
	for i, p := range places {
		X[i] = kml.Vec{s.Axes[0].valueAt(p.X), s.Axes[1].valueAt(p.Y)}
	}
	return X
}

// Line returns the places at which curves are evaluated, as points of the line.
func (s State) Line() []kml.Vec {
	return kml.Scalars(kml.LinSpace(s.Axes[0].Min, s.Axes[0].Max, curveSamples)...)
}

// curve returns the graph of a function, given its values on [State.Line].
func (s State) curve(values []float64) []geom.Point {
	path := make([]geom.Point, len(values))
	for i, v := range values {
		path[i] = geom.Point{X: side * float64(i) / float64(len(values)-1), Y: s.Axes[1].placeOf(v)}
	}
	return path
}

// between returns the outline of the area between two functions.
func (s State) between(lo, hi []float64) []geom.Point {
	back := s.curve(hi)
	slices.Reverse(back)
	return append(s.curve(lo), back...)
}

func newShape(role string, index int, paths ...[]geom.Point) Shape {
	var text []byte
	for _, path := range paths {
		command := byte('M')
		for _, p := range geom.Simplify(path, 1) {
			text = append(text, command)
			text = strconv.AppendInt(text, int64(math.Round(p.X)), 10)
			text = append(text, ' ')
			text = strconv.AppendInt(text, int64(math.Round(p.Y)), 10)
			command = 'L'
		}
	}
	return Shape{Role: role, Index: index, Path: string(text)}
}

// Section returns the shapes that show k(·, x) for the ith point, and a sentence on how to read them.
func (s State) Section(i int) (shapes []Shape, key string) {
	if !setting[bool](s, "section") {
		return nil, ""
	}
	x := s.X()[i]
	section := s.Kernel().Section(x)
	// The peak may lie between the places that are sampled.
	own := math.Abs(section.Eval(x))
	if s.IsRegression() {
		values := section.Values(s.Line())
		size := max(largestMagnitude(values), own)
		// A kernel has units of its own, so its curve is scaled to a third of the plot's height.
		middle := s.Axes[1].valueAt(side / 2)
		for j := range values {
			values[j] = middle + values[j]/size*s.Axes[1].length()/3
		}
		outline := s.between(slices.Repeat([]float64{middle}, len(values)), values)
		key = "Green: the shape of k(·, x), drawn from mid-height."
		return []Shape{newShape("section-curve", i, outline)}, key
	}

	values := section.Values(s.pointsAt(grid.Nodes()))
	size := max(largestMagnitude(values), own)
	key = "Green: k(·, x), strongest at " + number(size) + "."
	if slices.Min(values) < -0.1*size {
		key = "Green: k(·, x) > 0; purple: k(·, x) < 0; strongest at ±" + number(size) + "."
	}
	opposite := negated(values)
	for _, share := range []float64{0.1, 0.3, 0.5, 0.7, 0.9} {
		shapes = append(shapes,
			newShape("section", i, grid.Above(values, share*size).Outline...),
			newShape("section-negative", i, grid.Above(opposite, share*size).Outline...))
	}
	return shapes, key
}

// largestMagnitude returns the size of the largest value, or 1 if all are 0.
func largestMagnitude(values []float64) float64 {
	size := max(slices.Max(values), -slices.Min(values))
	if size == 0 {
		return 1
	}
	return size
}

func negated(values []float64) []float64 {
	opposite := make([]float64, len(values))
	for i, v := range values {
		opposite[i] = -v
	}
	return opposite
}
