package kml_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/tooling/memo"
	"github.com/kernelbook/kernelbook/kml"
)

// midpoint splits the first feature midway between two classes' means.
type midpoint struct {
	classes    []int
	cut, slope float64
}

func (m midpoint) Decision(X []vec) vec {
	return mapped(X, func(x vec) float64 { return m.slope * (x[0] - m.cut) })
}

func (m midpoint) Predict(X []vec) []int {
	return mapped(m.Decision(X), func(v float64) int {
		if v > 0 {
			return m.classes[1]
		}
		return m.classes[0]
	})
}

func centroids() kml.CustomLearner[vec, int] {
	return kml.NewLearner("centroids", func(X []vec, y []int, _ kml.Fitting) (midpoint, error) {
		firsts := map[int]vec{}
		for i, x := range X {
			firsts[y[i]] = append(firsts[y[i]], x[0])
		}
		classes := slices.Sorted(maps.Keys(firsts))
		a, b := stat.Mean(firsts[classes[0]], nil), stat.Mean(firsts[classes[1]], nil)
		return midpoint{classes: classes, cut: (a + b) / 2, slope: b - a}, nil
	})
}

func TestAnOwnLearnerAndMetricScoreAsAPlainLoop(t *testing.T) {
	X, y := twoClasses(45)
	cv := kml.CrossValidate(centroids()).Folds(3).Positive(3)
	auc := cv.Metric(kml.ByAUC).Run(X, y)
	missed := cv.LossBy("missed rows", func(h kml.HeldOut[int]) (sum float64) {
		for k, i := range h.Rows {
			if h.Truth[k] == 3 && h.Decision[k] < 0 && h.Predictions[k] == 7 {
				sum += float64(i)
			}
		}
		return sum
	}).Run(X, y)
	for f, held := range auc.Folds() {
		trainX, testX := splitAt(X, held)
		trainY, testY := splitAt(y, held)
		m := centroids().Fit(trainX, trainY)
		near(t, "the AUC", auc.Scores()[f:f+1], vec{kml.AUC(testY, m.Decision(testX))}, 1e-15)
		want := 0.0
		for k, label := range m.Predict(testX) {
			if testY[k] == 3 && label == 7 {
				want += float64(held[k])
			}
		}
		near(t, "the loss", missed.Scores()[f:f+1], vec{want}, 0)
	}
}

func TestABuiltInModelCanBeAnOwnOne(t *testing.T) {
	X, y := twoClasses(30)
	klr := kml.KLR(kml.RBF(2)).Tol(1e-10)
	own := kml.NewLearner("mine", func(X []vec, y []int, _ kml.Fitting) (*kml.KLRModel[vec], error) {
		return klr.Fit(X, y), nil
	})
	got, want := kml.CrossValidate(own).Run(X, y), kml.CrossValidate(klr).Run(X, y)
	near(t, "the probabilities", flat(got.Proba()), flat(want.Proba()), 1e-9)
	near(t, "the scores", flat(got.ClassScores()), flat(want.ClassScores()), 1e-9)
}

func TestAnOwnMetricSaysWhichWayIsBetter(t *testing.T) {
	X, targets := numbered(10)
	first := func(h kml.HeldOut[float64]) float64 { return h.Predictions[0] }
	s := kml.Search(new(spy).learner()).Vary("shift", 0, -1, 1)
	most := s.ScoreBy("first", first).Fit(X, targets).Best()
	least := s.LossBy("first", first).Fit(X, targets).Best()
	got := vec{most["shift"], least["shift"]}
	near(t, "the winners", got, vec{1, -1}, 0)
}

func TestAStepNeverLearnsFromHeldOutRows(t *testing.T) {
	X, targets := numbered(20)
	var mu sync.Mutex
	learnt := map[string]int{}
	// The step changes the type of the points, and spoils those that it is given.
	step := kml.NewStep("text", func(X []vec, f kml.Fitting) (func([]vec) []string, error) {
		near(t, "the step's targets", f.Targets, kml.Column(X, 0), 0)
		mu.Lock()
		defer mu.Unlock()
		learnt[fmt.Sprint(rowsOf(X))]++
		X[0][0] = -1
		return func(X []vec) []string {
			texts := mapped(rowsOf(X), func(i int) string { return strings.Repeat("a", i+1) + "b" })
			X[0][0] = -1
			return texts
		}, nil
	})
	lengths := kml.Custom("lengths", func(a, b string) float64 { return float64(len(a) * len(b)) })
	pipe := kml.Pipe(kml.ImputeMean(), kml.Pipe(step, kml.Ridge(lengths)))
	r := kml.Search(pipe).Regularizers(1, 1e-6).Folds(4).Fit(X, targets)
	near(t, "the predictions", r.Model().Predict([]vec{{30}}), vec{30}, 1e-4)

	want := map[string]int{fmt.Sprint(rowsOf(X)): 1} // the last fit
	for _, held := range kml.CrossValidate(kml.Ridge(kml.Linear())).Folds(4).Run(X, targets).Folds() {
		train, _ := splitAt(rowsOf(X), held)
		want[fmt.Sprint(train)]++
	}
	if !maps.Equal(learnt, want) {
		t.Errorf("the step learnt from %v, want %v", learnt, want)
	}
	near(t, "the caller's points", kml.Column(X, 0), targets, 0)
	says(t, kml.Save(filepath.Join(t.TempDir(), "m.kml"), r.Model()), "ImputeMean → text → Ridge", "cannot be saved")
	says(t, kml.Search(pipe).Kernels(kml.Linear()).Fit(X, targets).Err(), "change the type")
}

func TestImputeMeanUsesTheTrainingRowsThatCount(t *testing.T) {
	nan := math.NaN()
	holed := []vec{{1, nan}, {nan, 2}, {5, 6}, {90, 90}}
	filled := []vec{{1, 4}, {3, 2}, {5, 6}, {90, 90}}
	targets := vec{1, 2, 3, 4}
	ridge := kml.Ridge(kml.RBF(3)).Weights(vec{1, 1, 1, 0})
	got := kml.Fit(kml.Pipe(kml.ImputeMean(), ridge), holed, targets).Predict([]vec{{nan, nan}, {nan, 0}})
	near(t, "the predictions", got, ridge.Fit(filled, targets).Predict([]vec{{3, 4}, {3, 0}}), 1e-14)
	empty := []vec{{1, nan}, {2, nan}, {3, nan}, {4, 4}}
	says(t, kml.Pipe(kml.ImputeMean(), ridge).Fit(empty, targets).Err(), "feature 1 is NaN in every training row")
}

type tooFew struct{}

func (tooFew) Predict([]vec) []int { return []int{3} }

func TestFaultsOfOwnPartsAreNamed(t *testing.T) {
	X, y := twoClasses(20)
	own := func(err error) kml.Learner[vec, int] {
		return kml.NewLearner("mine", func([]vec, []int, kml.Fitting) (tooFew, error) { return tooFew{}, err })
	}
	dropping := kml.NewStep("drop", func([]vec, kml.Fitting) (func([]vec) []vec, error) {
		return func(X []vec) []vec { return X[1:] }, nil
	})
	svm := kml.SVM(kml.Linear())
	misspelt := kml.Pipe(kml.ImputeMean(), svm).Option("k", 1).Option("C", 1)
	cause := errors.New("no luck")
	for want, bad := range map[string]kml.CV[vec, int]{
		"mine: no luck (in fold 1":         kml.CrossValidate(own(cause)),
		"Predict returned 1 value for 4":   kml.CrossValidate(own(nil)),
		"drop turned 16 points into 15":    kml.CrossValidate(kml.Pipe(dropping, svm)),
		"NewStep needs a function":         kml.CrossValidate(kml.Pipe(kml.Step[vec, vec]{}, svm)),
		"zero value":                       kml.CrossValidate(kml.CustomLearner[vec, int]{}),
		`no option or parameter "k"`:       kml.CrossValidate(misspelt),
		"give its model a method Proba":    kml.CrossValidate(centroids()).Metric(kml.ByLogLoss),
		"the metric none needs a function": kml.CrossValidate(svm).ScoreBy("none", nil),
		"the metric odd returned NaN": kml.CrossValidate(svm).
			ScoreBy("odd", func(kml.HeldOut[int]) float64 { return math.NaN() }),
	} {
		says(t, bad.Run(X, y).Err(), want)
	}
	if !errors.Is(kml.Fit(own(cause), X, y).Err(), cause) {
		t.Error("the user's error is lost")
	}
}

func TestOnlyWhatHoldsNoFunctionIsCached(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GONB_TMP_DIR", dir)
	defer func(slow time.Duration) { memo.Slow = slow }(memo.Slow)
	memo.Slow = 0
	stored := func() int { return len(kml.Must(filepath.Glob(filepath.Join(dir, "*", "*")))) }
	X, y := twoClasses(20)
	klr := kml.KLR(kml.RBF(1))
	pipe := kml.Pipe(kml.ImputeMean(), klr)
	one := func(kml.HeldOut[int]) float64 { return 1 }
	kml.CrossValidate(centroids()).Run(X, y).Mean()
	kml.CrossValidate(klr).ScoreBy("one", one).Run(X, y).Mean()
	kml.CrossValidate(kml.Search(klr).ScoreBy("one", one)).Run(X, y).Mean()
	kml.CrossValidate(klr).Compare(X, y, pipe).Summary()
	kml.Search(pipe).Fit(X, y).Score()
	equal(t, "the entries", []int{stored()}, []int{0})

	nested := kml.CrossValidate(kml.Search(klr).Vary("sigma", 1, 2))
	fresh, cached := nested.Run(X, y), nested.Run(X, y)
	near(t, "the cached probabilities", flat(cached.Proba()), flat(fresh.Proba()), 0)
	nested.Seed(1).Run(X, y).Mean()
	nested.Positive(3).Run(X, y).Mean()
	kml.CrossValidate(kml.Search(klr).Vary("sigma", 1, 3)).Run(X, y).Mean()
	equal(t, "the entries of different runs", []int{stored()}, []int{4})
}

func TestEveryEvaluationReportsProgressAndStops(t *testing.T) {
	X, y := twoClasses(40)
	type learner = kml.KLRLearner[vec]
	for name, run := range map[string]func(l learner) error{
		"nested":      func(l learner) error { return kml.CrossValidate(kml.Search(l)).Run(X, y).Err() },
		"pipe":        func(l learner) error { return kml.Pipe(kml.ImputeMean(), kml.Search(l)).Fit(X, y).Err() },
		"compare":     func(l learner) error { return kml.CrossValidate(l).Compare(X, y, centroids()).Err() },
		"curve":       func(l learner) error { return kml.CrossValidate(l).LearningCurve(X, y).Err() },
		"importances": func(l learner) error { return kml.CrossValidate(l).Importances(X, y).Err() },
	} {
		var shares vec
		err := run(kml.KLR(kml.RBF(1)).Progress(func(done float64) { shares = append(shares, done) }))
		if err != nil || len(shares) < 3 || !slices.IsSorted(shares) || shares[len(shares)-1] != 1 {
			t.Errorf("%s: got the error %v and the shares %v", name, err, shares)
		}
		ctx, cancel := context.WithCancel(t.Context())
		err = run(kml.KLR(kml.RBF(1)).Context(ctx).Progress(func(float64) { cancel() }))
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: cancelling gave %v", name, err)
		}
		cancel()
	}
}
