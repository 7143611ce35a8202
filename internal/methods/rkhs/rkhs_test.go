package rkhs

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/testkit"
)

// The kernel of these tests has explicit features, against which everything is checked.
var quadratic = kernel.Poly(2, 0)

func features(x sample.Vec) sample.Vec {
	return sample.Vec{x[0] * x[0], math.Sqrt2 * x[0] * x[1], x[1] * x[1]}
}

func dotProducts(Φ []sample.Vec) (all []float64) {
	for _, a := range Φ {
		for _, b := range Φ {
			all = append(all, floats.Dot(a, b))
		}
	}
	return all
}

func TestGramMatrixAgainstFeatures(t *testing.T) {
	X := testkit.Gaussian(8, 2, 1)
	var Φ []sample.Vec
	mean := make(sample.Vec, 3)
	for _, x := range X {
		Φ = append(Φ, features(x))
		floats.AddScaled(mean, 1.0/8, features(x))
	}
	K := NewGram(quadratic, sample.Of(X))
	testkit.Near(t, "Features", dotProducts(K.Features()), dotProducts(Φ), 1e-13)
	testkit.Near(t, "PolyMap", slices.Concat(PolyMap(2, 2, 0).Transform(sample.Of(X))...), slices.Concat(Φ...), 1e-15)
	testkit.Near(t, "Nystrom", dotProducts(Nystrom(quadratic, sample.Of(X[:3])).Transform(sample.Of(X))), dotProducts(Φ), 1e-9)
	testkit.Near(t, "lengths", []float64{K.Distance(1, 2), K.DistanceToMean(3), float64(K.Rank())},
		[]float64{floats.Distance(Φ[1], Φ[2], 2), floats.Distance(Φ[3], mean, 2), 3}, 1e-13)
	for _, φ := range Φ {
		floats.Sub(φ, mean)
	}
	testkit.Near(t, "Center", K.Center().Dense().Data, dotProducts(Φ), 1e-13)
}

func TestFunctionsAgainstFeatures(t *testing.T) {
	X := testkit.Gaussian(3, 2, 2)
	f := Span(quadratic, sample.Of(X[:2]), []float64{2, -1})
	g := Span(quadratic, sample.Of(X[2:]), []float64{1})
	w := floats.AddScaledTo(make(sample.Vec, 3), num.Scaled(2, features(X[0])), -1, features(X[1]))
	v := features(X[2])
	testkit.Near(t, "norms and products",
		[]float64{f.Norm(), f.Inner(g), f.Plus(g.Scale(-1)).Norm(), f.Project(g.Centres).Coef[0]},
		[]float64{floats.Norm(w, 2), floats.Dot(w, v), floats.Distance(w, v, 2), floats.Dot(w, v) / floats.Dot(v, v)}, 1e-13)
	testkit.Fails(t, func() { f.Inner(Span(kernel.Linear(), g.Centres, g.Coef)) }, "different kernels")
}

func TestMercerFindsTheSpectrumOfAPolynomial(t *testing.T) {
	// On [−1, 1], 1 + xz has the eigenfunctions 1 and x, with the eigenvalues 2 and 2/3.
	nodes, weights := GaussLegendre(-1, 1, 6)
	m := Mercer(kernel.Poly(1, 1), sample.Of(sample.Scalars(nodes)), weights)
	testkit.Near(t, "the eigenvalues", m.Values, []float64{2, 2.0 / 3}, 1e-14)
	testkit.Near(t, "ψ₀", m.Eigenfunction(0).Values(sample.Of([]sample.Vec{{5}})), []float64{1 / math.Sqrt2}, 1e-13)
}

func TestMinimizeSolvesRidgeRegressionOnOnePoint(t *testing.T) {
	// With k(x, x) = 4, the objective 4α² + (4α − 1)² is least at α = 1/5.
	loss := func(values []float64) float64 { return num.Square(values[0] - 1) }
	f := Minimize(kernel.Linear(), sample.Of([]sample.Vec{{2}}), loss, func(s float64) float64 { return s })
	testkit.Near(t, "α", f.Coef, []float64{0.2}, 1e-6)
}

func TestStatisticsOfTheLinearKernel(t *testing.T) {
	X := sample.Of(sample.Scalars([]float64{1, 2, 6}))
	Z := sample.Of(sample.Scalars([]float64{0, 4, 5}))
	s := Shuffles{Count: 5}
	// MMD² is the mean product within each sample, less twice that between them. HSIC is the squared covariance.
	testkit.Near(t, "MMD² and HSIC",
		[]float64{s.MMD(kernel.Linear(), X, Z).Statistic, s.HSIC(kernel.Linear(), kernel.Linear(), X, Z).Statistic},
		[]float64{20.0/3 + 20.0/3 - 18, num.Square(11.0 / 3)}, 1e-13)
	// The signs give |1 ± 2 ± 6| = 9, 3, 5 and 7.
	testkit.Near(t, "Rademacher", []float64{NewGram(kernel.Linear(), X).ExactRademacher(1)}, []float64{2}, 1e-15)
}

func TestAlignPicksTheKernelThatMadeTheTarget(t *testing.T) {
	X := sample.Of(testkit.Gaussian(12, 2, 3))
	_, weights := Align([]*kernel.Kernel{kernel.Linear(), quadratic}, X, NewGram(quadratic, X))
	testkit.Near(t, "the weights", weights, []float64{0, 1}, 1e-9)
}
