// Package e2e tests the command as a user runs it: outside the clone, with real
// JupyterLab, GoNB and Chromium. With -short it leaves those out.
package e2e

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
	"github.com/kernelbook/kernelbook/kml"
)

// command is the path of the built command.
var command string

func TestMain(m *testing.M) {
	flag.Parse()
	dir := kml.Must(os.MkdirTemp("", "kernelbook-e2e"))
	defer func() { _ = os.RemoveAll(dir) }()
	if command = filepath.Join(dir, "kernelbook"); !testing.Short() {
		if out, err := exec.Command("go", "build", "-o", command, "../cmd/kernelbook").CombinedOutput(); err != nil {
			panic(string(out))
		}
	}
	m.Run()
}

// folder returns an empty folder with a space in its name, holding the given files.
func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("needs Jupyter")
	}
	dir := filepath.Join(t.TempDir(), "my work")
	must(t, os.Mkdir(dir, 0o700))
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func try(dir string, args ...string) (string, error) {
	cmd := exec.Command(command, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	out, err := try(dir, args...)
	if err != nil {
		t.Fatalf("kernelbook %v: %v\n%s", args, err, out)
	}
	return out
}

// goTool runs the go command, and returns its standard output.
func goTool(t *testing.T, dir string, args ...string) string {
	t.Helper()
	var errs strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, &errs
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, &errs)
	}
	return string(out)
}

func read(path ...string) string { return string(kml.Must(os.ReadFile(filepath.Join(path...)))) }

func holds(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is not in:\n%.2000s", word, text)
		}
	}
}

// book returns a notebook that names a kernel which does not exist.
func book(cells ...notebook.Cell) string {
	return strings.Replace(string(kml.Must(notebook.New(cells...).Marshal())), `"name": "kernelbook"`, `"name": "python3"`, 1)
}

func eventually(t *testing.T, what string, patience time.Duration, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happens that %s", what)
		}
	}
}
