package selection

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// Search is a search over kernels, options and kernel parameters. What it does not vary stays as the learner has it.
type Search struct {
	Validation
	Kernels      []*kernel.Kernel
	KernelErr    error // of any of the Kernels
	Regularizers []float64
	Axes         []Axis
	IsRandom     bool
	Draws        int
}

// With returns the search with one more axis.
func (s Search) With(a Axis) Search {
	a.Values = slices.Clone(a.Values)
	s.Axes = append(slices.Clip(s.Axes), a)
	return s
}

// Grid holds the scores of a search. Its tables have a column for each regulariser, and a row for each
// combination of all else. A random search has one column.
type Grid struct {
	Measure
	Kernels                     []string // the rows' names
	Regularizer                 string   // its symbol, or "" if the one column stands for no value of it
	Regularizers                []float64
	Settings                    [][]map[string]float64
	Mean, StdErr                [][]float64 // NaN where a setting failed
	Failures                    [][]string  // why it did, or ""
	BestKernel, BestRegularizer int
}

// Run scores every setting, and returns the best as a learner.
func (s Search) Run(X sample.Sample, y any) (Grid, Learner) {
	sp := s.space()
	s.Learner = s.starts()[0].learner
	g := watch(s.Validation, "Searching", X, y, s, func(p *plan, poll linalg.Poll) Grid { return p.grid(sp, poll) })
	s.complete(&g, sp)
	return g, sp.settings[g.BestKernel][g.BestRegularizer].learner
}

// Fit is Run, and then fits the best setting to all the rows.
func (s Search) Fit(X sample.Sample, y any) (Grid, *Model) {
	g, best := s.Run(X, y)
	best.Watcher.Report = nil // the user's function has been told that the work is done
	return g, best.Fit(X, y)
}

// Winner returns the best setting of a grid that this search gave, as a learner.
func (s Search) Winner(g Grid) Learner {
	sp := s.space()
	if !slices.Equal(sp.rowNames, g.Kernels) || len(sp.settings[0]) != len(g.Regularizers) ||
		!maps.Equal(sp.settings[g.BestKernel][g.BestRegularizer].values, g.Settings[g.BestKernel][g.BestRegularizer]) {
		fail.Now("Refit was given the result of another search; give it the result of this one's Fit")
	}
	return sp.settings[g.BestKernel][g.BestRegularizer].learner
}

// complete fills in what the cache cannot hold, because JSON has neither NaN nor infinity.
func (s Search) complete(g *Grid, sp space) {
	for _, column := range sp.settings[0] {
		var r learn.Regularizer
		if !s.IsRandom {
			r = column.learner.regularizer()
		}
		g.Regularizer = r.Symbol
		g.Regularizers = append(g.Regularizers, r.Value)
	}
	g.Settings = make([][]map[string]float64, len(sp.settings))
	for r, row := range sp.settings {
		for c, one := range row {
			g.Settings[r] = append(g.Settings[r], one.values)
			if g.Failures[r][c] != "" {
				g.Mean[r][c] = math.NaN()
				g.StdErr[r][c] = math.NaN()
			}
		}
	}
}

// grid scores each setting and picks the best. It fails if none could be fitted.
func (p *plan) grid(sp space, poll linalg.Poll) Grid {
	trials := p.run(sp.learners(), p.scoreOnly, poll)
	g := Grid{Measure: p.measure(), Kernels: sp.rowNames}
	found := false
	for r, row := range trials {
		g.Mean = append(g.Mean, make([]float64, len(row)))
		g.StdErr = append(g.StdErr, make([]float64, len(row)))
		g.Failures = append(g.Failures, make([]string, len(row)))
		for c, folds := range row {
			err := firstError(folds)
			if err != nil {
				g.Failures[r][c] = strings.TrimPrefix(err.Error(), "kml: ")
				continue
			}
			g.Mean[r][c], g.StdErr[r][c] = p.estimate(scoresOf(folds))
			if !found || p.traits.better(g.Mean[r][c], g.Mean[g.BestKernel][g.BestRegularizer]) {
				g.BestKernel, g.BestRegularizer = r, c
				found = true
			}
		}
	}
	if !found {
		fail.If(fmt.Errorf("%w; every other setting of the search failed too", firstError(trials[0][0])))
	}
	return g
}
