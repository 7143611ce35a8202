package picture_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
)

var (
	cream = scene.RGB(0xffffc0, 0)
	red   = scene.RGB(0xff0000, 0)
	green = scene.RGB(0x00a000, 0)
	blue  = scene.RGB(0x0000ff, 0)
)

func figureOf(panels ...scene.Panel) scene.Figure {
	return scene.Figure{Rows: [][]scene.Panel{panels}, Font: scene.Font{Family: scene.Sans, Size: 12}}
}

// path makes points of alternate x and y coordinates.
func path(xy ...float64) []geom.Point {
	var points []geom.Point
	for i := 0; i < len(xy); i += 2 {
		points = append(points, geom.Point{X: xy[i], Y: xy[i+1]})
	}
	return points
}

func layer(kind scene.Kind, style scene.Style, paths ...[]geom.Point) scene.Layer {
	return scene.Layer{Kind: kind, Style: style, Paths: paths}
}

// creamPanel has axes from 0 to 10. A cream backdrop shows a test where they lie.
func creamPanel(layers ...scene.Layer) scene.Panel {
	backdrop := layer(scene.Area, scene.Style{Fill: cream}, path(0, 0, 10, 0, 10, 10, 0, 10))
	return scene.Panel{
		Width:  400,
		Height: 300,
		X:      scene.Axis{Label: "x", Max: 10},
		Y:      scene.Axis{Label: "y", Max: 10},
		Layers: append([]scene.Layer{backdrop}, layers...),
	}
}

// probe is the colour that is expected at a point of axes that run from 0 to 10.
type probe struct {
	what string
	x, y float64
	want scene.Color
}

func requireColors(t *testing.T, img *image.RGBA, area image.Rectangle, probes []probe) {
	t.Helper()
	if area.Dx() < 100 || area.Dy() < 100 {
		t.Fatalf("the area within the axes is %v", area)
	}
	area = area.Inset(-zoom / 2) // half of the frame covers the area's edge
	for _, p := range probes {
		x := area.Min.X + int(p.x/10*float64(area.Dx()))
		y := area.Max.Y - 1 - int(p.y/10*float64(area.Dy()))
		if got := img.RGBAAt(x, y); !near(got, p.want) {
			t.Errorf("%s: the colour at (%v, %v) is %v, want %v", p.what, p.x, p.y, got, p.want.Light)
		}
	}
}

func TestLayersLieWhereTheirDataIs(t *testing.T) {
	shares := layer(scene.Line, scene.Style{Stroke: green, Width: 4}, path(9, 0.5, 10, 0.5))
	shares.OnShares = true
	panel := creamPanel(
		layer(scene.Line, scene.Style{Stroke: red, Width: 4}, path(0, 8, 2, 10), path(3, 9, 4, 9)),
		layer(scene.Outline, scene.Style{Stroke: blue, Width: 4}, path(5, 9, 7, 9)),
		layer(scene.Points, scene.Style{Fill: green, Size: 9}, path(1, 7, 2, 6)),
		layer(scene.Points, scene.Style{Stroke: red, Width: 1, Size: 13}, path(3, 7)),
		layer(scene.Points, scene.Style{Fill: blue, Size: 40, Symbol: scene.Triangle}, path(5, 7)),
		layer(scene.Area, scene.Style{Fill: blue}, path(1, 1, 4, 1, 4, 4, 1, 4), path(2, 2, 2, 3, 3, 3, 3, 2)),
		layer(scene.Area, scene.Style{Fill: red.Fade(0.5)}, path(7, 6, 9, 6, 9, 8, 7, 8)),
		layer(scene.Bars, scene.Style{Fill: red}, path(5, 0, 6, 2)),
		layer(scene.ErrorBars, scene.Style{Stroke: green, Width: 3}, path(7, 1, 7, 4)),
		layer(scene.Arrow, scene.Style{Stroke: blue, Width: 3}, path(8.5, 1, 8.5, 4)),
		shares,
	)
	panel.Shares = true
	inEachFormat(t, figureOf(panel), func(t *testing.T, img *image.RGBA) {
		requireColors(t, img, extent(img, cream), []probe{
			{what: "line", x: 1, y: 9, want: red},
			{what: "gap in a line", x: 2.5, y: 9.5, want: cream},
			{what: "line after the gap", x: 3.5, y: 9, want: red},
			{what: "outline", x: 6, y: 9, want: blue},
			{what: "marker", x: 2, y: 6, want: green},
			{what: "inside of a ring", x: 3, y: 7, want: cream},
			{what: "base of a triangle", x: 5.4, y: 6.4, want: blue},
			{what: "beside its tip", x: 5.4, y: 7.6, want: cream},
			{what: "area", x: 1.5, y: 3.5, want: blue},
			{what: "hole", x: 2.5, y: 2.5, want: cream},
			{what: "translucent area", x: 8, y: 7, want: cream.Mix(red, 0.5)},
			{what: "bar", x: 5.5, y: 1.9, want: red},
			{what: "above the bar", x: 5.5, y: 2.1, want: cream},
			{what: "error bar", x: 7, y: 2.5, want: green},
			{what: "its cap", x: 7.09, y: 4, want: green},
			{what: "above it", x: 7, y: 4.2, want: cream},
			{what: "arrow", x: 8.5, y: 2, want: blue},
			{what: "its head", x: 8.57, y: 3.65, want: blue},
			{what: "share", x: 9.5, y: 5, want: green},
		})
	})
}

func TestLabelStandsAboveItsPointAndWithinTheAxes(t *testing.T) {
	label := layer(scene.Label, scene.Style{Fill: red}, path(10, 5))
	label.Text = "██████"
	inEachFormat(t, figureOf(creamPanel(label)), func(t *testing.T, img *image.RGBA) {
		area := extent(img, cream)
		text := extent(img, red)
		above := (area.Min.Y+area.Max.Y)/2 - text.Max.Y
		if text.Empty() || !text.In(area) || area.Max.X-text.Max.X > 10*zoom || above < 0 || above > 10*zoom {
			t.Errorf("the label covers %v of the area %v", text, area)
		}
	})
}

func TestLogarithmicAndDownwardAxes(t *testing.T) {
	panel := creamPanel(layer(scene.Points, scene.Style{Fill: red, Size: 9}, path(100, 2)))
	panel.X = scene.Axis{Label: "a long label for this axis", Min: 1, Max: 1e5, Log: true}
	panel.Y.Downward = true
	panel.Layers[0].Paths[0] = path(1, 0, 1e5, 0, 1e5, 10, 1, 10)
	inEachFormat(t, figureOf(panel), func(t *testing.T, img *image.RGBA) {
		requireColors(t, img, extent(img, cream), []probe{{what: "marker", x: 4, y: 8, want: red}})
	})
}

// heatPanel has rows of the given values, which are coloured from blue at 0 to red at 1.
func heatPanel(rows, columns int, values []float64) scene.Panel {
	return scene.Panel{
		Width:  400,
		Height: 300,
		Sized:  true,
		X:      scene.Axis{Max: float64(columns)},
		Y:      scene.Axis{Max: float64(rows), Downward: true},
		Aspect: 1,
		Colors: &scene.Scale{Hi: 1, Ramp: scene.Ramp{blue, green, red}},
		Layers: []scene.Layer{{Kind: scene.HeatMap, Cells: &scene.Cells{Rows: rows, Cols: columns, Values: values}}},
	}
}

// corners is a heat map with a different colour in each corner.
func corners() scene.Panel { return heatPanel(2, 2, []float64{0, 0.5, math.NaN(), 1}) }

// requireCorners checks the picture of corners, and returns where its cells lie.
func requireCorners(t *testing.T, img *image.RGBA) image.Rectangle {
	t.Helper()
	// The first cell gives the left and top edges. Its own size is that of its run of blue.
	first := extent(img, blue).Min
	last := first
	for near(img.RGBAAt(last.X, first.Y+5), blue) {
		last.X++
	}
	for near(img.RGBAAt(first.X+5, last.Y), blue) {
		last.Y++
	}
	area := image.Rectangle{Min: first, Max: first.Add(last.Sub(first).Mul(2))}
	requireColors(t, img, area, []probe{
		{what: "top left", x: 0.3, y: 9.7, want: blue},
		{what: "top right", x: 9.7, y: 9.7, want: green},
		{what: "blank bottom left", x: 0.3, y: 0.3, want: scene.Paper},
		{what: "bottom right", x: 9.7, y: 0.3, want: red},
		{what: "just above an edge", x: 7.5, y: 5.1, want: green},
		{what: "just below it", x: 7.5, y: 4.9, want: red},
	})
	return area
}

func TestHeatMapAndColorBarAreUprightAndSharp(t *testing.T) {
	inEachFormat(t, figureOf(corners()), func(t *testing.T, img *image.RGBA) {
		area := requireCorners(t, img)
		if excess := area.Dx() - area.Dy(); max(excess, -excess) > 2*zoom {
			t.Errorf("the cells cover %v, which is not square", area)
		}
		x := area.Max.X + 17*zoom
		top := img.RGBAAt(x, area.Min.Y+2*zoom)
		bottom := img.RGBAAt(x, area.Max.Y-2*zoom)
		if top.R < 230 || bottom.B < 230 {
			t.Errorf("the colour bar runs from %v at the bottom to %v at the top", bottom, top)
		}
		for y := area.Min.Y + 2*zoom; y < area.Max.Y-2*zoom; y++ {
			if step := gap(img.RGBAAt(x, y), img.RGBAAt(x, y+1)); step > 4 {
				t.Fatalf("the colour bar jumps by %d at dot %d", step, y)
			}
		}
	})
}

func TestEqualCellsHaveNoSeams(t *testing.T) {
	const side = 160
	values := make([]float64, side*side)
	for i := range values {
		values[i] = 0.5
	}
	inEachFormat(t, figureOf(heatPanel(side, side, values)), func(t *testing.T, img *image.RGBA) {
		for i := 100; i < 400; i++ {
			if got := img.RGBAAt(i+100, i); !near(got, green) {
				t.Fatalf("dot (%d, %d) is %v", i+100, i, got)
			}
		}
	})
}

func TestImageIsUprightAndKeepsItsProportions(t *testing.T) {
	picture := image.NewNRGBA64(image.Rect(5, 5, 6, 7))
	picture.Set(5, 5, color.RGBA(red.Light))
	picture.Set(5, 6, color.RGBA(blue.Light))
	panel := scene.Panel{Width: 400, Height: 300, Image: picture}
	inEachFormat(t, figureOf(panel), func(t *testing.T, img *image.RGBA) {
		upper := extent(img, red)
		lower := extent(img, blue)
		excess := upper.Dx() - upper.Dy()
		if upper.Dy() < 130*zoom || max(excess, -excess) > 2 || lower.Min.Y < upper.Max.Y || lower.Empty() {
			t.Errorf("the upper pixel covers %v and the lower %v", upper, lower)
		}
	})
}

func cubePanel(yaw, pitch float64) scene.Panel {
	cube := &scene.Cube{Yaw: yaw, Pitch: pitch}
	for i, name := range []string{"first coordinate", "second", "third"} {
		cube.Axes[i].Label = name
		cube.Axes[i].Ticks = []scene.Tick{{Value: -0.9, Label: "−100"}, {Label: "0"}, {Value: 0.9, Label: "100"}}
	}
	return scene.Panel{Width: 400, Height: 300, Cube: cube}
}

func TestPlaneHidesThePointsBehindIt(t *testing.T) {
	// The view is along y, and the plane is y = 0.
	panel := cubePanel(0, 0)
	panel.Cube.Plane = []geom.Point{{X: -1, Z: -1}, {X: 1, Z: -1}, {X: 1, Z: 1}, {X: -1, Z: 1}}
	panel.Cube.PlaneStyle.Fill = cream
	front := layer(scene.Points, scene.Style{Fill: red, Size: 9}, []geom.Point{{X: 0.6, Y: -0.5, Z: 0.4}})
	front.Side.Y = -1
	back := layer(scene.Points, scene.Style{Fill: blue, Size: 9}, []geom.Point{{Y: 0.5}})
	back.Side.Y = 1
	panel.Layers = []scene.Layer{front, back}
	inEachFormat(t, figureOf(panel), func(t *testing.T, img *image.RGBA) {
		requireColors(t, img, extent(img, cream), []probe{
			{what: "point in front", x: 8, y: 7, want: red},
			{what: "point behind", x: 5, y: 5, want: cream},
		})
	})
}
