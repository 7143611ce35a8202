package kml_test

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

// fitCCA is the row of the conformance table. Both views are X, under different kernels.
func fitCCA(s setup, X []vec, _ []int) result {
	numbers := func(m *kml.CCAModel[vec, vec], X []vec) vec {
		rows := m.TransformFirst(X)
		for i, second := range m.TransformSecond(X) {
			rows[i] = append(rows[i], second...)
		}
		return flat(rows)
	}
	cca := kml.CCA(s.k, kml.Poly(2, 1)).Context(s.ctx).Progress(s.progress).Preprocess(s.scaler, s.scaler)
	return wrap(cca.Fit(X, X), numbers)
}

func TestLinearCCAIsClassical(t *testing.T) {
	wine := datasets.Wine()
	X, Z := wine.Select(0, 1, 2, 3).X, wine.Select(5, 6, 9).X
	var classical stat.CC
	err := classical.CanonicalCorrelations(kml.Dense(X), kml.Dense(Z), nil)
	if err != nil {
		t.Fatal(err)
	}
	m := kml.CCA(kml.Linear(), kml.Linear()).Lambda(1e-8).Components(4).Fit(X, Z)
	near(t, "the correlations", m.Correlations(), append(classical.CorrsTo(nil), 0), 1e-7)
	equal(t, "a component beyond the rank", kml.Column(m.TransformFirst(X[:2]), 3), vec{0, 0})

	var left, right, U, V mat.Dense
	classical.LeftTo(&left, false)
	classical.RightTo(&right, false)
	U.Mul(kml.Dense(X), &left)
	V.Mul(kml.Dense(Z), &right)
	for c := range 3 {
		u, v := kml.Column(m.TransformFirst(X), c), kml.Column(m.TransformSecond(Z), c)
		sign := math.Copysign(1, stat.Covariance(u, mat.Col(nil, c, &U), nil))
		centred := func(values vec) vec {
			mean := stat.Mean(values, nil)
			return mapped(values, func(v float64) float64 { return sign * (v - mean) })
		}
		near(t, "the first view", u, centred(mat.Col(nil, c, &U)), 1e-6)
		near(t, "the second view", v, centred(mat.Col(nil, c, &V)), 1e-6)
	}
}

// With R = (K + λI)⁻¹K for each centred Gram matrix, the first view's coordinates are the
// eigenvectors of R₁R₂, and R₂ takes them to the second view's.
func TestKernelCCASolvesItsEigenproblem(t *testing.T) {
	const n, λ = 50, 0.3
	X := gaussian(n, 2, 1)
	Z := mapped(X, func(x vec) vec { return vec{x[0] * x[0], math.Sin(x[1])} })
	smoother := func(K *kml.Gram) *mat.Dense {
		var R mat.Dense
		A := K.Center().Dense()
		for i := range n {
			A.Set(i, i, A.At(i, i)+λ)
		}
		err := R.Solve(A, K.Center().Dense())
		if err != nil {
			t.Fatal(err)
		}
		return &R
	}
	first, second := smoother(kml.RBF(1).Gram(X)), smoother(kml.Laplacian(2).Gram(Z))
	var product mat.Dense
	var eigen mat.Eigen
	product.Mul(first, second)
	eigen.Factorize(&product, mat.EigenNone)
	values := mapped(eigen.Values(nil), func(v complex128) float64 { return real(v) })
	slices.Sort(values)

	m := kml.CCA(kml.RBF(1), kml.Laplacian(2)).Lambda(λ).Fit(X, Z)
	for c, correlation := range m.Correlations() {
		u, v := kml.Column(m.TransformFirst(X), c), kml.Column(m.TransformSecond(Z), c)
		var image, partner mat.VecDense
		image.MulVec(&product, mat.NewVecDense(n, u))
		image.ScaleVec(1/values[n-1-c], &image)
		partner.MulVec(second, mat.NewVecDense(n, u))
		near(t, "the eigenvector", entries(&image), u, 1e-7)
		got := vec{stat.Correlation(entries(&partner), v, nil), stat.Correlation(u, v, nil), stat.Variance(v, nil)}
		near(t, "the moments", got, vec{1, correlation, 1}, 1e-9)
	}
}

func TestCCASavesViewsOfDifferentTypes(t *testing.T) {
	ratings := kml.Scalars(stars...)
	cca := kml.CCA(kml.TFIDF().Kernel(kml.Linear()), kml.RBF(1)).Preprocess(kml.Scaler[string]{}, kml.Standardize())
	equal(t, "the name", []string{cca.Name()}, []string{"CCA(TFIDF().Kernel(Linear()), RBF(1)), λ = 1"})
	m := cca.Fit(reviews, ratings)
	path := filepath.Join(t.TempDir(), "model")
	err := kml.Save(path, m)
	if err != nil {
		t.Fatal(err)
	}
	loaded := kml.Must(kml.Load[*kml.CCAModel[string, vec]](path))
	equal(t, "the texts", flat(loaded.TransformFirst(newReview)), flat(m.TransformFirst(newReview)))
	equal(t, "the ratings", flat(loaded.TransformSecond(ratings)), flat(m.TransformSecond(ratings)))
	equal(t, "the correlations", loaded.Correlations(), m.Correlations())
}

func TestCCARefusesBadInput(t *testing.T) {
	cca := kml.CCA(kml.RBF(1), kml.Linear())
	says(t, cca.Fit(probes, probes[1:]).Err(), "5 and 4 points")
	says(t, cca.Lambda(0).Fit(probes, probes).Err(), "λ is 0")
	says(t, cca.Components(6).Fit(probes, probes).Err(), "from 1 to 5")
	says(t, cca.Fit(probes, kml.Scalars(2, 2, 2, 2, 2)).Err(), "second view does not vary")
	says(t, cca.Fit(probes, kml.Scalars(0, 0, 0, 0, 0)).Err(), "second view does not vary")
	says(t, cca.Fit(probes, mapped(probes, func(x vec) vec { return vec{1e9 * x[0], x[1]} })).Err(), "accurately")
	says(t, kml.CCA(kml.RBF(1), kml.RBF(-1)).Fit(probes, probes).Err(), "σ is -1")
	says(t, kml.CCA(kml.RBF(1), kml.Sigmoid(1, -1)).Fit(probes, probes).Err(), "positive semidefinite")
	says(t, kml.CCALearner[vec, vec]{}.Fit(probes, probes).Err(), "zero value")
}
