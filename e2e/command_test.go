package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/kernelbook/kernelbook/internal/notebook"
	"github.com/kernelbook/kernelbook/kml"
)

func TestRun(t *testing.T) {
	failing := book(notebook.Markdown("# Title"), notebook.Code("%%\nproof.Check(\"two is one\", func(p *proof.Proof) { p.Equal(\"2 = 1\", 2, 1) })"))
	dir := folder(t, map[string]string{
		"bad.ipynb":  failing,
		"typo.ipynb": book(notebook.Code("%%\nkml.RFB(1)")),
		"good.ipynb": book(
			notebook.Code("import \"github.com/gofrs/flock\"\n\nvar set = datasets.Iris()\n\n%%\nfmt.Println(\"before\", flock.New(\"x\"))\ndisplay.Show(set, kml.Linear().Gram(set.X))\nfmt.Println(\"after\")"),
		),
	})
	out, err := try(dir, "run", "-write", "bad.ipynb", "typo.ipynb", "good.ipynb")
	if err == nil || read(dir, "bad.ipynb") != failing {
		t.Error("a failing notebook must give a non-zero exit, and stay as it was")
	}
	holds(t, out, "bad.ipynb: cell 2", "“2 = 1” is false", "typo.ipynb: cell 1", "undefined: kml.RFB")
	first := read(dir, "good.ipynb")
	var kinds []string
	for _, o := range kml.Must(notebook.Parse([]byte(first))).Cells[0].Outputs {
		kinds = append(kinds, cmp.Or(string(o.Text), o.Type))
	}
	if want := []string{"before x\n", "display_data", "display_data", "after\n"}; !slices.Equal(kinds, want) {
		t.Errorf("the outputs are %q, want %q", kinds, want)
	}
	if run(t, dir, "run", "good.ipynb", "-write"); read(dir, "good.ipynb") != first {
		t.Error("running twice gave different files")
	}
}

func TestNewNotebooksRunAsWritten(t *testing.T) {
	untidy := "Survey\nname;height;colour;kind\n"
	for i := range 40 {
		untidy += fmt.Sprintf("n%d;%d,5;%s;%s\n", i, i%2*5+i%3, []string{"red", "blue", ""}[i%13/6], []string{"a", "<b>"}[i%2])
	}
	odd := "`a\" $(b).csv"
	dir := folder(t, map[string]string{odd: untidy, "crash.csv": read("../datasets/data/mcycle.csv"), "dna.csv": read("../datasets/data/promoters.csv")})
	for _, name := range []string{odd, "crash.csv", "dna.csv"} {
		run(t, dir, "new", name)
	}
	run(t, dir, "run", "`a\" $(b).ipynb", "crash.ipynb", "dna.ipynb")
	holds(t, kml.Must(kml.Load[*kml.RidgeModel[kml.Vec]](filepath.Join(dir, "crash.kml"))).Kernel().Name(), "RBF", "scaled")
	out, _ := try(dir, "new", "dna.csv")
	holds(t, out, "exists already")
}

func TestInstall(t *testing.T) {
	dir := folder(t, nil)
	t.Setenv("JUPYTER_DATA_DIR", dir)
	run(t, dir, "install")
	var spec struct{ Argv []string }
	must(t, json.Unmarshal([]byte(read(dir, "kernels", "kernelbook", "kernel.json")), &spec))
	_, err := exec.LookPath(spec.Argv[0])
	must(t, err)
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
		cmd := exec.Command("go", "build", "../kml", "../datasets")
		cmd.Env = append(os.Environ(), "GOOS="+target[0], "GOARCH="+target[1])
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", target, out)
		}
	}
}
