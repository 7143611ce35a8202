//go:build linux

package main

import (
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/kernelbook/kernelbook/kml"
)

// job is one row of the table. Its kernel is exp(−γ‖x − z‖²).
type job struct {
	name, kind     string
	data           func() (data, error)
	γ, regularizer float64
	peers          []string
	goal           float64
	flops          float64 // that the job needs at least, where it is mostly dense algebra
}

var (
	gramPeers = []string{"scikit-learn", "scikit-learn threads", "oneDAL"}
	bothPeers = []string{"scikit-learn", "oneDAL"}
	halves    = scaled("letter", 15000, 13)
)

var jobs = []job{
	{"RBF Gram, 8,000 × 2", "gram", normal(8000, 2), 0.5, 0, gramPeers, 12, 0},
	{"RBF Gram, 8,000 × 64", "gram", normal(8000, 64), 1.0 / 64, 0, gramPeers, 6, 8000 * 8000 * 64},
	{"RBF Gram, 8,000 × 784", "gram", normal(8000, 784), 1.0 / 784, 0, gramPeers, 2, 8000 * 8000 * 784},
	{"Gram and Center, 8,000 × 64", "centre", normal(8000, 64), 1.0 / 64, 0, gramPeers, 6, 0},
	{"All eigenvalues, 2,000", "eigenvalues", normal(2000, 16), 1.0 / 16, 0, []string{"SciPy ev", "SciPy evd"}, 1, 4.0 / 3 * 8e9},
	{"Ridge fit, 5,000 × 16", "ridge", normal(5000, 16), 1.0 / 16, 1, bothPeers[:1], 2.5, 125e9 / 3},
	{"Kernel PCA, top 8 of 5,000 × 16", "pca", normal(5000, 16), 1.0 / 16, 0, []string{"scikit-learn arpack", "scikit-learn randomized"}, 7, 0},
	{"Nyström ridge, 200,000 × 8, 1,000 landmarks", "nystrom", normal(200_000, 8), 1.0 / 8, 1, bothPeers, 4, 2e11},
	{"SVM fit, letter", "fit", scaled("letter", 15000, 1), 4, 16, bothPeers, 12, 0},
	{"SVM fit, letter A–M", "fit", halves, 2, 16, bothPeers, 4, 0},
	{"SVM fit, shuttle", "fit", scaled("shuttle", 43500, 1), 8, 2048, bothPeers, 10, 0},
	{"SVM fit, Fashion-MNIST", "fit", fashion, 0.01, 10, bothPeers, 2, 0},
	{"SVM prediction, letter", "predict", scaled("letter", 15000, 1), 4, 16, bothPeers[1:], 1.2, 0},
	{"SVM prediction, letter A–M", "predict", halves, 2, 16, bothPeers[1:], 1.2, 0},
	{"SVM prediction, shuttle", "predict", scaled("shuttle", 43500, 1), 8, 2048, bothPeers[1:], 1.2, 0},
	{"SVM prediction, Fashion-MNIST", "predict", fashion, 0.01, 10, bothPeers[1:], 1.2, 0},
	{"Grid search, spambase", "search", spambase, 0, 0, bothPeers, 8, 0},
	{"KLR fit, spambase", "klr", spambase, 0.01, 0.5, []string{"NumPy"}, 2, 0},
	{"GP tuning, Mauna Loa", "co2", maunaLoa, 1, 0, bothPeers[:1], 2, 0},
	{"Linear SVM, sparse text, 8,000 × 50,000", "linearText", text(8000, 50_000), 1, 1, bothPeers[:1], 1, 0},
	{"Linear SVM, dense, 30,000 × 50", "linear", normal(30_000, 50), 1, 1, bothPeers[:1], 2, 0},
	{"Linear KLR, 10,000 × 50", "logistic", normal(10_000, 50), 1, 0.5, bothPeers[:1], 1, 0},
	{"RBF SVM, sparse text, 8,000 × 50,000", "rbfText", text(8000, 50_000), 1, 1, bothPeers, 5, 0},
	{"RBF SVM, overlapping classes, 20,000 × 2", "fit", overlapping(20_000, 2), 0.5, 1, bothPeers, 4, 0},
	{"GP tuning, 800 × 8, a length scale each", "scales", normal(800, 8), 1, 0, bothPeers[:1], 8, 0},
	{"GP fit and variances, 4,000 + 4,000", "variances", normal(8000, 8), 1.0 / 8, 0.01, bothPeers[:1], 2, 64e9 * 4 / 3},
	{"Laplacian Gram, 5,000 × 64", "laplacian", normal(5000, 64), 1.0 / 64, 0, gramPeers[:2], 10, 0},
	{"χ² Gram, 4,000 × 64", "chi2", histograms(4000, 64), 1.0 / 64, 0, gramPeers[:2], 10, 0},
	{"Matérn 2.5 Gram, 6,000 × 8", "matern", normal(6000, 8), 1, 0, gramPeers[:1], 15, 0},
	{"SVR, 12,000 × 8", "svr", normal(12_000, 8), 1.0 / 8, 1, bothPeers, 4, 0},
	{"1,000 single predictions, RBF SVM on 6,000 × 50", "single", normal(6000, 50), 1.0 / 50, 1, bothPeers, 8, 0},
	{"Reading a CSV file, 500,000 × 20", "csv", normal(500_000, 20), 1, 0, []string{"pandas"}, 2, 0},
}

func growthJobs() (list []job) {
	for _, j := range []struct {
		name, kind     string
		rows, width    int
		γ, regularizer float64
	}{
		{"RBF Gram", "gram", 3000, 64, 1.0 / 64, 0}, {"Ridge fit", "ridge", 1500, 16, 1.0 / 16, 1},
		{"Sparse GP tuning, 500 landmarks", "sparse", 5000, 8, 0.5, 0},
		{"SVM fit", "fit", 10_000, 8, 1.0 / 8, 1}, {"Ridge with 2,000 landmarks", "nystrom2000", 100_000, 20, 1.0 / 20, 1},
	} {
		for _, rows := range []int{j.rows, 10 * j.rows} {
			list = append(list, job{name: fmt.Sprintf("%s, %d × %d", j.name, rows, j.width), kind: j.kind, data: normal(rows, j.width), γ: j.γ, regularizer: j.regularizer})
		}
	}
	for _, rows := range []int{20_000, 200_000} {
		name := fmt.Sprintf("Linear SVM, sparse text, %d × 50000", rows)
		list = append(list, job{name: name, kind: "linearText", data: text(rows, 50_000), γ: 1, regularizer: 1})
	}
	for _, rows := range []int{100_000, 1_000_000} {
		name := fmt.Sprintf("Linear SVM, dense, %d × 50", rows)
		list = append(list, job{name: name, kind: "linear", data: normal(rows, 50), γ: 1, regularizer: 1})
	}
	return list
}

// measure returns the best of up to five runs; it stops repeating after five seconds.
// peers.py does the same.
func (j job) measure(dir string) result {
	var work func() func() string
	if j.kind == "csv" {
		work = readCSV(dir)
	} else {
		work = j.prepare(load(dir))
	}
	r := result{Seconds: math.Inf(1)}
	for run, first := 0, time.Now(); run < 5 && time.Since(first) < 5*time.Second; run++ {
		debug.FreeOSMemory() // every run pays for fresh pages, as a peer's does
		start := time.Now()
		answer := work()
		r.Seconds = min(r.Seconds, time.Since(start).Seconds())
		r.Answer = answer()
	}
	r.PeakKiB = peakKiB()
	return r
}

func peakKiB() float64 {
	_, status, _ := strings.Cut(string(kml.Must(os.ReadFile("/proc/self/status"))), "VmHWM:")
	return kml.Must(strconv.ParseFloat(strings.Fields(status)[0], 64))
}

func say(format string, value func() any) func() string {
	return func() string { return fmt.Sprintf(format, value()) }
}

// prepare returns the work to time, which returns a function for its answer.
func (j job) prepare(d data) func() func() string {
	if work := j.prepareOther(d); work != nil {
		return work
	}
	k, y := kml.RBFGamma(j.γ), labels(d.t)
	svm := kml.SVM(k).C(j.regularizer)
	switch j.kind {
	case "gram", "centre":
		return func() func() string {
			K := k.Gram(d.X)
			if j.kind == "centre" {
				K = K.Center()
			}
			return say("K₀₁ %.12g", func() any { return K.At(0, 1) })
		}
	case "eigenvalues":
		K := k.Gram(d.X).Dense()
		fresh := []*kml.Gram{kml.GramOf(K), kml.GramOf(K), kml.GramOf(K), kml.GramOf(K), kml.GramOf(K)} // each remembers its own
		return func() func() string {
			λ := fresh[0].Eigenvalues()
			fresh = fresh[1:]
			return say("least %.9g", func() any { return λ[len(λ)-1] })
		}
	case "ridge", "nystrom", "nystrom2000":
		ridge := kml.Ridge(k).Lambda(j.regularizer)
		if m, ok := map[string]int{"nystrom": 1000, "nystrom2000": 2000}[j.kind]; ok {
			ridge = ridge.Landmarks(m)
		}
		return func() func() string {
			m := ridge.Fit(d.X, d.t)
			return say("RMSE %.4f", func() any { return kml.RMSE(d.testT, m.Predict(d.testX)) })
		}
	case "co2":
		return func() func() string {
			g := kml.GP(co2Kernel()).Noise(0.01).Tune().Starts(1).Fit(d.X, d.t) // the peer has one start too
			return say("log likelihood %.2f", func() any { return g.LogLikelihood() })
		}
	case "sparse":
		gp := kml.GP(kml.LengthScales(k, 1, 1, 1, 1, 1, 1, 1, 1)).Landmarks(500).ScaleTargets().Tune()
		return func() func() string {
			g := gp.Fit(d.X, d.t)
			return say("RMSE %.4f", func() any { return kml.RMSE(d.testT, g.Predict(d.testX)) })
		}
	case "pca":
		return func() func() string {
			m := kml.PCA(k).Components(8).Fit(d.X)
			return say("λ₈ %.10g", func() any { return m.Eigenvalues()[7] })
		}
	case "fit":
		return func() func() string {
			m := svm.Fit(d.X, y)
			return say("%s", func() any {
				return fmt.Sprintf("%.2f%%, %d SVs", 100*m.Accuracy(d.testX, labels(d.testT)), len(m.Support()))
			})
		}
	case "predict":
		m := svm.Fit(d.X, y)
		return func() func() string {
			predicted := m.Predict(d.testX)
			return say("%.2f%%", func() any { return 100 * kml.Accuracy(labels(d.testT), predicted) })
		}
	case "search":
		search := kml.Search(kml.SVM(kml.Linear())).Kernels(kml.Family(kml.RBFGamma, 0.001, 0.003, 0.01, 0.03, 0.1)...).Regularizers(0.1, 1, 10, 100, 1000)
		return func() func() string {
			found := search.Fit(d.X, y)
			return say("best %.2f%%", func() any { return 100 * found.Score() })
		}
	}
	return func() func() string {
		m := kml.KLR(k).Lambda(j.regularizer).Fit(d.X, y)
		return say("objective %.10g", func() any { return m.Objective() })
	}
}

// labels rounds targets to classes; those of generated data fall into two.
func labels(t []float64) []int {
	y := make([]int, len(t))
	for i, v := range t {
		if y[i] = int(v); v != math.Trunc(v) {
			y[i] = int(math.Copysign(1, v))
		}
	}
	return y
}

// co2Kernel is where the tuning for Mauna Loa starts, here and in peers.py.
func co2Kernel() kml.Kernel[kml.Vec] {
	trend := kml.RBF(50).Scale(2500)
	season := kml.RBF(100).Times(kml.Periodic(1, 1).Fix("period")).Scale(4)
	irregular := kml.RationalQuadratic(1, 1).Scale(0.25)
	weather := kml.RBF(0.1).Scale(0.01)
	return trend.Plus(season).Plus(irregular).Plus(weather)
}
