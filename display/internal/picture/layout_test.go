package picture_test

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/picture"
	"github.com/kernelbook/kernelbook/display/internal/scene"
)

func svgTexts(t *testing.T, f scene.Figure) []string {
	t.Helper()
	file, err := picture.SVG(f)
	check(t, err)
	return textsOf(t, file)
}

func requireTexts(t *testing.T, got []string, want ...string) {
	t.Helper()
	for _, text := range want {
		if !slices.Contains(got, text) {
			t.Errorf("%q is not among the texts %q", text, got)
		}
	}
}

func TestSVGHasEveryLabelAsText(t *testing.T) {
	panel := creamPanel()
	panel.Title = "</text><script>&"
	panel.X = scene.Axis{Label: "⟨φ(x), φ(y)⟩", Min: -1, Max: 10}
	panel.Y = scene.Axis{Label: "‖w‖\x00√λ₁", Min: 1e-9, Max: 10, Log: true}
	panel.Layers = nil
	panel.Shares = true
	panel.Legend = []scene.Entry{{Name: `"font-family:Liberation Sans;`}}
	panel.Notes = []string{"One note.", "Another."}
	heat := heatPanel(1, 2, []float64{0, 1})
	heat.Colors.Lo = -1
	heat.Layers[0].Cells.Labels = []string{"none", "all"}
	f := figureOf(panel, heat)
	f.Title = "Title"
	f.Setting = "σ = 0.3"
	f.Caption = "Figure 1."
	requireTexts(t, svgTexts(t, f), panel.Title, panel.X.Label, "‖w‖ √λ₁", panel.Legend[0].Name, "One note. Another.",
		"10⁻⁶", "8", "100%", "−0.5", "none", "all", "Title", "σ = 0.3", "Figure 1.")
}

// A letter that no font has is a box. So if a sign is drawn as one, it is missing.
func TestMathematicalSignsHaveShapesOfTheirOwn(t *testing.T) {
	for _, format := range []string{"png", "pdf"} {
		var seen [][]byte
		for _, sign := range " \u0378⟨⟩⁻₁‖√−σ𝒳𝓗ℍ" {
			f := figureOf(scene.Panel{Width: 60, Height: 30, Title: string(sign), Image: image.Rectangle{}})
			dots := look(t, f, format).Pix
			if slices.ContainsFunc(seen, func(other []byte) bool { return bytes.Equal(other, dots) }) {
				t.Errorf("in %s, %q looks like another letter", format, sign)
			}
			seen = append(seen, dots)
		}
	}
}

func TestFontIsHonoured(t *testing.T) {
	f := figureOf(creamPanel())
	f.Font = scene.Font{Family: scene.Serif, Size: 20}
	file, err := picture.SVG(f)
	check(t, err)
	// 20 pixels are 15 of the file's units.
	if !bytes.Contains(file, []byte("font-size:15px")) || bytes.Contains(file, []byte("Liberation Sans")) {
		t.Errorf("the file is not set in a serif of 20 pixels:\n%s", file)
	}
}

func TestPanelsOfARowLineUp(t *testing.T) {
	plain := creamPanel()
	plain.X.Label = ""
	plain.Layers[0].Style.Fill = green
	busy := creamPanel()
	busy.Title = strings.Repeat("A long title. ", 6)
	busy.Legend = []scene.Entry{{Name: "a line", Style: scene.Style{Stroke: red, Width: 2}}}
	img := look(t, figureOf(plain, busy), "png")
	left := extent(img, green)
	right := extent(img, cream)
	top := left.Min.Y - right.Min.Y
	bottom := left.Max.Y - right.Max.Y
	if left.Empty() || max(top, -top, bottom, -bottom) > 1 {
		t.Errorf("the areas are %v and %v", left, right)
	}
}

func TestLegendStandsAtItsPlace(t *testing.T) {
	for _, place := range []scene.Place{
		scene.Top, scene.Bottom, scene.TopLeft, scene.TopRight, scene.BottomLeft, scene.BottomRight,
	} {
		t.Run(string(place), func(t *testing.T) {
			panel := creamPanel()
			panel.Shares = true
			panel.LegendPlace = place
			panel.Legend = []scene.Entry{
				{Name: "patch", Kind: scene.Area, Style: scene.Style{Fill: red}},
				{Name: "line", Kind: scene.Line, Style: scene.Style{Stroke: blue, Width: 2}},
			}
			img := look(t, figureOf(panel), "png")
			area := extent(img, cream)
			key := extent(img, red)
			got := "top"
			if key.Min.Y > (area.Min.Y+area.Max.Y)/2 {
				got = "bottom"
			}
			if key.In(area) && key.Min.X < (area.Min.X+area.Max.X)/2 {
				got += " left"
			} else if key.In(area) {
				got += " right"
			}
			if key.Empty() || got != string(place) {
				t.Errorf("the key is at %v, the %s of %v", key, got, area)
			}
			requireLegible(t, panel)
		})
	}
}

// writing is a line of text on a page, and the corners of the box round its letters.
type writing struct {
	text    string
	corners []geom.Point
}

// writingsOf draws a panel's plot at the panel's size, and returns its lines of text.
func writingsOf(panel scene.Panel) (writings []writing, page geom.Box) {
	const pixel = vg.Inch / 96
	page = geom.Box{X1: panel.Width * float64(pixel), Y1: panel.Height * float64(pixel)}
	var canvas recorder.Canvas
	picture.Plot(panel, scene.Font{}).Draw(draw.NewCanvas(&canvas, vg.Length(page.X1), vg.Length(page.Y1)))

	// Turned text is drawn after one translation and one rotation.
	var origin vg.Point
	var angle float64
	for _, action := range canvas.Actions {
		switch action := action.(type) {
		case *recorder.Translate:
			origin = action.Point
		case *recorder.Rotate:
			angle = action.Angle
		case *recorder.Pop:
			origin = vg.Point{}
			angle = 0
		case *recorder.FillString:
			face := font.DefaultCache.Lookup(action.Font, action.Size)
			x := float64(action.Point.X)
			y := float64(action.Point.Y)
			size := float64(action.Size)
			width := float64(face.Width(action.String))
			box := geom.Box{X0: x, Y0: y - 0.2*size, X1: x + width, Y1: y + 0.72*size}
			sin, cos := math.Sincos(angle)
			corners := box.Corners()
			for i, c := range corners {
				corners[i] = geom.Point{
					X: float64(origin.X) + c.X*cos - c.Y*sin,
					Y: float64(origin.Y) + c.X*sin + c.Y*cos,
				}
			}
			writings = append(writings, writing{text: action.String, corners: corners})
		}
	}
	return writings, page
}

func (w writing) overlaps(other writing) bool {
	var sides []geom.HalfSpace
	for i, from := range w.corners {
		along := w.corners[(i+1)%len(w.corners)].Sub(from)
		inward := geom.Point{X: -along.Y, Y: along.X}
		sides = append(sides, geom.HalfSpace{Normal: inward, Offset: -inward.Dot(from)})
	}
	return len(geom.ClipPolygon(other.corners, sides)) > 0
}

// requireLegible fails if any text of a panel overlaps another or leaves the page. It
// returns the texts, joined by spaces.
func requireLegible(t *testing.T, panel scene.Panel) string {
	t.Helper()
	writings, page := writingsOf(panel)
	var texts []string
	for i, w := range writings {
		texts = append(texts, w.text)
		if slices.ContainsFunc(w.corners, func(p geom.Point) bool { return !page.Grow(0.5).Has(p) }) {
			t.Errorf("%q is cut", w.text)
		}
		for _, other := range writings[:i] {
			if w.overlaps(other) {
				t.Errorf("%q overlaps %q", w.text, other.text)
			}
		}
	}
	return strings.Join(texts, " ")
}

func TestLongTickLabelsFit(t *testing.T) {
	for _, c := range []struct {
		count int
		name  string
		whole bool // there is room for every name
	}{
		{count: 3, name: "Iris virginica of the eastern marshes", whole: true},
		{count: 4, name: "Chinstrap_penguins", whole: true},
		{count: 6, name: "RBF(σ=0.1) + Linear()", whole: true},
		{count: 12, name: "versicolor", whole: true},
		{count: 60, name: "versicolor"},
		{count: 60, name: ""},
		{count: 2, name: strings.Repeat("long", 40)},
	} {
		t.Run(fmt.Sprintf("%d of %.12s", c.count, c.name), func(t *testing.T) {
			panel := heatPanel(c.count, c.count, make([]float64, c.count*c.count))
			panel.Height = 350
			panel.X.Label = "predicted"
			panel.Y.Label = "true"
			for i := range c.count {
				tick := scene.Tick{Value: float64(i) + 0.5, Label: fmt.Sprint(c.name, i)}
				panel.X.Ticks = append(panel.X.Ticks, tick)
			}
			panel.Y.Ticks = panel.X.Ticks
			look(t, figureOf(panel), "png")
			texts := requireLegible(t, panel)
			for _, tick := range panel.X.Ticks {
				if c.whole && strings.Count(texts+" ", tick.Label+" ") != 2 {
					t.Errorf("%q is not on both axes: %s", tick.Label, texts)
				}
			}
		})
	}
}

func TestCubeIsLegibleFromEverySide(t *testing.T) {
	for yaw := -180; yaw < 180; yaw += 15 {
		for _, pitch := range []int{-90, -40, 0, 5, 17, 45, 80, 90} {
			texts := requireLegible(t, cubePanel(float64(yaw)*math.Pi/180, float64(pitch)*math.Pi/180))
			// An axis that points at the viewer has no length, and so no name.
			named := strings.Contains(texts, "third")
			if t.Failed() || named != (pitch > -90 && pitch < 90) || !strings.Contains(texts, "−100") {
				t.Fatalf("at a yaw of %d° and a pitch of %d° the texts are %s", yaw, pitch, texts)
			}
		}
	}
}

func TestTicksAreRound(t *testing.T) {
	for _, c := range []struct {
		axis scene.Axis
		want string
	}{
		{axis: scene.Axis{Min: -0.7, Max: 1.6}, want: "−0.5 0.0 0.5 1.0 1.5"},
		{axis: scene.Axis{Min: 0, Max: 0.3}, want: "0.00 0.05 0.10 0.15 0.20 0.25 0.30"},
		{axis: scene.Axis{Min: 0.5, Max: 3.5, Whole: true}, want: "1 2 3"},
		{axis: scene.Axis{Min: 0.1, Max: 10, Log: true}, want: "0.1 0.2 0.5 1 2 5 10"},
		{axis: scene.Axis{Min: 1e-8, Max: 10, Log: true}, want: "10⁻⁸ 10⁻⁶ 10⁻⁴ 10⁻² 10⁰"},
		{axis: scene.Axis{Min: -1.1e308, Max: 1.1e308}, want: "−1e+308 −5e+307 0 5e+307 1e+308"},
	} {
		p := picture.Plot(scene.Panel{Width: 400, Height: 300, X: c.axis, Y: c.axis}, scene.Font{})
		if got := labelsOf(p.Y); got != c.want {
			t.Errorf("the ticks of %+v are %s, want %s", c.axis, got, c.want)
		}
	}
}

func labelsOf(axis plot.Axis) string {
	var labels []string
	for _, tick := range axis.Tick.Marker.Ticks(axis.Min, axis.Max) {
		labels = append(labels, tick.Label)
	}
	return strings.Join(labels, " ")
}

func TestCrowdedPanelGrowsToHoldItsData(t *testing.T) {
	panel := creamPanel()
	panel.Width = 160
	panel.Height = 120
	panel.Title = "A title that needs several lines"
	panel.Y.Label = "a label that is longer than its axis"
	for i := range 40 {
		panel.Legend = append(panel.Legend, scene.Entry{Name: fmt.Sprint("series ", i)})
	}
	f := figureOf(panel)
	f.Font.Size = 18
	area := extent(look(t, f, "png"), cream)
	if area.Dx() < 15*zoom || area.Dy() < 35*zoom {
		t.Errorf("the area within the axes is %v", area)
	}
	requireTexts(t, svgTexts(t, f), "series 4", "and 35 more")
}

func TestAnAccentStandsOverItsLetter(t *testing.T) {
	inked := func(text string) image.Rectangle {
		label := layer(scene.Label, scene.Style{Fill: red}, path(5, 5))
		label.Text = text
		f := figureOf(creamPanel(label))
		f.Font.Size = 36
		return extent(look(t, f, "png"), red)
	}
	const circumflex = "\u0302"
	for _, letter := range []string{"R", "f", "x", "σ", "ℜ"} {
		bare := inked(letter)
		accented := inked(letter + circumflex)
		rise := bare.Min.Y - accented.Min.Y
		shift := (accented.Min.X + accented.Max.X - bare.Min.X - bare.Max.X) / 2
		if rise < 4*zoom || max(shift, -shift) > zoom {
			t.Errorf("%s covers %v, and with its accent %v", letter, bare, accented)
		}
	}
}

func TestASerifFileNamesOtherSerifs(t *testing.T) {
	f := figureOf(creamPanel())
	f.Font.Family = scene.Serif
	file, err := picture.SVG(f)
	check(t, err)
	if bytes.Count(file, []byte("<text")) != bytes.Count(file, []byte("'Times New Roman',Times,serif")) {
		t.Errorf("some text has no serif to fall back on:\n%s", file)
	}
}

func TestAKeyShowsBothItsLineAndItsMarker(t *testing.T) {
	panel := creamPanel()
	panel.Legend = []scene.Entry{{
		Name:  "error",
		Kind:  scene.Points,
		Style: scene.Style{Fill: red, Size: 9},
		Line:  &scene.Style{Stroke: blue, Width: 2},
	}}
	img := look(t, figureOf(panel), "png")
	marker := extent(img, red)
	line := extent(img, blue)
	if marker.Empty() || line.Min.X >= marker.Min.X || line.Max.X <= marker.Max.X {
		t.Errorf("the marker covers %v, and the line %v", marker, line)
	}
}

func TestABottomLegendStandsCloseToAnUnnamedAxis(t *testing.T) {
	panel := creamPanel()
	panel.X.Label = ""
	panel.LegendPlace = scene.Bottom
	panel.Legend = []scene.Entry{{Name: "patch", Kind: scene.Area, Style: scene.Style{Fill: red}}}
	img := look(t, figureOf(panel), "png")
	gap := (extent(img, red).Min.Y - extent(img, cream).Max.Y) / zoom
	if gap < 20 || gap > 32 { // the ticks' labels take 18 pixels
		t.Errorf("the key is %d pixels below the axes", gap)
	}
}
