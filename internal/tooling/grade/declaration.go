package grade

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher/program"
)

// A declaration is a function, a method, a type, a variable or a group of constants.
type declaration struct {
	kind  token.Token // FUNC, TYPE, VAR or CONST
	names []string    // a method's is "Type.Method"
	text  string      // without its doc comment
	fault string      // its syntax error, if it has one

	mentions  []mention // of names that are not local, in the order of the text
	selectors []string  // each Name in an x.Name
	keys      []string  // each Name in a T{Name: …}, which may be a field or a constant

	cell, line int       // both count from 1
	code       *code     // that it is part of
	exercise   *exercise // under which its cell stands, or nil
	role       role
}

// A role says what kind of cell a declaration comes from.
type role int

const (
	given    role = iota // a cell of the lecturer's that students have too
	solution             // a solution of the lecturer's
	own                  // in a copy: an exercise's cell, or one that the student added
	copied               // in a copy: any other cell
)

// A mention is one place where a declaration names itself, another one, a package or a builtin.
type mention struct {
	name     string
	offset   int    // into the declaration's text
	selected string // the Name, if this is the x of an x.Name
	written  bool   // it is assigned to, or its address is taken
}

// code is the Go of one notebook.
type code struct {
	declarations []*declaration // in the notebook's order
	imports      []importSpec
}

type importSpec struct{ name, path string } // name is "" unless the import gives one

// add reads the declarations of a cell. Each takes its cell, exercise and role from origin.
func (c *code) add(cell program.Cell, origin declaration) {
	if !cell.IsGo() {
		return
	}
	origin.code = c
	file, cellLine := cell.Go()
	lines := strings.SplitAfter(file, "\n")
	const header = 2 // the lines of the package clause
	if c.parse(strings.Join(lines[header:], ""), cellLine[header:], origin) == nil {
		return
	}

	// The cell has a syntax error. Read it piece by piece, so that only one declaration is lost.
	start := header
	for end := header + 1; end <= len(cellLine); end++ {
		if end < len(cellLine) && !opening.MatchString(lines[end]) {
			continue
		}
		piece := strings.Join(lines[start:end], "")
		err := c.parse(piece, cellLine[start:end], origin)
		if err != nil {
			c.addBroken(piece, err, origin)
		}
		start = end
	}
}

// opening matches the start of a declaration. Its groups are a receiver's type and the name.
var opening = regexp.MustCompile(
	`^(?:func|var|const|type|import)\b\s*(?:\(\s*(?:\pL\w*\s+)?\*?(\pL\w*)[^)\n]*\)\s*)?([\pL\pN_]*)`)

// addBroken keeps a declaration that does not parse, so that its error can be reported if it is needed.
func (c *code) addBroken(text string, fault error, d declaration) {
	match := opening.FindStringSubmatch(text)
	if match == nil {
		return
	}
	d.names = []string{strings.TrimPrefix(match[1]+"."+match[2], ".")}
	d.text = strings.TrimSpace(text)
	d.fault = fault.Error()
	c.declarations = append(c.declarations, &d)
}

// parse adds the declarations in text, or none if it has a syntax error. cellLine[i] is the
// index in the cell of the text's line i+1.
func (c *code) parse(text string, cellLine []int, origin declaration) error {
	const clause = "package main;"
	text = clause + text
	lineInCell := func(line int) int { return cellLine[max(min(line, len(cellLine)), 1)-1] + 1 }

	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", text, 0)
	var list scanner.ErrorList
	if errors.As(err, &list) {
		return fmt.Errorf("cell %d, line %d: %s", origin.cell, lineInCell(list[0].Pos.Line), list[0].Msg)
	}
	if err != nil {
		return err
	}

	global := globalNames(file)
	add := func(kind token.Token, keyword string, node ast.Node, names []string) {
		start, end := fset.PositionFor(node.Pos(), false), fset.PositionFor(node.End(), false)
		d := origin
		d.kind = kind
		d.names = names
		d.text = keyword + text[start.Offset:end.Offset]
		d.line = lineInCell(start.Line)
		d.findMentions(node, len(keyword), global)
		c.declarations = append(c.declarations, &d)
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			add(token.FUNC, "", decl, []string{functionName(decl)})
		case *ast.GenDecl:
			if decl.Tok == token.CONST { // the group stays whole, for iota
				add(token.CONST, "", decl, specNames(decl.Specs...))
				continue
			}
			for _, spec := range decl.Specs {
				if decl.Tok != token.IMPORT {
					add(decl.Tok, decl.Tok.String()+" ", spec, specNames(spec))
				}
			}
		}
	}
	for _, spec := range file.Imports {
		var imported importSpec
		imported.path, _ = strconv.Unquote(spec.Path.Value) // the parser has checked it
		if spec.Name != nil {
			imported.name = spec.Name.Name
		}
		c.imports = append(c.imports, imported)
	}
	return nil
}

func functionName(fn *ast.FuncDecl) string {
	if fn.Recv == nil || len(fn.Recv.List) == 0 {
		return fn.Name.Name
	}
	return rootName(fn.Recv.List[0].Type).String() + "." + fn.Name.Name
}

func specNames(specs ...ast.Spec) (names []string) {
	for _, spec := range specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = append(names, spec.Name.Name)
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

// calls reports whether the declaration mentions one of the named functions of a package.
func (d *declaration) calls(pkg string, functions ...string) bool {
	return slices.ContainsFunc(d.mentions, func(m mention) bool {
		return m.name == pkg && slices.Contains(functions, m.selected)
	})
}

func (d *declaration) isToDo() bool { return d.calls("proof", "Todo") }

func (d *declaration) isChecker() bool {
	return d.calls("proof", "Exercise", "Check", "Refute") || d.calls("course", "Check")
}

// named returns the declarations of a name that keep accepts.
func (c *code) named(name string, keep func(*declaration) bool) (found []*declaration) {
	for _, d := range c.declarations {
		if slices.Contains(d.names, name) && keep(d) {
			found = append(found, d)
		}
	}
	return found
}

// methods returns the names of the methods that are declared on a type.
func (c *code) methods(typeName string) (names []string) {
	for _, d := range c.declarations {
		if len(d.names) == 1 && strings.HasPrefix(d.names[0], typeName+".") {
			names = append(names, d.names[0])
		}
	}
	return names
}

// inForce returns the declaration that a cell sees when the notebook is run from the top: the
// last one at or above it. Failing that it returns the first one below, or nil.
func inForce(candidates []*declaration, cell int) *declaration {
	var chosen *declaration
	for _, d := range candidates {
		if chosen == nil || d.cell <= cell {
			chosen = d
		}
	}
	return chosen
}
