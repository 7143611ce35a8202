package display

import (
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/kml"
)

func TestTheAreaUnderPrecisionAndRecallIsTheAveragePrecision(t *testing.T) {
	// The rows of class 0 come first and third, so the average precision is (1 + 2/3) / 2.
	f := PrecisionRecall([]int{0, 1, 0, 2}, vec{4, 3, 2, 1}).Positive(0)
	path := pointsOf(panels(f)[0], scene.Line, "AP 0.833")
	area := 0.0
	for i := 1; i < len(path); i++ {
		area += (path[i].X - path[i-1].X) * (path[i].Y + path[i-1].Y) / 2
	}
	near(t, "the area", vec{area}, vec{5. / 6}, 1e-9)
}

func TestALongGridShowsItsBestRows(t *testing.T) {
	g := kml.Grid{Regularizers: vec{0}, BestKernel: 19}
	for r := range 20 {
		g.Kernels = append(g.Kernels, strings.Repeat("k", r+1))
		g.Mean = append(g.Mean, vec{float64(20 - r)})
	}
	near(t, "the cells", panels(Grid(g))[0].Layers[0].Cells.Values, vec{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, 0)
}

func TestAPipesModelHasABoundary(t *testing.T) {
	moons := datasets.Moons(40, 0.1, 1)
	m := kml.Pipe(kml.ImputeMean(), kml.KLR(kml.RBF(1))).Fit(moons.X, moons.Y)
	err := Row(Boundary(m, moons.X, moons.Y), Probability(m, moons.X, moons.Y)).Err()
	if err != nil {
		t.Error(err)
	}
}

func TestAGPWithRowNoiseHasNoBandForNewObservations(t *testing.T) {
	X, values := kml.Scalars(0, 1, 2), vec{1, 0, 1}
	layers := func(gp kml.GPLearner[vec]) int {
		return len(panels(Regression(gp.Fit(X, values), X, values))[0].Layers)
	}
	gp := kml.GP(kml.RBF(1))
	if got, want := layers(gp.RowNoise(vec{1, 2, 3})), layers(gp)-1; got != want {
		t.Errorf("got %d layers, want %d", got, want)
	}
}
