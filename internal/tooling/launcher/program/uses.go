package program

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// uses says what the names in a file refer to.
type uses struct {
	file  *File
	info  *types.Info
	needs map[*Decl][]*Decl // what a declaration mentions; a type also needs its methods
}

// emptyPackages imports each package as an empty one. That takes no time, and still lets
// go/types tell a file's own names apart.
type emptyPackages struct{}

func (emptyPackages) Import(path string) (*types.Package, error) {
	p := types.NewPackage(path, packageName(path))
	p.MarkComplete()
	return p, nil
}

func (f *File) resolve() uses {
	u := uses{
		file:  f,
		info:  &types.Info{Uses: map[*ast.Ident]types.Object{}},
		needs: map[*Decl][]*Decl{},
	}
	// Every use of an empty package is an error. The compiler finds the true ones.
	config := types.Config{Importer: emptyPackages{}, Error: func(error) {}}
	_, _ = config.Check("main", f.fset, []*ast.File{f.syntax}, u.info)

	for name, object := range u.info.Uses {
		user, used := f.declAt(name.Pos()), f.declAt(object.Pos())
		if user == nil || used == nil || user == used {
			continue
		}
		u.needs[user] = append(u.needs[user], used)
		method, isFunc := user.node.(*ast.FuncDecl)
		if isFunc && method.Recv != nil && name.Pos() < method.Recv.End() {
			u.needs[used] = append(u.needs[used], user)
		}
	}
	return u
}

// reach returns the roots, and all that they need at any remove.
func (u uses) reach(roots ...*Decl) map[*Decl]bool {
	reached := map[*Decl]bool{}
	for stack := slices.Clone(roots); len(stack) > 0; {
		d := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !reached[d] {
			reached[d] = true
			stack = append(stack, u.needs[d]...)
		}
	}
	return reached
}

// setAside returns the declarations to leave out of the build: the failed variables that the
// cell does not need, and all that needs them. Both lists hold keys.
func (u uses) setAside(declared, failed []string) map[*Decl]bool {
	var own, broken []*Decl
	for _, d := range u.file.Decls {
		if slices.Contains(declared, d.Key) {
			own = append(own, d)
		}
	}
	needed := u.reach(own...)
	for _, d := range u.file.Decls {
		if slices.Contains(failed, d.Key) && !needed[d] {
			broken = append(broken, d)
		}
	}
	aside := map[*Decl]bool{}
	if broken == nil {
		return aside
	}
	for _, d := range u.file.Decls {
		reached := u.reach(d)
		if slices.ContainsFunc(broken, func(b *Decl) bool { return reached[b] }) {
			aside[d] = true
		}
	}
	return aside
}

// orphanedImports returns the imports that only the declarations in aside use.
func (u uses) orphanedImports(aside map[*Decl]bool) []*Decl {
	usedAside, usedElsewhere := map[*Decl]bool{}, map[*Decl]bool{}
	for user, needs := range u.needs {
		for _, d := range needs {
			if aside[user] {
				usedAside[d] = true
			} else {
				usedElsewhere[d] = true
			}
		}
	}
	var orphans []*Decl
	for _, d := range u.file.Decls {
		if d.Kind == token.IMPORT && usedAside[d] && !usedElsewhere[d] {
			orphans = append(orphans, d)
		}
	}
	return orphans
}

// initOrder returns the variables that have a value, in the order in which Go computes them.
func (u uses) initOrder() []*Decl {
	var order []*Decl
	for _, initializer := range u.info.InitOrder {
		order = append(order, u.file.declAt(initializer.Lhs[0].Pos()))
	}
	return order
}

// callee returns the import path and the name of the function that e calls, if e is a call
// such as os.Exit(1).
func (u uses) callee(e ast.Expr) (path, name string) {
	call, isCall := e.(*ast.CallExpr)
	if !isCall {
		return "", ""
	}
	selector, isSelector := call.Fun.(*ast.SelectorExpr)
	if !isSelector {
		return "", ""
	}
	qualifier, isName := selector.X.(*ast.Ident)
	if !isName {
		return "", ""
	}
	imported, isPackage := u.info.Uses[qualifier].(*types.PkgName)
	if !isPackage {
		return "", ""
	}
	return imported.Imported().Path(), selector.Sel.Name
}
