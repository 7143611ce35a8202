package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
	"github.com/kernelbook/kernelbook/kml"
)

const predictingProgram = `package main

import (
	"fmt"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

func main() {
	p := kml.Must(kml.Must(datasets.LoadModel("dna.kml")).Predict("dna.csv"))
	fmt.Println(len(p.Labels), p.Classes[1])
}
`

func TestNewNotebooksRunAsWritten(t *testing.T) {
	t.Parallel()
	untidy := "Survey\nname;height;colour;kind\n"
	for i := range 40 {
		untidy += fmt.Sprintf("n%d;%d,5;%s;%s\n", i, i%2*5+i%3, []string{"red", "blue", ""}[i%13/6], []string{"a", "<b>"}[i%2])
	}
	odd := "`a\" $(b).csv"
	series := "day,level\n"
	for i := range 80 { // the latest first, on a straight line
		series += fmt.Sprintf("%s,%d.5\n", time.Date(2020, 6, 1-i, 0, 0, 0, 0, time.UTC).Format("02/01/2006"), 80-i)
	}
	var messages string
	for i := range 40 {
		messages += fmt.Sprintf([]string{"ham\tsee you at %d then\n", "spam\twin %d prizes right now\n"}[i%2], i)
	}
	dir := folder(t, map[string]string{odd: untidy, "series.csv": series, "sms.csv": messages, "dna.csv": read("../datasets/data/promoters.csv")})
	holds(t, run(t, dir, "new", odd), "kernelbook lab '`a\" $(b).ipynb'", `"kind"`, "2 classes")
	out, _ := try(dir, "new", "series.csv")
	holds(t, out, "-dates dmy")
	holds(t, run(t, dir, "new", "-dates", "dmy", "series.csv"), "time series")
	run(t, dir, "new", "sms.csv")
	run(t, dir, "new", "dna.csv")
	edited := strings.Replace(read(dir, "dna.ipynb"), "learner = kml.SVM(", "learner = kml.KLR(", 1)
	must(t, os.WriteFile(filepath.Join(dir, "dna.ipynb"), []byte(edited), 0o600))
	run(t, dir, "run", "-write", "`a\" $(b).ipynb", "series.ipynb", "sms.ipynb", "dna.ipynb")
	holds(t, read(dir, "sms.ipynb"), "accuracy is 1.000, and the baseline's is 0.500")
	holds(t, read(dir, "dna.ipynb"), "Saved dna.kml")
	// The baseline misses the last 20 days by 1, 2, …, 20, whose root mean square is 11.98.
	holds(t, read(dir, "series.ipynb"), "Forward()", "the baseline's is 11.98")
	score := regexp.MustCompile(`model's RMSE is (\d[^,]*),`).FindStringSubmatch(read(dir, "series.ipynb"))
	if score == nil || kml.Must(strconv.ParseFloat(score[1], 64)) > 1 {
		t.Errorf("the model does not carry the line on: %q", score)
	}

	// Each model predicts from its raw file, and a program in a module of its own can do that too.
	for data, want := range map[string]string{
		odd:          `^prediction\n((a|<b>)\n){40}`,
		"series.csv": `^prediction\n80\.[45]\d*\n(\d+\.\d+\n){79}`,
		"dna.csv":    `^prediction,p_non_promoter,p_promoter\n((non_)?promoter,.*\n){106}$`,
	} {
		model := strings.TrimSuffix(data, ".csv") + ".kml"
		if got := run(t, dir, "predict", "-fill-mean", model, data); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("the predictions for %s are %q", data, got)
		}
	}
	goTool(t, dir, "mod", "init", "example.com/mine")
	goTool(t, dir, "mod", "edit", "-replace", "github.com/kernelbook/kernelbook="+kml.Must(filepath.Abs("..")))
	must(t, os.WriteFile(filepath.Join(dir, "main.go"), []byte(predictingProgram), 0o600))
	goTool(t, dir, "mod", "tidy")
	holds(t, goTool(t, dir, "run", "."), "106 promoter")

	out, _ = try(dir, "new", "dna.csv")
	holds(t, out, "exists already")
}

func TestACellThatNamesAWorkbookCanReadIt(t *testing.T) {
	t.Parallel()
	dir := folder(t, map[string]string{
		"wines.xlsx": read("../datasets/testdata/wines.xlsx"),
		"wines.ipynb": book(notebook.Code("%%\nset := kml.Must(datasets.Load(\"wines.xlsx\"))\n" +
			"fmt.Println(set.X, npy.Save(\"gram.npy\", kml.RBF(1).Gram(set.X)))")),
	})
	run(t, dir, "run", "-write", "wines.ipynb")
	holds(t, read(dir, "wines.ipynb"), "[2500.25 4]")
	holds(t, read(dir, "gram.npy"), "'shape': (4, 4)")
}

func TestWithoutPythonItSaysWhatToInstall(t *testing.T) {
	dir := folder(t, nil)
	t.Setenv("KERNELBOOK_HOME", dir)
	t.Setenv("PATH", dir)
	out, _ := try(dir, "run")
	holds(t, out, "python3-venv", "micromamba")
}

func TestTheLibraryBuildsElsewhere(t *testing.T) {
	folder(t, nil)
	for _, target := range [][2]string{{"darwin", "arm64"}, {"windows", "amd64"}} {
		t.Setenv("GOOS", target[0])
		t.Setenv("GOARCH", target[1])
		goTool(t, "..", "build", "./kml", "./datasets")
	}
}
