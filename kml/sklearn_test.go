package kml_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

func TestAgainstScikitLearn(t *testing.T) {
	var want map[string]vec
	if err := json.Unmarshal(kml.Must(os.ReadFile("testdata/sklearn.json")), &want); err != nil {
		t.Fatal(err)
	}
	iris, crash := datasets.Iris(), datasets.Mcycle()
	X, y, some, k := iris.X, iris.Y, every(iris.X, 10), kml.RBFGamma(0.5)
	shift := func(X []vec, by float64) []vec {
		return mapped(X, func(x vec) vec { return mapped(x, func(v float64) float64 { return v + by }) })
	}
	weights := slices.Repeat(vec{1, 2, 3}, 34)[:100]
	gram := func(k kml.Kernel[vec]) vec { return entries(k.Gram(some)) }
	gp := kml.GP(kml.RBF(4)).Noise(0.2).ScaleTargets()
	posterior, pca := gp.Fit(crash.X, crash.Y), kml.PCA(k).Components(3).Fit(X)
	const single = 1e-5 // LIBSVM keeps kernel values in single precision
	cases := map[string]struct {
		got vec
		tol float64
	}{
		"Laplacian":         {gram(kml.Laplacian(2)), 1e-14},
		"ChiSquared":        {gram(kml.ChiSquared(0.5)), 1e-14},
		"Sigmoid":           {gram(kml.Sigmoid(0.01, -0.5)), 1e-14},
		"Poly":              {gram(kml.Poly(3, 2)), 1e-14},
		"RBF":               {gram(kml.RBF(1.5)), 1e-14},
		"LengthScales":      {gram(kml.LengthScales(kml.RBF(1), 1, 2, 3, 4)), 1e-14},
		"Matern 0.5":        {gram(kml.Matern(0.5, 2)), 1e-14},
		"Matern 1.5":        {gram(kml.Matern(1.5, 2)), 1e-14},
		"Matern 2.5":        {gram(kml.Matern(2.5, 2)), 1e-14},
		"Matern 0.8":        {gram(kml.Matern(0.8, 2)), 1e-13},
		"Matern 7":          {gram(kml.Matern(7, 2)), 1e-13},
		"RationalQuadratic": {gram(kml.RationalQuadratic(0.7, 2)), 1e-14},
		"Periodic":          {entries(kml.Periodic(3, 0.8).Gram(kml.Scalars(kml.Column(some, 0)...))), 1e-14},
		"SVM":               {flat(kml.SVM(k).C(10).Tol(1e-9).Fit(X, y).Scores(some)), single},
		"SVM scaled":        {flat(kml.SVM(k).Tol(1e-9).Preprocess(kml.Standardize()).Fit(X, y).Scores(some)), single},
		"SVM weighted":      {kml.SVM(k).Tol(1e-9).Weights(weights).ClassWeights(map[int]float64{1: 3}).Fit(X[50:], y[50:]).Decision(some), single},
		"NuSVM":             {kml.NuSVM(k).Nu(0.3).Tol(1e-9).Fit(X[50:], y[50:]).Decision(some), single},
		"OneClass":          {kml.OneClass(k).Nu(0.2).Tol(1e-9).Fit(X).Decision(some), single},
		"SVR":               {kml.SVR(kml.RBFGamma(0.02)).C(100).Epsilon(5).Tol(1e-9).Fit(crash.X, crash.Y).Predict(every(crash.X, 10)), single},
		"KLR":               {flat(kml.KLR(kml.Linear()).Lambda(0.25).Fit(X, y).Proba(some)), 1e-8},
		"KLR weighted":      {flat(kml.KLR(kml.Linear()).Lambda(0.25).Weights(weights).Fit(X[50:], y[50:]).Proba(some)), 1e-8},
		"PCA":               {mapped(flat(pca.Transform(shift(some, 0.1))), math.Abs), 1e-9},
		"PCA eigenvalues":   {pca.Eigenvalues(), 1e-12},
		"GP":                {posterior.Predict(shift(every(crash.X, 10), 0.5)), 1e-11},
		"GP variance":       {posterior.Variance(shift(every(crash.X, 10), 0.5)), 1e-11},
		"GP likelihood":     {vec{posterior.LogLikelihood()}, 1e-12},

		"GP tuned likelihood": {vec{gp.Tune().Fit(crash.X, crash.Y).LogLikelihood()}, 1e-8},
	}
	for name := range want {
		near(t, name, cases[name].got, want[name], cases[name].tol)
	}
}
