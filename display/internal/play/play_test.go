package play

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

// set changes settings, given as names and values in turn.
func set(s State, settings ...any) State {
	for pair := range slices.Chunk(settings, 2) {
		s = kml.Must(s.Set(pair[0].(string), pair[1]))
	}
	return s
}

// pointsOn returns the corners of an answer's shapes of one role, in the data's coordinates.
func pointsOn(s State, role string) (points []kml.Vec) {
	for _, shape := range s.Answer().Drawing.Shapes {
		if shape.Role != role {
			continue
		}
		for _, corner := range strings.FieldsFunc(shape.Path, func(r rune) bool { return r == 'M' || r == 'L' }) {
			var x, y float64
			kml.Must(fmt.Sscan(corner, &x, &y))
			points = append(points, kml.Vec{s.Axes[0].valueAt(x), s.Axes[1].valueAt(y)})
		}
	}
	return points
}

func TestTwoPointsGiveTheirBisector(t *testing.T) {
	// The first point is no support vector, so the tips show whether α is counted by rows.
	s := NewClassification([]kml.Vec{{-1, 1}, {0, 0}, {2, 0}}, []int{3, 3, 7})
	s = set(s, "kernel", "linear", "hard margin", true)
	for role, want := range map[string][]float64{"boundary": {1}, "margin": {0, 2}} {
		var places []float64
		for _, p := range pointsOn(s, role) {
			places = append(places, math.Round(100*p[0])/100)
		}
		slices.Sort(places)
		if !slices.Equal(slices.Compact(places), want) {
			t.Errorf("the %s lies at x₁ = %v, want %v", role, places, want)
		}
	}
	a := s.Answer()
	got := fmt.Sprintf("%v %q %q %s", a.Drawing.Support, a.Drawing.Facts, a.Drawing.Tips, a.Matrix.Verdict)
	want := `[1 2] ["2 support vectors" "margin 1" "3 of 3 points right"] ` +
		`["f(x) + b = −2, α = 0" "f(x) + b = −1, α = 0.5" "f(x) + b = 1, α = 0.5"] PSD, with rank 2 of 3`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestTheBumpsSumToTheFit(t *testing.T) {
	data := datasets.Mcycle() // it repeats inputs, and is far from unit size
	for _, learner := range []string{"Ridge", "GP"} {
		s := set(NewRegression(data.X, data.Y), "learner", learner)
		model := s.Fit().(Regressor)
		sum := slices.Repeat([]float64{model.Bias()}, curveSamples)
		for _, bump := range s.Bumps(model) {
			floats.Add(sum, bump)
			floats.AddConst(-model.Bias(), sum)
		}
		if !floats.EqualApprox(sum, model.Predict(s.Line()), 1e-8) {
			t.Errorf("the bumps of %s do not sum to its fit", learner)
		}
	}
}

func TestTheBandOfOnePointHasItsClosedForm(t *testing.T) {
	// The targets ±1 have mean 0 and variance 1, and the points are too far apart to matter to each other.
	s := NewRegression(kml.Scalars(0, 100), []float64{1, -1})
	s = set(s, "learner", "GP", "sigma", 5, "noise", 0.25)
	s.Axes = [2]Axis{{Min: -10, Max: 10}, {Min: -4, Max: 4}}
	points := pointsOn(s, "band")
	for _, p := range points {
		k := math.Exp(-p[0] * p[0] / 50)
		deviation := (p[1] - k/1.25) / 2
		extra := deviation*deviation - (1 - k*k/1.25)
		if math.Abs(extra) > 0.01 && math.Abs(extra-0.25) > 0.01 {
			t.Fatalf("the band passes through %v", p)
		}
	}
	if len(points) < 20 {
		t.Errorf("the bands have only %d corners", len(points))
	}
}

// Whatever the reader does, the page gets a drawing or a message.
func TestEveryStateHasAnAnswer(t *testing.T) {
	moons, iris := datasets.Moons(20, 0.3, 1), datasets.Iris().Sample(30, 1).Select(0, 2)
	empty := NewClassification(moons.X, moons.Y)
	empty.Points, empty.Labels = nil, nil
	for _, s := range []State{
		empty,
		NewClassification(moons.X, moons.Y),
		NewClassification(iris.X, iris.Y),
		NewClassification([]kml.Vec{{1, 1}}, []int{1}),
		NewClassification([]kml.Vec{{0, 0}, {0, 0}}, []int{0, 1}),
		NewClassification([]kml.Vec{{1e150, 0}, {0, 1e150}}, []int{0, 1}),
		NewRegression(kml.Scalars(2), []float64{5}),
		NewRegression(kml.Scalars(1, 1, 3), []float64{0, 0, 0}),
		NewRegression(datasets.Mcycle().X, datasets.Mcycle().Y),
	} {
		for _, k := range kernels {
			for _, l := range s.learners() {
				s := set(s, "kernel", k.name, "learner", l.name)
				var a Answer
				reply, err := Reply(kml.Must(json.Marshal(request{State: s})))
				if err != nil || json.Unmarshal(reply, &a) != nil || (a.Problem == "") == (a.Drawing.Shapes == nil) {
					t.Errorf("%s on %d points: %v, %.200s", s.Call(), len(s.Points), err, reply)
				}
				if len(s.Points) > 0 {
					kml.Must(Reply(kml.Must(json.Marshal(request{State: s, Section: new(0)}))))
				}
			}
		}
	}
}

// A notebook keeps the state that it was stored with, and gets the script of a later release.
func TestAStoredStateStillOpens(t *testing.T) {
	const stored = `{"state": {"points": [[0, 0], [2, 0]], "labels": [0, 1],
		"classes": [{"label": -1, "name": "a"}, {"label": 1, "name": "b"}],
		"axes": [{"label": "x", "min": -1, "max": 3}, {"label": "y", "min": -1, "max": 2}],
		"settings": {"kernel": "polynomial", "degree": 1, "offset": 0, "learner": "SVM", "C": 7, "hard margin": false}}}`
	reply := string(kml.Must(Reply([]byte(stored))))
	for _, want := range []string{"kml.SVM(kml.Poly(1, 0)).C(7)", `"margin 1"`, `Axes(\"x\", \"y\").XRange(-1, 3)`} {
		if !strings.Contains(reply, want) {
			t.Errorf("%s is not in %s", want, reply)
		}
	}
}

func TestSigmaCanFollowEitherAxis(t *testing.T) {
	s := NewClassification([]kml.Vec{{25, 40e3}, {65, 80e3}}, []int{0, 1})
	if σ, _ := s.control("sigma"); σ.Min > 1 || σ.Max < 80e3 {
		t.Errorf("σ runs from %v to %v", σ.Min, σ.Max)
	}
}

func TestTheSectionCanBeTurnedOff(t *testing.T) {
	s := NewRegression(kml.Scalars(0, 1), []float64{0, 1})
	on, _ := s.Section(0)
	off, _ := set(s, "section", false).Section(0)
	if on == nil || off != nil {
		t.Errorf("it has %d shapes when on, and %d when off", len(on), len(off))
	}
}
