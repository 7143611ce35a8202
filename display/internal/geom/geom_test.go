package geom

import (
	"math"
	"reflect"
	"testing"
)

// path returns the points with the coordinates x₁, y₁, x₂, y₂, …
func path(coordinates ...float64) []Point {
	var points []Point
	for i := 0; i < len(coordinates); i += 2 {
		points = append(points, Point{X: coordinates[i], Y: coordinates[i+1]})
	}
	return points
}

// signedArea adds up the areas of the loops by the shoelace formula. A clockwise loop counts as negative.
func signedArea(loops ...[]Point) float64 {
	sum := 0.0
	for _, loop := range loops {
		for i, p := range loop {
			q := loop[(i+1)%len(loop)]
			sum += p.X*q.Y - q.X*p.Y
		}
	}
	return sum / 2
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v to within %v", what, got, want, tolerance)
	}
}

func TestABoxCoversItsPoints(t *testing.T) {
	box := Empty().Cover(path(1, 5, -2, 3, 0, 4)...)
	equal(t, "the box", box, Box{X0: -2, Y0: 3, X1: 1, Y1: 5})
	equal(t, "has a corner", box.Has(Point{X: 1, Y: 3}), true)
	equal(t, "has a point outside", box.Has(Point{X: 2, Y: 2}), false)
	equal(t, "has it once grown", box.Grow(1).Has(Point{X: 2, Y: 2}), true)
}

func TestClipPolygonKeepsTheOverlap(t *testing.T) {
	sides := Box{X1: 2, Y1: 2}.Sides()
	// The triangle covers the box, but for a corner of area ½.
	triangle := path(-1, -1, 4, -1, -1, 4)
	near(t, "the area", signedArea(ClipPolygon(triangle, sides)), 3.5, 1e-12)
	equal(t, "the corners of a polygon outside", len(ClipPolygon(path(3, 3, 4, 3, 3, 4), sides)), 0)
}

func TestClipLineSplitsALineThatLeavesAndReturns(t *testing.T) {
	got := ClipLine(path(0, 0, 2, 4, 4, 0), Box{X1: 4, Y1: 2}.Sides())
	equal(t, "the pieces", got, [][]Point{path(0, 0, 1, 2), path(3, 2, 4, 0)})
}

func TestRunsSplitAtPointsThatAreNotFinite(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	got := Runs(path(nan, 0, 1, 1, 2, 2, 3, inf, 4, nan, 5, 5))
	equal(t, "the runs", got, [][]Point{path(1, 1, 2, 2), path(5, 5)})
}

func TestSimplifyDropsOnlyWhatIsWithinTheTolerance(t *testing.T) {
	line := path(0, 0, 1, 0.05, 2, 0, 2, 2)
	equal(t, "coarse", Simplify(line, 0.1), path(0, 0, 2, 0, 2, 2))
	equal(t, "fine", Simplify(line, 0.01), line)
	doubledBack := path(0, 0, 3, 0, 1, 0)
	equal(t, "a line that doubles back", Simplify(doubledBack, 0.1), doubledBack)
}

func TestHullHasOnlyTheCorners(t *testing.T) {
	// The corners of a square, one of them twice, with a point inside it and one on a side.
	points := path(2, 2, 1, 1, 0, 2, 1, 0, 0, 0, 2, 0, 2, 2)
	equal(t, "the hull", Hull(points), path(0, 0, 2, 0, 2, 2, 0, 2))
}
