package kml_test

import (
	"testing"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

// The expected values are scikit-learn's; see bench/data/README.md.
func TestSVMReproducesTheReferenceResults(t *testing.T) {
	if testing.Short() {
		t.Skip("trains on up to 43,500 rows")
	}
	for _, c := range []struct {
		name           string
		halves         bool
		rows           int
		cost, γ        float64
		share, vectors float64
	}{
		{"satellite", false, 4435, 16, 1, 0.9130, 1610}, {"shuttle", false, 43500, 2048, 8, 0.9992, 270},
		{"letter", false, 15000, 16, 4, 0.9772, 8718}, {"letter", true, 15000, 16, 2, 0.9804, 2747},
	} {
		t.Run(c.name, func(t *testing.T) {
			set := kml.Must(datasets.Load("../bench/data/" + c.name + ".csv.gz"))
			if c.halves {
				set.Y = mapped(set.Y, func(letter int) int { return letter / 13 })
			}
			m := kml.SVM(kml.RBFGamma(c.γ)).C(c.cost).Preprocess(kml.MinMax(-1, 1)).Fit(set.X[:c.rows], set.Y[:c.rows])
			t.Log(len(m.Support()), "support vectors after", m.Iterations(), "iterations")
			near(t, "accuracy", vec{m.Accuracy(set.X[c.rows:], set.Y[c.rows:])}, vec{c.share}, 0.002)
			near(t, "support vectors", vec{float64(len(m.Support()))}, vec{c.vectors}, 0.02)
		})
	}
}
