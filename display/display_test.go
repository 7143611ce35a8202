package display_test

import (
	"cmp"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/display"
	"github.com/kernelbook/kernelbook/kml"
)

type vec = kml.Vec

var odd = []string{"a</script>b", "__f__x", "<b>x</b>", "$y$"}

// gallery has one figure of each kind, and the hard cases.
func gallery() map[string]display.Figure {
	iris, moons, rings, crash, blobs := datasets.Iris(), datasets.Moons(200, 0.15, 1), datasets.Circles(150, 0.08, 1), datasets.Mcycle(), datasets.Blobs(120, 0.5, 1, vec{0, 0}, vec{2, 0}, vec{0, 2}, vec{2, 2})
	k, φ := kml.RBF(0.5), kml.PolyMap(2, 2, 0)
	K, klr := kml.RBF(1.5).Gram(iris.X).Center(), kml.KLR(k).Fit(moons.X, moons.Y)
	lifted := kml.SVM(kml.Linear()).C(100).Fit(φ.Transform(rings.X), rings.Y)
	w := lifted.Function().Values([]vec{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})
	svm, onLine := kml.SVM(kml.RBF(1)).Fit(iris.X, iris.Y), kml.Scalars(-3, -2, -1, 0, 1, 2, 3)
	sides := []int{0, 0, 1, 1, 1, 0, 0}
	return map[string]display.Figure{
		"row": display.Row(display.Matrix(K).ByClass(iris.Y).Names(iris.Classes...).Title("Centred"), display.Spectrum(K)),
		"slider": display.Slider("σ", vec{0.1, 0.3, 1}, func(σ float64) display.Figure {
			return display.Boundary(kml.SVM(kml.RBF(σ)).C(10).Fit(moons.X, moons.Y), moons.X, moons.Y).Names(moons.Classes...)
		}),
		"small":      display.Row(display.Matrix(kml.Linear().Gram(moons.X[:5])), display.Spectrum(kml.Sigmoid(1, 0).Gram(moons.X[:40]), k.Gram(moons.X[:40])).Names("sigmoid", "RBF")),
		"classes":    display.Row(display.Boundary(kml.SVM(k).Fit(blobs.X, blobs.Y), blobs.X, blobs.Y), display.Confusion(blobs.Y, blobs.Y)).Names(odd...).Title("<i>$x$</i>"),
		"wide":       display.Row(display.Boundary(svm, iris.X, iris.Y), display.Boundary(svm, iris.X, iris.Y).Slice(2, 3)).Names(iris.Classes...).Axes(iris.Features...),
		"fields":     display.Row(display.Contour(klr.Function().Eval, moons.X), display.Probability(klr, moons.X, moons.Y)),
		"lift":       display.Row(display.Hulls(rings.X, rings.Y), display.Lift(φ.Transform(rings.X), rings.Y).Plane(w, lifted.Bias())),
		"judging":    display.Row(display.ROC(moons.Y, kml.Column(moons.X, 0)), display.Calibration(moons.Y, kml.Column(klr.Proba(moons.X), 1)), display.Projection(kml.KFD(kml.Linear()).Fit(moons.X, moons.Y), moons.X, moons.Y)),
		"regression": display.Row(display.Regression(kml.GP(kml.RBF(4)).Noise(0.2).ScaleTargets().Fit(crash.X, crash.Y), crash.X, crash.Y), display.Grid(kml.Search(kml.SVM(k)).Kernels(kml.Family(kml.RBF, 0.1, 1, 10)...).Regularizers(0.1, 1, 10).Fit(iris.X, iris.Y).Grid())),
		"lines": display.Row(display.Functions(-3, 3, k.Section(vec{0}), k.Section(vec{1})).Names("f", "g").Arrow("", vec{-2, 0}, vec{-1, 1}),
			display.Bounds([]int{10, 100, 1e5}, vec{0.2, 0.1, 0.05}, []kml.Bound{{Loss: 3}, {Loss: 1}, {Loss: 0.1}}), display.Boundary(kml.SVM(kml.Poly(2, 1)).Fit(onLine, sides), onLine, sides)),
		"flat": display.Row(display.Matrix(mat.NewDense(2, 2, vec{1, 1, 1, 1})), display.Plot("x", "y").Line("", vec{0, 1}, vec{1, 1 + 0x1p-52}), display.Plot("", "").Line("gap", vec{0, 1, 2}, vec{1, math.NaN(), 3}),
			display.Matrix(mat.NewDense(1, 3, vec{-1, 0, math.Inf(1)})), display.Plot("", "").Points("", vec{-1e308, 1e308}, vec{0, 1e-310}), display.Histogram(vec{2, 2}, nil)),
		"large": display.Row(display.Matrix(k.Gram(datasets.Moons(1500, 0.1, 1).X)), display.Scatter(datasets.Moons(50000, 0.1, 1).X, nil)),
	}
}

func TestEveryFigureIsSavedInEveryFormat(t *testing.T) {
	dir := cmp.Or(os.Getenv("KERNELBOOK_PICTURES"), t.TempDir())
	for name, f := range gallery() {
		for format, start := range map[string]string{"png": "\x89PNG", "svg": "<?xml", "pdf": "%PDF", "html": "<!doctype"} {
			if testing.Short() && format != "html" && name != "small" {
				continue
			}
			path := filepath.Join(dir, name+"."+format)
			if err := f.Save(path); err != nil {
				t.Fatal(name, err)
			}
			data := string(kml.Must(os.ReadFile(path)))
			if !strings.HasPrefix(data, start) || format == "html" && (len(data) > 1e6 || strings.Count(data, "</script>") != 1 || strings.Contains(data, "<b>")) {
				t.Errorf("%s has %d bytes, starts with %.9q, or holds a name as markup", path, len(data), data)
			}
		}
	}
}

// chartOf returns the series of a figure's live chart.
func chartOf(t *testing.T, f display.Figure) (series []struct {
	Name   string
	Points vec
	Items  []struct{ Paths []vec }
	Raster *struct {
		Lo, Hi float64
		Values []any
	}
}) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "f.html")
	if err := f.Save(path); err != nil {
		t.Fatal(err)
	}
	_, text, _ := strings.Cut(string(kml.Must(os.ReadFile(path))), `"series":`)
	if err := json.NewDecoder(strings.NewReader(text)).Decode(&series); err != nil {
		t.Fatal(err)
	}
	return series
}

func TestAHeatMapKeepsItsValuesAndBothEnds(t *testing.T) {
	r := chartOf(t, display.Matrix(mat.NewDense(3, 1, vec{-1, math.NaN(), 0})).ByClass([]int{2, 1, 0}))[0].Raster
	if r.Lo != -1 || r.Hi != 0 || !reflect.DeepEqual(r.Values, []any{0.0, "NaN", -1.0}) {
		t.Errorf("got %+v", r)
	}
}

func TestABoundaryLiesMidwayBetweenTwoPoints(t *testing.T) {
	X, y := []vec{{0, 0}, {2, 0}}, []int{0, 1}
	at := map[string]vec{}
	for _, s := range chartOf(t, display.Boundary(kml.SVM(kml.Linear()).Fit(X, y), X, y)) {
		if s.Name == "1: margin" {
			at["margins"] = vec{s.Items[0].Paths[0][0], s.Items[1].Paths[0][0]}
		} else if s.Name != "" {
			at[s.Name] = s.Points
		} else if len(s.Items) == 4 { // the grid, two regions and their border
			at["border"] = s.Items[3].Paths[0][:1]
		}
	}
	left, right := at["1: class 0"][0], at["1: class 1"][0]
	if got, want := slices.Concat(at["margins"], at["border"]), (vec{left, right, (left + right) / 2}); !floats.EqualApprox(got, want, 0.004) || len(at["1: support vector"]) != 4 {
		t.Errorf("margins and border at %v, want %v", got, want)
	}
}

func TestErrorsAndDescriptions(t *testing.T) {
	X, plot := []vec{{0, 0}, {1, 1}}, display.Plot("", "")
	slider := display.Slider("n", []int{1, 2, 3}, func(int) display.Figure { return plot })
	for words, f := range map[string]display.Figure{
		"zero value": {}, "width σ": display.Row(plot, display.Matrix(kml.RBF(0).Gram(X))), "2 points and 1 labels": display.Scatter(X, []int{1}),
		"two classes": display.Boundary(kml.SVM(kml.Linear()).Fit(X, []int{1, 1}), X, nil), "same length": plot.Line("", vec{1}, nil),
		"one Slider": display.Row(slider, slider), "Slice needs": display.Scatter(X, nil).Slice(0, 2), "above 0": plot.LogX().XRange(0, 1),
		"cannot be added": display.Matrix(kml.Dense(X)).HLine("", 1), "At n = 2, of 1, 2, 3": display.Row(plot, slider),
		"binned": gallery()["large"], "principal components": gallery()["wide"],
	} {
		if !strings.Contains(f.String(), words) {
			t.Errorf("got %q, want %q in it", f, words)
		}
	}
}

func TestAGridMarksTheSettingsThatFailed(t *testing.T) {
	wdbc := datasets.WDBC()
	search := kml.Search(kml.NuSVM(kml.RBF(5)).Preprocess(kml.Standardize())).Regularizers(0.1, 0.5, 0.8)
	f := display.Grid(search.Fit(wdbc.X, wdbc.Y).Grid())
	if !strings.Contains(f.String(), "Failed: ν = 0.8 is too large") {
		t.Errorf("the description gives no reason: %s", f)
	}
	path := filepath.Join(cmp.Or(os.Getenv("KERNELBOOK_PICTURES"), t.TempDir()), "failed.html")
	if err := f.Save(path); err != nil {
		t.Fatal(err)
	}
	if cells := strings.Count(string(kml.Must(os.ReadFile(path))), `"failed"`); cells != 1 {
		t.Errorf("%d cells say that they failed, want 1", cells)
	}
}
