//go:build linux

package main

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/kml"
)

// This file has the jobs beyond the RBF kernel's fits on dense vectors, and their data.

// prepareOther is prepare for those jobs, and returns nil for any other.
func (j job) prepareOther(d data) func() func() string {
	y, testY := labels(d.t), labels(d.testT)
	switch j.kind {
	case "laplacian":
		return gramOf(kml.Laplacian(1/j.γ), d.X)
	case "chi2":
		return gramOf(kml.ChiSquared(j.γ), d.X)
	case "matern":
		return gramOf(kml.Matern(2.5, 3), d.X)
	case "linear":
		return fitSVM(kml.SVM(kml.Linear()).C(j.regularizer), d.X, d.testX, y, testY)
	case "linearText":
		return fitSVM(kml.SVM(kml.Sparse(kml.Linear())).C(j.regularizer), unpack(d.X), unpack(d.testX), y, testY)
	case "rbfText":
		return fitSVM(kml.SVM(kml.Sparse(kml.RBFGamma(j.γ))).C(j.regularizer), unpack(d.X), unpack(d.testX), y, testY)
	case "scales":
		k := kml.LengthScales(kml.RBF(1).Fix("sigma"), 1, 1, 1, 1, 1, 1, 1, 1).Scale(1)
		return func() func() string {
			g := kml.GP(k).Noise(0.01).Tune().Starts(1).Fit(d.X, d.t) // the peer has one start too
			return say("log likelihood %.2f", func() any { return g.LogLikelihood() })
		}
	case "variances":
		X, t, Z := d.X[:len(d.X)/2], d.t[:len(d.X)/2], d.X[len(d.X)/2:]
		return func() func() string {
			g := kml.GP(kml.RBFGamma(j.γ)).Noise(j.regularizer).Fit(X, t)
			mean, variance := g.Predict(Z), g.Variance(Z)
			return say("%s", func() any { return fmt.Sprintf("%.6f ± %.6f", mean[0], math.Sqrt(variance[0])) })
		}
	case "logistic":
		return func() func() string {
			m := kml.KLR(kml.Linear()).Lambda(j.regularizer).Fit(d.X, y)
			return say("%.2f%%", func() any { return 100 * m.Accuracy(d.testX, testY) })
		}
	case "svr":
		return func() func() string {
			m := kml.SVR(kml.RBFGamma(j.γ)).C(j.regularizer).Epsilon(0.1).Fit(d.X, d.t)
			return say("RMSE %.4f", func() any { return kml.RMSE(d.testT, m.Predict(d.testX)) })
		}
	case "single":
		m := kml.SVM(kml.RBFGamma(j.γ)).C(j.regularizer).Fit(d.X, y)
		return func() func() string {
			var predicted []int
			for row := range slices.Chunk(d.testX[:1000], 1) {
				predicted = append(predicted, m.Predict(row)...)
			}
			return say("%.2f%%", func() any { return 100 * kml.Accuracy(testY[:1000], predicted) })
		}
	}
	return nil
}

func gramOf(k kml.Kernel[kml.Vec], X []kml.Vec) func() func() string {
	return func() func() string {
		K := k.Gram(X)
		return say("K₀₁ %.12g", func() any { return K.At(0, 1) })
	}
}

func fitSVM[T any](svm kml.SVMLearner[T], X, testX []T, y, testY []int) func() func() string {
	return func() func() string {
		m := svm.Fit(X, y)
		return say("%.2f%%", func() any { return 100 * m.Accuracy(testX, testY) })
	}
}

// histograms is normal with the negative entries put to 0, so that half the bins are empty.
func histograms(rows, width int) func() (data, error) {
	return func() (data, error) {
		d, err := normal(rows, width)()
		for _, x := range d.X {
			for j, v := range x {
				x[j] = max(v, 0)
			}
		}
		return d, err
	}
}

// overlapping is normal with labels that a noise as large as the signal has blurred.
func overlapping(rows, width int) func() (data, error) {
	return func() (data, error) {
		d, err := normal(rows, width)()
		random := rand.New(rand.NewPCG(1, 2))
		for _, targets := range [][]float64{d.t, d.testT} {
			for i, t := range targets {
				targets[i] = math.Copysign(1, t+1.5*random.NormFloat64())
			}
		}
		return d, err
	}
}

// wordsInText is the length of a generated document.
const wordsInText = 120

// text returns documents whose words follow Zipf's law, as lists of their words' numbers. Each word leans to one
// class at random, and the label is the sign of their sum, with noise.
func text(rows, vocabulary int) func() (data, error) {
	return func() (data, error) {
		random := rand.New(rand.NewPCG(1, 2))
		zipf := rand.NewZipf(random, 1.1, 10, uint64(vocabulary-1))
		leanings := make([]float64, vocabulary)
		for word := range leanings {
			leanings[word] = random.NormFloat64()
		}
		var X []kml.Vec
		var sums []float64
		for range rows + 2000 {
			words := make(kml.Vec, wordsInText)
			sum := 3 * random.NormFloat64()
			for k := range words {
				words[k] = float64(zipf.Uint64())
				sum += leanings[int(words[k])]
			}
			X = append(X, words)
			sums = append(sums, sum)
		}
		floats.AddConst(-floats.Sum(sums)/float64(len(sums)), sums)
		return data{X: X[:rows], testX: X[rows:], t: sums[:rows], testT: sums[rows:]}, nil
	}
}

// unpack turns lists of words into their counts, scaled to length 1. peers.py does the same.
func unpack(documents []kml.Vec) []kml.SparseVec {
	X := make([]kml.SparseVec, len(documents))
	for i, words := range documents {
		counts := map[int]float64{}
		for _, word := range words {
			counts[int(word)]++
		}
		x := &X[i]
		x.Index = slices.Sorted(maps.Keys(counts))
		for _, word := range x.Index {
			x.Value = append(x.Value, counts[word])
		}
		floats.Scale(1/math.Sqrt(floats.Dot(x.Value, x.Value)), x.Value)
	}
	return X
}
