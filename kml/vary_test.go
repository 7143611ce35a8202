package kml_test

import (
	"maps"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/kml"
)

func wave(n int) (X []vec, t vec) {
	X = gaussian(n, 2, 3)
	return X, mapped(X, func(x vec) float64 { return math.Sin(2*x[0]) + 0.2*x[1] })
}

// splitAt returns the rows that are not held out, and those that are.
func splitAt[E any](list []E, held []int) (train, test []E) {
	for i, v := range list {
		if slices.Contains(held, i) {
			test = append(test, v)
		} else {
			train = append(train, v)
		}
	}
	return train, test
}

// rmseByLoop cross-validates with plain fits.
func rmseByLoop(l kml.Learner[vec, float64], X []vec, targets vec, folds [][]int) (mean float64) {
	for _, held := range folds {
		trainX, testX := splitAt(X, held)
		trainT, testT := splitAt(targets, held)
		mean += kml.RMSE(testT, kml.Fit(l, trainX, trainT).Predict(testX)) / float64(len(folds))
	}
	return mean
}

func TestEveryAxisOfAGridScoresAsAPlainLoop(t *testing.T) {
	X, targets := wave(36)
	svr := func(σ, ε, c float64) kml.SVRLearner[vec] { return kml.SVR(kml.RBF(σ)).Epsilon(ε).C(c).Tol(1e-9) }
	folds := kml.CrossValidate(svr(1, 1, 1)).Folds(3).Run(X, targets).Folds()
	r := kml.Search(svr(9, 9, 9)).Vary("Epsilon", 0.3, 0.01).Vary("C", 10, 0.1).Vary("sigma", 3, 1).
		Folds(3).Fit(X, targets)
	var want vec
	var settings []vec
	for _, σ := range (vec{3, 1}) {
		for _, ε := range (vec{0.3, 0.01}) {
			for _, c := range (vec{10, 0.1}) {
				want = append(want, rmseByLoop(svr(σ, ε, c), X, targets, folds))
				settings = append(settings, vec{σ, ε, c})
			}
		}
	}
	near(t, "the scores", flat(r.Grid().Mean), want, 1e-6)
	best, winner := r.Best(), settings[floats.MinIdx(want)]
	near(t, "the best setting", vec{best["sigma"], best["Epsilon"], best["C"]}, winner, 0)
	near(t, "its model", r.Model().Predict(X), svr(winner[0], winner[1], winner[2]).Fit(X, targets).Predict(X), 1e-12)
	equal(t, "a row's name", r.Grid().Kernels[1:2], []string{"RBF(3), Epsilon = 0.01"})
}

func TestRandomSearchDrawsFromItsRanges(t *testing.T) {
	X, targets := wave(30)
	ridge := kml.Ridge(kml.RBF(1))
	search := kml.Search(ridge).LogUniform("Lambda", 1e-4, 1).Uniform("Landmarks", 3, 5).Random(60).Folds(2)
	g := search.Fit(X, targets).Grid()
	folds := kml.CrossValidate(ridge).Folds(2).Run(X, targets).Folds()
	var logs vec
	counts := map[float64]int{}
	for r, row := range g.Settings {
		λ, m := row[0]["Lambda"], row[0]["Landmarks"]
		near(t, g.Kernels[r], g.Mean[r], vec{rmseByLoop(ridge.Lambda(λ).Landmarks(int(m)), X, targets, folds)}, 1e-9)
		logs = append(logs, math.Log10(λ))
		counts[m]++
	}
	near(t, "the mean logarithm", vec{stat.Mean(logs, nil)}, vec{-2}, 0.2)
	near(t, "the landmarks", slices.Sorted(maps.Keys(counts)), vec{3, 4, 5}, 0)
	equal(t, "the same seed", search.Fit(X, targets).Grid().Kernels, g.Kernels)
	if slices.Equal(search.Seed(1).Fit(X, targets).Grid().Kernels, g.Kernels) {
		t.Error("another seed drew the same settings")
	}
	few := kml.Search(ridge).Regularizers(1, 2).Random(9).Fit(X, targets).Grid()
	equal(t, "the settings of a short list", []int{len(few.Kernels)}, []int{2})
}

func TestNestedCrossValidationIsASearchInEachFold(t *testing.T) {
	X, targets := wave(36)
	weights := mapped(X, func(x vec) float64 { return 0.1 + x[1]*x[1] })
	search := func(w vec) kml.Searcher[vec, float64, *kml.RidgeModel[vec]] {
		return kml.Search(kml.Ridge(kml.RBF(1)).Weights(w)).Vary("sigma", 0.5, 1, 2).Regularizers(1e-3, 0.1).Folds(3)
	}
	r := kml.CrossValidate(search(weights)).Folds(3).Run(X, targets)
	for f, held := range r.Folds() {
		trainX, testX := splitAt(X, held)
		trainT, testT := splitAt(targets, held)
		trainW, _ := splitAt(weights, held)
		m := search(trainW).Fit(trainX, trainT).Model()
		near(t, "a fold's score", r.Scores()[f:f+1], vec{kml.RMSE(testT, m.Predict(testX))}, 1e-12)
		equal(t, "its choice", r.Chosen()[f:f+1], []string{m.Summary().Title})
	}
	err := kml.Save(filepath.Join(t.TempDir(), "best.kml"), kml.Fit(search(weights), X, targets))
	if err != nil {
		t.Errorf("the model of a search cannot be saved: %v", err)
	}
}

func TestBalancedCanBeVaried(t *testing.T) {
	X, y := twoClasses(45)
	klr := kml.KLR(kml.RBF(2))
	loss := func(l kml.KLRLearner[vec]) float64 {
		return kml.CrossValidate(l).Metric(kml.ByLogLoss).Run(X, y).Mean()
	}
	g := kml.Search(kml.Pipe(kml.ImputeMean(), klr)).Vary("Balanced", 0, 1).Metric(kml.ByLogLoss).Fit(X, y).Grid()
	near(t, "the scores", flat(g.Mean), vec{loss(klr), loss(klr.Balanced())}, 1e-9)
	says(t, kml.Search(kml.KFD(kml.Linear())).Vary("Balanced", 1).Fit(X, y).Err(), "give one of Lambda")
}

func TestSenselessSearchesAreErrors(t *testing.T) {
	X, y := twoClasses(20)
	s := kml.Search(kml.SVM(kml.RBF(1)))
	for want, bad := range map[string]kml.Learner[vec, int]{
		"give one of C, HardMargin, Tol, MaxIterations, CacheSize, Calibrated, Seed, Balanced, sigma": s.Vary("gamma", 1),
		"no values for C":         s.Vary("C"),
		"C is varied twice":       s.Vary("C", 1).Regularizers(2),
		"add Random(n)":           s.Uniform("C", 1, 2),
		"no logarithm":            s.LogUniform("C", 0, 2).Random(3),
		"the lower first":         s.Uniform("C", 2, 1).Random(3),
		"Random is 0":             s.Random(0),
		"whole number":            s.Vary("MaxIterations", 1.5),
		"0 for off":               s.Vary("Calibrated", 2),
		"Tol is -1":               s.Vary("Tol", -1),
		`has no option or`:        s.Kernels(kml.RBF(1), kml.Linear()).Vary("sigma", 1),
		"cannot search another":   kml.Search(s),
		"declare one with Option": kml.Search(centroids()).Vary("k", 1),
		"no kernel to replace":    kml.Search(centroids()).Kernels(kml.Linear()),
	} {
		says(t, kml.Fit(bad, X, y).Err(), want)
		says(t, kml.CrossValidate(bad).Run(X, y).Err(), want)
	}
}
