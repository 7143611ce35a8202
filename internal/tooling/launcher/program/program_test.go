package program

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func parse(t *testing.T, text string) *File {
	t.Helper()
	file, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestACellBecomesGoNBsFile(t *testing.T) {
	cell := NewCell("!echo a \\\n  b\nvar x = 1\n%%\nprint(x)\n")
	file, cellLine := cell.Go()
	const want = "package main\n\nvar x = 1\nfunc main() {\n\tflag.Parse()\nprint(x)\n\n\n}\n"
	if file != want {
		t.Errorf("the file is %q, want %q", file, want)
	}
	if want := []int{0, 0, 2, 3, 3, 4, 5, 4, 4}; !slices.Equal(cellLine, want) {
		t.Errorf("its lines come from %v, want %v", cellLine, want)
	}
}

func TestAShellCellHasNoCommands(t *testing.T) {
	if commands := NewCell("%%bash\n! true\n%wasm").Commands(); commands != nil {
		t.Errorf("got %v", commands)
	}
}

func TestDeclarationsHaveTheNamesThatRmTakes(t *testing.T) {
	file := parse(t, `package main
import m "math"
var a, b = 1, 2
var c, d = m.Modf(1)
type T struct{}
func (t *T) M() {}
func main() { x := 1; var y int; { z := 2 } }`)
	var names []string
	for _, d := range file.Decls {
		names = append(names, strings.Join(d.Names, "+"))
	}
	if want := []string{"m", "a", "b", "c+d", "T", "T~M", "main"}; !slices.Equal(names, want) {
		t.Errorf("the declarations are %q, want %q", names, want)
	}
	if got := file.Locals(); !slices.Equal(got, []string{"x", "y"}) {
		t.Errorf("the locals are %q, want x and y", got)
	}
}

func TestUsualImports(t *testing.T) {
	for _, test := range []struct{ name, code, want string }{
		{"the library", "var k = kml.RBF(1)", Module + "kml"},
		{"new rand", "var n = rand.IntN(3)", "math/rand/v2"},
		{"old rand", "var s = rand.NewSource(1)", "math/rand"},
		{"perhaps crypto/rand", "var r = rand.Reader; var _, _ = rand.Read(nil)", ""},
		{"a string", `var s = "kml.RBF"`, ""},
		{"a comment", "// kml.RBF", ""},
		{"a variable", "var course struct{ n int }; var n = course.n", ""},
		{"a parameter", "func f(mat struct{ n int }) int { return mat.n }", ""},
		{"a namesake", `import "example.com/stat"; var m = stat.Mean`, "example.com/stat"},
	} {
		t.Run(test.name, func(t *testing.T) {
			text := "package main\n" + test.code + "\n"
			got := parse(t, text).WithUsualImports()
			if imports := strings.Join(parse(t, got).Imports(), " "); imports != test.want {
				t.Errorf("it imports %q, want %q", imports, test.want)
			}
			if strings.Count(got, "\n") != 2 {
				t.Errorf("lines have moved:\n%s", got)
			}
		})
	}
}

// runInstrumented builds and runs a program as the launcher would. The cell declares main, and
// the named variable has failed before.
func runInstrumented(t *testing.T, text, failed string) (file *File, built Instrumented, notes Notes, output string) {
	t.Helper()
	dir := t.TempDir()
	file = parse(t, text)
	options := Options{NotesPath: filepath.Join(dir, "notes")}
	for _, d := range file.Decls {
		switch d.Names[0] {
		case "main":
			options.Declared = append(options.Declared, d.Key)
		case failed:
			options.Failed = append(options.Failed, d.Key)
		}
	}
	built, err := file.Instrument(options)
	if err != nil {
		t.Fatal(err)
	}
	if strings.Count(built.Main, "\n") != strings.Count(text, "\n") {
		t.Errorf("lines have moved:\n%s", built.Main)
	}
	for name, text := range map[string]string{"main.go": built.Main, PreludeName: built.Prelude} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command("go", "run", PreludeName, "main.go")
	cmd.Dir = dir
	printed, _ := cmd.CombinedOutput() // some of the programs fail
	written, err := os.ReadFile(options.NotesPath)
	if err != nil {
		t.Fatalf("the program did not start:\n%s", printed)
	}
	return file, built, ParseNotes(string(written)), string(printed)
}

// Go computes these in the order c, b, a, and b panics.
const failingVariables = `package main

import "strings"

var a = b + 1
var b = len(strings.Repeat("x",
	c))
var c = func() int { return -1 }()

func twice() int { return 2 * a }
`

func TestTheNotesNameTheVariableThatFailed(t *testing.T) {
	file, built, notes, _ := runInstrumented(t, failingVariables+"func main() {}\n", "")
	index, found := notes.Unfinished(built.Order)
	if !found || file.Decls[index].Names[0] != "b" {
		t.Errorf("the notes %+v and the order %v do not name b", notes, built.Order)
	}
}

func TestAFailedVariableIsLeftOutUnlessItIsNeeded(t *testing.T) {
	_, _, _, output := runInstrumented(t, failingVariables+"func main() { print(c) }\n", "b")
	if output != "-1" {
		t.Errorf("a cell that does not need b printed %q", output)
	}
	_, _, _, output = runInstrumented(t, failingVariables+"func main() { print(twice()) }\n", "b")
	if !strings.Contains(output, "negative Repeat count") {
		t.Errorf("a cell that needs b printed %q", output)
	}
}

func TestTheNotesGiveTheLineOfAnExit(t *testing.T) {
	_, built, notes, _ := runInstrumented(t, "package main\nimport \"os\"\nfunc main() {\n\tos.Exit(3)\n}\n", "")
	if _, found := notes.Unfinished(built.Order); found || notes.ExitLine != 4 {
		t.Errorf("the notes are %+v, want an exit on line 4", notes)
	}
}

func TestOnlyACellThatNamesAFormatLinksIt(t *testing.T) {
	for call, want := range map[string]string{
		`datasets.Load("a.csv")`:                              "",
		`datasets.Load("A.XLSX"); datasets.Load("b.fa.gz")`:   "fasta xlsx",
		`datasets.Load("a.csv", datasets.Encoding("euc-kr"))`: "charset",
	} {
		f := parse(t, "package main\nimport \""+Module+"datasets\"\nfunc main() { "+call+" }\n")
		got := strings.ReplaceAll(strings.Join(f.formatPackages(), " "), Module+"datasets/", "")
		if got != want {
			t.Errorf("%s links %q, want %q", call, got, want)
		}
	}
}
