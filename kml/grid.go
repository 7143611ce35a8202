package kml

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/selection"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// Grid holds the cross-validated scores of a [Search], ready to draw.
type Grid struct {
	_               [0]func()
	Kernels         []string  // the name of each kernel tried
	Regularizer     string    // the regulariser's symbol, such as "C" or "λ"
	Regularizers    []float64 // its values
	Metric          string    // the name of the score
	Mean, StdErr    []Vec     // by kernel, then by regulariser: the mean over folds and its standard error
	BestKernel      int       // the row of the winner
	BestRegularizer int       // its column

	// Failures says, by kernel and then by regulariser, why a setting could not be fitted
	// on some fold. It is "" for the others. A failed setting's Mean and StdErr are NaN.
	Failures [][]string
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
	}
}

// String lays the mean scores out for a terminal.
func (g Grid) String() string {
	s := Summary{Columns: []string{g.Metric}}
	for _, r := range g.Regularizers {
		s.Columns = append(s.Columns, g.Regularizer+" = "+words.Number(r))
	}
	for k, name := range g.Kernels {
		row := []string{name}
		for _, mean := range g.Mean[k] {
			text := strconv.FormatFloat(mean, 'g', 4, 64)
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

// bestSummary gives the best setting and its score.
func (g Grid) bestSummary() Summary {
	s := Summary{Title: "The best of " + words.Count(len(g.Kernels)*len(g.Regularizers), "setting")}
	s.Rows = [][]string{
		{"kernel", g.Kernels[g.BestKernel]},
		{g.Regularizer, words.Number(g.Regularizers[g.BestRegularizer])},
		{"cross-validated " + g.Metric, words.PlusMinus(g.bestScore(), g.StdErr[g.BestKernel][g.BestRegularizer])},
	}
	failures := g.failures()
	if len(failures) > 0 {
		s.Note = words.Count(len(failures), "setting") + " failed; the Grid gives each one's reason. The first: " +
			failures[0]
	}
	return s
}
