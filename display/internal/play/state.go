// Package play is the part of a playground that computes. Given a [State], it fits the model with
// kml and returns what to draw. The folder wasm compiles it for the browser, the folder web holds
// the page that shows its answers, and internal/tooling/playground joins the two into one script.
package play

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/kml"
)

// The limits of a playground.
const (
	MostPoints  = 300
	MostClasses = 5
)

// State is all that decides what a playground shows. Notebooks store it, and a later release must
// read it, so its JSON names and the names of its settings never change.
type State struct {
	// Points are (x₁, x₂) in a classification, and (x, t) in a regression.
	Points  [][2]float64 `json:"points"`
	Labels  []int        `json:"labels"`  // of each point, as an index into Classes
	Classes []Class      `json:"classes"` // by ascending label; none in a regression
	Axes    [2]Axis      `json:"axes"`

	// Settings holds the value of each [Control] by its name. One that is missing has its default.
	Settings map[string]any `json:"settings"`
}

// Class is a label with its name.
type Class struct {
	Label int    `json:"label"`
	Name  string `json:"name"`
}

// Axis is one direction of the plot.
type Axis struct {
	Label string  `json:"label"`
	Min   float64 `json:"min"`
	Max   float64 `json:"max"`
}

func (a Axis) length() float64 { return a.Max - a.Min }

// aspect is the plot's width over its height.
const aspect = 4.0 / 3

// NewClassification returns the starting state for points of the plane and their labels.
// If there is only one class, it adds an empty one for the reader to fill.
func NewClassification(X []kml.Vec, y []int) State {
	labels := seq.Distinct(y)
	if len(labels) == 1 && labels[0] == 0 {
		labels = []int{0, 1}
	} else if len(labels) == 1 {
		labels = []int{min(0, labels[0]), max(0, labels[0])}
	}
	var s State
	for _, label := range labels {
		s.Classes = append(s.Classes, Class{Label: label, Name: "class " + strconv.Itoa(label)})
	}
	for i, x := range X {
		s.Points = append(s.Points, [2]float64{x[0], x[1]})
		s.Labels = append(s.Labels, slices.Index(labels, y[i]))
	}
	s.Axes = withEqualUnits(axisOver("x₁", kml.Column(X, 0), 0.15), axisOver("x₂", kml.Column(X, 1), 0.15))
	s.Settings = map[string]any{"sigma": firstSigma(X)}
	return s
}

// NewRegression returns the starting state for points of the line and their targets.
func NewRegression(X []kml.Vec, t []float64) State {
	var s State
	for i, x := range X {
		s.Points = append(s.Points, [2]float64{x[0], t[i]})
	}
	s.Axes = [2]Axis{axisOver("x", kml.Column(X, 0), 0.1), axisOver("t", t, 0.4)}
	s.Settings = map[string]any{"sigma": firstSigma(X)}
	return s
}

// firstSigma returns a width at which the RBF kernel follows the shape of the points.
func firstSigma(X []kml.Vec) float64 { return significant(kml.MedianHeuristic(X)/3, 2) }

// axisOver covers the values, with the given share of their range to spare at each end.
func axisOver(label string, values []float64, spare float64) Axis {
	lo, hi := slices.Min(values), slices.Max(values)
	margin := spare * (hi - lo)
	if margin <= 1e-12*math.Abs(lo) {
		margin = max(1, math.Abs(lo)/10)
	}
	return Axis{Label: label, Min: lo - margin, Max: hi + margin}.rounded()
}

// rounded moves the ends, by less than a pixel, to numbers that are short to write.
func (a Axis) rounded() Axis {
	decimals := 2 - int(math.Floor(math.Log10(a.length()/3)))
	round := func(v float64) float64 {
		if decimals < 0 {
			return math.Round(v/math.Pow10(-decimals)) * math.Pow10(-decimals)
		}
		return math.Round(v*math.Pow10(decimals)) / math.Pow10(decimals)
	}
	return Axis{Label: a.Label, Min: round(a.Min), Max: round(a.Max)}
}

// withEqualUnits lengthens one axis so that circles look round, unless that would leave the
// points in a thin strip.
func withEqualUnits(x, y Axis) [2]Axis {
	stretch := aspect * y.length() / x.length()
	if stretch < 0.25 || stretch > 4 {
		return [2]Axis{x, y}
	}
	grow := func(a Axis, factor float64) Axis {
		more := (max(factor, 1) - 1) * a.length() / 2
		return Axis{Label: a.Label, Min: a.Min - more, Max: a.Max + more}.rounded()
	}
	return [2]Axis{grow(x, stretch), grow(y, 1/stretch)}
}

// HasEqualUnits reports whether a circle looks round on the plot of a classification.
func (s State) HasEqualUnits() bool {
	return !s.IsRegression() && math.Abs(s.Axes[0].length()/s.Axes[1].length()-aspect) < 0.02
}

// significant rounds v to so many significant digits.
func significant(v float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64) // it was just formatted
	return rounded
}

// IsRegression reports whether the points have targets, and not labels.
func (s State) IsRegression() bool { return len(s.Classes) == 0 }

// X returns the points as kml takes them.
func (s State) X() []kml.Vec {
	width := 2
	if s.IsRegression() {
		width = 1
	}
	X := make([]kml.Vec, len(s.Points))
	for i, p := range s.Points {
		X[i] = p[:width]
	}
	return X
}

// Y returns the labels of a classification.
func (s State) Y() []int {
	y := make([]int, len(s.Labels))
	for i, class := range s.Labels {
		y[i] = s.Classes[class].Label
	}
	return y
}

// ClassNames returns the names of the classes that have points.
func (s State) ClassNames() (names []string) {
	for _, class := range seq.Distinct(s.Labels) {
		names = append(names, s.Classes[class].Name)
	}
	return names
}

// T returns the targets of a regression.
func (s State) T() []float64 {
	t := make([]float64, len(s.Points))
	for i, p := range s.Points {
		t[i] = p[1]
	}
	return t
}

// with returns the state with one setting changed.
func (s State) with(name string, value any) State {
	settings := map[string]any{}
	maps.Copy(settings, s.Settings)
	settings[name] = value
	s.Settings = settings
	return s
}
