package gallery

import "testing"

// The tests of packages picture and chart draw the figures. They would not notice one that was lost.
func TestNoFigureReplacesAnotherOfTheSameName(t *testing.T) {
	if testing.Short() {
		t.Skip("it fits every model of the gallery twice")
	}
	want := len(ofMatrices()) + len(ofClassifiers()) + len(ofSeries()) + len(ofEvaluation()) + len(hardCases())
	if got := len(Figures()); got != want {
		t.Errorf("the gallery has %d figures, but its groups have %d", got, want)
	}
}
