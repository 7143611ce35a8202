package selection

import (
	"fmt"
	"math"
	"strings"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/fitcache"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// Search is a grid search over kernels and regularisers. Where a list is empty, the learner's own is used.
type Search struct {
	Validation
	Kernels      []*kernel.Kernel
	Regularizers []float64
}

// Grid holds the scores of a search. Its tables are by kernel, then by regulariser.
type Grid struct {
	Kernels                     []string
	Regularizer                 string // its symbol
	Regularizers                []float64
	Metric                      string
	Mean, StdErr                [][]float64 // NaN where a setting failed
	Failures                    [][]string  // why it did, or ""
	BestKernel, BestRegularizer int
}

// Run scores every setting, and returns the best as a learner.
func (s Search) Run(X sample.Sample, y any) (g Grid, best learn.Learner) {
	if len(s.Kernels) > 0 {
		s.Learner.Kernel = s.Kernels[0]
		s.Learner.KernelErr = nil
	}
	s.Learner.RequireValid()
	if len(s.Kernels) == 0 {
		s.Kernels = []*kernel.Kernel{s.Learner.Kernel}
	}
	methods := s.methods()
	s.Learner.Watcher.Run("Searching", func(poll linalg.Poll) {
		g = fitcache.Plain([]any{"search", s, X, y}, func() Grid {
			p := s.plan(X, y)
			return p.grid(s.Kernels, p.run(s.Kernels, methods, poll))
		})
	})

	// These are filled in only now, because the cache holds JSON, which has neither NaN nor infinity.
	for _, m := range methods {
		r := regularizerOf(m)
		g.Regularizer = r.Symbol
		g.Regularizers = append(g.Regularizers, r.Value)
	}
	for k, row := range g.Failures {
		for r, reason := range row {
			if reason != "" {
				g.Mean[k][r] = math.NaN()
				g.StdErr[k][r] = math.NaN()
			}
		}
	}
	best = s.Learner
	best.Kernel = s.Kernels[g.BestKernel]
	best.Method = methods[g.BestRegularizer]
	return g, best
}

// methods returns the learner's method with each regulariser, and checks them.
func (s Search) methods() []learn.Method {
	var methods []learn.Method
	for _, value := range s.Regularizers {
		method, ok := s.Learner.Method.(learn.Regularized)
		if !ok {
			fail.Now("%s has no regulariser to vary; leave Regularizers out", s.Learner.Name())
		}
		methods = append(methods, method.WithRegularizer(value))
	}
	if methods == nil {
		methods = []learn.Method{s.Learner.Method}
	}
	for _, m := range methods {
		m.Check()
	}
	return methods
}

// grid scores each setting and picks the best. It fails if none could be fitted.
func (p *plan) grid(kernels []*kernel.Kernel, trials [][][]trial) Grid {
	g := Grid{Metric: p.metricName()}
	found := false
	for k, row := range trials {
		g.Kernels = append(g.Kernels, kernels[k].Name())
		g.Mean = append(g.Mean, make([]float64, len(row)))
		g.StdErr = append(g.StdErr, make([]float64, len(row)))
		g.Failures = append(g.Failures, make([]string, len(row)))
		for r, folds := range row {
			err := firstError(folds)
			if err != nil {
				g.Failures[k][r] = strings.TrimPrefix(err.Error(), "kml: ")
				continue
			}
			_, g.Mean[k][r], g.StdErr[k][r] = scoresOf(folds)
			if !found || p.Metric.better(g.Mean[k][r], g.Mean[g.BestKernel][g.BestRegularizer]) {
				g.BestKernel, g.BestRegularizer = k, r
				found = true
			}
		}
	}
	if !found {
		fail.If(fmt.Errorf("%w; every other setting of the search failed too", firstError(trials[0][0])))
	}
	return g
}
