package kml

import (
	"slices"
	"strconv"

	"github.com/kernelbook/kernelbook/internal/linalg"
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
			row = append(row, strconv.FormatFloat(mean, 'g', 4, 64))
		}
		s.Rows = append(s.Rows, row)
	}
	return s.String()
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

// Fit runs the search. Of settings that tie, the first listed wins.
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
	remember(s.learner.watch, "Searching", &g, key, func(poll linalg.Poll) {
		held := s.plan(X, y)
		g = Grid{Regularizer: s.learner.method.regularizer, Regularizers: s.regularizers, Metric: s.metric.String()}
		for k, row := range s.run(kernels, s.regularizers, held, X, y, poll) {
			g.Kernels = append(g.Kernels, kernels[k].label)
			g.Mean, g.StdErr = append(g.Mean, make(Vec, len(row))), append(g.StdErr, make(Vec, len(row)))
			for r, trials := range row {
				if _, g.Mean[k][r], g.StdErr[k][r] = meanOf(trials); s.metric.better(g.Mean[k][r], g.Mean[g.BestKernel][g.BestRegularizer]) {
					g.BestKernel, g.BestRegularizer = k, r
				}
			}
		}
	})
	winner := s.learner
	winner.kernel, winner.opt.Regularizer, winner.watch.progress = s.kernels[g.BestKernel], s.regularizers[g.BestRegularizer], nil
	return g, winner.fit(X, y)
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
	return Summary{Title: "The best of " + count(len(g.Kernels)*len(g.Regularizers), "setting"), Rows: [][]string{
		{"kernel", g.Kernels[g.BestKernel]},
		{g.Regularizer, number(g.Regularizers[g.BestRegularizer])},
		{"cross-validated " + g.Metric, plusMinus(r.Score(), g.StdErr[g.BestKernel][g.BestRegularizer])},
	}}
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
