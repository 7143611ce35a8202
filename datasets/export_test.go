package datasets

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/kml"
)

// checkAccuracy exports the model, and compares svm-predict's accuracy on the saved set
// with our own.
func checkAccuracy[T kml.Vec | kml.SparseVec](t *testing.T, model *kml.SVMModel[T], set Set[T, int], flags string) {
	t.Helper()
	_, err := exec.LookPath("svm-predict")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("svm-predict is not installed (Debian's libsvm-tools)")
	}
	dir := t.TempDir()
	if err := set.Save(filepath.Join(dir, "data.svm")); err != nil {
		t.Fatal(err)
	}
	if err := ExportLIBSVM(filepath.Join(dir, "model"), model, set); err != nil {
		t.Fatal(err)
	}
	script := "if [ -e model.range ]; then svm-scale -r model.range data.svm >scaled; mv scaled data.svm; fi\n" +
		"svm-predict " + flags + " data.svm model out"
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	want := fmt.Sprintf("(%.0f/%d)", model.Accuracy(set.X, set.Y)*float64(set.Len()), set.Len())
	if !strings.Contains(string(out), want) {
		t.Errorf("svm-predict says %q, want %s", out, want)
	}
}

// wineCalled returns Wine with other names for its three classes.
func wineCalled(classes ...string) Set[kml.Vec, int] {
	wine := Wine()
	wine.Classes = classes
	return wine
}

func TestAnExportHasTheLabelsOfTheSavedSet(t *testing.T) {
	svm := kml.SVM(kml.RBF(3)).Preprocess(kml.Standardize())
	for name, set := range map[string]Set[kml.Vec, int]{
		"Wine":                   Wine(),
		"text":                   Iris(),
		"text and numbers":       wineCalled("2", "1", "other"),
		"sorted as text":         wineCalled("-1", "10", "9"),
		"spelt in other ways":    wineCalled("+1", "2.0", "1e1"),
		"no names":               wineCalled(),
		"two classes, reordered": Wine().Only("3", "1"),
	} {
		t.Run(name, func(t *testing.T) { checkAccuracy(t, svm.Fit(set.X, set.Y), set, "") })
	}
	wine := Wine()
	t.Run("one pair", func(t *testing.T) { checkAccuracy(t, svm.Fit(wine.X, wine.Y).Binary(1, 2), wine, "") })
	t.Run("calibrated", func(t *testing.T) {
		set := wine.Only("3", "1")
		checkAccuracy(t, svm.Calibrated().Fit(set.X, set.Y), set, "-b 1")
	})
}

func TestAnExportOfASparseFileWithSigns(t *testing.T) {
	const rows = "+1 1:2 7:1\n-1 2:1\n+1 1:1\n-1 2:3 7:1\n"
	for base, text := range []string{strings.NewReplacer("1:", "0:", "2:", "1:").Replace(rows), rows} {
		path := filepath.Join(t.TempDir(), "signs")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		set := kml.Must(LoadSparse(path, IndexBase(base)))
		checkAccuracy(t, kml.SVM(kml.Sparse(kml.Linear())).Fit(set.X, set.Y), set, "")
	}
}

func TestLabelsThatLIBSVMLacksAreRefused(t *testing.T) {
	wine := Wine()
	model := kml.SVM(kml.RBF(300)).Fit(wine.X, wine.Y)
	dir := t.TempDir()
	for _, c := range []struct {
		model   *kml.SVMModel[kml.Vec]
		classes []string
		want    string
	}{
		{model: model, classes: []string{"0.5", "1", "2"}, want: `the class "0.5" is not a whole number`},
		{model: model, classes: []string{"1", "2", "3000000000"}, want: `"3000000000" is not a whole number of 32`},
		{model: model, classes: []string{"1", "2", "NaN"}, want: "set Classes to nil"},
		{model: model, classes: []string{"1", "1.0", "2"}, want: `"1" and "1.0" are one number`},
		{model: model, classes: []string{"a", "b"}, want: "the set that it was trained on"},
		{model: nil, want: "needs a model"},
		{model: kml.SVM(kml.RBF(1)).Fit(nil, nil), want: "empty"},
	} {
		err := ExportLIBSVM(filepath.Join(dir, "model"), c.model, wineCalled(c.classes...))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("the classes %q gave the error %v, want one that says %q", c.classes, err, c.want)
		}
	}
	equal(t, "files written", len(kml.Must(os.ReadDir(dir))), 0)
}
