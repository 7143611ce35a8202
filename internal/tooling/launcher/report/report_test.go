package report

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/internal/origin"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/program"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/session"
)

// The tests in e2e/kernel_test.go give the reports real builds and real crashes.

func TestSyntaxErrors(t *testing.T) {
	for _, test := range []struct{ name, code, line, advice string }{
		{"no %%", "var a = 1\nb := a\nprint(b)", "line 2 of this cell:  b := a", "Put a line with %% above it"},
		{"above the %%", "b := 1\n%%\nprint(b)", "line 1 of this cell:  b := 1", "Move it below the %%"},
		{"a function below", "%%\nfunc f() {}", "line 2 of this cell:  func f() {}", "go above the %%"},
		{"an open call", "%%\nprint(1\nprint(2)", "line 2 of this cell:  print(1", ""},
		{"an open brace", "%%\nfor {\n\tprint(1)\n", "line 2 of this cell:  for {", ""},
		{"an open function", "func f() {\n\treturn\n%%\nf()", "line 1 of this cell:  func f() {", ""},
		{"two %%", "%%\nf()\n%%\ng()", "line 3 of this cell:  %%", "one %% at most"},
		{"Python's magic", "%%time\nf()", "line 1 of this cell:  %%time", "stands alone"},
		{"Python's import", "import numpy as np", "line 1 of this cell:  import numpy as np", "not Python"},
		{"Python's def", "def f(x):\n  return x", "line 1 of this cell:  def f(x):", "func f("},
		{"Python's comment", "# a\n%%\nf()", "line 1 of this cell:  # a", "starts with //"},
		{"Python's loop", "%%\nfor i in a:\n  f()", "line 2 of this cell:  for i in a:", "range 10"},
		{"Python's list", "%%\nv := [1, 2]", "line 2 of this cell:  v := [1, 2]", "kml.Vec{"},
		{"Python's string", "%%\nf('ab')", "line 2 of this cell:  f('ab')", "double quotes"},
		{"a leading dot", "%%\nf()\n.g()", "line 3 of this cell:  .g()", "end the line before"},
		{"inside a function", "func f() {\n\treturn )\n}", "line 2 of this cell:  return )", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			n := NewNotebook()
			n.Begin(program.NewCell(test.code))
			lines := append(n.Failed(Ending{Error: "GoNB's words"}, session.Outcome{}).Lines, "")
			isRight := strings.HasPrefix(lines[0], "syntax error: ") && lines[1] == "  at "+test.line &&
				strings.Contains(lines[2], test.advice) && (test.advice != "" || lines[2] == "")
			if !isRight {
				t.Errorf("the report is:\n%s", strings.Join(lines, "\n"))
			}
		})
	}
}

// twoCells returns a notebook that is running its second cell, and the main.go of that.
func twoCells() (*Notebook, string) {
	n := NewNotebook()
	n.MoreHint = "More."
	n.Begin(program.NewCell("// A comment.\nvar model = fit()"))
	n.Number(7)
	n.Begin(program.NewCell("%%\nuse(model)"))
	return n, "package main\n\nvar (\n\tmodel = fit()\n)\n\nfunc main() {\n\tflag.Parse()\nuse(model)\n\n}\n"
}

const dump = "panic: bad labels\n\ngoroutine 1 [running]:\nkml.raise()\n\t/library/kml/errors.go:47 +0xb0\n" +
	"main.main()\n\t/tmp/gonb_1/main.go:9 +0x25\n"

func TestACrashGivesTheLineThatMadeTheError(t *testing.T) {
	for _, test := range []struct{ name, recorded, want string }{
		{"carried", "bad labels", "  at line 2 of cell [7]:  var model = fit()"},
		{"another error, which was handled", "bad width", "  at line 2 of this cell:  use(model)"},
	} {
		t.Run(test.name, func(t *testing.T) {
			n, source := twoCells()
			r := n.Failed(Ending{Error: "exit status 2", Crash: dump}, session.Outcome{
				Build: session.Build{Source: source},
				Error: origin.Record{Message: test.recorded, Stack: "main.init\n\t/tmp/gonb_1/main.go:4\n"},
			})
			if want := "bad labels\n" + test.want + "\nMore."; r.String() != want {
				t.Errorf("the report is:\n%s\nwant:\n%s", r, want)
			}
			if !strings.Contains(r.Full, "errors.go:47") {
				t.Errorf("the full report lacks the stack:\n%s", r.Full)
			}
		})
	}
}

func TestAStaleDeclarationGetsItsRm(t *testing.T) {
	n, source := twoCells()
	build := session.Build{Source: source, Errors: "# gonb_1\n./main.go:4:10: not enough arguments\n\thave ()\n"}
	got := n.Failed(Ending{}, session.Outcome{Build: build}).String()
	const start = "not enough arguments\n    have ()\n  at line 2 of cell [7]:  var model = fit()\n"
	if !strings.HasPrefix(got, start) || !strings.Contains(got, "run %rm model and") {
		t.Errorf("the report is:\n%s", got)
	}
}

func TestOnlyTheFirstErrorsAreShown(t *testing.T) {
	n, source := twoCells()
	build := session.Build{Source: source}
	for line := range 5 {
		build.Errors += fmt.Sprintf("./main.go:%d:1: wrong\n", 7+line)
	}
	r := n.Failed(Ending{}, session.Outcome{Build: build})
	if strings.Count(r.String(), "wrong") != mostErrors || strings.Count(r.Full, "wrong") != 5 {
		t.Errorf("the report is:\n%s\nand in full:\n%s", r, r.Full)
	}
}

func TestAProgramsOwnTextIsKept(t *testing.T) {
	const own = "panic: is a word that I print\n"
	for withheld, want := range map[string]string{own: own, own + dump: own, dump: ""} {
		if got := OwnText(withheld); got != want {
			t.Errorf("OwnText(%q) = %q, want %q", withheld, got, want)
		}
	}
}

func TestAnyCellGetsAReport(t *testing.T) {
	pieces := []string{
		"", " ", "%%", "%% a", "%", "% ", "%exec f", "!a \\", "//gonb:%%", "%%bash", "package a", "import a", "# a",
		"func f() {", "}", ")", "f(", "var a = 1", "a := 1", "`", "/*", "\"", "func (", "type", "//line a:99", "σ\r",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var cell program.Cell
		for range 1 + random.IntN(5) {
			cell = append(cell, pieces[random.IntN(len(pieces))])
		}
		n := NewNotebook()
		n.Begin(cell)
		n.Warnings()
		if r := n.Failed(Ending{Error: "failed"}, session.Outcome{}); strings.Contains(r.Full, noReport) {
			t.Fatalf("%q gives %s", cell, r.Full)
		}
	}
}

func TestWarnings(t *testing.T) {
	for code, want := range map[string]string{
		"%%\ndisplay.Matrix(K).Title(\"K\")":          "End it with .Show()\n  at line 2",
		"%% fmt.Println(1)":                           "Put the code on the next line\n  at line 1",
		"%with_inputs\n%%\nfmt.Scan()":                "only to a !command",
		"%% --n=3\ndisplay.Show(K)":                   "",
		"%with_inputs\n!read\n%%\ndisplay.A().Show()": "",
	} {
		n := NewNotebook()
		n.Begin(program.NewCell(code))
		if got := strings.Join(n.Warnings(), "\n"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q gives the warnings %q, want %q", code, got, want)
		}
	}
}
