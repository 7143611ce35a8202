package kml

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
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

// String lays the mean scores out for a terminal.
func (g Grid) String() string {
	s := Summary{Columns: []string{g.Metric}}
	for _, r := range g.Regularizers {
		s.Columns = append(s.Columns, g.Regularizer+" = "+number(r))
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

// Search returns a grid search over kernels and regularisers for l. Every
// setting is cross-validated on the same folds, as by [CrossValidate], and the best
// is then fitted to all the rows. M is the type of l's model.
//
//	best := kml.Search(kml.SVM(k)).Kernels(kernels...).Regularizers(0.1, 1, 10).Fit(X, y)
func Search[T, Y, M any](l interface {
	Learner[T, Y]
	Fit(X []T, y []Y) M
}) Searcher[T, Y, M] {
	return Searcher[T, Y, M]{search{validation: validation{learner: planOf[T, Y](l), folds: 5}}}
}

// Searcher is made by [Search]. Each option returns a copy.
type Searcher[T, Y, M any] struct{ s search }

type search struct {
	validation
	kernels      []kernel
	regularizers []float64
}

// Kernels sets the kernels to try, in place of the learner's own.
func (s Searcher[T, Y, M]) Kernels(kernels ...Kernel[T]) Searcher[T, Y, M] {
	s.s.kernels = nil
	for _, k := range kernels {
		s.s.kernels = append(s.s.kernels, k.kernel)
	}
	return s
}

// Regularizers sets the values to try of the learner's C, ν, λ or noise.
func (s Searcher[T, Y, M]) Regularizers(values ...float64) Searcher[T, Y, M] {
	s.s.regularizers = slices.Clone(values)
	return s
}

// Folds sets the number of folds. The default is 5.
func (s Searcher[T, Y, M]) Folds(n int) Searcher[T, Y, M] {
	s.s.folds = n
	return s
}

// Metric sets the score.
func (s Searcher[T, Y, M]) Metric(m Metric) Searcher[T, Y, M] {
	s.s.metric = m
	return s
}

// Seed sets the seed that deals the folds. The default is 0.
func (s Searcher[T, Y, M]) Seed(seed int64) Searcher[T, Y, M] {
	s.s.seed = seed
	return s
}

// Fit runs the search. Of settings that tie, the first listed wins. A setting that
// cannot be fitted to the data, such as too large a ν, is marked in the [Grid] and
// passed over; the search fails only if all do, or if a value is out of range.
func (s Searcher[T, Y, M]) Fit(X []T, y []Y) *SearchResult[M] {
	r := &SearchResult[M]{}
	var best outcome
	r.err = Try(func() { r.grid, best = s.s.fit(sample{X}, y) })
	if r.err != nil {
		best.err = r.err
	}
	r.err = best.err
	r.model = newModel[M]()
	any(r.model).(storable).set(best)
	return r
}

func (s search) fit(X sample, y any) (g Grid, best outcome) {
	if len(s.kernels) == 0 {
		s.kernels = []kernel{s.learner.kernel}
	}
	if len(s.regularizers) == 0 {
		s.regularizers = []float64{s.learner.opt.Regularizer}
	} else {
		s.learner.opt.Hard = false
	}
	s.learner.kernel = s.kernels[0]
	s.learner.check()
	key, kernels := []any{s.learner, s.regularizers, s.folds, s.metric, s.seed, X, y}, []*expr{}
	for _, k := range s.kernels {
		kernels, key = append(kernels, k.expr()), append(key, k.expr())
	}
	for _, value := range s.regularizers {
		r := s.learner
		r.opt.Regularizer = value
		r.checkRegularizer()
	}
	remember(s.learner.watch, "Searching", &g, key, func(poll linalg.Poll) {
		held := s.plan(X, y)
		g = s.grid(kernels, s.run(kernels, s.regularizers, held, X, y, poll))
	})
	for k, row := range g.Failures { // only now, because a remembered grid is JSON, which has no NaN
		for r, reason := range row {
			if reason != "" {
				g.Mean[k][r], g.StdErr[k][r] = math.NaN(), math.NaN()
			}
		}
	}
	winner := s.learner
	winner.kernel, winner.opt.Regularizer, winner.watch.progress = s.kernels[g.BestKernel], s.regularizers[g.BestRegularizer], nil
	return g, winner.fit(X, y)
}

// grid scores each setting and picks the best. It fails if none could be fitted.
func (s search) grid(kernels []*expr, trials [][][]trial) Grid {
	g := Grid{Regularizer: s.learner.method.regularizer, Regularizers: s.regularizers, Metric: s.metricName()}
	found := false
	for k, row := range trials {
		g.Kernels = append(g.Kernels, kernels[k].label)
		g.Mean = append(g.Mean, make(Vec, len(row)))
		g.StdErr = append(g.StdErr, make(Vec, len(row)))
		g.Failures = append(g.Failures, make([]string, len(row)))
		for r, folds := range row {
			if err := firstError(folds); err != nil {
				g.Failures[k][r] = strings.TrimPrefix(err.Error(), "kml: ")
				continue
			}
			_, g.Mean[k][r], g.StdErr[k][r] = meanOf(folds)
			if !found || s.metric.better(g.Mean[k][r], g.Mean[g.BestKernel][g.BestRegularizer]) {
				g.BestKernel, g.BestRegularizer, found = k, r, true
			}
		}
	}
	if !found {
		raise(fmt.Errorf("%w; every other setting of the search failed too", firstError(trials[0][0])))
	}
	return g
}

// SearchResult is the outcome of a [Search]. Methods that return numbers panic if
// it carries an error.
type SearchResult[M any] struct {
	grid  Grid
	model M
	err   error
}

// Err returns the error that stopped the search.
func (r *SearchResult[M]) Err() error { return r.err }

// Model returns the best setting, fitted to all the rows. It carries the search's error.
func (r *SearchResult[M]) Model() M { return r.model }

// Grid returns the score of every setting.
func (r *SearchResult[M]) Grid() Grid {
	raise(r.err)
	return sample{[]Grid{r.grid}}.clone().list.([]Grid)[0]
}

// Score returns the best setting's mean score. Having been picked as the best it
// is optimistic: judge the model on rows that the search never saw.
func (r *SearchResult[M]) Score() float64 {
	return r.Grid().Mean[r.grid.BestKernel][r.grid.BestRegularizer]
}

// Summary gives the best setting and its score.
func (r *SearchResult[M]) Summary() Summary {
	g := r.Grid()
	s := Summary{Title: "The best of " + count(len(g.Kernels)*len(g.Regularizers), "setting"), Rows: [][]string{
		{"kernel", g.Kernels[g.BestKernel]},
		{g.Regularizer, number(g.Regularizers[g.BestRegularizer])},
		{"cross-validated " + g.Metric, plusMinus(r.Score(), g.StdErr[g.BestKernel][g.BestRegularizer])},
	}}
	if failures := g.failures(); len(failures) > 0 {
		s.Note = count(len(failures), "setting") + " failed; the Grid gives each one's reason. The first: " + failures[0]
	}
	return s
}

// String lays the summary out for a terminal, or gives the error.
func (r *SearchResult[M]) String() string { return describe(r.Summary) }

// Family returns f of each value, such as Family(kml.RBF, 0.1, 1, 10) for a
// search over widths.
func Family[T, P any](f func(P) Kernel[T], values ...P) []Kernel[T] {
	kernels := make([]Kernel[T], len(values))
	for i, v := range values {
		kernels[i] = f(v)
	}
	return kernels
}
