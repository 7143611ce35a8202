package display

import (
	"math"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

func TestAPlaygroundSaysWhatIsWrong(t *testing.T) {
	X, y := []vec{{0, 0}, {1, 1}}, []int{0, 1}
	many, iris, digits := datasets.Moons(301, 0.1, 1), datasets.Iris(), datasets.Digits().Sample(50, 1).Select(20, 21)
	f := Playground(X, y)
	for words, f := range map[string]Figure{
		"up to 300 points":           Playground(many.X, many.Y),
		"but these have 4":           Playground(iris.X, iris.Y),
		"of one feature":             Playground(X, vec{1, 2}),
		"up to 5 classes":            Playground(digits.X, digits.Y),
		"2 points and 1 labels":      Playground(X, y[:1]),
		"NaN":                        Playground([]vec{{0, math.NaN()}}, y[:1]),
		"target of row 0":            Playground(kml.Scalars(1), vec{math.Inf(1)}),
		`no setting "gamma"`:         f.Set("gamma", 1),
		"give the labels as a []int": Playground(X, vec{0, 1}),
		"targets as a []float64":     Playground(kml.Scalars(1, 2), y),
		"a kernel by name":           f.Set("kernel", kml.RBF(1)),
		"above 0":                    f.Set("σ", 0),
		"a whole number":             f.Set("degree", 2.5),
		`one of ["SVM" "KLR" "KFD"`:  f.Set("learner", "GP"),
		`no control "noise"`:         f.Controls("noise"),
		`no panel "plot"`:            f.SidePanels("plot"),
		"is for a Playground":        Scatter(X, y).Set("C", 1),
		"cannot stand in a Row":      Row(f, f),
		"cannot be added":            f.HLine("", 1),
		"Ignored in a playground":    f.LogX(),
		"two classes":                Playground(X, []int{1, 1}),
		"A decision boundary":        f.Panel(0),
	} {
		if !strings.Contains(f.String(), words) {
			t.Errorf("got %q, want %q in it", f, words)
		}
	}
}

// Even a state that cannot be fitted has a picture, since the reader's next move may mend it.
func TestEveryPlaygroundHasAPicture(t *testing.T) {
	moons, sinc := datasets.Moons(20, 0.4, 1), datasets.Sinc(10, 0.1, 1)
	points, line := Playground(moons.X, moons.Y), Playground(sinc.X, sinc.Y)
	for _, f := range []Figure{
		points, points.Set("hard margin", true), points.Set("learner", "KLR"), points.Set("learner", "KFD"),
		line, line.Set("learner", "GP"),
	} {
		for _, kernel := range []string{"linear", "polynomial", "RBF", "Laplacian", "sigmoid"} {
			f := f.Set("kernel", kernel)
			if !strings.Contains(f.String(), "A still of a playground") || len(panels(f)) != 3 {
				t.Errorf("%s: %s", f.playState().Call(), f)
			}
		}
	}
}

func TestAPlaygroundIsNoLargerThanItsPictureAsAChart(t *testing.T) {
	moons := datasets.Moons(300, 0.2, 1)
	size := func(f Figure) int {
		live, _ := f.render().live()
		return len(kml.Must(live.Output()))
	}
	f := Playground(moons.X, moons.Y)
	if got, most := size(f), size(f.Panel(0)); got > most {
		t.Errorf("its output has %d bytes, and that of its first panel %d", got, most)
	}
}
