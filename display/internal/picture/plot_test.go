package picture_test

import (
	"bytes"
	"image"
	"image/color"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/kernelbook/kernelbook/display/internal/picture"
	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// byBothRoutes runs a subtest on p in each format, as gonum/plot saves it and as we do.
func byBothRoutes(t *testing.T, p *plot.Plot, test func(t *testing.T, img *image.RGBA)) {
	t.Helper()
	t.Run("ours", func(t *testing.T) {
		inEachFormat(t, figureOf(scene.Panel{Width: 400, Height: 300, Plot: p}), test)
	})
	for _, format := range formats {
		t.Run("gonum/"+format, func(t *testing.T) {
			writer, err := p.WriterTo(vg.Points(300), vg.Points(225), format)
			check(t, err)
			var file bytes.Buffer
			_, err = writer.WriteTo(&file)
			check(t, err)
			img := rasterize(t, format, file.Bytes())
			keep(t, img)
			test(t, img)
		})
	}
}

func TestPlotFollowsAUsersChanges(t *testing.T) {
	panel := creamPanel(
		layer(scene.Points, scene.Style{Fill: red, Size: 12}, path(7, 8, 1, 1)),
		layer(scene.Area, scene.Style{Fill: blue.Fade(0.5)}, path(0, 4, 8, 4, 8, 6, 0, 6)),
	)
	panel.Shares = true
	panel.Legend = []scene.Entry{{Name: "points", Kind: scene.Points, Style: panel.Layers[1].Style}}
	p := picture.Plot(panel, scene.Font{})
	p.Title.Text = "New ⟨title⟩"
	p.X.Label.Text = "new label"
	p.X.Min = 5
	added := &plotter.Line{
		XYs:       plotter.XYs{{X: 6, Y: 2}, {X: 9, Y: 2}},
		LineStyle: draw.LineStyle{Color: green.Light, Width: 5},
	}
	p.Add(added)
	p.Legend.Add("added", added)

	byBothRoutes(t, p, func(t *testing.T, img *image.RGBA) {
		area := extent(img, cream)
		requireColors(t, img, area, []probe{
			{what: "marker", x: 4, y: 8, want: red},
			{what: "translucent area", x: 1, y: 5, want: cream.Mix(blue, 0.5)},
			{what: "beyond it", x: 6.2, y: 5, want: cream},
			{what: "added line", x: 5, y: 2, want: green},
		})
		if markers := extent(img, red); markers.Min.Y >= area.Min.Y || markers.Min.X < area.Min.X {
			t.Errorf("the markers and their key cover %v, and the area %v", markers, area)
		}
	})
	texts := svgTexts(t, figureOf(scene.Panel{Width: 400, Height: 300, Plot: p}))
	requireTexts(t, texts, "New ⟨title⟩", "new label", "points", "added", "100%", "7")
}

func TestPlotOfAHeatMapIsUprightByBothRoutes(t *testing.T) {
	byBothRoutes(t, picture.Plot(corners(), scene.Font{}), func(t *testing.T, img *image.RGBA) {
		area := requireCorners(t, img)
		// The bar is right of the cells, and nearly blue near its foot.
		for x := area.Max.X; x < img.Rect.Max.X; x++ {
			if gap(img.RGBAAt(x, area.Max.Y-area.Dy()/20), color.RGBA(blue.Light)) < 40 {
				return
			}
		}
		t.Errorf("the colour bar beside %v is missing or upside down", area)
	})
}

func TestHeatMapIsCutToAUsersRange(t *testing.T) {
	p := picture.Plot(corners(), scene.Font{})
	p.X.Min = 0.75
	img := look(t, figureOf(scene.Panel{Width: 400, Height: 300, Plot: p}), "png")
	area := image.Rectangle{Min: extent(img, blue).Min, Max: extent(img, red).Max}
	area.Max.X = area.Min.X + area.Dy()
	requireColors(t, img, area, []probe{
		{what: "cut cell", x: 1.8, y: 7, want: blue},
		{what: "whole cell", x: 2.2, y: 7, want: green},
	})
}

func TestUsersOwnPlotIsUprightAndUnchanged(t *testing.T) {
	pixels := image.NewRGBA(image.Rect(0, 0, 1, 2))
	pixels.Set(0, 0, color.RGBA(red.Light))
	pixels.Set(0, 1, color.RGBA(blue.Light))
	p := plot.New()
	p.Title.Text = "⟨σ, λ⟩"
	p.X.Label.Text = "x"
	p.Add(plotter.NewImage(pixels, 0, 0, 1, 1))
	p.X.Min = 1 // drawing puts the ends of an axis in order
	p.X.Max = 0
	inEachFormat(t, figureOf(scene.Panel{Width: 400, Height: 300, Plot: p}), func(t *testing.T, img *image.RGBA) {
		upper := extent(img, red)
		lower := extent(img, blue)
		if upper.Dx() < 300*zoom || lower.Empty() || lower.Min.Y < upper.Max.Y {
			t.Errorf("the upper pixel covers %v and the lower %v", upper, lower)
		}
	})
	if p.X.Min != 1 || p.Title.Text != "⟨σ, λ⟩" || p.BackgroundColor == nil {
		t.Errorf("the plot was changed to %+v", p)
	}
}

// chart stands for a chart of go-echarts.
type chart struct{ scene.Chart }

func TestWhatCannotBeDrawnIsAnError(t *testing.T) {
	negative := plot.New()
	negative.X.Min = -1
	negative.X.Scale = plot.LogScale{}
	for want, panel := range map[string]scene.Panel{
		".html":     {Width: 400, Height: 300, Chart: chart{}},
		"log scale": {Width: 400, Height: 300, Plot: negative},
	} {
		_, _, _, err := picture.Preview(figureOf(panel))
		errs := []error{err}
		for _, write := range []func(scene.Figure) ([]byte, error){picture.PNG, picture.SVG, picture.PDF} {
			_, err = write(figureOf(panel))
			errs = append(errs, err)
		}
		for _, err := range errs {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got the error %v, want one that mentions %q", err, want)
			}
		}
	}
}

func TestPDFIsReproducible(t *testing.T) {
	f := figureOf(corners(), heatPanel(1, 2, []float64{0, 1}), corners(), heatPanel(2, 2, []float64{1, 0, 0, 1}))
	first, err := picture.PDF(f)
	check(t, err)
	if !bytes.Contains(first, []byte("/CreationDate (D:1970")) {
		t.Error("the file has a date of its own")
	}
	for range 5 {
		again, err := picture.PDF(f)
		check(t, err)
		if !bytes.Equal(first, again) {
			t.Fatal("two files of one figure differ")
		}
	}
}
