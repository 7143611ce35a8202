package program

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

// A File is a parsed Go file.
type File struct {
	Decls []*Decl // in the order of the text

	text   string
	syntax *ast.File
	fset   *token.FileSet
}

// A Decl is one thing that GoNB remembers: an import, a constant, a type, a variable or a
// function. The variables that one call returns make one Decl.
type Decl struct {
	Kind  token.Token // IMPORT, CONST, TYPE, VAR or FUNC
	Names []string    // as %rm takes them

	// Key is the declaration's text, in a form that is the same in its cell and in main.go.
	Key string

	// Line is where the part of the declaration starts that GoNB copies unchanged: the value of
	// a variable or constant, and the whole of anything else.
	Line int

	node       ast.Node  // a spec, or a function
	start, end token.Pos // with the keyword and the comment, where they are its own
}

// Parse reads a Go file. Its error is a scanner.ErrorList.
func Parse(text string) (*File, error) {
	f := &File{text: text, fset: token.NewFileSet()}
	syntax, err := parser.ParseFile(f.fset, "main.go", text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	f.syntax = syntax
	for _, decl := range syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			f.Decls = append(f.Decls, f.function(decl))
		case *ast.GenDecl:
			f.Decls = append(f.Decls, f.group(decl)...)
		}
	}
	return f, nil
}

func (f *File) function(fn *ast.FuncDecl) *Decl {
	d := &Decl{Kind: token.FUNC, Line: f.line(fn.Pos()), node: fn, start: fn.Pos(), end: fn.End()}
	if fn.Doc != nil {
		d.start = fn.Doc.Pos()
	}
	name := fn.Name.Name
	if receiver := receiverType(fn); receiver != nil {
		name = f.source(receiver) + "~" + name
	}
	d.Names = []string{name}

	// GoNB renames each init_something to init.
	if strings.HasPrefix(name, "init_") {
		name = "init"
	}
	d.Key = "func " + name + f.text[f.offset(fn.Name.End()):f.offset(fn.End())]
	return d
}

// receiverType returns the type of a method's receiver without its star, or nil for a function.
func receiverType(fn *ast.FuncDecl) ast.Expr {
	if fn.Recv == nil || len(fn.Recv.List) == 0 {
		return nil
	}
	receiver := fn.Recv.List[0].Type
	if pointer, isPointer := receiver.(*ast.StarExpr); isPointer {
		return pointer.X
	}
	return receiver
}

// group returns the declarations under one keyword.
func (f *File) group(group *ast.GenDecl) []*Decl {
	var decls []*Decl
	for _, spec := range group.Specs {
		add := func(copied ast.Node, names ...string) {
			d := &Decl{Kind: group.Tok, Names: names, Line: f.line(copied.Pos()), node: spec}
			d.Key = group.Tok.String() + " " + strings.Join(names, ", ") + " " + f.source(copied)
			d.start, d.end = spec.Pos(), spec.End()
			if !group.Lparen.IsValid() {
				d.start = group.Pos()
			}
			decls = append(decls, d)
		}
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			add(spec.Path, importName(spec))
		case *ast.TypeSpec:
			add(spec, spec.Name.Name)
		case *ast.ValueSpec:
			names := identNames(spec.Names)
			if len(spec.Values) == 1 {
				add(spec.Values[0], names...)
				break
			}
			for i, name := range spec.Names { // GoNB splits a, b = 1, 2
				if i < len(spec.Values) {
					add(spec.Values[i], names[i])
				} else {
					add(name, names[i])
				}
			}
		}
	}
	return decls
}

func identNames(idents []*ast.Ident) []string {
	var names []string
	for _, ident := range idents {
		names = append(names, ident.Name)
	}
	return names
}

// DeclOnLine returns the declaration that a line, counted from 1, is part of, or nil.
func (f *File) DeclOnLine(line int) *Decl {
	for _, d := range f.Decls {
		if f.line(d.start) <= line && line <= f.line(d.end) {
			return d
		}
	}
	return nil
}

// declAt returns the declaration that holds a position, or nil.
func (f *File) declAt(pos token.Pos) *Decl {
	for _, d := range f.Decls {
		if d.start <= pos && pos < d.end {
			return d
		}
	}
	return nil
}

// Locals returns the names that the statements of main declare, outside any inner block.
func (f *File) Locals() []string {
	at := slices.IndexFunc(f.Decls, func(d *Decl) bool { return d.Kind == token.FUNC && d.Names[0] == "main" })
	if at < 0 || f.Decls[at].node.(*ast.FuncDecl).Body == nil {
		return nil
	}
	var names []string
	for _, statement := range f.Decls[at].node.(*ast.FuncDecl).Body.List {
		switch statement := statement.(type) {
		case *ast.AssignStmt:
			for _, target := range statement.Lhs {
				if name, isName := target.(*ast.Ident); isName && statement.Tok == token.DEFINE {
					names = append(names, name.Name)
				}
			}
		case *ast.DeclStmt:
			for _, d := range f.group(statement.Decl.(*ast.GenDecl)) {
				names = append(names, d.Names...)
			}
		}
	}
	return names
}

func (f *File) line(pos token.Pos) int   { return f.fset.PositionFor(pos, false).Line }
func (f *File) offset(pos token.Pos) int { return f.fset.PositionFor(pos, false).Offset }
func (f *File) source(n ast.Node) string { return f.text[f.offset(n.Pos()):f.offset(n.End())] }
