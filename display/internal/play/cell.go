package play

import (
	"fmt"
	"strconv"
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
		"X := []kml.Vec" + list(points),
		"y := []int" + list(s.Y()),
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
	for _, name := range s.ClassNames() {
		names = append(names, strconv.Quote(name))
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
		"X := kml.Scalars([]float64" + list(x) + "...)",
		"t := []float64" + list(t),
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

// list writes values between braces, on lines of at most 90 columns.
func list[T any](values []T) string {
	var lines []string
	for _, value := range values {
		item := fmt.Sprintf("%v,", value)
		last := len(lines) - 1
		if last >= 0 && len(lines[last])+1+len(item) <= 90 {
			lines[last] += " " + item
		} else {
			lines = append(lines, item)
		}
	}
	return "{\n\t" + strings.Join(lines, "\n\t") + "\n}"
}
