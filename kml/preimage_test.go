package kml_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

func TestLinearPreImagesAreProjections(t *testing.T) {
	X := datasets.Iris().X
	var classical stat.PC
	var axes mat.Dense
	classical.PrincipalComponents(kml.Dense(X), nil)
	classical.VectorsTo(&axes)
	mean := mapped([]int{0, 1, 2, 3}, func(j int) float64 { return stat.Mean(kml.Column(X, j), nil) })
	want := mapped(X, func(x vec) vec {
		centred := floats.SubTo(make(vec, 4), x, mean)
		z := append(vec{}, mean...)
		for c := range 2 {
			axis := mat.Col(nil, c, &axes)
			floats.AddScaled(z, floats.Dot(axis, centred), axis)
		}
		return z
	})
	near(t, "the projections", flat(kml.PCA(kml.Linear()).Fit(X).Denoise(X)), flat(want), 1e-9)
}

func TestLinearPreImagesKeepSmallFeaturesBesideDates(t *testing.T) {
	X := mapped(gaussian(30, 2, 1), func(x vec) vec { return vec{1.7e9 + 1e7*x[0], 5 + x[1]} })
	pca := kml.PCA(kml.Linear())
	for _, m := range []*kml.PCAModel[vec]{pca.Fit(X), pca.Landmarks(30).Fit(X)} {
		for j := range 2 {
			near(t, "a feature", kml.Column(m.Denoise(X), j), kml.Column(X, j), 1e-7)
		}
	}
}

func TestAllComponentsGiveTheTrainingRowsBack(t *testing.T) {
	X := mapped(gaussian(12, 2, 1), func(x vec) vec { return vec{1000 + 50*x[0], x[1]} })
	gaussianPCA := kml.PCA(kml.LengthScales(kml.RBF(1), 1, 2).Scale(3))
	for _, pca := range []kml.PCALearner[vec]{kml.PCA(kml.Linear()), gaussianPCA, gaussianPCA.Landmarks(12)} {
		var loaded kml.PCAModel[vec]
		err := loaded.UnmarshalBinary(kml.Must(pca.Components(11).Preprocess(kml.Standardize()).Fit(X).MarshalBinary()))
		if err != nil {
			t.Fatal(err)
		}
		near(t, pca.Name(), flat(loaded.InverseTransform(loaded.Transform(X))), flat(X), 1e-9)
	}
}

// ‖φ(z) − Ψ‖² is ‖φ(z) − μ‖² − 2⟨y, Transform(z)⟩ and a constant. Nelder and Mead's method minimises that.
func TestAGaussianPreImageIsNearestInFeatureSpace(t *testing.T) {
	X, k := datasets.Moons(60, 0.1, 1).X, kml.RBFGamma(1)
	m := kml.PCA(k).Components(4).Fit(X)
	centred := k.CenterOn(X)
	for _, x := range every(X, 12) {
		y := m.Transform([]vec{x})[0]
		distance := func(z vec) float64 { return centred.Eval(z, z) - 2*floats.Dot(y, m.Transform([]vec{z})[0]) }
		want := kml.Must(optimize.Minimize(optimize.Problem{Func: distance}, x, nil, &optimize.NelderMead{}))
		near(t, "the pre-image", m.InverseTransform([]vec{y})[0], want.X, 1e-5)
	}
}

func TestKernelPCADenoisesDigitsBetterThanLinearPCA(t *testing.T) {
	X := datasets.Digits().Shuffle(1).X
	train, clean := X[:1000], X[1000:1100]
	noisy := gaussian(len(clean), 64, 1)
	for i, x := range clean {
		floats.AddScaledTo(noisy[i], x, 4, noisy[i])
	}
	errorOf := func(pca kml.PCALearner[vec]) float64 {
		denoised := pca.Fit(train).Denoise(noisy)
		return math.Pow(kml.RMSE(flat(clean), flat(denoised)), 2)
	}
	linear := math.Inf(1)
	for _, components := range []int{12, 16, 20, 24} {
		linear = min(linear, errorOf(kml.PCA(kml.Linear()).Components(components)))
	}
	pca := kml.PCA(kml.RBF(25)).Components(200)
	exact, sparse := errorOf(pca), errorOf(pca.Landmarks(400))
	t.Logf("mean squared errors: Linear %.2f, RBF %.2f, with landmarks %.2f", linear, exact, sparse)
	if exact > 0.6*linear || sparse > 0.75*linear {
		t.Error("kernel PCA is not clearly better")
	}
}

func TestPreImagesSayWhyNot(t *testing.T) {
	X := gaussian(20, 2, 1)
	denoise := func(pca kml.PCALearner[vec]) error { return kml.Try(func() { pca.Fit(X).Denoise(X) }) }
	says(t, denoise(kml.PCA(kml.Poly(2, 1))), "Poly(2, 1)", "use RBF")
	says(t, denoise(kml.PCA(kml.Linear()).Landmarks(5)), "without Landmarks")
	says(t, kml.Try(func() { kml.PCA(kml.KMer(1)).Fit(reviews).Denoise(reviews) }), "dense vectors", "string")
	m := kml.PCA(kml.RBF(1)).Fit(X)
	says(t, kml.Try(func() { m.InverseTransform([]vec{{1}}) }), "1 coordinate", "2 components")
	says(t, kml.Try(func() { m.InverseTransform([]vec{{1, math.NaN()}}) }), "row 0, column 1")
	equal(t, "no points", flat(m.Denoise(nil)), nil)
	equal(t, "one at a time", m.Denoise(X[3:4])[0], m.Denoise(X)[3])
}
