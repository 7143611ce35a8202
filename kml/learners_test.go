package kml_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

// setup is what the conformance table varies.
type setup struct {
	k        kml.Kernel[vec]
	ctx      context.Context
	progress func(float64)
	scaler   kml.Scaler[vec]
}

// result is any model, with the numbers that it gives for points.
type result struct {
	model interface {
		Err() error
		MarshalBinary() ([]byte, error)
	}
	numbers func(X []vec) vec
	load    func(path string) (result, error)
}

type configurable[L any] interface {
	Context(context.Context) L
	Progress(func(float64)) L
	Preprocess(kml.Scaler[vec]) L
}

func configure[L configurable[L]](l L, s setup) L {
	return l.Context(s.ctx).Progress(s.progress).Preprocess(s.scaler)
}

func wrap[M interface {
	Err() error
	MarshalBinary() ([]byte, error)
}](m M, numbers func(M, []vec) vec) result {
	return result{m, func(X []vec) vec { return numbers(m, X) }, func(path string) (result, error) {
		loaded, err := kml.Load[M](path)
		return wrap(loaded, numbers), err
	}}
}

func scores[M kml.Classifier[vec]](m M, X []vec) vec { return flat(m.Scores(X)) }

func targets(y []int) vec { return mapped(y, func(c int) float64 { return float64(c) }) }

func twoTargets(y []int) []vec {
	return mapped(y, func(c int) vec { return vec{float64(c), float64(c * c)} })
}

type entry struct {
	name                 string
	classifies, labelled bool
	random               bool // the order of the rows decides its draws
	fit                  func(s setup, X []vec, y []int) result
}

var learners = []entry{
	{"svm", true, true, false, func(s setup, X []vec, y []int) result {
		return wrap(configure(kml.SVM(s.k).Tol(1e-9), s).Fit(X, y), scores)
	}},
	{"svm-calibrated", true, true, true, func(s setup, X []vec, y []int) result {
		return wrap(configure(kml.SVM(s.k).Tol(1e-9).Calibrated(), s).Fit(X, y), func(m *kml.SVMModel[vec], X []vec) vec { return flat(m.Proba(X)) })
	}},
	{"nu-svm", true, true, false, func(s setup, X []vec, y []int) result {
		return wrap(configure(kml.NuSVM(s.k).Tol(1e-9), s).Fit(X, y), scores)
	}},
	{"klr", true, true, false, func(s setup, X []vec, y []int) result { return wrap(configure(kml.KLR(s.k), s).Fit(X, y), scores) }},
	{"klr-landmarks", true, true, true, func(s setup, X []vec, y []int) result {
		return wrap(configure(kml.KLR(s.k).Landmarks(12), s).Fit(X, y), scores)
	}},
	{"kfd", true, true, false, func(s setup, X []vec, y []int) result { return wrap(configure(kml.KFD(s.k), s).Fit(X, y), scores) }},
	{"ridge", false, true, false, func(s setup, X []vec, y []int) result {
		return wrap(configure(kml.Ridge(s.k), s).Fit(X, targets(y)), (*kml.RidgeModel[vec]).Predict)
	}},
	{"ridge-landmarks", false, true, true, func(s setup, X []vec, y []int) result {
		return wrap(configure(kml.Ridge(s.k).Landmarks(12), s).Fit(X, targets(y)), (*kml.RidgeModel[vec]).Predict)
	}},
	{"svr", false, true, false, func(s setup, X []vec, y []int) result {
		return wrap(configure(kml.SVR(s.k).Tol(1e-9), s).Fit(X, targets(y)), (*kml.SVRModel[vec]).Predict)
	}},
	{"gp", false, true, false, func(s setup, X []vec, y []int) result {
		return wrap(configure(kml.GP(s.k).ScaleTargets(), s).Fit(X, targets(y)), func(m *kml.GPModel[vec], X []vec) vec { return append(m.Predict(X), m.Variance(X)...) })
	}},
	{name: "gp-landmarks", labelled: true, random: true, fit: func(s setup, X []vec, y []int) result {
		return wrap(configure(kml.GP(s.k).Landmarks(12), s).Fit(X, targets(y)), (*kml.GPModel[vec]).Variance)
	}},
	{name: "gp-many", labelled: true, fit: func(s setup, X []vec, y []int) result {
		m := configure(kml.GP(s.k).ScaleTargets(), s).FitMany(X, twoTargets(y))
		return wrap(m, func(m *kml.MultiGPModel[vec], X []vec) vec { return flat(m.Variance(X)) })
	}},
	{name: "ridge-many", labelled: true, fit: func(s setup, X []vec, y []int) result {
		m := configure(kml.Ridge(s.k), s).FitMany(X, twoTargets(y))
		return wrap(m, func(m *kml.MultiRidgeModel[vec], X []vec) vec { return flat(m.Predict(X)) })
	}},
	{name: "gp-classifier", classifies: true, labelled: true, fit: func(s setup, X []vec, y []int) result {
		return wrap(configure(kml.GPClassifier(s.k), s).Fit(X, y), scores)
	}},
	{"one-class", false, false, false, func(s setup, X []vec, _ []int) result {
		return wrap(configure(kml.OneClass(s.k).Tol(1e-9), s).Fit(X), (*kml.OneClassModel[vec]).Decision)
	}},
	{"pca", false, false, false, func(s setup, X []vec, _ []int) result {
		return wrap(configure(kml.PCA(s.k), s).Fit(X), func(m *kml.PCAModel[vec], X []vec) vec { return flat(m.Transform(X)) })
	}},
	{"pca-landmarks", false, false, true, func(s setup, X []vec, _ []int) result {
		return wrap(configure(kml.PCA(s.k).Landmarks(12), s).Fit(X), func(m *kml.PCAModel[vec], X []vec) vec { return flat(m.Transform(X)) })
	}},
	{"k-means", false, false, true, func(s setup, X []vec, _ []int) result {
		return wrap(configure(kml.KMeans(s.k).Clusters(3), s).Fit(X), func(m *kml.KMeansModel[vec], X []vec) vec { return targets(m.Predict(X)) })
	}},
	{"spectral", false, false, true, fitSpectral},
	{"cca", false, false, false, fitCCA},
}

func eachLearner(t *testing.T, test func(t *testing.T, e entry, s setup, X []vec, y []int)) {
	for _, e := range learners {
		t.Run(e.name, func(t *testing.T) {
			set := datasets.Blobs(45, 0.6, 1)
			test(t, e, setup{k: kml.RBFGamma(1.0 / 3).Plus(kml.Linear().Scale(0.1))}, set.X, set.Y)
		})
	}
}

var probes = gaussian(5, 2, 9)

func TestLearnersRefuseBadInput(t *testing.T) {
	eachLearner(t, func(t *testing.T, e entry, s setup, X []vec, y []int) {
		with := func(row vec) []vec { return slices.Concat(X[:7], []vec{row}, X[8:]) }
		says(t, e.fit(s, nil, nil).model.Err(), "empty")
		says(t, e.fit(s, with(vec{1}), y).model.Err(), "row 7")
		says(t, e.fit(s, with(vec{1, math.NaN()}), y).model.Err(), "row 7, column 1")
		says(t, e.fit(setup{k: kml.Poly(60, 1)}, with(vec{1e9, 1}), y).model.Err(), "overflowed")
		if e.labelled {
			says(t, e.fit(s, X, y[1:]).model.Err(), "45 points", "but 44 ")
		}
		if e.classifies {
			says(t, e.fit(s, X, make([]int, len(X))).model.Err(), "two classes")
		}
		failed, m := e.fit(s, nil, nil), e.fit(s, X, y)
		says(t, kml.Try(func() { failed.numbers(X) }), "empty")
		says(t, kml.Try(func() { m.numbers([]vec{{1, 2, 3}}) }), "3 features", "2")
		says(t, kml.Try(func() { m.numbers([]vec{{1, 2}, {math.Inf(1), 0}}) }), "row 1")
		equal(t, "no points", m.numbers(nil), nil)
	})
}

func TestLearnersIgnoreOrderAndNames(t *testing.T) {
	eachLearner(t, func(t *testing.T, e entry, s setup, X []vec, y []int) {
		want := e.fit(s, X, y).numbers(probes)
		if e.classifies {
			got := e.fit(s, X, mapped(y, func(c int) int { return 7 - 100*c })).numbers(probes)
			for row := range slices.Chunk(got, 3) {
				slices.Reverse(row)
			}
			near(t, "other labels", got, want, 1e-6)
		}
		slices.Reverse(X)
		if slices.Reverse(y); !e.random {
			near(t, "another order", e.fit(s, X, y).numbers(probes), want, 1e-6)
		}
	})
}

func TestLearnersShareNothing(t *testing.T) {
	eachLearner(t, func(t *testing.T, e entry, s setup, X []vec, y []int) {
		before, labels := flat(X), slices.Clone(y)
		m := e.fit(s, X, y)
		want := m.numbers(probes)
		equal(t, "the points", flat(X), before)
		equal(t, "the labels", y, labels)
		for _, x := range X {
			clear(x)
		}
		clear(y)
		var wg sync.WaitGroup
		for range 4 {
			wg.Go(func() { equal(t, "after overwriting the data", m.numbers(probes), want) })
		}
		wg.Wait()
		if e.name != "gp" {
			equal(t, "one at a time", flat(mapped(probes, func(x vec) vec { return m.numbers([]vec{x}) })), want)
		}
	})
}

func TestLearnersRepeatOnAnyCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	set := datasets.Blobs(700, 0.7, 2)
	eachLearner(t, func(t *testing.T, e entry, s setup, _ []vec, _ []int) {
		runtime.GOMAXPROCS(1)
		want := e.fit(s, set.X, set.Y).numbers(set.X[:300])
		runtime.GOMAXPROCS(5)
		equal(t, "on five cores", e.fit(s, set.X, set.Y).numbers(set.X[:300]), want)
	})
}

func TestLearnersReportAndStop(t *testing.T) {
	eachLearner(t, func(t *testing.T, e entry, s setup, X []vec, y []int) {
		var seen vec
		s.progress = func(done float64) { seen = append(seen, done) }
		if e.fit(s, X, y); len(seen) == 0 || !slices.IsSorted(seen) || seen[len(seen)-1] != 1 {
			t.Errorf("progress went %v", seen)
		}
		ctx, cancel := context.WithCancel(t.Context())
		s.ctx, s.k = ctx, kml.Custom("cancelling", func(x, z vec) float64 { cancel(); return math.Exp(-floats.Distance(x, z, 2)) })
		if err := e.fit(s, X, y).model.Err(); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want a cancellation", err)
		}
	})
}

func TestLearnersKeepTheirScaling(t *testing.T) {
	eachLearner(t, func(t *testing.T, e entry, s setup, X []vec, y []int) {
		scaler := kml.MinMax(-1, 1)
		want := e.fit(s, scaler.Apply(X, X), y).numbers(scaler.Apply(X, probes))
		s.scaler = scaler
		equal(t, "Preprocess", e.fit(s, X, y).numbers(probes), want)
	})
}

func TestADecisionIsPositiveForTheLargerOfTwoLabels(t *testing.T) {
	eachLearner(t, func(t *testing.T, e entry, s setup, X []vec, y []int) {
		if !e.classifies {
			return
		}
		m := e.fit(s, X, mapped(y, func(c int) int { return min(c, 1) })).model
		decisions := m.(interface{ Decision([]vec) vec }).Decision(X)
		equal(t, "the labels", m.(kml.Classifier[vec]).Predict(X), above(decisions, 0))
	})
}
