package kml_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

// Each of these mixes two features in a way that could give a wrong answer in silence.

func TestAPipeRefusesWeightsThatItsLearnerWouldIgnore(t *testing.T) {
	X, y := line(0, 1, 2, 3), []int{0, 0, 1, 1}
	k, w := kml.RBF(1), vec{1, 2, 3, 4}
	says(t, kml.Pipe(kml.ImputeMean(), kml.KFD(k)).Weights(w).Fit(X, y).Err(), "KFD takes no weights")
	says(t, kml.Pipe(kml.ImputeMean(), kml.GPClassifier(k)).Weights(w).Fit(X, y).Err(), "takes no weights")
	says(t, kml.Pipe(kml.ImputeMean(), kml.GP(k).RowNoise(w)).Weights(w).Fit(X, w).Err(), "GP takes no weights")
}

func TestPredictAtRepeatsTheCountsOfItsRule(t *testing.T) {
	iris := datasets.Iris().Select(0, 1)
	for _, set := range []datasets.Set[vec, int]{iris.Only(1, 2), iris} {
		train, test := set.Split(0.4, 1)
		all := slices.Concat(train.X, test.X)
		held := kml.Split{}
		for i := range test.X {
			held.Test = append(held.Test, train.Len()+i)
		}
		svm := kml.SVM(kml.RBF(1))
		for positive := range set.Classes {
			result := kml.CrossValidate(svm).Splits(held).Positive(positive).Run(all, slices.Concat(train.Y, test.Y))
			rule := result.Thresholds().AtRecall(0.9)
			rule.Value -= 1e-9 // it is one of the scores, which the two fits round differently
			predicted := kml.PredictAt(rule, svm.Fit(train.X, train.Y), test.X)
			class := kml.Positive(positive)
			got := vec{class.Precision(test.Y, predicted), class.Recall(test.Y, predicted)}
			near(t, "precision and recall", got, vec{rule.Precision, rule.Recall}, 1e-12)
		}
	}
	own := kml.Thresholds([]int{0, 1}, vec{0.2, 0.9}).Best(kml.ByF1)
	model := kml.SVM(kml.RBF(1)).Fit(iris.X, iris.Y)
	says(t, kml.Try(func() { kml.PredictAt(own, model, iris.X) }), "scores of your own", "Predict")
}

func TestOuterFoldsFollowTheirSearch(t *testing.T) {
	X, y, _ := patients()
	groups := make([]int, len(X))
	for i := range groups {
		groups[i] = i / 4
	}
	search := kml.Search(kml.SVM(kml.RBF(1))).Regularizers(1, 10)
	want := kml.CrossValidate(search).Groups(groups).Positive(0).Run(X, y)
	got := kml.CrossValidate(search.Groups(groups).Positive(0)).Run(X, y)
	equal(t, "the held-out rows", slices.Concat(got.Folds()...), slices.Concat(want.Folds()...))
	equal(t, "the decisions", got.Decision(), want.Decision())
	says(t, errors.New(kml.CrossValidate(search.Forward()).Run(X, y).String()), "forward in time")
}

// patients returns 60 rows of two classes that alternate, and a target for each.
func patients() (X []vec, y []int, t vec) {
	X = gaussian(60, 2, 1)
	for i, x := range X {
		y = append(y, i%2)
		t = append(t, math.Sin(x[0]))
	}
	return X, y, t
}

func TestAnErrorInAFoldNamesTheCallersRow(t *testing.T) {
	iris := datasets.Iris()
	iris.X[140][0] = -1
	svm := kml.SVM(kml.ChiSquared(1))
	says(t, kml.CrossValidate(svm).Run(iris.X, iris.Y).Err(), "row 140")
	says(t, kml.CrossValidate(kml.Search(svm).Regularizers(1, 2)).Run(iris.X, iris.Y).Err(), "row 140")
	iris.X[140][0] = math.NaN()
	says(t, kml.CrossValidate(svm).Run(iris.X, iris.Y).Err(), "row 140", "ImputeMean")
}

func TestCrossValidationPassesOnWarnings(t *testing.T) {
	X, _, values := patients()
	result := kml.CrossValidate(kml.GP(kml.RBF(1)).Tune().MaxIterations(1)).Run(X, values)
	says(t, errors.New(result.String()), "warning", "fold 1", "fold 5", "MaxIterations")
}

func TestTuningRefusesAConstantAmongSeveralTargets(t *testing.T) {
	targets := []vec{{1, 7}, {2, 7}, {4, 7}}
	says(t, kml.GP(kml.RBF(1)).ScaleTargets().Tune().FitMany(line(0, 1, 2), targets).Err(), "target 1", "leave it out")
}

func TestASearchRefusesKernelsThatVaryWouldMakeEqual(t *testing.T) {
	X, y, _ := patients()
	search := kml.Search(kml.SVM(kml.RBF(1))).Vary("sigma", 2, 3)
	says(t, search.Kernels(kml.RBF(1), kml.RBF(5)).Fit(X, y).Err(), "differ only in", "sigma")
	equal(t, "the rows", search.Kernels(kml.RBF(1), kml.Laplacian(1)).Fit(X, y).Grid().Kernels,
		[]string{"RBF(2)", "RBF(3)", "Laplacian(2)", "Laplacian(3)"})
}

func TestAComparisonTellsNamesakesApart(t *testing.T) {
	X, y, _ := patients()
	svm := kml.SVM(kml.RBF(1))
	c := kml.CrossValidate(svm).Compare(X, y, svm.Balanced(), svm.Preprocess(kml.Standardize()))
	says(t, errors.New(c.String()), "C = 1, balanced", "C = 1, standardised")
}
