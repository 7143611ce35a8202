package kml

import (
	"cmp"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/selection"
)

// Search returns a search over the kernels, options and kernel parameters of l. Every
// setting is cross-validated on the same folds, as by [CrossValidate], and the best
// is then fitted to all the rows. M is the type of l's model.
//
//	best := kml.Search(kml.SVM(k)).Kernels(kernels...).Regularizers(0.1, 1, 10).Fit(X, y)
//	best = kml.Search(kml.SVM(k)).LogUniform("C", 0.1, 1000).LogUniform("sigma", 0.1, 10).Random(40).Fit(X, y)
//
// A Searcher is itself a [Learner], so CrossValidate(Search(l)…) is nested cross-validation. The search
// then gets each outer fold's weights. It follows the outer Groups, Forward and Positive unless it has its own.
func Search[T, Y, M any](l interface {
	Learner[T, Y]
	Fit(X []T, y []Y) M
}) Searcher[T, Y, M] {
	validation := selection.NewValidation(learnerOf[T, Y](l))
	return Searcher[T, Y, M]{search: selection.Search{Validation: validation}}
}

// Searcher is made by [Search]. Each option returns a copy.
type Searcher[T, Y, M any] struct{ search selection.Search }

func (s Searcher[T, Y, M]) plan(T, Y) learn.Learner { return s.search.AsLearner().Plan() }

// Name returns a short description, with the learner's name.
func (s Searcher[T, Y, M]) Name() string { return s.search.AsLearner().Name() }

// String returns the search's name.
func (s Searcher[T, Y, M]) String() string { return s.Name() }

// Kernels sets the kernels to try, in place of the learner's own.
func (s Searcher[T, Y, M]) Kernels(kernels ...Kernel[T]) Searcher[T, Y, M] {
	s.search.Kernels, s.search.KernelErr = nil, nil
	for _, k := range kernels {
		s.search.Kernels = append(s.search.Kernels, k.root)
		s.search.KernelErr = cmp.Or(s.search.KernelErr, k.Err())
	}
	return s
}

// Regularizers sets the values to try of the learner's C, ν, λ or noise.
func (s Searcher[T, Y, M]) Regularizers(values ...float64) Searcher[T, Y, M] {
	s.search.Regularizers = cloneVec(values)
	return s
}

// Vary sets the values to try of an option or a kernel parameter. An option has its method's name, such
// as "Epsilon" or "Landmarks", and one that is on or off takes 1 or 0. A parameter has its name in
// [Kernel.Params], such as "sigma". An unknown name is an error that lists the names.
func (s Searcher[T, Y, M]) Vary(name string, values ...float64) Searcher[T, Y, M] {
	s.search = s.search.With(selection.Axis{Name: name, Values: values})
	return s
}

// Uniform is Vary for a Random search, which draws the value evenly from min to max. An option that
// counts something gets whole numbers. Others are rounded to three digits, or more in a narrow range.
func (s Searcher[T, Y, M]) Uniform(name string, min, max float64) Searcher[T, Y, M] {
	s.search = s.search.With(selection.Axis{Name: name, IsRange: true, Min: min, Max: max})
	return s
}

// LogUniform is Uniform in the value's logarithm, which suits widths and regularisers.
func (s Searcher[T, Y, M]) LogUniform(name string, min, max float64) Searcher[T, Y, M] {
	s.search = s.search.With(selection.Axis{Name: name, IsRange: true, Log: true, Min: min, Max: max})
	return s
}

// Random tries n different settings, drawn from the lists and ranges, in place of every combination.
// It tries fewer if there are no more.
func (s Searcher[T, Y, M]) Random(n int) Searcher[T, Y, M] {
	s.search.IsRandom = true
	s.search.Draws = n
	return s
}

// Folds sets the number of folds. The default is 5.
func (s Searcher[T, Y, M]) Folds(n int) Searcher[T, Y, M] {
	s.search.Folding.Count = n
	s.search.Folding.HasCount = true
	return s
}

// Metric sets the score.
func (s Searcher[T, Y, M]) Metric(m Metric) Searcher[T, Y, M] {
	s.search.Metric = selection.Metric(m)
	s.search.OwnMetric = nil
	return s
}

// Seed sets the seed that deals the folds and draws Random settings. The default is 0.
func (s Searcher[T, Y, M]) Seed(seed int64) Searcher[T, Y, M] {
	s.search.Seed = seed
	return s
}

// Groups keeps the rows of each group in one fold. See [CV.Groups].
func (s Searcher[T, Y, M]) Groups(g []int) Searcher[T, Y, M] {
	s.search.Folding.Groups = cloneInts(g)
	s.search.Folding.HasGroups = true
	return s
}

// Forward trains on earlier rows and tests on later ones. See [CV.Forward].
func (s Searcher[T, Y, M]) Forward() Searcher[T, Y, M] {
	s.search.Folding.Forward = true
	return s
}

// Repeats deals the folds n times. See [CV.Repeats].
func (s Searcher[T, Y, M]) Repeats(n int) Searcher[T, Y, M] {
	s.search.Folding.Repeats = n
	s.search.Folding.HasRepeats = true
	return s
}

// Splits gives the folds outright. See [CV.Splits].
func (s Searcher[T, Y, M]) Splits(splits ...Split) Searcher[T, Y, M] {
	s.search.Folding.Splits = splitsOf(splits)
	s.search.Folding.HasSplits = true
	return s
}

// Positive names the positive class. See [CV.Positive].
func (s Searcher[T, Y, M]) Positive(label int) Searcher[T, Y, M] {
	s.search.Positive = Positive(label).core()
	return s
}

// ScoreBy sets a metric of your own, where more is better. See [CV.ScoreBy].
func (s Searcher[T, Y, M]) ScoreBy(name string, score func(h HeldOut[Y]) float64) Searcher[T, Y, M] {
	s.search.OwnMetric = ownMetric(name, false, score)
	return s
}

// LossBy is ScoreBy for a metric where less is better.
func (s Searcher[T, Y, M]) LossBy(name string, loss func(h HeldOut[Y]) float64) Searcher[T, Y, M] {
	s.search.OwnMetric = ownMetric(name, true, loss)
	return s
}

// Fit runs the search. Of settings that tie, the first listed wins. A setting that
// cannot be fitted to the data, such as too large a ν, is marked in the [Grid] and
// passed over; the search fails only if all do, or if a value is out of range.
func (s Searcher[T, Y, M]) Fit(X []T, y []Y) *SearchResult[M] {
	r := &SearchResult[M]{model: newModel[M]()}
	r.grid, r.err = runSearch(s.search, X, y, r.model)
	return r
}

// Refit fits the setting that won a search of s's to other rows. So a search can run on a sample,
// and its winner still learn from all the data.
func (s Searcher[T, Y, M]) Refit(found *SearchResult[M], X []T, y []Y) M {
	model := newModel[M]()
	refit(s.search, found.grid, found.err, X, y, model)
	return model
}

func refit(search selection.Search, grid selection.Grid, searchErr error, X, y, model any) {
	putFitted(model, tryFitted(func() *selection.Model {
		fail.If(searchErr)
		return search.Winner(grid).Fit(sample.Of(X), y)
	}))
}

// runSearch puts the best model, or the error, into a zero model of the learner's type.
func runSearch(search selection.Search, X, y, model any) (grid selection.Grid, err error) {
	best := tryFitted(func() (m *selection.Model) {
		grid, m = search.Fit(sample.Of(X), y)
		return m
	})
	putFitted(model, best)
	return grid, best.err
}

// putFitted puts a model or its error into a zero model of the learner's type.
func putFitted(model any, best fitted) {
	switch model := model.(type) {
	case storable:
		*model.slot().outcome = best.builtIn()
	case interface{ take(f fitted) }:
		model.take(best)
	}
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

// Best returns the winning value of each option and parameter that was varied, by name. That of
// Regularizers is under the option's name, such as "C" or "Lambda". The model has the winning kernel.
func (r *SearchResult[M]) Best() map[string]float64 { return r.Grid().bestSetting() }

// Score returns the best setting's mean score. Having been picked as the best it
// is optimistic: judge the model on rows that the search never saw.
func (r *SearchResult[M]) Score() float64 { return r.Grid().bestScore() }

// Summary gives the best setting and its score.
func (r *SearchResult[M]) Summary() Summary { return r.Grid().bestSummary() }

// String lays the summary out for a terminal, or gives the error.
func (r *SearchResult[M]) String() string { return describe(r.Summary) }
