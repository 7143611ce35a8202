package kml

import (
	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/fitcache"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/selection"
)

// Search returns a grid search over kernels and regularisers for l. Every
// setting is cross-validated on the same folds, as by [CrossValidate], and the best
// is then fitted to all the rows. M is the type of l's model.
//
//	best := kml.Search(kml.SVM(k)).Kernels(kernels...).Regularizers(0.1, 1, 10).Fit(X, y)
func Search[T, Y, M any](l interface {
	Learner[T, Y]
	Fit(X []T, y []Y) M
}) Searcher[T, Y, M] {
	validation := selection.Validation{Learner: planOf[T, Y](l), Folds: 5}
	return Searcher[T, Y, M]{search: selection.Search{Validation: validation}}
}

// Searcher is made by [Search]. Each option returns a copy.
type Searcher[T, Y, M any] struct {
	search  selection.Search
	kernels []anyKernel
}

// Kernels sets the kernels to try, in place of the learner's own.
func (s Searcher[T, Y, M]) Kernels(kernels ...Kernel[T]) Searcher[T, Y, M] {
	s.kernels = nil
	for _, k := range kernels {
		s.kernels = append(s.kernels, k.anyKernel)
	}
	return s
}

// Regularizers sets the values to try of the learner's C, ν, λ or noise.
func (s Searcher[T, Y, M]) Regularizers(values ...float64) Searcher[T, Y, M] {
	s.search.Regularizers = cloneVec(values)
	return s
}

// Folds sets the number of folds. The default is 5.
func (s Searcher[T, Y, M]) Folds(n int) Searcher[T, Y, M] {
	s.search.Folds = n
	return s
}

// Metric sets the score.
func (s Searcher[T, Y, M]) Metric(m Metric) Searcher[T, Y, M] {
	s.search.Metric = selection.Metric(m)
	return s
}

// Seed sets the seed that deals the folds. The default is 0.
func (s Searcher[T, Y, M]) Seed(seed int64) Searcher[T, Y, M] {
	s.search.Seed = seed
	return s
}

// Fit runs the search. Of settings that tie, the first listed wins. A setting that
// cannot be fitted to the data, such as too large a ν, is marked in the [Grid] and
// passed over; the search fails only if all do, or if a value is out of range.
func (s Searcher[T, Y, M]) Fit(X []T, y []Y) *SearchResult[M] {
	grid, best := runSearch(s.search, s.kernels, X, y)
	r := &SearchResult[M]{grid: grid, model: newModel[M](), err: best.err}
	*any(r.model).(storable).slot().outcome = best
	return r
}

func runSearch(search selection.Search, kernels []anyKernel, X, y any) (grid selection.Grid, best outcome) {
	best = tryModel(func() *learn.Model {
		for _, k := range kernels {
			search.Kernels = append(search.Kernels, k.core())
		}
		var winner learn.Learner
		grid, winner = search.Run(sample.Of(X), y)
		winner.Watcher.Report = nil // the user's function has been told that the work is done
		return fitcache.Fit(winner, sample.Of(X), y)
	})
	return grid, best
}

// SearchResult is the outcome of a [Search]. Methods that return numbers panic if
// it carries an error.
type SearchResult[M any] struct {
	grid  selection.Grid
	model M
	err   error
}

// Err returns the error that stopped the search.
func (r *SearchResult[M]) Err() error { return r.err }

// Model returns the best setting, fitted to all the rows. It carries the search's error.
func (r *SearchResult[M]) Model() M { return r.model }

// Grid returns the score of every setting.
func (r *SearchResult[M]) Grid() Grid {
	fail.If(r.err)
	return gridOf(r.grid)
}

// Score returns the best setting's mean score. Having been picked as the best it
// is optimistic: judge the model on rows that the search never saw.
func (r *SearchResult[M]) Score() float64 { return r.Grid().bestScore() }

// Summary gives the best setting and its score.
func (r *SearchResult[M]) Summary() Summary { return r.Grid().bestSummary() }

// String lays the summary out for a terminal, or gives the error.
func (r *SearchResult[M]) String() string { return describe(r.Summary) }
