package display

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/kml"
)

// These tests read the scenes. The tests of packages picture and chart look at what is drawn of them.

type vec = kml.Vec

func panels(f Figure) []scene.Panel { return slices.Concat(f.render().still().Rows...) }

// pointsOf returns the points of a panel's layers of one kind and name.
func pointsOf(p scene.Panel, kind scene.Kind, name string) (points []geom.Point) {
	for _, l := range p.Layers {
		if l.Kind == kind && l.Name == name {
			points = append(points, slices.Concat(l.Paths...)...)
		}
	}
	return points
}

func near(t *testing.T, what string, got, want vec, tol float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, tol) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestABoundaryLiesMidwayBetweenTwoPoints(t *testing.T) {
	X, y := []vec{{0, 0}, {2, 0}}, []int{0, 1}
	p := panels(Boundary(kml.SVM(kml.Linear()).Fit(X, y), X, y))[0]
	margins, border := pointsOf(p, scene.Outline, "margin"), pointsOf(p, scene.Outline, "")
	near(t, "the margins and the border", vec{margins[0].X, margins[len(margins)-1].X, border[0].X}, vec{0, 2, 1}, 1e-9)
	if rings := pointsOf(p, scene.Points, "support vector"); len(rings) != 2 {
		t.Errorf("the support vectors are %v", rings)
	}
}

func TestAHeatMapKeepsItsValuesAndBothEnds(t *testing.T) {
	p := panels(Matrix(mat.NewDense(3, 1, vec{-1, math.NaN(), 0})).ByClass([]int{2, 1, 0}))[0]
	if values := p.Layers[0].Cells.Values; !floats.Same(values, vec{0, math.NaN(), -1}) {
		t.Errorf("the cells are %v", values)
	}
	near(t, "the scale", vec{p.Colors.Lo, p.Colors.Hi}, vec{-1, 0}, 0)
}

func TestAMatrixNamesItsOwnRowsAndFollowsARange(t *testing.T) {
	moons := datasets.Moons(400, 0.1, 1) // the classes alternate
	K := kml.RBF(1).Gram(moons.X)
	if name := panels(Matrix(K).ByClass(moons.Y))[0].Layers[0].Cells.RowNames[0]; name != "rows 0 and 2 (class 0)" {
		t.Errorf("the first cell is called %q", name)
	}
	p := panels(Matrix(K).XRange(10, 11).YRange(7, 7.5))[0]
	near(t, "the cells", p.Layers[0].Cells.Values, vec{K.At(7, 10), K.At(7, 11)}, 0)
}

func TestHeatMapsShareAScale(t *testing.T) {
	row := Row(Matrix(mat.NewDense(1, 2, vec{0, 1})), Matrix(mat.NewDense(1, 2, vec{3, 9})))
	for _, p := range panels(row.SharedColors()) {
		near(t, "the shared scale", vec{p.Colors.Lo, p.Colors.Hi}, vec{0, 9}, 0)
	}
	scale := panels(row.ColorRange(-1, 3))[0].Colors
	if scale.Lo != -1 || scale.Hi != 3 || scale.At(0) != diverging[2] {
		t.Errorf("a range of both signs has the scale %v", scale)
	}
	cells := panels(Images([]vec{{1, 2, 3, 4}, {5, 6, 7, 8}}, 2))[0].Layers[0].Cells
	if gap := math.NaN(); !floats.Same(cells.Values, vec{1, 2, gap, 5, 6, 3, 4, gap, 7, 8}) {
		t.Errorf("the images' cells are %v", cells.Values)
	}
}

func TestARegressionFillsItsRange(t *testing.T) {
	set := datasets.Sinc(20, 0.1, 1)
	p := panels(Regression(kml.GP(kml.RBF(2)).Fit(set.X, set.Y), set.X, set.Y).XRange(-50, 70))[0]
	for _, kind := range []scene.Kind{scene.Line, scene.Area} {
		box := geom.Empty().Cover(pointsOf(p, kind, "fit")...)
		near(t, "the ends", vec{box.X0, box.X1}, vec{-50, 70}, 1e-9)
	}
}

func TestEveryPeakOfACycleIsReached(t *testing.T) {
	cycle := kml.Periodic(1, 1).Section(vec{0.03})
	peaks := make(vec, 60)
	for _, p := range pointsOf(panels(Functions(-0.5, 59.5, cycle))[0], scene.Line, "") {
		year := min(int(p.X+0.5), 59)
		peaks[year] = max(peaks[year], p.Y)
	}
	near(t, "the peaks", peaks, slices.Repeat(vec{1}, 60), 0.005)
}

func TestBarsStandSideBySideWithTheirErrors(t *testing.T) {
	p := panels(Plot("", "").Bars("a", []string{"x", "y"}, vec{1, 2}).
		Bars("b", []string{"y"}, vec{-3}).ErrorBars(vec{0.5}, vec{1}))[0]
	bar, whisker := pointsOf(p, scene.Bars, "b"), pointsOf(p, scene.ErrorBars, "b")
	near(t, "the bar", vec{(bar[0].X + bar[1].X) / 2, bar[0].Y, bar[1].Y}, vec{1.2, -3, 0}, 1e-9)
	near(t, "its error bar", vec{whisker[0].X, whisker[0].Y, whisker[1].Y}, vec{1.2, -3.5, -2}, 1e-9)
}

func TestTheShareCurveBelongsToItsLegendEntry(t *testing.T) {
	p := panels(Spectrum(kml.GramOf(mat.NewDiagDense(2, vec{3, 1}))))[0]
	curve := pointsOf(p, scene.Line, "cumulative share")
	near(t, "the shares", vec{curve[0].Y, curve[1].Y}, vec{0.75, 1}, 1e-12)
}

func TestTenClassesHaveTenColours(t *testing.T) {
	digits, colors := datasets.Digits().Head(10), map[scene.Color]bool{}
	for _, entry := range panels(Scatter(digits.X, digits.Y))[0].Legend {
		colors[entry.Style.Fill] = true
	}
	if len(colors) != 10 {
		t.Errorf("there are %d colours", len(colors))
	}
}

func TestViewAndColumnsAreFollowed(t *testing.T) {
	lift := Lift([]vec{{0, 0, 0}, {1, 1, 1}}, nil).View(90, -45)
	rows := Row(lift, lift, lift).Columns(1).render().still().Rows
	near(t, "the rows and the angles", vec{float64(len(rows)), rows[2][0].Cube.Yaw, rows[2][0].Cube.Pitch},
		vec{3, math.Pi / 2, -math.Pi / 4}, 1e-12)
}

func TestErrorsAndDescriptions(t *testing.T) {
	X, y, plot := []vec{{0, 0}, {1, 1}}, []int{0, 1}, Plot("", "")
	slider := Slider("n", []int{1, 2, 3}, func(int) Figure { return plot })
	matrix, wdbc := Matrix(kml.Dense(X)), datasets.WDBC()
	search := kml.Search(kml.NuSVM(kml.RBF(5)).Preprocess(kml.Standardize())).Regularizers(0.1, 0.8)
	for words, f := range map[string]Figure{
		"zero value":            {},
		"width σ":               Row(plot, Matrix(kml.RBF(0).Gram(X))),
		"2 points and 1 labels": Scatter(X, []int{1}),
		"two classes":           Boundary(kml.SVM(kml.Linear()).Fit(X, []int{1, 1}), X, nil),
		"same length":           plot.Line("", vec{1}, nil),
		"one Slider":            Row(slider, slider),
		"Slice needs":           Scatter(X, nil).Slice(0, 2),
		"above 0":               plot.LogX().XRange(0, 1),
		"cannot be added":       matrix.HLine("", 1),
		"At n = 2, of 1, 2, 3":  Row(plot, slider),
		"binned":                Scatter(datasets.Moons(3000, 0.1, 1).X, nil),
		"principal components":  Scatter(wdbc.X, nil),
		"Ignored in a 2 × 2 matrix: LogX and Slice": matrix.LogX().Slice(0, 9),
		"showing AUC 1.000":                         Row(ROC(y, vec{0, 1}), Confusion(y, y)).Names("died", "survived"),
		"Failed: ν = 0.8 is too large":              Grid(search.Fit(wdbc.X, wdbc.Y).Grid()),
		"is not a colour":                           plot.Colors("#12"),
		"no marker":                                 plot.Markers("star"),
		"no font":                                   plot.Font("comic", 12),
		"no place":                                  plot.Legend("middle"),
		"ErrorBars needs":                           plot.HLine("", 1).ErrorBars(nil, nil),
		"no panel 2":                                Row(plot, plot).Panel(2),
		"not a int":                                 From(3),
		"An image. Mine.":                           From(image.NewGray(image.Rect(0, 0, 1, 1))).Caption("Mine."),
	} {
		if !strings.Contains(f.String(), words) {
			t.Errorf("got %q, want %q in it", f, words)
		}
	}
	if text := Row(matrix, plot).ByClass(y).String(); strings.Contains(text, "Ignored") {
		t.Errorf("a setting that part of the row follows is reported: %s", text)
	}
	if err := kml.Try(func() { Row(plot, plot).Gonum() }); err == nil || !strings.Contains(err.Error(), "Panel(i)") {
		t.Errorf("Gonum of a row gave %v", err)
	}
}

func TestNotesSayWhatARowCannotDoAndCanBeRemoved(t *testing.T) {
	plot, y := Plot("", ""), []int{0, 1}
	nested := panels(Row(Row(plot.Font("serif", 12), plot.Font("mono", 12)).Columns(1), plot))
	if len(nested[0].Notes) != 1 || len(nested[1].Notes) != 1 || nested[2].Notes != nil {
		t.Errorf("the notes are %q, %q and %q", nested[0].Notes, nested[1].Notes, nested[2].Notes)
	}
	if text := Confusion(y, y).Notes().String(); text != "A confusion matrix." {
		t.Errorf("without notes it is %q", text)
	}
}

func TestAnErrorBarThatLeavesTheAxesHasNoCap(t *testing.T) {
	errors := vec{0.05, 0.05}
	p := panels(Plot("", "").LogY().Points("a", vec{0, 1}, vec{0.04, 0.4}).ErrorBars(errors, errors))[0]
	capped, cut := pointsOf(p, scene.ErrorBars, "a"), pointsOf(p, scene.Outline, "a")
	near(t, "the bars' ends", vec{capped[0].Y, capped[1].Y, cut[0].Y, cut[1].Y}, vec{0.35, 0.45, p.Y.Min, 0.09}, 1e-9)
}

func TestAPNGStatesItsResolution(t *testing.T) {
	file := Plot("", "").render().encode("f.png")
	_, err := png.Decode(bytes.NewReader(file))
	const dots = "\x00\x00\x3b\x0e" // 15,118 a metre are 384 an inch
	if err != nil || !bytes.Contains(file, []byte("pHYs"+dots+dots+"\x01")) {
		t.Errorf("the file gives no resolution, or does not decode: %v", err)
	}
}

func TestEachRingBelongsToTheClassOfItsPoint(t *testing.T) {
	X, y := []vec{{0, 0}, {2, 0}, {5, 0}}, []int{0, 1, 1}
	svm := kml.SVM(kml.Linear()).Fit(X, y)
	owners := map[float64]string{}
	for _, l := range panels(Boundary(svm, X[1:], y[1:]).Names("left", "right"))[0].Layers {
		if l.Name == "support vector" {
			owners[l.Paths[0][0].X] = l.Owner
		}
	}
	if owners[2] != "right" || owners[0] != "" {
		t.Errorf("the rings' owners are %v", owners)
	}
}

func TestALineWithPointsHasBothInItsKey(t *testing.T) {
	x, plot := vec{0, 1}, Plot("", "")
	for _, f := range []Figure{plot.Line("a", x, x).Points("a", x, x), plot.Points("a", x, x).Line("a", x, x)} {
		legend := panels(f)[0].Legend
		if len(legend) != 1 || legend[0].Kind != scene.Points || legend[0].Line == nil {
			t.Errorf("the legend is %v", legend)
		}
	}
}

func TestDashedSaysWhenItIsIgnored(t *testing.T) {
	x, plot := vec{0, 1}, Plot("", "")
	ignored := []Figure{plot.Bars("a", []string{"x", "y"}, x), plot.Points("a", x, x), plot.Band("a", x, x, vec{2, 2})}
	for _, f := range ignored {
		if text := f.Dashed().String(); !strings.Contains(text, "Ignored: Dashed") {
			t.Errorf("got %q", text)
		}
	}
	if text := plot.Line("a", x, x).Dashed().HLine("", 1).String(); strings.Contains(text, "Ignored") {
		t.Errorf("got %q", text)
	}
}
