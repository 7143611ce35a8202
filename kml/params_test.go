package kml_test

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

func paramNames(params []kml.Param) []string {
	return mapped(params, func(p kml.Param) string { return p.Name })
}

func paramValues(params []kml.Param) vec {
	return mapped(params, func(p kml.Param) float64 { return p.Value })
}

func TestParamsAreNamedFromLeftToRight(t *testing.T) {
	seasonal := kml.RBF(100).Times(kml.Periodic(1, 1.5)).Scale(4)
	k := kml.RBF(50).Scale(2500).Plus(seasonal).Plus(kml.LengthScales(kml.Matern(1.5, 3), 7, 8))
	equal(t, "the names", paramNames(k.Params()), []string{
		"scale_1", "sigma_1", "scale_2", "sigma_2", "period", "length_1", "nu", "length_2", "length[0]", "length[1]",
	})
	equal(t, "the values", paramValues(k.Params()), vec{2500, 50, 4, 100, 1, 1.5, 1.5, 3, 7, 8})
	equal(t, "a basic kernel", []string{fmt.Sprint(kml.Matern(2.5, 1).Params())}, []string{"[nu = 2.5 (fixed) length = 1]"})
	equal(t, "on strings", paramNames(kml.Tensor(kml.Subsequence(2, 0.5), kml.KMer(3)).Params()), []string{"lambda"})
}

func TestEveryParameterCanBeSet(t *testing.T) {
	X := []vec{{1, 2}, {0.5, 0}, {3, 1}}
	for _, k := range append(vectorKernels(2), kml.Sigmoid(0.1, -1)) {
		before := entries(k.Gram(X))
		for i, p := range k.Params() {
			changed := k.With(p.Name, 0.9*p.Value+0.013)
			want := paramValues(k.Params())
			want[i] = 0.9*p.Value + 0.013
			equal(t, k.Name()+" with another "+p.Name, paramValues(changed.Params()), want)
			if slices.Equal(entries(changed.Gram(X)), before) {
				t.Errorf("%s of %s changes no value", p.Name, k.Name())
			}
			equal(t, "set back", entries(changed.With(p.Name, p.Value).Gram(X)), before)
			says(t, k.With(p.Name, math.NaN()).Err(), "NaN")
		}
		equal(t, "the kernel itself", entries(k.Gram(X)), before)
	}
}

func TestOneKernelUsedTwiceHasTwoSetsOfParameters(t *testing.T) {
	k := kml.RBF(1)
	changed := k.Plus(k).With("sigma_2", 3)
	equal(t, "the name", []string{changed.Name()}, []string{"RBF(1) + RBF(3)"})
}

func TestFortyLengthScalesCanBeRead(t *testing.T) {
	scales := kml.LinSpace(1.234567891, 2, 40)
	equal(t, "the values", paramValues(kml.LengthScales(kml.RBF(1), scales...).Params())[1:], scales)
}

func TestBadParameters(t *testing.T) {
	k := kml.Periodic(1, 2).Plus(kml.RBF(3))
	for _, bad := range []kml.Kernel[vec]{k.With("σ", 1), k.Fix("period", "σ"), k.Limit("σ", 1, 2)} {
		says(t, bad.Err(), `"σ"`, "period, length, sigma")
	}
	says(t, kml.Linear().Fix("sigma").Err(), "no real-valued parameters")
	says(t, k.With("sigma", -1).Err(), "above 0")
	says(t, k.Limit("sigma", 5, 2).Err(), "the lower first")
	says(t, k.Limit("sigma", -1, 5).Err(), "from 0 to +Inf")
	says(t, k.Limit("sigma", math.NaN(), 5).Err(), "NaN")
	says(t, k.Limit("sigma", 4, 5).Err(), "sigma is 3", "With")
	says(t, k.Limit("sigma", 1, 5).With("sigma", 6).Err(), "sigma is 6", "Limit")
	says(t, kml.RBF(-1).Fix("sigma").Err(), "σ is -1")
}

func TestFixesAndLimitsSurviveCompositionAndSaving(t *testing.T) {
	mine := kml.Compose("double", kml.RBF(2).Limit("sigma", 1, math.Inf(1)), func(x vec) vec { return vec{2 * x[0]} })
	periodic := kml.Periodic(1, 2).Fix("period").Limit("length", 0.5, 4).With("length", 3)
	k := periodic.Times(kml.Matern(1.5, 1).Limit("nu", 1, 2)).Plus(mine)
	describe := func(p kml.Param) string { return fmt.Sprint(p, " in ", p.Min, p.Max) }
	want := []string{
		"period = 1 (fixed) in 0 +Inf", "length_1 = 3 in 0.5 4", "nu = 1.5 in 1 2", "length_2 = 1 in 0 +Inf",
		"sigma = 2 in 1 +Inf",
	}
	equal(t, "the parameters", mapped(k.Params(), describe), want)

	path := filepath.Join(t.TempDir(), "model")
	err := kml.Save(path, kml.Ridge(k).Preprocess(kml.Standardize()).Fit(kml.Scalars(0, 1, 2.5), vec{0, 1, 0}))
	if err != nil {
		t.Fatal(err)
	}
	loaded := kml.Must(kml.Load[*kml.RidgeModel[vec]](path, mine))
	equal(t, "after loading", mapped(loaded.Kernel().Params(), describe), want)
}

func TestTermsAddUpToTheKernel(t *testing.T) {
	X := gaussian(6, 2, 1)
	product := kml.RBF(1).Plus(kml.Linear()).Times(kml.RBF(2))
	k := kml.RBF(3).Fix("sigma").Plus(kml.Poly(2, 1)).Scale(2).Plus(product)
	equal(t, "the terms", mapped(k.Terms(), kml.Kernel[vec].Name),
		[]string{"2 × RBF(3)", "2 × Poly(2, 1)", "(RBF(1) + Linear()) × RBF(2)"})
	equal(t, "the fix", []bool{k.Terms()[0].Params()[1].Fixed}, []bool{true})

	scaled := kml.Ridge(k).Preprocess(kml.Standardize()).Fit(X, kml.Column(X, 0)).Kernel()
	for _, whole := range []kml.Kernel[vec]{k, scaled, kml.LengthScales(k, 2, 3), k.CenterOn(probes)} {
		sum := make(vec, len(X)*len(X))
		for _, term := range whole.Terms() {
			floats.Add(sum, entries(term.Gram(X)))
		}
		equal(t, "the number of terms", []int{len(whole.Terms())}, []int{3})
		near(t, whole.Name(), sum, entries(whole.Gram(X)), 1e-13)
	}
}

func TestTuningHonoursFixAndLimit(t *testing.T) {
	set := datasets.Sinc(40, 0.05, 1)
	tuned := func(k kml.Kernel[vec]) vec { return paramValues(kml.GP(k).Tune().Fit(set.X, set.Y).Kernel().Params()) }
	k := kml.RBF(0.5).Scale(3)
	if free := tuned(k); free[1] < 1.1 || free[0] == 3 {
		t.Fatalf("without constraints tuning finds %v, so they would change nothing", free)
	}
	equal(t, "a fixed width", tuned(k.Fix("sigma"))[1:], vec{0.5})
	equal(t, "a fixed factor", tuned(k.Fix("scale"))[:1], vec{3})
	equal(t, "a limited width", tuned(k.Limit("sigma", 0.1, 0.6))[1:], vec{0.6})
}
