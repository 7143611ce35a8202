package kml_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/kernelbook/kernelbook/internal/fixture"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
	"github.com/kernelbook/kernelbook/kml"
)

// These tests open the model files that the first release wrote, and compare their
// answers with those that it stored. They fit nothing, so a solver is free to change.
// If one fails, mend the library: users hold files like these.

const releasedDir = "testdata/v1"

// roundingTolerance is the share of an answer's largest entry by which instruction sets may differ.
const roundingTolerance = 1e-12

// The names that the first release wrote into files. They are spelt out here, so that
// the lists do not follow a change to the library.
var (
	releasedKernelKinds = []string{
		"center-on", "chi-squared", "compose", "constant", "custom", "exp", "intersection", "jaccard", "kmer",
		"laplacian", "length-scales", "linear", "matern", "normalize", "overlap", "periodic", "plus", "poly",
		"pow", "power-series", "precomputed", "rational-quadratic", "rbf", "rbf-gamma", "scale", "scaled",
		"series", "sigmoid", "sparse", "subsequence", "tensor", "times", "weisfeiler-lehman",
	}
	releasedModelKinds = []string{"GP", "KFD", "KLR", "KMeans", "OneClass", "PCA", "Ridge", "SVM", "SVR"}
)

// correctedAnswers replaces stored answers that were wrong, by file and question. The summary of a GP
// with ScaleTargets gave the noise in the targets' units, but the kernel in standardised ones.
var correctedAnswers = map[string]map[string]string{
	"gp.kml":       {"Summary: kernel": "0.666667 × RBFGamma(0.333333) + 0.0666667 × Linear() on scaled features"},
	"gp-tuned.kml": {"Summary: kernel": "2.83084 × LengthScales(RBF(1), 0.971497, 10.9598)"},
}

// releasedFile is a model file with its stored answers.
type releasedFile struct {
	fixture.Description
	name   string
	path   string
	data   []byte
	stored fixture.Record
}

// releasedFiles reads every file that has stored answers.
func releasedFiles(t testing.TB) []releasedFile {
	t.Helper()
	var records map[string]fixture.Record
	text := kml.Must(os.ReadFile(filepath.Join(releasedDir, fixture.AnswersFile)))
	err := json.Unmarshal(text, &records)
	if err != nil {
		t.Fatal(err)
	}
	var files []releasedFile
	for _, name := range slices.Sorted(maps.Keys(records)) {
		f := releasedFile{name: name, path: filepath.Join(releasedDir, name), stored: records[name]}
		maps.Copy(f.stored.Exact, correctedAnswers[name])
		f.data = kml.Must(os.ReadFile(f.path))
		f.Description = kml.Must(fixture.Describe(f.data))
		files = append(files, f)
	}
	return files
}

// eachReleasedFile runs a subtest for each file.
func eachReleasedFile(t *testing.T, test func(t *testing.T, f releasedFile, opener fixture.Opener)) {
	for _, f := range releasedFiles(t) {
		t.Run(f.name, func(t *testing.T) { test(t, f, fixture.Openers[f.PointType]) })
	}
}

// requireAnswers fails unless the model was opened and gives every stored answer. It may
// give more, since a later release may answer a question that the first refused.
func (f releasedFile) requireAnswers(t *testing.T, model any, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	opener := fixture.Openers[f.PointType]
	exact := opener.Exact(model)
	for question, want := range f.stored.Exact {
		if exact[question] != want {
			t.Errorf("%s: got %q, want %q", question, exact[question], want)
		}
	}
	computed := opener.Computed(model)
	for question, want := range f.stored.Computed {
		got := computed[question]
		if !slices.EqualFunc(got, want, func(a, b vec) bool { return len(a) == len(b) }) {
			t.Errorf("%s: got %v, want %v", question, got, want)
			continue
		}
		near(t, question, flat(got), flat(want), roundingTolerance)
	}
}

func TestReleasedModelsGiveTheirAnswers(t *testing.T) {
	for _, path := range simd.Paths() {
		t.Run(path.String(), func(t *testing.T) {
			restore := simd.Use(path)
			defer restore()
			eachReleasedFile(t, func(t *testing.T, f releasedFile, opener fixture.Opener) {
				model, err := opener.Load(f.Model, f.path)
				f.requireAnswers(t, model, err)
			})
		})
	}
}

func TestReleasedModelsCanBeSavedAgain(t *testing.T) {
	eachReleasedFile(t, func(t *testing.T, f releasedFile, opener fixture.Opener) {
		model, err := opener.Load(f.Model, f.path)
		if err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(t.TempDir(), f.name)
		err = kml.Save(path, model)
		if err != nil {
			t.Fatal(err)
		}
		model, err = opener.Load(f.Model, path)
		f.requireAnswers(t, model, err)
	})
}

func TestReleasedModelsOpenAsClassifiers(t *testing.T) {
	eachReleasedFile(t, func(t *testing.T, f releasedFile, opener fixture.Opener) {
		model, err := opener.LoadClassifier(f.path)
		if slices.Contains([]string{"SVM", "KLR", "KFD"}, f.Model) {
			f.requireAnswers(t, model, err)
		} else {
			says(t, err, "not a classifier")
		}
	})
}

func TestReleasedModelsUnmarshal(t *testing.T) {
	eachReleasedFile(t, func(t *testing.T, f releasedFile, opener fixture.Opener) {
		model, err := opener.Unmarshal(f.Model, f.data)
		if f.Kernel.NeedsParts() {
			says(t, err, "as a part")
		} else {
			f.requireAnswers(t, model, err)
		}
	})
}

func TestReleasedFilesAreUnchanged(t *testing.T) {
	var answered []string
	for _, f := range releasedFiles(t) {
		answered = append(answered, f.path)
		if fixture.Digest(f.data) != f.stored.SHA256 {
			t.Errorf("%s is not the file that the release wrote; restore it from git", f.path)
		}
	}
	present := kml.Must(filepath.Glob(filepath.Join(releasedDir, "*.kml")))
	requireAll(t, "has no stored answers", answered, present)
}

func TestReleasedFilesCoverTheRelease(t *testing.T) {
	var kernels, models, points []string
	for _, f := range releasedFiles(t) {
		kernels = append(kernels, f.Kernel.Kinds()...)
		models = append(models, f.Model)
		points = append(points, f.PointType)
	}
	requireAll(t, "is a kind of kernel that no file holds", kernels, releasedKernelKinds)
	requireAll(t, "is a kind of model that no file holds", models, releasedModelKinds)
	requireAll(t, "is a type of point that no file holds", points, slices.Sorted(maps.Keys(fixture.Openers)))
}

// requireAll fails, with the complaint, for each wanted name that was not found.
func requireAll(t *testing.T, complaint string, found, wanted []string) {
	t.Helper()
	for _, name := range wanted {
		if !slices.Contains(found, name) {
			t.Errorf("%s %s", name, complaint)
		}
	}
}
