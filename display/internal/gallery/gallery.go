// Package gallery has a figure of every kind, and the hard cases, for the tests of
// both renderers.
package gallery

import (
	"maps"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/display"
	"github.com/kernelbook/kernelbook/kml"
)

type vec = kml.Vec

// OddNames are names that markup, templates or TeX might take for their own.
var OddNames = []string{"a</script>b", "__f__x", "<b>x</b> {a}", "$y$ {x|y}"}

// Figures returns the figures by name.
func Figures() map[string]display.Figure {
	all := ofMatrices()
	maps.Copy(all, ofClassifiers())
	maps.Copy(all, ofSeries())
	maps.Copy(all, ofEvaluation())
	maps.Copy(all, hardCases())
	return all
}

func ofMatrices() map[string]display.Figure {
	iris, moons, digits := datasets.Iris(), datasets.Moons(40, 0.15, 1), datasets.Digits()
	K := kml.RBF(1.5).Gram(iris.X).Center()
	kernels := []kml.Kernel[vec]{kml.RBF(0.1), kml.RBF(1), kml.RBF(10).Plus(kml.Poly(2, 1).Scale(0.01))}
	search := kml.Search(kml.NuSVM(kernels[0])).Kernels(kernels...).Regularizers(0.2, 0.5, 0.9)
	uneven := iris.Head(130)
	long := []string{"Iris setosa, the bristle-pointed one", "Iris versicolor", "Iris virginica"}
	return map[string]display.Figure{
		"row": display.Row(
			display.Matrix(K).ByClass(iris.Y).Names(iris.Classes...).Title("Centred"),
			display.Spectrum(K)),
		"small": display.Row(
			display.Matrix(kml.Linear().Gram(moons.X[:5])),
			display.Spectrum(kml.Sigmoid(1, 0).Gram(moons.X), kml.RBF(0.5).Gram(moons.X)).Names("sigmoid", "RBF")),
		"scores": display.Row(
			display.Grid(search.Fit(uneven.X, uneven.Y).Grid()),
			display.Confusion(iris.Y, kml.KFD(kml.Linear()).Fit(iris.X, iris.Y).Predict(iris.X)).Names(long...)),
		"images": display.Images(digits.X[:10], 8).Names(digits.Classes...).ColorMap("white", "black").
			Caption("The first ten digits, on one scale."),
	}
}

func ofClassifiers() map[string]display.Figure {
	iris, moons, rings := datasets.Iris(), datasets.Moons(200, 0.15, 1), datasets.Circles(150, 0.08, 1)
	digits := datasets.Digits().Head(300)
	klr := kml.KLR(kml.RBF(0.5)).Fit(moons.X, moons.Y)
	svm := kml.SVM(kml.RBF(1)).Fit(iris.X, iris.Y)
	Φ := kml.PolyMap(2, 2, 0).Transform(rings.X)
	lifted := kml.SVM(kml.Linear()).C(100).Fit(Φ, rings.Y)
	w := lifted.Function().Values([]vec{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})
	boundary := func(σ float64) display.Figure {
		return display.Boundary(kml.SVM(kml.RBF(σ)).C(10).Fit(moons.X, moons.Y), moons.X, moons.Y)
	}
	return map[string]display.Figure{
		"slider": display.Slider("σ", vec{0.1, 0.3, 1}, boundary).Names(moons.Classes...),
		"wide": display.Row(display.Boundary(svm, iris.X, iris.Y), display.Boundary(svm, iris.X, iris.Y).Slice(2, 3)).
			Names(iris.Classes...).Axes(iris.Features...),
		"fields": display.Row(display.Contour(klr.Function().Eval, moons.X), display.Probability(klr, moons.X, moons.Y)),
		"lift":   display.Row(display.Hulls(rings.X, rings.Y), display.Lift(Φ, rings.Y).Plane(w, lifted.Bias())),
		"judging": display.Row(
			display.ROC(moons.Y, kml.Column(moons.X, 0)),
			display.Calibration(moons.Y, kml.Column(klr.Proba(moons.X), 1)),
			display.Projection(kml.KFD(kml.Linear()).Fit(moons.X, moons.Y), moons.X, moons.Y)),
		"digits": display.Projection(kml.KFD(kml.RBF(40)).Fit(digits.X, digits.Y), digits.X, digits.Y).
			Names(digits.Classes...),
	}
}

func ofSeries() map[string]display.Figure {
	crash, k := datasets.Mcycle(), kml.RBF(0.5)
	gp := kml.GP(kml.RBF(4)).Noise(0.2).ScaleTargets().Fit(crash.X, crash.Y)
	onLine, sides := kml.Scalars(-3, -2, -1, 0, 1, 2, 3), []int{0, 0, 1, 1, 1, 0, 0}
	sets, sizes, errors := []string{"Iris", "Wine", "Sonar"}, vec{10, 100, 1000}, vec{0.03, 0.02, 0.05}
	return map[string]display.Figure{
		"regression": display.Regression(gp, crash.X, crash.Y).XRange(-10, 80),
		"terms": display.Terms(
			kml.GP(kml.RBF(30).Plus(kml.Matern(1.5, 5))).Noise(0.2).ScaleTargets().Fit(crash.X, crash.Y), 0, 70),
		"lines": display.Row(
			display.Functions(-3, 3, k.Section(vec{0}), k.Section(vec{1})).Names("f", "g").Arrow("", vec{-2, 0}, vec{-1, 1}),
			display.Bounds([]int{10, 100, 1e5}, vec{0.2, 0.1, 0.05}, []kml.Bound{{Loss: 3}, {Loss: 1}, {Loss: 0.1}}),
			display.Boundary(kml.SVM(kml.Poly(2, 1)).Fit(onLine, sides), onLine, sides)),
		"paper": display.Row(
			display.Plot("", "accuracy").Title("(a) ⟨φ(x), φ(z)⟩").
				Bars("SVM", sets, vec{0.96, 0.98, 0.85}).ErrorBars(errors, errors).
				Bars("KLR", sets, vec{0.95, 0.97, 0.78}).ErrorBars(errors, errors).Legend("bottom"),
			display.Plot("rows m", "‖f − f*‖₂").Title("(b) λ = 10⁻³, √m").LogX().XTicks(sizes, "ten", "100", "10³").
				Line("error", sizes, vec{0.4, 0.2, 0.1}).Points("error", sizes, vec{0.4, 0.2, 0.1}).ErrorBars(errors, errors).
				Annotate("the best", 1000, 0.16).Legend("top right").Markers("diamond"),
		).Colors("teal", "#a03070").Font("serif", 13).Caption("Figure 1. Bars, error bars and an annotation, with α ≤ β."),
	}
}

func hardCases() map[string]display.Figure {
	blobs := datasets.Blobs(120, 0.5, 1, vec{0, 0}, vec{2, 0}, vec{0, 2}, vec{2, 2})
	k := kml.RBF(0.5)
	return map[string]display.Figure{
		"classes": display.Row(
			display.Boundary(kml.SVM(k).Fit(blobs.X, blobs.Y), blobs.X, blobs.Y),
			display.Confusion(blobs.Y, blobs.Y)).Names(OddNames...).Title("<i>$x$</i>"),
		"flat": display.Row(
			display.Matrix(mat.NewDense(2, 2, vec{1, 1, 1, 1})),
			display.Plot("x", "y").Line("", vec{0, 1}, vec{1, 1 + 0x1p-52}),
			display.Plot("", "").Line("gap", vec{0, 1, 2}, vec{1, math.NaN(), 2}),
			display.Matrix(mat.NewDense(1, 3, vec{-1, 0, math.Inf(1)})),
			display.Plot("", "").Points("", vec{-1e308, 1e308}, vec{0, 1e-310}),
			display.Histogram(vec{2, 2}, nil)),
		"large": display.Row(
			display.Matrix(k.Gram(datasets.Moons(1500, 0.1, 1).X)),
			display.Scatter(datasets.Moons(100_000, 0.1, 1).X, nil)),
	}
}
