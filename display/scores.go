package display

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/kml"
)

// Confusion draws how many rows of each class y were predicted as each class.
func Confusion(y, predicted []int) Figure {
	return newFigure(func() func(look) panel {
		classes, counts := kml.Confusion(y, predicted)
		if len(classes) > mostCells {
			failf("there are %d classes, too many for a confusion matrix", len(classes))
		}
		var values []float64
		for _, n := range slices.Concat(counts...) {
			values = append(values, float64(n))
		}
		note := fmt.Sprintf("Accuracy %.1f%% on %d rows.", 100*kml.Accuracy(y, predicted), len(y))
		blues := scene.Ramp{diverging[2], diverging[1], diverging[0]}
		return func(l look) panel {
			names := classNames(classes, l.names)
			h := &heatMap{rows: namedSide("true: ", names), cols: namedSide("predicted: ", names), values: values}
			h.rows.axis.Label, h.cols.axis.Label = "true", "predicted"
			h.aspect = 1
			h.scale = func(values []float64) scene.Scale { return scene.Scale{Hi: slices.Max(values), Ramp: blues} }
			p := h.panel("a confusion matrix")
			p.notes = []string{note}
			return p
		}
	}).withClasses(true)
}

// Grid draws the scores of a search as a heat map, with the best setting outlined.
// Settings that failed are marked, and their reasons follow as a note.
func Grid(g kml.Grid) Figure {
	return newFigure(func() func(look) panel {
		values := slices.Concat(g.Mean...)
		if len(values) == 0 || len(values) != len(g.Kernels)*len(g.Regularizers) {
			failf("the grid has %d scores for %d kernels and %d regularisers; take it from a search's Grid",
				len(values), len(g.Kernels), len(g.Regularizers))
		}
		var names []string
		for _, v := range g.Regularizers {
			names = append(names, number(v))
		}
		notes := append([]string{"The best setting is outlined."}, failureNotes(g)...)
		grid := heatMap{rows: namedSide("", g.Kernels), cols: namedSide(g.Regularizer+" = ", names), values: values}
		grid.cols.axis.Label = g.Regularizer
		grid.best, grid.missing = &[2]int{g.BestKernel, g.BestRegularizer}, "failed"
		grid.scale = func(values []float64) scene.Scale {
			lo, hi := widen(extent(values))
			return scene.Scale{Lo: lo, Hi: hi, Ramp: viridis}
		}
		return func(look) panel {
			h := grid
			p := h.panel("a grid search")
			p.title, p.notes = "Cross-validated "+g.Metric, notes
			return p
		}
	})
}

// failureNotes gives the first few different reasons why settings failed.
func failureNotes(g kml.Grid) (notes []string) {
	for _, failure := range slices.Concat(g.Failures...) {
		reason, _, _ := strings.Cut(failure, " (in fold ")
		note := "Failed: " + reason + "."
		if reason != "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	const most = 3
	if len(notes) > most {
		notes = append(notes[:most], "The grid's Failures give the other reasons.")
	}
	return notes
}
