package program

import (
	"cmp"
	_ "embed"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
	"text/template"

	"github.com/kernelbook/kernelbook/internal/tooling/batch"
)

// PreludeName is the name of the file that is built beside main.go. It must sort before that.
const PreludeName = "kernelbook_prelude.go"

//go:embed prelude.go.tmpl
var preludeText string

// Options say how to prepare a main.go for its build.
type Options struct {
	Declared  []string // the keys of the running cell's own declarations
	Failed    []string // the keys of the variables that failed or were interrupted
	NotesPath string   // the file to which the program writes its [Notes]
	Batch     bool     // nobody is watching; see package batch
}

// Instrumented is the program that is built in place of GoNB's main.go.
type Instrumented struct {
	Main    string // has each line where the original has it
	Prelude string
	Order   []int // the variables that it computes, in order, as indices into File.Decls
}

// Imports returns the paths that the program imports, sorted.
func (p Instrumented) Imports() ([]string, error) {
	var paths []string
	for _, text := range []string{p.Main, p.Prelude} {
		file, err := Parse(text)
		if err != nil {
			return nil, err
		}
		paths = append(paths, file.Imports()...)
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// prelude fills prelude.go.tmpl in.
type prelude struct {
	Options
	Variables            []watched
	ProgressBar, Fences  bool
	Formats              []string // the packages that read the files which the program names
	FenceFormat, MarkKey string
}

// watched is a variable whose computation the program notes.
type watched struct {
	Index int
	Name  string
}

// An edit replaces the text between two positions.
type edit struct {
	start, end token.Pos
	text       string
}

// Instrument returns the program, without the failed variables that the cell does not need, and
// with calls that note how far it gets.
func (f *File) Instrument(options Options) (Instrumented, error) {
	u := f.resolve()
	aside := u.setAside(options.Declared, options.Failed)
	p := prelude{Options: options, FenceFormat: batch.FenceFormat, MarkKey: batch.MarkKey}
	p.ProgressBar = slices.ContainsFunc(f.Imports(), func(path string) bool {
		return strings.HasPrefix(path, Module)
	})
	p.Formats = f.formatPackages()

	var edits []edit
	for _, d := range u.orphanedImports(aside) {
		spec := d.node.(*ast.ImportSpec)
		edits = append(edits, edit{start: spec.Pos(), end: spec.Path.Pos(), text: "_ "})
	}
	for _, d := range f.Decls {
		if aside[d] {
			blankLines := strings.Repeat("\n", f.line(d.end)-f.line(d.start))
			edits = append(edits, edit{start: d.start, end: d.end, text: blankLines})
			continue
		}
		edits = append(edits, u.exitNotes(d)...)
		if options.Batch {
			fences := u.fences(d)
			p.Fences = p.Fences || fences != nil
			edits = append(edits, fences...)
		}
	}

	var result Instrumented
	for _, d := range u.initOrder() {
		if aside[d] {
			continue
		}
		v := watched{Index: slices.Index(f.Decls, d)}
		if named := slices.IndexFunc(d.Names, func(name string) bool { return name != "_" }); named >= 0 {
			v.Name = d.Names[named]
		} else { // the prelude can only wait for a variable that has a name
			v.Name = fmt.Sprint("kernelbookBlank", v.Index)
			blank := d.node.(*ast.ValueSpec).Names[0]
			edits = append(edits, edit{start: blank.Pos(), end: blank.End(), text: v.Name})
		}
		p.Variables = append(p.Variables, v)
		result.Order = append(result.Order, v.Index)
	}

	var text strings.Builder
	err := template.Must(template.New("").Parse(preludeText)).Execute(&text, p)
	result.Main = f.apply(edits)
	result.Prelude = text.String()
	return result, err
}

// exitNotes returns the edits that note the line of each os.Exit and log.Fatal in d, since
// those end the program without a stack.
func (u uses) exitNotes(d *Decl) []edit {
	var edits []edit
	eachStatement(d.node, func(statement ast.Stmt) {
		call, isCall := statement.(*ast.ExprStmt)
		if !isCall {
			return
		}
		path, name := u.callee(call.X)
		if path == "os" && name == "Exit" || path == "log" && strings.HasPrefix(name, "Fatal") {
			note := fmt.Sprintf(`kernelbookNote("exit %d\n"); `, u.file.line(call.Pos()))
			edits = append(edits, edit{start: call.Pos(), end: call.Pos(), text: note})
		}
	})
	return edits
}

// fences returns the edits that put a fence after each call of GoNB's own packages in d.
func (u uses) fences(d *Decl) []edit {
	var edits []edit
	eachStatement(d.node, func(statement ast.Stmt) {
		var call ast.Expr
		switch statement := statement.(type) {
		case *ast.ExprStmt:
			call = statement.X
		case *ast.AssignStmt:
			call = statement.Rhs[0]
		}
		if path, _ := u.callee(call); strings.HasPrefix(path, "github.com/janpfeifer/gonb/gonbui") {
			edits = append(edits, edit{start: statement.End(), end: statement.End(), text: "; kernelbookFence()"})
		}
	})
	return edits
}

// eachStatement visits the statements under n that stand in a list, where another can be added.
func eachStatement(n ast.Node, visit func(ast.Stmt)) {
	ast.Inspect(n, func(n ast.Node) bool {
		var list []ast.Stmt
		switch n := n.(type) {
		case *ast.BlockStmt:
			list = n.List
		case *ast.CaseClause:
			list = n.Body
		case *ast.CommClause:
			list = n.Body
		}
		for _, statement := range list {
			visit(statement)
		}
		return true
	})
}

// apply returns the file's text after edits that do not overlap.
func (f *File) apply(edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var text strings.Builder
	copied := 0
	for _, e := range edits {
		text.WriteString(f.text[copied:f.offset(e.start)])
		text.WriteString(e.text)
		copied = f.offset(e.end)
	}
	text.WriteString(f.text[copied:])
	return text.String()
}
