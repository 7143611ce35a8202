package kml_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
	"github.com/kernelbook/kernelbook/kml"
)

// Small inputs of the kinds that other kernel libraries get wrong.

var line = kml.Scalars

func TestDistancesDoNotCancel(t *testing.T) {
	for _, path := range simd.Paths() {
		restore := simd.Use(path)
		for _, width := range []int{1, 40} {
			// Two far clusters among many points near the origin, which make the expanded form attractive.
			X := gaussian(206, width, 1)
			for i, v := range (vec{1e9, 1e9 + 1, 1e9 + 2, -1e9, -1e9 + 1, -1e9 + 2}) {
				X[i] = slices.Repeat(vec{7e8}, width)
				X[i][0] = v
			}
			for _, K := range []mat.Matrix{kml.RBFGamma(1).Gram(X), kml.RBFGamma(1).Gram(X[:6]), kml.RBFGamma(1).Cross(X, X)} {
				near(t, "RBF", vec{K.At(0, 1), K.At(0, 2), K.At(4, 5), K.At(2, 3)}, vec{0.3678794412, 0.0183156389, 0.3678794412, 0}, 1e-9)
				equal(t, "the diagonal", vec{K.At(0, 0), K.At(5, 5)}, vec{1, 1})
			}
		}
		restore()
	}
}

func TestHardSVMs(t *testing.T) {
	linear := kml.SVM(kml.Linear())
	X := line(100000, 100001, 100002, 100003)
	near(t, "far from the origin", linear.C(10).Fit(X, []int{-1, -1, 1, 1}).Decision(X), vec{-3, -1, 1, 3}, 1e-4)
	X = line(-1000, 2000)
	near(t, "large values", kml.SVM(kml.Poly(8, 0)).Fit(X, []int{-1, 1}).Decision(X), vec{-1, 1}, 1e-9)
	says(t, kml.SVM(kml.Poly(60, 0)).Fit(X, []int{-1, 1}).Err(), "overflowed")
	X = line(0, 1e5, 2e5)
	near(t, "a flat optimum", linear.Fit(X, []int{-1, 1, -1}).Decision(X), vec{-1, -1, -1}, 1e-3)

	xor := datasets.XOR(4, 0, 1)
	says(t, linear.HardMargin().Fit(xor.X, xor.Y).Err(), "cannot be separated")
	says(t, kml.SVM(kml.RBF(1)).HardMargin().Fit(line(1, 1), []int{0, 1}).Err(), "cannot be separated")
	moons := datasets.Moons(2000, 0.3, 1)
	says(t, linear.HardMargin().Fit(moons.X, moons.Y).Err(), "cannot be separated")
	says(t, kml.SVM(kml.RBF(1)).MaxIterations(3).Fit(moons.X, moons.Y).Err(), "did not converge", "scale")

	weighted := linear.C(10).Weights(vec{0, 1, 1}).Fit(line(9, 0, 2), []int{0, 0, 1})
	equal(t, "Support", weighted.Support(), []int{1, 2})
	near(t, "Alpha", weighted.Alpha(), vec{0, 0.5, 0.5}, 1e-12)
	says(t, linear.Calibrated().Fit(line(-2, 2), []int{0, 1}).Err(), "too little data")

	X = []vec{{0, 0}, {4, 0}, {6, 1}, {5, 5}, {2, 6}, {-1, 3}}
	for _, names := range [][3]int{{0, 1, 2}, {2, 1, 0}, {5, 9, 7}} {
		y := []int{names[0], names[0], names[1], names[1], names[2], names[2]}
		equal(t, "tied votes", linear.C(1000).Fit(X, y).Predict([]vec{{3, 3.5}}), names[2:])
	}
	if p := kml.SVR(kml.Linear()).Epsilon(0.5).Fit(line(0, 1, 2), vec{1, 1, 1.6}).Predict(line(0, 9)); p[0] != p[1] || p[0] < 1.1 || p[0] > 1.5 {
		t.Errorf("with no support vectors SVR predicts %v", p)
	}
}

func TestHardMatrices(t *testing.T) {
	says(t, kml.RBF(1).Gram(line(make(vec, 1e6)...)).Err(), "3.6 TiB", "Landmarks")
	if !kml.RBFGamma(1).Gram(line(kml.LinSpace(0, 1, 20)...)).IsPSD() {
		t.Error("a nearly singular RBF matrix is not PSD")
	}
	K := kml.Sigmoid(1, 0).Gram(line(1, 2))
	if near(t, "the witness", vec{K.Eigenvalues()[1], K.Quadratic(K.Witness())}, vec{-0.0908666, -0.0908666}, 1e-6); K.IsPSD() {
		t.Error("the sigmoid's matrix is PSD")
	}
	near(t, "Periodic", entries(kml.Periodic(1, 1).Gram([]vec{{0, 0}, {1, 0}, {0, 1}})), slices.Repeat(vec{1}, 9), 1e-15)
	near(t, "a zero diagonal", entries(kml.Linear().Normalize().Gram([]vec{{0, 0}, {3, 4}})), vec{0, 0, 0, 1}, 0)
	says(t, kml.Sigmoid(1, -5).Normalize().Gram(line(1)).Err(), "no norm")
	says(t, kml.Sigmoid(1, -5).Gram(line(1)).Normalize().Err(), "no norm")
	near(t, "CenterOn", entries(kml.Linear().CenterOn(line(0, 1, 5)).Cross(line(4), line(0, 1, 5))), vec{-4, -2, 6}, 1e-15)
	tiny := line(1e-8, 1e-8, 2e-8)
	near(t, "Nystrom", table(kml.Linear().Nystrom(tiny).Transform(tiny), floats.Dot), table(tiny, floats.Dot), 1e-14)
	says(t, kml.Precomputed(mat.NewDense(2, 2, vec{1, 2, 3, 4})).Err(), "not symmetric", "rows 1 and 0")
	says(t, kml.Precomputed(K).Gram([]kml.Index{2}).Err(), "index 2", "2 rows")
}

func TestIndefiniteKernelsAreRefused(t *testing.T) {
	k, X, y := kml.Sigmoid(1, 0), line(1, 2), []int{0, 1}
	for _, err := range []error{
		kml.KLR(k).Fit(X, y).Err(), kml.KFD(k).Fit(X, y).Err(), kml.Ridge(k).Fit(X, vec{0, 1}).Err(), kml.GP(k).Fit(X, vec{0, 1}).Err(),
		kml.Ridge(k).Landmarks(2).Fit(X, vec{0, 1}).Err(), kml.PCA(k).Fit(X).Err(), kml.KMeans(k).Fit(X).Err(), k.Nystrom(X).Err(),
		k.PivotedCholesky(X, 2, 0).Err(), kml.MMD(k).Run(X, X).Err(), kml.HSIC(k, k).Run(X, X).Err(), k.Section(X[0]).Project(X).Err(),
		kml.Try(func() { k.Gram(X).Features() }), kml.Try(func() { k.Span(X, k.Gram(X).Witness()).Norm() }),
	} {
		says(t, err, "positive semidefinite")
	}
	moons := datasets.Moons(300, 0.2, 1)
	if err := kml.SVM(kml.Sigmoid(2, -1)).C(100).Fit(moons.X, moons.Y).Err(); err != nil {
		t.Error(err)
	}
}

func TestHardLearners(t *testing.T) {
	constant := line(0.1, 0.1, 0.1)
	equal(t, "a constant column", append(flat(kml.Standardize().Apply(constant, constant)), kml.MedianHeuristic(constant)), vec{0, 0, 0, 1})
	near(t, "Softmax", kml.Softmax(vec{-1000, -1001, -1002}), vec{0.66524096, 0.24472847, 0.09003057}, 1e-8)
	X, y := []vec{{0, 0}, {0, 1}, {1, 0}, {1, 1}}, []int{0, 0, 1, 1}
	fisher := kml.KFD(kml.Linear()).Fit(X, y)
	equal(t, "KFD without scatter", fisher.Predict(X), y)
	near(t, "its threshold", vec{fisher.Decision([]vec{{0.5, 0.5}})[0] / fisher.Decision(X)[2]}, vec{0}, 1e-12)
	X = line(-1, 0, 1)
	near(t, "Ridge's intercept", kml.Ridge(kml.Linear()).Fit(X, vec{99, 100, 101}).Predict(X), vec{100 - 2.0/3, 100, 100 + 2.0/3}, 1e-14)
	near(t, "PCA's signs and rank", flat(kml.PCA(kml.Linear()).Fit(line(0, 1, 5)).Transform(line(0, 1, 5))), vec{-2, 0, -1, 0, 3, 0}, 1e-14)
}
