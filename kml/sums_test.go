package kml_test

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/kml"
)

// With every row a landmark, the sums must give the exact models, which go by the Gram matrix.
func TestShardsOfSumsGiveTheExactModels(t *testing.T) {
	X, _, targets, _ := thinRows(180, 6)
	X, Z, targets := X[:150], X[150:], targets[:150]
	floats.AddConst(3, targets)
	k := kml.RBF(1)
	path := filepath.Join(t.TempDir(), "shard.kml")
	throughFile := func(s *kml.SumsModel[kml.Vec]) *kml.SumsModel[kml.Vec] {
		if err := kml.Save(path, s); err != nil {
			t.Fatal(err)
		}
		return kml.Must(kml.Load[*kml.SumsModel[kml.Vec]](path))
	}
	empty := throughFile(kml.NewSums(k, X))
	first := empty.Add(X[:1], targets[:1]).Add(nil, nil).Add(X[1:40], targets[1:40])
	merged := throughFile(empty.Add(X[40:], targets[40:])).Merge(throughFile(first)).Merge(empty)
	var none *kml.SumsModel[kml.Vec]
	merged = none.Merge(merged).Merge(nil)
	if merged.Len() != 150 || first.Len() != 40 {
		t.Errorf("got %d and %d rows", merged.Len(), first.Len())
	}

	agree := func(what string, got, want []float64, tolerance float64) {
		t.Helper()
		if d := floats.Distance(got, want, math.Inf(1)); !(d <= tolerance) {
			t.Errorf("%s differs by %g", what, d)
		}
	}
	agree("one block", merged.Ridge(0.3).Predict(Z), empty.Add(X, targets).Ridge(0.3).Predict(Z), 1e-11)
	const jitter = 1e-5 // the landmarks' diagonal is raised by 1e-8, and there are 150 rows
	agree("Ridge", merged.Ridge(0.3).Predict(Z), kml.Ridge(k).Lambda(0.3).Fit(X, targets).Predict(Z), jitter)
	gp, exact := merged.GP(0.2), kml.GP(k).Noise(0.2).Fit(X, targets)
	agree("the GP's mean", gp.Predict(Z), exact.Predict(Z), jitter)
	agree("its variance", gp.Variance(Z), exact.Variance(Z), jitter)
	agree("its likelihood", []float64{gp.LogLikelihood()}, []float64{exact.LogLikelihood()}, 10*jitter)
	if err := kml.Save(path, gp); err != nil {
		t.Fatal(err)
	}
	agree("the saved GP", kml.Must(kml.Load[*kml.GPModel[kml.Vec]](path)).Variance(Z), gp.Variance(Z), 0)

	for want, err := range map[string]error{
		"different landmarks":    first.Merge(kml.NewSums(k, slices.Concat(X[1:], X[:1]))).Err(),
		"Function().Coef()":      kml.Try(func() { kml.Must(kml.Load[*kml.GPModel[kml.Vec]](path)).Coef() }),
		"of every block alike":   first.GP(1e-30).Err(),
		"different kernels, RBF": first.Merge(kml.NewSums(kml.RBF(1+1e-9), X)).Err(),
		"150 and 149 landmarks":  first.Merge(kml.NewSums(k, X[1:])).Err(),
		"no rows":                empty.Ridge(1).Err(),
		"one for each point":     empty.Add(X, targets[1:]).Add(X, targets).GP(1).Err(),
		"features":               empty.Add([]kml.Vec{{1}}, []float64{1}).Err(),
		"λ":                      first.Ridge(0).Err(),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}
