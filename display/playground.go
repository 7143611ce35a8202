package display

import (
	"context"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/kernelbook/kernelbook/display/internal/chart"
	"github.com/kernelbook/kernelbook/display/internal/play"
	"github.com/kernelbook/kernelbook/internal/tooling/playground"
	"github.com/kernelbook/kernelbook/kml"
)

// playgroundSetup is how a playground starts. Figures share it, so it is copied before a change.
type playgroundSetup struct {
	state    play.State
	controls []string // nil for all
	panels   []string
}

// The parts of a playground that are not settings.
var (
	otherControls = []string{"points", "data", "code"}
	sidePanels    = []string{"gram", "spectrum"}
)

// Playground is a figure in which the reader moves the points and the parameters, and sees the model,
// the Gram matrix and its spectrum follow. It runs kml itself in the browser, and so needs no kernel.
//
// With labels ([]int) it classifies points that have two features, in up to five classes. With targets
// ([]float64) it does regression on points that have one. It takes up to 300 points.
// [Figure.Set] changes how it starts, and [Figure.Controls] and [Figure.SidePanels] what it shows.
func Playground[Y int | float64](X []kml.Vec, y []Y) Figure { return newPlayground(X, y) }

func newPlayground(X []kml.Vec, y any) (f Figure) {
	f.step = stepFrom(nil)
	f.err = try(func() {
		f.playground = &playgroundSetup{panels: sidePanels}
		switch y := y.(type) {
		case []int:
			checkPlayable(X, len(y), 2, "labels takes points of two features")
			f.playground.state = play.NewClassification(X, y)
			f.hasClasses = true
		case []float64:
			checkPlayable(X, len(y), 1, "targets takes points of one feature")
			if at := slices.IndexFunc(y, func(t float64) bool { return !finite(t) }); at >= 0 {
				failf("the target of row %d is %v; give finite targets", at, y[at])
			}
			f.playground.state = play.NewRegression(X, y)
		}
		if classes := len(f.playground.state.Classes); classes > play.MostClasses {
			failf("a Playground takes up to %d classes, not %d; keep some with a set's Only, "+
				"or give targets as a []float64", play.MostClasses, classes)
		}
	})
	return f
}

func checkPlayable(X []kml.Vec, answers, width int, form string) {
	if len(X) == 0 || answers != len(X) {
		failf("Playground has %d points and %d labels or targets; give at least one point, and one for each",
			len(X), answers)
	}
	if len(X) > play.MostPoints {
		failf("a Playground takes up to %d points, so that it can follow a drag, but has %d; "+
			"take some with a set's Sample(%[1]d, seed), or draw them all with Boundary or Regression",
			play.MostPoints, len(X))
	}
	_, features := kml.Dense(X).Dims()
	switch features {
	case width:
	case 1:
		failf("a Playground with %s, but these have 1; for a regression, give the targets as a []float64", form)
	case 2:
		failf("a Playground with %s, but these have 2; to classify them, give the labels as a []int", form)
	default:
		failf("a Playground with %s, but these have %d; pick with a set's Select, or project with kml.PCA",
			form, features)
	}
}

// changePlayground applies set to a copy of the figure's setup.
func (f Figure) changePlayground(method string, set func(p *playgroundSetup)) Figure {
	if f.err != nil {
		return f
	}
	f.err = try(func() {
		if f.playground == nil {
			failf("%s is for a Playground, which this figure is not", method)
		}
		setup := *f.playground
		set(&setup)
		f.playground = &setup
	})
	return f
}

// Set gives one of a [Playground]'s settings its starting value.
//
//	"kernel"       "linear", "polynomial", "RBF", "Laplacian" or "sigmoid"
//	"sigma"        of RBF and Laplacian; also written "σ"
//	"degree"       of the polynomial, and its "offset"
//	"beta0"        of the sigmoid, and its "beta1"
//	"learner"      "SVM", "KLR" or "KFD"; in a regression, "Ridge" or "GP"
//	"C"            of the SVM, unless "hard margin" is true
//	"lambda"       of KLR, KFD and Ridge; also written "λ"
//	"noise"        of the GP, as a share of the targets' variance
//	"bumps"        whether a regression draws its terms
//	"section"      whether pointing at a point x draws k(·, x)
func (f Figure) Set(name string, value any) Figure {
	return f.changePlayground("Set", func(p *playgroundSetup) { p.state = must(p.state.Set(name, value)) })
}

// Controls shows only the named controls of a [Playground]: any of the settings of [Figure.Set]; "points",
// to add, remove and relabel; "data", the built-in sets; and "code", the Go cell. The reader can always
// drag and reset. A setting shows only while the chosen kernel or learner has it.
func (f Figure) Controls(names ...string) Figure {
	return f.changePlayground("Controls", func(p *playgroundSetup) {
		p.controls = knownNames("control", names, slices.Concat(p.state.SettingNames(), otherControls))
	})
}

// SidePanels shows only the named panels beside a [Playground]'s plot: "gram", "spectrum", both or neither.
func (f Figure) SidePanels(names ...string) Figure {
	return f.changePlayground("SidePanels", func(p *playgroundSetup) { p.panels = knownNames("panel", names, sidePanels) })
}

// knownNames returns the names as a playground spells them. The list is never nil.
func knownNames(noun string, names, known []string) []string {
	spelt := []string{}
	for _, name := range names {
		if !slices.Contains(known, play.SettingName(name)) {
			failf("this playground has no %s %q; give any of %q", noun, name, known)
		}
		spelt = append(spelt, play.SettingName(name))
	}
	return spelt
}

// playState returns a playground's starting state, with the figure's names and ranges.
func (f Figure) playState() play.State {
	s := f.playground.state
	s.Classes = slices.Clone(s.Classes)
	var labels []int
	for _, class := range s.Classes {
		labels = append(labels, class.Label)
	}
	for i, name := range classNames(labels, f.look.names) {
		s.Classes[i].Name = name
	}
	for i := range s.Axes {
		if i < len(f.look.axes) {
			s.Axes[i].Label = f.look.axes[i]
		}
		if fixed := f.look.ranges[i]; fixed != nil {
			s.Axes[i].Min, s.Axes[i].Max = fixed[0], fixed[1]
		}
	}
	return s
}

// playgroundNotes returns the user's notes, or else says which methods had no effect.
func (f Figure) playgroundNotes() []string {
	const follows = askedAxes | askedXRange | askedYRange | askedColors | askedMarkers
	ignored := (f.look.asked &^ follows).names()
	if f.look.notes != nil || ignored == nil {
		return f.look.notes
	}
	return []string{"Ignored in a playground: " + listed(ignored) + "."}
}

func (f Figure) livePlayground() *chart.Playground {
	live := &chart.Playground{
		State: f.playState(), Controls: f.playground.controls, Panels: f.playground.panels, Notes: f.playgroundNotes(),
		Magnitudes: viridis, Signs: diverging,
	}
	for n := range play.MostClasses {
		live.Markers = append(live.Markers, f.look.styleOf(n).marker(10))
	}
	return live
}

// playgroundScript compiles the script that a saved playground carries, from the source that this
// program was built from.
func playgroundScript() []byte {
	_, thisFile, _, _ := runtime.Caller(0)
	root := filepath.Dir(filepath.Dir(thisFile))
	script, err := playground.Build(context.Background(), "go", root)
	if err != nil {
		failf("a playground's page is compiled as it is saved, which needs Go on the PATH, the source in %s, and a "+
			"program built without -trimpath; a .png needs none of these. %w", root, err)
	}
	return script
}
