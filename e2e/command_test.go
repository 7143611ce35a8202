package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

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
	untidy := "Survey\nname;height;colour;kind\n"
	for i := range 40 {
		untidy += fmt.Sprintf("n%d;%d,5;%s;%s\n", i, i%2*5+i%3, []string{"red", "blue", ""}[i%13/6], []string{"a", "<b>"}[i%2])
	}
	odd := "`a\" $(b).csv"
	dir := folder(t, map[string]string{odd: untidy, "crash.csv": read("../datasets/data/mcycle.csv"), "dna.csv": read("../datasets/data/promoters.csv")})
	holds(t, run(t, dir, "new", odd), "kernelbook lab '`a\" $(b).ipynb'", `"kind"`, "2 classes")
	run(t, dir, "new", "crash.csv")
	run(t, dir, "new", "dna.csv")
	run(t, dir, "run", "-write", "`a\" $(b).ipynb", "crash.ipynb", "dna.ipynb")
	holds(t, kml.Must(kml.Load[*kml.RidgeModel[kml.Vec]](filepath.Join(dir, "crash.kml"))).Kernel().Name(), "RBF", "scaled")

	// Each model predicts from its raw file, and a program in a module of its own can do that too.
	for data, want := range map[string]string{
		odd:         `^prediction\n((a|<b>)\n){40}`,
		"crash.csv": `^prediction\n(-?\d+\.\d+\n){133}$`,
		"dna.csv":   `^prediction\n((non_)?promoter\n){106}$`,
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

	out, _ := try(dir, "new", "dna.csv")
	holds(t, out, "exists already")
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
