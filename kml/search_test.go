package kml_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/internal/tooling/memo"
	"github.com/kernelbook/kernelbook/kml"
)

func TestR2IsPooledWhereAFoldHasNone(t *testing.T) {
	set, ridge := datasets.Sinc(30, 0.1, 1), kml.Ridge(kml.RBF(2))
	for _, folds := range []int{30, 20} { // one row in every fold, or in some
		r := kml.CrossValidate(ridge).Folds(folds).Metric(kml.ByR2).Run(set.X, set.Y)
		near(t, "the mean score", vec{r.Mean()}, vec{kml.R2(set.Y, r.Predictions())}, 1e-12)
		says(t, errors.New(r.String()), "pooled R²")
	}
	grid := kml.Search(ridge).Regularizers(100, 0.1).Folds(30).Metric(kml.ByR2).Fit(set.X, set.Y).Grid()
	want := mapped(grid.Regularizers, func(λ float64) float64 {
		return kml.R2(set.Y, ridge.Lambda(λ).LeaveOneOut(set.X, set.Y))
	})
	near(t, "the grid", grid.Mean[0], want, 1e-10)
	equal(t, "the winner", []int{grid.BestRegularizer}, []int{1})
	says(t, kml.CrossValidate(ridge).Metric(kml.ByR2).Run(set.X, make(vec, 30)).Err(), "not defined", "ByRMSE")
}

func TestASearchPassesOverSettingsThatFail(t *testing.T) {
	t.Setenv("GONB_TMP_DIR", t.TempDir())
	defer func(slow time.Duration) { memo.Slow = slow }(memo.Slow)
	memo.Slow = 0
	set := datasets.WDBC()
	search := kml.Search(kml.NuSVM(kml.RBF(5)).Preprocess(kml.Standardize()))
	want := search.Regularizers(.1, .3, .5).Fit(set.X, set.Y)
	for range 2 { // the second time, a notebook remembers it
		found := search.Kernels(kml.Poly(400, 9), kml.RBF(5)).Regularizers(.8, .1, .3, .5).Fit(set.X, set.Y)
		g := found.Grid()
		equal(t, "the other scores", g.Mean[1][1:], want.Grid().Mean[0])
		equal(t, "the model", found.Model().Decision(set.X), want.Model().Decision(set.X))
		equal(t, "the other reasons", g.Failures[1][1:], []string{"", "", ""})
		says(t, errors.New(g.Failures[1][0]), "ν = 0.8 is too large", "fold 1")
		says(t, errors.New(g.Failures[0][1]), "overflowed")
		says(t, errors.New(found.String()), "5 settings failed")
		if !math.IsNaN(g.Mean[1][0]) || strings.Count(g.String(), "failed") != 5 {
			t.Errorf("the failures are not marked:\n%v", g)
		}
	}
	says(t, search.Regularizers(.8, .9).Fit(set.X, set.Y).Err(), "too large", "every other setting")
	says(t, search.Regularizers(.1, 7).Fit(set.X, set.Y).Err(), "ν is 7")
}

func TestACancelledSearchBlamesNoSetting(t *testing.T) {
	set := datasets.Moons(60, 0.1, 1)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	svm := kml.SVM(kml.RBF(1)).Context(ctx).Progress(func(float64) { cancel() })
	err := kml.Search(svm).Regularizers(1, 2, 3).Fit(set.X, set.Y).Err()
	if !errors.Is(err, context.Canceled) || strings.Contains(err.Error(), "every other") {
		t.Errorf("got %v, want a cancellation", err)
	}
}

func TestRefitFitsTheWinnerToOtherRows(t *testing.T) {
	X, targets := [][]float64{}, []float64{}
	for i := range 60 {
		X = append(X, []float64{float64(i*37%60) / 10})
		targets = append(targets, math.Sin(2*X[i][0]))
	}
	search := kml.Search(kml.Ridge(kml.RBF(9))).Vary("sigma", 20, 0.7, 0.01).Regularizers(10, 0.001)
	found := search.Fit(X[:40], targets[:40])
	got := search.Refit(found, X, targets).Predict(X)
	want := kml.Ridge(kml.RBF(0.7)).Lambda(0.001).Fit(X, targets).Predict(X)
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if search.Regularizers(1, 2).Refit(found, X, targets).Err() == nil {
		t.Error("the result of another search was taken")
	}
}
