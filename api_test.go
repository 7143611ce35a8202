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
	public = []string{"datasets", "display", "kml", "proof"}
	files  = token.NewFileSet()

	compiled = importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) {
		out, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(out)))
	})
)

// exported lists a package's names, fields and methods, with their types.
func exported(pkg *types.Package) (lines []string) {
	add := func(prefix string, o types.Object, t types.Type) {
		if o.Exported() {
			lines = append(lines, pkg.Name()+"."+prefix+o.Name()+" "+types.TypeString(t, (*types.Package).Name))
		}
	}
	for _, name := range pkg.Scope().Names() {
		o := pkg.Scope().Lookup(name)
		add("", o, o.Type())
		if _, isType := o.(*types.TypeName); !isType || !o.Exported() {
			continue
		}
		receiver := o.Type()
		if s, ok := receiver.Underlying().(*types.Struct); ok {
			for field := range s.Fields() {
				add(name+".", field, field.Type())
			}
		}
		if !types.IsInterface(receiver) {
			receiver = types.NewPointer(receiver)
		}
		for method := range types.NewMethodSet(receiver).Methods() {
			add(name+".", method.Obj(), method.Type())
		}
	}
	return lines
}

func TestTheAPIOnlyGrows(t *testing.T) {
	var now []string
	for _, name := range public {
		now = append(now, exported(kml.Must(compiled.Import(module+name)))...)
	}
	recorded := strings.FieldsFunc(string(kml.Must(os.ReadFile("docs/api.txt"))), func(r rune) bool { return r == '\n' })
	for _, line := range recorded {
		if !slices.Contains(now, line) {
			t.Fatalf("this was released, and must stay: %s", line)
		}
	}
	if *update {
		if err := os.WriteFile("docs/api.txt", []byte(strings.Join(now, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if len(now) != len(recorded) {
		t.Error("there are new names; record them with: go test . -update")
	}
}

func TestImportsRunOneWay(t *testing.T) {
	for pkg, banned := range map[string]string{"kml": "gonb|gonum.org/v1/plot|echarts|kernelbook/(display|datasets|proof)", "datasets": "gonb|kernelbook/display"} {
		if found := regexp.MustCompile(banned).Find(kml.Must(exec.Command("go", "list", "-deps", "./"+pkg).Output())); found != nil {
			t.Errorf("%s depends on %s", pkg, found)
		}
	}
}

// given is what the manual's snippets may take for granted.
const given = `package main
import ("fmt"; "math"; "context"; "gonum.org/v1/gonum/floats"
	"` + module + `kml"; "` + module + `display"; "` + module + `proof"; "` + module + `datasets")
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
