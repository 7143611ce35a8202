package kml_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

func TestFeatureMapsGiveTheirKernels(t *testing.T) {
	X := gaussian(20, 3, 1)
	dots := func(φ *kml.FeatureMap[vec]) vec { return table(φ.Transform(X), floats.Dot) }
	for d := 1; d <= 5; d++ {
		for _, c := range (vec{0, 2}) {
			near(t, "PolyMap", dots(kml.PolyMap(3, d, c)), entries(kml.Poly(d, c).Gram(X)), 1e-14)
		}
	}
	near(t, "its order", kml.PolyMap(2, 2, 3).Eval(vec{1, 2}), vec{1, 2 * math.Sqrt2, 4, math.Sqrt(6), 2 * math.Sqrt(6), 3}, 1e-15)
	equal(t, "PolyDim", []string{kml.PolyDim(100, 6, 0).String(), kml.PolyDim(2, 2, 1).String()}, []string{"1609344100", "6"})
	says(t, kml.PolyMap(100, 6, 0).Err(), "1609344100")
	near(t, "RBFMap", dots(kml.RBFMap(3, 2, 25)), entries(kml.RBF(2).Gram(X)), 1e-13)
	near(t, "PivotedCholesky", dots(kml.Poly(2, 1).PivotedCholesky(X, 20, 1e-12)), entries(kml.Poly(2, 1).Gram(X)), 1e-12)
	equal(t, "its rank", []int{kml.Poly(2, 1).PivotedCholesky(X, 20, 1e-12).Dim()}, []int{10})
	for _, k := range []kml.Kernel[vec]{kml.RBF(2), kml.RBFGamma(0.3), kml.Laplacian(3), kml.Matern(0.5, 2), kml.RationalQuadratic(0.5, 1)} {
		near(t, k.Name(), dots(kml.Fourier(k, 3, 20000, 1)), entries(k.Gram(X)), 0.025) // five standard errors
	}
	says(t, kml.Fourier(kml.Linear(), 3, 9, 1).Err(), "Nystrom")
}

func TestMercer(t *testing.T) {
	// Brownian motion's covariance has λₜ = 1/((t+½)π)² and ψₜ = √2·sin((t+½)πx).
	μ := kml.GaussLegendre(0, 1, 300)
	m := kml.Intersection().Mercer(μ)
	near(t, "eigenvalues", m.Eigenvalues()[:2], vec{4 / (math.Pi * math.Pi), 4 / (9 * math.Pi * math.Pi)}, 1e-4)
	near(t, "an eigenfunction", m.Eigenfunction(0).Values(line(0.3, 0.8)), vec{math.Sqrt2 * math.Sin(0.15*math.Pi), math.Sqrt2 * math.Sin(0.4*math.Pi)}, 1e-4)
	X := line(-1, 0.2, 1.5)
	near(t, "the expansion", table(kml.RBF(1).Mercer(kml.GaussHermite(1, 80)).Map(25).Transform(X), floats.Dot), entries(kml.RBF(1).Gram(X)), 1e-7)
	near(t, "integrals", vec{kml.Linear().Integral(μ, func(x vec) float64 { return x[0] }), kml.GaussHermite(2, 5).Integrate(func(x vec) float64 { return x[0] * x[0] })}, vec{1.0 / 9, 4}, 1e-14)

	draw := func(r *rand.Rand) vec { return vec{r.NormFloat64()} }
	k := kml.Sigmoid(1, 0)
	if found := k.FindCounterexample(draw, 1); found == nil || len(found.X) != 2 || k.Gram(found.X).Quadratic(found.C) >= 0 {
		t.Errorf("for the sigmoid, found %v", found)
	}
	if found := kml.RBF(3).FindCounterexample(draw, 1); found != nil {
		t.Errorf("for the RBF kernel, found %v", found)
	}
}

func TestFunctions(t *testing.T) {
	// With the linear kernel, a function is the vector Σ αᵢxᵢ.
	k := kml.Linear()
	f, g := k.Span([]vec{{1, 0, 0}, {0, 2, 2}}, vec{3, 2}), kml.Linear().Section(vec{1, 1, 0})
	near(t, "algebra", vec{f.Eval(vec{1, 1, 1}), f.Inner(g), f.Minus(g.Scale(3)).Norm(), f.Project([]vec{{0, 0, 1}, {0, 0, 2}, {1, 0, 0}}).Norm()}, vec{11, 7, math.Sqrt(17), 5}, 1e-15)
	says(t, f.Plus(kml.RBF(1).Section(vec{1, 1, 1})).Err(), "different kernels")
	says(t, k.Span(line(1), nil).Err(), "1 point", "0 coefficients")
}

func TestMinimizeAgainstTheSolvers(t *testing.T) {
	set, k := datasets.Moons(30, 0.3, 1), kml.RBF(0.7)
	y, Ω := set.Signs(), func(s float64) float64 { return s / 2 }
	squares := k.Minimize(set.X, func(f vec) float64 { return math.Pow(floats.Distance(f, y, 2), 2) }, Ω)
	near(t, "squares", squares.Values(probes), kml.GP(k).Noise(0.5).Fit(set.X, y).Predict(probes), 1e-6)
	svm := kml.SVM(k).Tol(1e-10).Fit(set.X, set.Y)
	hinge := func(f vec) (sum float64) {
		for i, v := range f {
			sum += max(0, 1-y[i]*(v+svm.Bias()))
		}
		return sum
	}
	f := k.Minimize(set.X, hinge, Ω)
	near(t, "the hinge loss", vec{hinge(f.Values(set.X)) + Ω(f.Inner(f))}, vec{svm.Primal()}, 1e-6)
	says(t, k.Minimize(set.X, func(f vec) float64 { return -f[0] }, func(float64) float64 { return 0 }).Err(), "no minimum")
}

func TestLearningTheory(t *testing.T) {
	// For equal points, E|Σσᵢ| = m·C(m−1, m/2)/2^(m−1).
	ones := func(m int) *kml.Gram { return kml.Linear().Gram(line(slices.Repeat(vec{1}, m)...)) }
	near(t, "exact", vec{ones(4).Rademacher(2).Value, ones(4).TraceBound(2), kml.Linear().Gram(line(1, 3)).RadiusBound(1)}, vec{0.75, 1, 3 / math.Sqrt2}, 1e-15)
	if e := ones(30).Rademacher(1); math.Abs(e.Value-77558760.0/(1<<29)) > 4*e.StdErr || e.StdErr > 0.003 {
		t.Errorf("Monte Carlo gives %v", e)
	}
	margins := vec{-1, 0.25, 0.5, 2}
	a, b := kml.RadiusMarginBound(margins, 3, 2, 0.5, math.Exp(-2)), kml.TraceMarginBound(margins, 9, 2, 0.5, 2*math.Exp(-2))
	near(t, "bounds", vec{a.Loss, a.Complexity, a.Confidence, b.Total()}, vec{0.375, 12, 0.5, 0.375 + 6 + 1.5}, 1e-15)
	for _, k := range []kml.Kernel[vec]{kml.Linear(), kml.Poly(2, 0), kml.Poly(3, 1)} {
		dimension, _ := kml.VCDimension(k, 2)
		X := gaussian(int(dimension.Int64())+1, 2, 1)
		equal(t, k.Name(), []bool{k.Shatters(X[1:]), k.Shatters(X)}, []bool{true, false})
	}
	_, infinite := kml.VCDimension(kml.RBF(1), 1)
	equal(t, "infinite", []bool{infinite, kml.Sigmoid(1, 0).Shatters(line(kml.LogSpace(1.0/81, 27, 8)...)), kml.Sigmoid(1, 0).Shatters(line(1, 1))}, []bool{true, true, false})
}
