package kml

import (
	"math"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/selection"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// Grid holds the cross-validated scores of a [Search], ready to draw. It has a column for each
// regulariser, and a row for each kernel. If other options are varied, there is a row for each
// combination of them with a kernel. A Random search has a row for each setting, and one column.
type Grid struct {
	_               [0]func()
	Kernels         []string  // the name of each row: its kernel, and any other options that vary
	Regularizer     string    // the regulariser's symbol, such as "C" or "λ"; "" if the one column has none
	Regularizers    []float64 // its values
	Metric          string    // the name of the score
	Mean, StdErr    []Vec     // by kernel, then by regulariser: the mean over folds and its standard error
	BestKernel      int       // the row of the winner
	BestRegularizer int       // its column

	// Failures says, by kernel and then by regulariser, why a setting could not be fitted
	// on some fold. It is "" for the others. A failed setting's Mean and StdErr are NaN.
	Failures [][]string

	// Settings gives, by row and then by column, the value of each option and parameter that was varied.
	Settings [][]map[string]float64
	// PositiveClass says which class the metric took as positive. It is "" if that does not matter.
	PositiveClass string
}

// gridOf returns a copy that shares nothing with g.
func gridOf(g selection.Grid) Grid {
	g = sample.Of([]selection.Grid{g}).Clone().List.([]selection.Grid)[0]
	return Grid{
		Kernels:         g.Kernels,
		Regularizer:     g.Regularizer,
		Regularizers:    g.Regularizers,
		Metric:          g.Metric,
		Mean:            g.Mean,
		StdErr:          g.StdErr,
		BestKernel:      g.BestKernel,
		BestRegularizer: g.BestRegularizer,
		Failures:        g.Failures,
		Settings:        g.Settings,
		PositiveClass:   g.PositiveClass,
	}
}

// String lays the mean scores out for a terminal.
func (g Grid) String() string {
	s := Summary{Columns: []string{g.Metric}}
	for _, r := range g.Regularizers {
		heading := "mean"
		if g.Regularizer != "" {
			heading = g.Regularizer + " = " + words.Number(r)
		}
		s.Columns = append(s.Columns, heading)
	}
	for k, name := range g.Kernels {
		row := []string{name}
		for _, mean := range g.Mean[k] {
			text := scoreText(mean)
			if math.IsNaN(mean) {
				text = "failed"
			}
			row = append(row, text)
		}
		s.Rows = append(s.Rows, row)
	}
	s.Note = strings.Join(g.failures(), "\n")
	return s.String()
}

// failures lists the reasons of the settings that failed.
func (g Grid) failures() []string {
	return slices.DeleteFunc(slices.Concat(g.Failures...), func(reason string) bool { return reason == "" })
}

func (g Grid) bestScore() float64 { return g.Mean[g.BestKernel][g.BestRegularizer] }

func (g Grid) bestSetting() map[string]float64 { return g.Settings[g.BestKernel][g.BestRegularizer] }

// bestSummary gives the best setting and its score.
func (g Grid) bestSummary() Summary {
	s := Summary{Title: "The best of " + words.Count(len(g.Kernels)*len(g.Regularizers), "setting")}
	row := g.Kernels[g.BestKernel]
	if g.Regularizer == "" || strings.Contains(row, " = ") {
		s.Rows = [][]string{{"setting", row}}
	} else {
		s.Rows = [][]string{{"kernel", row}}
	}
	if g.Regularizer != "" {
		s.Rows = append(s.Rows, []string{g.Regularizer, words.Number(g.Regularizers[g.BestRegularizer])})
	}
	score := estimateText(g.bestScore(), g.StdErr[g.BestKernel][g.BestRegularizer])
	s.Rows = append(s.Rows, []string{"cross-validated " + g.Metric, score})
	s.Rows = append(s.Rows, positiveRow(g.PositiveClass)...)
	failures := g.failures()
	if len(failures) > 0 {
		s.Note = words.Count(len(failures), "setting") + " failed; the Grid gives each one's reason. The first: " +
			failures[0]
	}
	return s
}
