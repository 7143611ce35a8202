package play

import (
	"fmt"
	"slices"
	"strings"
)

// Cell returns the notebook cell that fits the state's model and draws it.
func (s State) Cell() string {
	lines := s.classificationCell
	if s.IsRegression() {
		lines = s.regressionCell
	}
	return "%%\n" + strings.Join(lines(), "\n")
}

func (s State) classificationCell() []string {
	var points []string
	for _, p := range s.Points {
		points = append(points, fmt.Sprintf("{%v, %v}", p[0], p[1]))
	}
	return []string{
		"X := []kml.Vec" + list(points, 4),
		"y := []int" + list(s.Y(), 25),
		"k := " + s.kernelCode(),
		"model := " + s.learnerCode("k") + ".Fit(X, y)",
		"K := k.Gram(X)",
		"boundary := display.Boundary(model, X, y)" + s.axesCode(),
		"display.Row(boundary, display.Matrix(K).ByClass(y), display.Spectrum(K))" + s.namesCode() + ".Show()",
		"display.Show(model)",
	}
}

// namesCode returns the call that names the classes that have points.
func (s State) namesCode() string {
	var names []string
	for i, class := range s.Classes {
		if slices.Contains(s.Labels, i) {
			names = append(names, fmt.Sprintf("%q", class.Name))
		}
	}
	return ".Names(" + strings.Join(names, ", ") + ")"
}

func (s State) regressionCell() []string {
	var x, t []float64
	for _, i := range s.Order() {
		x = append(x, s.Points[i][0])
		t = append(t, s.Points[i][1])
	}
	lines := []string{
		"X := kml.Scalars([]float64" + list(x, 8) + "...)",
		"t := []float64" + list(t, 8),
		"k := " + s.kernelCode(),
		"model := " + s.learnerCode("k") + ".Fit(X, t)",
		"K := k.Gram(X)",
		"fit := display.Regression(model, X, t)" + s.axesCode(),
	}
	if s.ShowsBumps() {
		lines = append(lines,
			"for i, α := range model.Coef() {",
			"\tbump := func(x float64) float64 { return model.Bias() + α*k.Eval(X[i], kml.Vec{x}) }",
			fmt.Sprintf("\tfit = fit.Curve(\"bumps\", bump, %v, %v)", s.Axes[0].Min, s.Axes[0].Max),
			"}")
	}
	return append(lines, "display.Row(fit, display.Matrix(K), display.Spectrum(K)).Show()", "display.Show(model)")
}

func (s State) axesCode() string {
	x, y := s.Axes[0], s.Axes[1]
	return fmt.Sprintf(".Axes(%q, %q).XRange(%v, %v).YRange(%v, %v)", x.Label, y.Label, x.Min, x.Max, y.Min, y.Max)
}

// list writes values between braces, so many on a line.
func list[T any](values []T, across int) string {
	var b strings.Builder
	b.WriteString("{\n")
	for line := range slices.Chunk(values, across) {
		separator := "\t"
		for _, value := range line {
			_, _ = fmt.Fprintf(&b, "%s%v,", separator, value) // a Builder cannot fail
			separator = " "
		}
		b.WriteString("\n")
	}
	return b.String() + "}"
}
