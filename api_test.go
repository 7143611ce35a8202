package kernelbook_test

import (
	"flag"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/kml"
)

const module = "github.com/kernelbook/kernelbook/"

var (
	update = flag.Bool("update", false, "add new names to docs/api.txt")
	public = []string{
		"course", "datasets", "datasets/charset", "datasets/fasta", "datasets/npy", "datasets/parquet", "datasets/xlsx",
		"display", "display/progressbar", "kml", "matrix", "proof", "vec",
	}
	files = token.NewFileSet()

	compiled = importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) {
		out, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(out)))
	})
)

// commandLines returns the commands and flags that the real command defines.
func commandLines(t *testing.T) []string {
	// go test reuses a result until a file that the test itself opened changes.
	for _, path := range kml.Must(filepath.Glob("cmd/kernelbook/*.go")) {
		kml.Must(os.ReadFile(path))
	}
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), "go", "run", "-tags", "describe", "./cmd/kernelbook")
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, complaints.String())
	}
	return splitLines(out)
}

func splitLines(text []byte) []string {
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

func TestTheAPIOnlyGrows(t *testing.T) {
	var now []string
	for _, name := range public {
		pkg := kml.Must(compiled.Import(module + name))
		now = append(now, packageLines(pkg)...)
	}
	now = append(now, commandLines(t)...)

	recorded := splitLines(kml.Must(os.ReadFile("docs/api.txt")))
	for _, line := range recorded {
		if !slices.Contains(now, line) {
			t.Errorf("this was released, and must stay: %s", line)
		}
	}
	if t.Failed() {
		return // -update must not drop a line
	}
	if *update {
		err := os.WriteFile("docs/api.txt", []byte(strings.Join(now, "\n")+"\n"), 0o644)
		if err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range now {
		if !slices.Contains(recorded, line) {
			t.Errorf("this is new; record it with \"go test . -update\": %s", line)
		}
	}
}

// layers lists the packages from the top down. None may import, even through others, one that is above it.
var layers = []string{
	"internal/tooling/lab",
	"display",
	"internal/tooling/gonbout",
	"internal/tooling/memo",
	"datasets",
	"kml",
	"internal/methods/selection",
	"internal/methods/fitcache",
	"internal/methods/modelfile",
	"internal/methods/learn",
	"internal/methods/rkhs",
	"internal/methods/kernel",
	"internal/methods/sample",
	"internal/numerics/smo",
	"internal/numerics/linalg",
}

func dependencies(pattern string) []string {
	return splitLines(kml.Must(exec.Command("go", "list", "-deps", "./"+pattern).Output()))
}

func TestImportsRunOneWay(t *testing.T) {
	for i, layer := range layers {
		imported := dependencies(layer)
		for _, above := range layers[:i] {
			if slices.Contains(imported, module+above) {
				t.Errorf("%s depends on %s", layer, above)
			}
		}
	}
	for pattern, banned := range map[string]string{
		"kml":                   "gonb|gonum.org/v1/plot|echarts|internal/tooling",
		"datasets":              "gonb|excelize|parquet|npyio|biogo|ianaindex",
		"internal/numerics/...": "internal/(methods|tooling)",
	} {
		for _, path := range dependencies(pattern) {
			if regexp.MustCompile(banned).MatchString(path) {
				t.Errorf("%s depends on %s", pattern, path)
			}
		}
	}
}

// given is what the manual's snippets may take for granted.
const given = `package main
import ("fmt"; "math"; "context"; "image"; "gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"; "gonum.org/v1/plot/plotter"
	"github.com/go-echarts/go-echarts/v2/charts"; "github.com/go-echarts/go-echarts/v2/opts"
	"` + module + `kml"; "` + module + `display"; "` + module + `proof"; "` + module + `datasets"
	"` + module + `course"; "` + module + `datasets/npy"; "` + module + `datasets/fasta")
var (X, Z []kml.Vec; y []int; t []float64; k kml.Kernel[kml.Vec]; ctx context.Context)
`

func TestTheManualsSnippetsCompile(t *testing.T) {
	count := 0
	for _, path := range append(kml.Must(filepath.Glob("docs/*.md")), "README.md") {
		for _, found := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(string(kml.Must(os.ReadFile(path))), -1) {
			source := found[1]
			if above, below, isCell := strings.Cut(source, "%%\n"); isCell {
				source = given + above + "func main() {\n" + below + "}"
			} else if !strings.HasPrefix(source, "package ") {
				source = given + "func main() {\n" + source + "}"
			}
			config := types.Config{Importer: compiled, Error: func(err error) {
				if !strings.Contains(err.Error(), "not used") {
					t.Errorf("%v\n%s", err, found[1])
				}
			}}
			_, _ = config.Check("main", files, []*ast.File{kml.Must(parser.ParseFile(files, path, source, 0))}, nil) // Error has every fault
			count++
		}
	}
	if count == 0 {
		t.Error("no snippet was found")
	}
}
