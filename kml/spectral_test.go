package kml_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

// fitSpectral is the row of the conformance table. It squares the kernel, which may be negative.
func fitSpectral(s setup, X []vec, _ []int) result {
	numbers := func(m *kml.SpectralClusteringModel[vec], X []vec) vec {
		rows := m.Transform(X)
		for i, label := range m.Predict(X) {
			rows[i] = append(rows[i], float64(label))
		}
		return flat(rows)
	}
	return wrap(configure(kml.SpectralClustering(s.k.Pow(2)).Clusters(3), s).Fit(X), numbers)
}

func TestSpectralClusteringFindsConnectedShapes(t *testing.T) {
	for _, draw := range []func(int, float64, int64) datasets.Set[vec, int]{datasets.Moons, datasets.Circles} {
		train, test := draw(300, 0.04, 1), draw(100, 0.04, 2)
		asCluster := func(label int) int { return label ^ train.Y[0] }
		m := kml.SpectralClustering(kml.RBF(0.1)).Fit(train.X)
		equal(t, "the labels", m.Labels(), mapped(train.Y, asCluster))
		equal(t, "new points", m.Predict(test.X), mapped(test.Y, asCluster))
	}
}

func TestSpectralClusteringMatchesGonum(t *testing.T) {
	const n, clusters = 60, 3
	X, k := datasets.Blobs(n, 0.8, 1).X, kml.RBF(1)
	A := kml.Rows(k.Gram(X))
	degrees := mapped(A, func(row vec) float64 { return floats.Sum(row) - 1 })
	M := mat.NewSymDense(n, nil)
	for i := range n {
		for j := range i {
			M.SetSym(i, j, A[i][j]/math.Sqrt(degrees[i]*degrees[j]))
		}
	}
	var eigen mat.EigenSym
	var U mat.Dense
	eigen.Factorize(M, true)
	eigen.VectorsTo(&U)
	values := eigen.Values(nil)
	slices.Reverse(values)
	m := kml.SpectralClustering(k).Clusters(clusters).Fit(X)
	near(t, "the eigenvalues", m.Eigenvalues(), values[:clusters], 1e-10)

	var want []vec
	for _, z := range probes {
		row := make(vec, clusters)
		for c := range row {
			λ := values[c]
			for i, u := range mat.Col(nil, n-1-c, &U) {
				row[c] += k.Eval(z, X[i]) * u / math.Sqrt(degrees[i])
				λ += u * u / degrees[i]
			}
			row[c] /= λ
		}
		floats.Scale(1/floats.Norm(row, 2), row)
		want = append(want, row)
	}
	near(t, "the embedding, up to signs", table(m.Transform(probes), floats.Dot), table(want, floats.Dot), 1e-7)
}

func TestAnOutlierJoinsTheNearestCluster(t *testing.T) {
	X := kml.Scalars(slices.Concat(kml.LinSpace(0, 1, 40), kml.LinSpace(5, 6, 40), vec{-15, 21})...)
	m := kml.SpectralClustering(kml.RBF(1)).Fit(X)
	want := slices.Concat(make([]int, 40), slices.Repeat([]int{1}, 40), []int{0, 1})
	equal(t, "the labels", m.Labels(), want)
	equal(t, "the predictions", m.Predict(X), want)
}

func TestSpectralClusteringRefusesBadAffinities(t *testing.T) {
	spectral := kml.SpectralClustering(kml.RBF(1))
	says(t, kml.SpectralClustering(kml.Linear()).Fit(kml.Scalars(1, 2, -3)).Err(), "is -6 for rows 1 and 2", "RBF")
	says(t, spectral.Fit(kml.Scalars(0, 1, 2, 99)).Err(), "row 3 is isolated", "wider")
	says(t, spectral.Fit(kml.Scalars(0, 1, 100, 101, 200, 201)).Err(), "more than 2 groups", "more clusters")
	says(t, spectral.Fit(kml.Scalars(1, 1, 1)).Err(), "shows only 1")
	says(t, spectral.Clusters(9).Fit(probes).Err(), "from 1 to 5")
	says(t, spectral.Starts(0).Fit(probes).Err(), "Starts is 0")
	says(t, kml.Try(func() { spectral.Fit(probes).Predict([]vec{{0, 0}, {99, 0}}) }), "row 1 is isolated")
	linear := kml.SpectralClustering(kml.Linear()).Fit([]vec{{1, 0.1}, {1, 0}, {0, 1}, {0.1, 1}})
	says(t, kml.Try(func() { linear.Predict([]vec{{-1, 20}}) }), "is -1 for row 0 and training row 1")
}
