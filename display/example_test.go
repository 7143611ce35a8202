package display_test

import (
	"fmt"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/display"
	"github.com/kernelbook/kernelbook/kml"
)

// Outside a notebook, as here, a figure is shown in words.

func ExampleShow() {
	display.Show(kml.Poly(2, 1), display.Spectrum(kml.Linear().Gram(kml.Scalars(1, 2))))
	// Output:
	// Poly(2, 1)
	// k(x, z) = (⟨x, z⟩ + 1)^2
	// A spectrum, showing cumulative share. 1 of the 2 eigenvalues is 0, apart from rounding, so the log scale cannot show it.
}

func ExampleNewTable() {
	fmt.Println(display.NewTable("σ", "k").Add(0.5, kml.RBF(0.5)))
	// Output:
	//   σ    k
	//   0.5  RBF(0.5)
}

func ExampleMatrix() {
	iris := datasets.Iris()
	display.Matrix(kml.RBF(1.5).Gram(iris.X)).ByClass(iris.Y).Names(iris.Classes...).Show()
	// Output: A 150 × 150 matrix.
}

func ExampleSlider() {
	moons := datasets.Moons(200, 0.15, 1)
	display.Slider("σ", []float64{0.1, 0.3, 1}, func(σ float64) display.Figure {
		return display.Boundary(kml.SVM(kml.RBF(σ)).Fit(moons.X, moons.Y), moons.X, moons.Y)
	}).Show()
	// Output: A decision boundary, showing margin, class 0, class 1, support vector. At σ = 0.3, of 0.1, 0.3, 1.
}

func ExamplePlot() {
	display.Plot("margin", "loss").Curve("hinge", func(m float64) float64 { return max(0, 1-m) }, -2, 2).Show()
	// Output: A plot, showing hinge.
}

func ExamplePlayground() {
	sinc := datasets.Sinc(12, 0.1, 1)
	f := display.Playground(sinc.X, sinc.Y).Set("learner", "GP").Set("σ", 2).Controls("σ", "noise").SidePanels()
	f.Show()
	// Output: A regression, showing bumps, fit, data. A still of a playground, which moves in Lab and in HTML. It shows kml.GP(kml.RBF(2)).Noise(0.1).ScaleTargets().
}
