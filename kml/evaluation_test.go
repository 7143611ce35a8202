package kml_test

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/kml"
)

// The expected values are from scikit-learn 1.9.1: precision_recall_fscore_support and balanced_accuracy_score
// of (y, predicted); average_precision_score, roc_auc_score and precision_recall_curve of (y == 1, score).
func TestClassMetricsAreThoseOfScikitLearn(t *testing.T) {
	y := []int{0, 1, 1, 0, 2, 2, 1, 0, 0, 2, 1, 0}
	predicted := []int{0, 1, 0, 0, 2, 1, 1, 2, 0, 2, 1, 1}
	score := vec{.1, .8, .4, .4, .3, .7, .9, .2, .4, .1, .6, .65}
	r := kml.Report(y, predicted)
	near(t, "the report", slices.Concat(r.Precision, r.Recall), vec{.75, .6, 2. / 3, .6, .75, 2. / 3}, 1e-15)
	equal(t, "its rows", r.Counts, []int{5, 4, 3})
	means := vec{kml.Precision(y, predicted), kml.Recall(y, predicted), kml.BalancedAccuracy(y, predicted)}
	near(t, "the means", means, slices.Repeat(vec{0.6722222222222222}, 3), 1e-15)
	one := kml.Positive(1)
	got := vec{one.Precision(y, predicted), one.Recall(y, predicted), one.AveragePrecision(y, score), one.AUC(y, score)}
	near(t, "class 1", got, vec{.6, .75, .775, .84375}, 1e-15)

	curve := one.Thresholds(y, score)
	near(t, "the precisions", mapped(curve.Points, func(p kml.Threshold) float64 { return p.Precision }),
		vec{1, 1, 2. / 3, .5, .6, .5, 4. / 9, .4, 1. / 3}, 1e-15)
	chosen := []kml.Threshold{
		curve.Best(kml.ByF1), curve.Best(kml.ByBalancedAccuracy), curve.AtRecall(0.7), curve.AtPrecision(0.9),
		curve.Cheapest(1, 10),
	}
	values := mapped(chosen, func(p kml.Threshold) float64 { return p.Value })
	near(t, "the thresholds", values, vec{.8, .8, .6, .8, .4}, 0)
	near(t, "MAE", vec{kml.MAE(vec{1, 2, 3}, vec{2, 2, 0})}, vec{4. / 3}, 1e-15)
}

func TestThePositiveClassCanBeTheSmallerLabel(t *testing.T) {
	const fraud, ok = 0, 1
	never := slices.Repeat([]int{ok}, 10)
	truth := append([]int{fraud}, never[1:]...)
	near(t, "F1", vec{kml.F1(truth, never), kml.Positive(fraud).F1(truth, never)}, vec{18. / 19, 0}, 1e-15)

	// Naming 3 must be the same as calling it 9, which makes it the larger label.
	X, y := twoClasses(60)
	renamed := mapped(y, func(label int) int { return map[int]int{3: 9, 7: 7}[label] })
	cv := kml.CrossValidate(kml.KFD(kml.RBF(3)).Lambda(1))
	for _, m := range []kml.Metric{kml.ByF1, kml.ByPrecision, kml.ByRecall, kml.ByAUC, kml.ByAveragePrecision} {
		named, larger := cv.Metric(m).Positive(3).Run(X, y), cv.Metric(m).Run(X, renamed)
		near(t, m.String(), named.Scores(), larger.Scores(), 1e-12)
		near(t, "the decisions", named.Decision(), larger.Decision(), 1e-9)
		equal(t, "the summaries", slices.Concat(named.Summary().Rows[2], larger.Summary().Rows[2]),
			[]string{"positive class", "3", "positive class", "9, the larger label"})
	}
	r := cv.Positive(3).Run(X, y)
	best := r.Thresholds().Best(kml.ByF1)
	near(t, "the threshold's F1", vec{kml.Positive(3).F1(y, best.Predict(r.Decision()))}, vec{best.F1}, 0)
}

func TestOutOfFoldAnswersAreThoseOfPlainFits(t *testing.T) {
	X, y := twoClasses(30)
	y[29], y[28] = 5, 5 // a class that the second split does not train on
	klr := kml.KLR(kml.RBF(2)).Tol(1e-10)
	held := [][]int{{0, 1, 2}, {27, 28, 29}}
	r := kml.CrossValidate(klr).Splits(kml.Split{Test: held[0]}, kml.Split{Test: held[1]}).Run(X, y)
	first, second := klr.Fit(X[3:], y[3:]), klr.Fit(X[:27], y[:27])
	widened := mapped(second.Proba(X[27:]), func(p vec) vec { return vec{p[0], 0, p[1]} })
	near(t, "the probabilities", flat(r.Proba()), flat(slices.Concat(first.Proba(X[:3]), widened)), 1e-8)
	near(t, "the scores", flat(r.ClassScores()[:3]), flat(first.Scores(X[:3])), 1e-8)
	says(t, kml.Try(func() { r.Decision() }), "name one with Positive")
	uncalibrated := kml.CrossValidate(kml.SVM(kml.RBF(2))).Run(X[:28], y[:28])
	says(t, kml.Try(func() { uncalibrated.Proba() }), "Calibrated")
}

func TestComparisonUsesTheSameFolds(t *testing.T) {
	X, targets := wave(30)
	a, b := kml.Ridge(kml.Linear()), kml.GP(kml.RBF(1))
	c := kml.CrossValidate(a).Seed(2).Compare(X, targets, b)
	ofA, ofB := kml.CrossValidate(a).Seed(2).Run(X, targets), kml.CrossValidate(b).Seed(2).Run(X, targets)
	near(t, "the scores", flat(c.Scores), slices.Concat(ofA.Scores(), ofB.Scores()), 0)
	equal(t, "the winner", []int{c.BestLearner}, []int{1})
	mean, deviation := stat.MeanStdDev(floats.SubTo(make(vec, 5), ofA.Scores(), ofB.Scores()), nil)
	near(t, "the difference", vec{c.Difference[0], c.DifferenceStdErr[0]}, vec{mean, deviation / math.Sqrt(5)}, 1e-14)
	says(t, c.Names("one").Err(), "1 name for 2 learners")
}

func TestALearningCurveTrainsOnSoManyRows(t *testing.T) {
	// On the latest m of the targets 0, 1, 2, …, their mean is wrong by m/4, and by m/2 + 4 on the next 8.
	X, targets := numbered(24)
	cv := kml.CrossValidate(new(spy).learner()).Forward().Folds(2).Metric(kml.ByMAE)
	c := cv.LearningCurve(X, targets, 8, 4)
	equal(t, "the sizes", c.Sizes, []int{4, 8})
	near(t, "the scores", slices.Concat(c.Train, c.HeldOut), vec{1, 2, 6, 8}, 1e-14)
	says(t, cv.LearningCurve(X, targets, 9).Err(), "give from 1 to 8")

	// Two rows are enough only if there is one of each class.
	points, y := twoClasses(60)
	smallest := kml.CrossValidate(kml.SVM(kml.RBF(1))).Repeats(3).LearningCurve(points, y, 2)
	near(t, "the score on two rows", smallest.Train, vec{1}, 0)
}

func TestImportancesOfALinearModel(t *testing.T) {
	// Shuffling a feature of variance 1 and weight w gives the RMSE √2·|w|.
	X := gaussian(1000, 3, 1)
	targets := mapped(X, func(x vec) float64 { return x[0] - 3*x[2] })
	r := kml.CrossValidate(kml.Ridge(kml.Linear()).Lambda(1e-6)).Folds(2).Importances(X, targets)
	near(t, "the importances", r.Mean, vec{math.Sqrt2, 0, 3 * math.Sqrt2}, 0.06)
	equal(t, "the ranking", r.Ranking(), []int{2, 0, 1})

	points, y := twoClasses(90)
	cv := kml.CrossValidate(kml.SVM(kml.RBF(3)))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	serial := cv.Importances(points, y)
	runtime.GOMAXPROCS(4)
	near(t, "on more cores", cv.Importances(points, y).Mean, serial.Mean, 0)
	equal(t, "the feature that differs by class", serial.Ranking()[:1], []int{0})
}
