package display

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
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
// Settings that failed are marked, and their reasons follow as a note. Of a random search,
// or one that Vary has given very many rows, it draws the best rows in order.
func Grid(g kml.Grid) Figure {
	return newFigure(func() func(look) panel {
		values := slices.Concat(g.Mean...)
		if len(values) == 0 || len(g.Mean) != len(g.Kernels) || len(values) != len(g.Kernels)*len(g.Regularizers) {
			failf("the grid has %d scores for %d kernels and %d regularisers; take it from a search's Grid",
				len(values), len(g.Kernels), len(g.Regularizers))
		}
		names := []string{""}
		prefix := ""
		if g.Regularizer != "" {
			names, prefix = nil, g.Regularizer+" = "
			for _, v := range g.Regularizers {
				names = append(names, number(v))
			}
		}
		rows := rowsToDraw(g)
		notes := []string{"The best setting is outlined."}
		notes = slices.Concat(notes, positiveNotes(g.PositiveClass), failureNotes(g))
		if len(rows) < len(g.Kernels) {
			notes = append(notes, fmt.Sprintf("These are the best %d of %d rows.", len(rows), len(g.Kernels)))
		}
		grid := heatMap{rows: namedSide("", seq.Pick(g.Kernels, rows)), cols: namedSide(prefix, names)}
		grid.values = slices.Concat(seq.Pick(g.Mean, rows)...)
		grid.cols.axis.Label = g.Regularizer
		grid.best = &[2]int{slices.Index(rows, g.BestKernel), g.BestRegularizer}
		grid.missing = "failed"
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

// rowsToDraw returns all the rows of a small grid. Otherwise it returns those that come nearest to the
// best score, the nearest first.
func rowsToDraw(g kml.Grid) []int {
	most := 24
	isRandom := g.Regularizer == "" && len(g.Regularizers) == 1 && len(g.Kernels) > 1
	if isRandom {
		most = 12
	}
	hasBest := g.BestKernel >= 0 && g.BestKernel < len(g.Mean) &&
		g.BestRegularizer >= 0 && g.BestRegularizer < len(g.Mean[g.BestKernel])
	hasManyAxes := len(g.Settings) > 0 && len(g.Settings[0]) > 0 && len(g.Settings[0][0]) > 1
	isLong := hasManyAxes && len(g.Kernels) > most
	if !hasBest || !isRandom && !isLong {
		return seq.UpTo(len(g.Kernels))
	}
	best := g.Mean[g.BestKernel][g.BestRegularizer]
	distances := make([]float64, len(g.Mean))
	for r, row := range g.Mean {
		distances[r] = math.Inf(1)
		for _, mean := range row {
			if !math.IsNaN(mean) {
				distances[r] = min(distances[r], math.Abs(mean-best))
			}
		}
	}
	distances[g.BestKernel] = -1 // before any that tie with it
	return seq.Argsort(distances)[:min(most, len(distances))]
}

// positiveNotes says which class a metric took as positive, if that matters.
func positiveNotes(class string) []string {
	if class == "" {
		return nil
	}
	return []string{"Positive class: " + class + "."}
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
