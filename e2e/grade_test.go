package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
	"github.com/kernelbook/kernelbook/kml"
)

// markedSheet returns the lecturer's notebook if both answers are "", and otherwise a student's
// copy with those bodies and that proof.
func markedSheet(double, witness, written string) string {
	isLecturers := double == ""
	if isLecturers {
		double, witness = "return proof.Todo[float64]()", "return proof.Todo[float64]()"
	}
	const checker = `proof.Exercise("Doubling", func(p *proof.Proof) {
	x := p.Float(1, 2)
	p.Hint("Add it to itself.").Equal("double(x)", double(x), x+x)
})`
	cells := []notebook.Cell{
		notebook.Markdown("# Sheet 1"),
		notebook.Markdown("### Exercise 1: Doubling"),
		notebook.Code("func double(x float64) float64 { "+double+" }\n\n%%\n"+checker, "exercise", "points:3"),
		notebook.Code("func double(x float64) float64 { return x * 2 /* MODEL */ }", "solution"),
		notebook.Markdown("### Exercise 2: A witness (★★, calculation)"),
		notebook.Code("func witness(x float64) float64 { "+witness+" }\n\n%%\n"+
			`course.Check("distance-is-no-kernel", witness)`, "exercise"),
		notebook.Markdown("```go\nfunc witness(x float64) float64 { return x /* MODEL */ }\n```", "solution"),
		notebook.Markdown("### Exercise 3: A proof (★, proof)"),
		notebook.Markdown("MODEL", "solution"),
	}
	var kept []notebook.Cell
	for i, c := range cells {
		c.ID = fmt.Sprint("cell", i)
		if isLecturers || !c.HasTag("solution") {
			kept = append(kept, c)
		}
	}
	return book(append(kept, notebook.Markdown(written))...)
}

func classFolder(t *testing.T, copies map[string]string) string {
	t.Helper()
	dir := folder(t, map[string]string{"sheet.ipynb": markedSheet("", "", "")})
	for name, text := range copies {
		path := filepath.Join(dir, "class", name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return dir
}

func TestGrade(t *testing.T) {
	t.Parallel()
	visible := 1 + rand.New(rand.NewPCG(2008, 2022)).Float64() // the draw that the notebook shows
	dir := classFolder(t, map[string]string{
		"ada/work/sheet.ipynb": markedSheet("return 2 * x", "return x", "Let <script>alert(1)</script> be given."),
		"=parrot.ipynb":        markedSheet(fmt.Sprint("return ", 2*visible), "return x", ""),
		"loop.txt":             markedSheet("for {}", "return x", ""),
		"other.ipynb":          book(notebook.Code("func f() {}")),
		"torn.ipynb":           `{"cells": [`,
	})
	run(t, dir, "run", "class/=parrot.ipynb") // the real kernel accepts the visible value

	out := run(t, dir, "grade", "-seed", "hush", "-time", "3s", "sheet.ipynb", "class")
	holds(t, out, "runs the students' code", "The seed is hush")
	holds(t, read(dir, "marks", "marks.csv"),
		"student,Exercise 1 (3),Exercise 2 (2),Exercise 3 (1 by hand),checked total (5),feedback,notes\n",
		"\n'=parrot,0,2,,2,feedback/parrot.html,\n",
		"\nada,3,2,,5,feedback/ada.html,\n",
		"\nloop.txt,0,2,,2,", "Exercise 1: out of time",
		"\nother,,,,,", "not a copy of this assignment",
		"\ntorn,,,,,", "damaged",
	)
	holds(t, read(dir, "marks", "report.html"), "-seed hush", "Let &lt;script&gt;")
	holds(t, read(dir, "marks", "feedback", "parrot.html"), "<b>2 of 5</b>", "yours is", "Add it to itself.")
	for _, page := range kml.Must(filepath.Glob(filepath.Join(dir, "marks", "feedback", "*"))) {
		for _, secret := range []string{"MODEL", "hush", "<script", "expected 2", "expected 3"} {
			if strings.Contains(read(page), secret) {
				t.Errorf("%s holds %q", page, secret)
			}
		}
	}

	out, err := try(dir, "grade", "sheet.ipynb", "class")
	if err == nil {
		t.Error("the earlier marks were replaced")
	}
	holds(t, out, "marks is not empty")
}

func TestGradeLeavesNothingRunning(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("reads /proc")
	}
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		const spin = `fmt.Println(); for {}`
		dir := classFolder(t, map[string]string{"loop.ipynb": markedSheet(spin, "return x", "")})
		temp := t.TempDir()
		cmd := exec.CommandContext(t.Context(), command, "grade", "-time", "1m", "sheet.ipynb", "class")
		cmd.Dir = dir
		cmd.Env = append(os.Environ(), "TMPDIR="+temp)
		must(t, cmd.Start())

		isRunning := func() bool {
			for _, link := range kml.Must(filepath.Glob("/proc/[0-9]*/exe")) {
				program, _ := os.Readlink(link) // the process may have ended
				if strings.HasPrefix(program, temp) {
					return true
				}
			}
			return false
		}
		isSpinning := func() bool {
			for _, path := range kml.Must(filepath.Glob(filepath.Join(temp, "*", "*", "answer.go"))) {
				source, _ := os.ReadFile(path) // it is removed after its run
				if strings.Contains(string(source), spin) {
					return isRunning()
				}
			}
			return false
		}
		eventually(t, "the answer runs", time.Minute, isSpinning)
		must(t, cmd.Process.Signal(signal))
		if cmd.Wait() == nil {
			t.Errorf("%v: the command succeeded", signal)
		}
		eventually(t, "the answer ends", 5*time.Second, func() bool { return !isRunning() })
		if written := kml.Must(os.ReadDir(filepath.Join(dir, "marks"))); len(written) > 0 {
			t.Errorf("%v: it wrote %v", signal, written)
		}
		if left := kml.Must(os.ReadDir(temp)); signal == os.Interrupt && len(left) > 0 {
			t.Errorf("an interrupt left %v", left)
		}
	}
}
