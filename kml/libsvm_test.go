package kml_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

// libsvmFolder is a folder in which LIBSVM's own programs run.
type libsvmFolder struct {
	t   *testing.T
	dir string
}

func newLIBSVMFolder(t *testing.T) libsvmFolder {
	t.Helper()
	_, err := exec.LookPath("svm-predict")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("svm-predict is not installed (Debian's libsvm-tools)")
	}
	return libsvmFolder{t: t, dir: t.TempDir()}
}

func (f libsvmFolder) path(name string) string { return filepath.Join(f.dir, name) }

func (f libsvmFolder) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// run runs a shell script in the folder, and returns the words that it prints.
func (f libsvmFolder) run(script string) []string {
	f.t.Helper()
	cmd := exec.CommandContext(f.t.Context(), "sh", "-ec", script)
	cmd.Dir = f.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.Fields(string(out))
}

// scaleData passes data.svm through the model's scaling, if it has one.
const scaleData = "if [ -e model.range ]; then svm-scale -r model.range data.svm 2>/dev/null; " +
	"else cat data.svm; fi >scaled\n"

// predictions returns svm-predict's label for each row of data.svm.
func (f libsvmFolder) predictions() []int {
	f.t.Helper()
	words := f.run(scaleData + "svm-predict -q scaled model out; cat out")
	return mapped(words, func(word string) int { return kml.Must(strconv.Atoi(word)) })
}

// probabilities returns svm-predict's probabilities for data.svm, row after row.
func (f libsvmFolder) probabilities() []float64 {
	f.t.Helper()
	words := f.run(scaleData + "svm-predict -q -b 1 scaled model out; tail -n +2 out | cut -d ' ' -f 2-")
	return mapped(words, func(word string) float64 { return kml.Must(strconv.ParseFloat(word, 64)) })
}

// probabilityTolerance is where LIBSVM's iteration for probabilities stops.
const probabilityTolerance = 0.005

// checkExport fits a model to half of the set, and compares svm-predict with it on all.
func checkExport[T vec | kml.SparseVec](t *testing.T, l kml.SVMLearner[T], set datasets.Set[T, int]) {
	t.Helper()
	f := newLIBSVMFolder(t)
	m := l.Calibrated().Fit(every(set.X, 2), every(set.Y, 2))
	set.Classes = nil // so that the file has the model's labels
	f.must(set.Save(f.path("data.svm")))
	f.must(kml.ExportLIBSVM(f.path("model"), m))
	equal(t, "labels", f.predictions(), m.Predict(set.X))
	near(t, "probabilities", f.probabilities(), flat(m.Proba(set.X)), probabilityTolerance)
}

// smallWine returns Wine with features in [−1, 1], which need no further scaling.
func smallWine() datasets.Set[vec, int] {
	wine := datasets.Wine()
	wine.X = kml.MinMax(-1, 1).Apply(wine.X, wine.X)
	return wine
}

func TestLIBSVMReadsAnExport(t *testing.T) {
	const γ = 0.2
	one := kml.Constant[vec](1)
	for _, k := range []kml.Kernel[vec]{
		kml.RBF(3),
		kml.Poly(2, 1),
		kml.Linear(),
		kml.Sigmoid(0.05, 0),
		kml.Poly(3, 2/γ).Scale(γ * γ * γ),
		kml.Linear().Scale(0.1),
		kml.RBFGamma(0.1).Scale(4).Scale(0.1),
		kml.Sigmoid(0.05, -0.1).Scale(3).Pow(1),
		kml.Constant[vec](3).Times(kml.RBF(3)),
		kml.RBF(3).Scale(2).Times(kml.RBF(4).Scale(3).Pow(2)),
		kml.RBF(3).Scale(5).Normalize(),
		kml.RBF(3).Plus(kml.RBF(3).Scale(2)),
		kml.Linear().Scale(γ).Plus(one.Scale(2)).Pow(3),
		kml.Poly(2, 1).Scale(0.1).Times(one.Plus(kml.Linear())),
		kml.Linear().Times(kml.Sigmoid(1, 0).Pow(0)),
	} {
		t.Run(k.Name(), func(t *testing.T) {
			checkExport(t, kml.SVM(k).Preprocess(kml.Standardize()), datasets.Wine())
		})
	}
}

func TestLIBSVMReadsAnExportOfSparseVectors(t *testing.T) {
	path := filepath.Join(t.TempDir(), "wine.svm")
	if err := smallWine().Save(path); err != nil {
		t.Fatal(err)
	}
	wine := kml.Must(datasets.LoadSparse(path))
	checkExport(t, kml.SVM(kml.Sparse(kml.Poly(2, 5).Scale(0.04))), wine)
	checkExport(t, kml.SVM(kml.Sparse(kml.RBF(2).Scale(3)).Scale(2)), wine)
}

func TestLIBSVMReadsAnExportWithAnotherModelsKernel(t *testing.T) {
	wine := datasets.Wine()
	k := kml.SVM(kml.RBF(3)).Preprocess(kml.Standardize()).Fit(wine.X, wine.Y).Kernel()
	checkExport(t, kml.SVM(k.Scale(3)), wine)

	twice := kml.SVM(k).Preprocess(kml.MinMax(0, 1)).Fit(wine.X, wine.Y)
	says(t, kml.ExportLIBSVM(filepath.Join(t.TempDir(), "model"), twice), "no kernel like")
}

func TestKernelsThatLIBSVMLacksAreRefused(t *testing.T) {
	wine := smallWine()
	path := filepath.Join(t.TempDir(), "model")
	for _, k := range []kml.Kernel[vec]{
		kml.Laplacian(1),
		kml.RBF(1).Plus(kml.RBF(2)),
		kml.RBF(1).Times(kml.Linear()),
		kml.Poly(2, 1).Times(kml.Poly(2, 2)),
		kml.Poly(2, 1).Plus(kml.Linear()),
		kml.Sigmoid(0.05, 0).Pow(2),
		kml.Linear().Normalize(),
	} {
		says(t, kml.ExportLIBSVM(path, kml.SVM(k).Fit(wine.X, wine.Y)), "no kernel like "+k.Name(), "Save")
	}
	says(t, kml.ExportLIBSVM(path, kml.SVM(kml.Laplacian(1).Scale(2)).Fit(wine.X, wine.Y)), "like Laplacian(1)")
	// The kernel's values are near 1, but its factor 1e-400 is not a float64.
	tiny := kml.Poly(1, 1e10).Scale(1e-10).Pow(40)
	says(t, kml.ExportLIBSVM(path, kml.SVM(tiny).Fit(wine.X, wine.Y)), "out of range")
	if _, err := os.Stat(path); err == nil {
		t.Error("a refused export wrote a file")
	}
}
