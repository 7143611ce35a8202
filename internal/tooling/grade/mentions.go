package grade

import (
	"go/ast"
	"go/token"
	"slices"
)

// globalNames returns a test of whether an identifier means something outside its declaration:
// another declaration, a package or a builtin.
//
// It uses the parser's resolution, which needs no types. go/types would pass over parts of a
// cell whose types are declared in other cells.
func globalNames(file *ast.File) func(*ast.Ident) bool {
	unresolved := map[*ast.Ident]bool{}
	for _, name := range file.Unresolved {
		unresolved[name] = true
	}
	// The parser does not list the keys of literals. Those of a map or an array are not fields.
	ast.Inspect(file, func(n ast.Node) bool {
		literal, isLiteral := n.(*ast.CompositeLit)
		if !isLiteral {
			return true
		}
		for _, key := range literalKeys(literal) {
			switch literal.Type.(type) {
			case *ast.MapType, *ast.ArrayType:
				unresolved[key] = key.Obj == nil
			default:
				key.Obj = nil
			}
		}
		return true
	})
	return func(name *ast.Ident) bool {
		return unresolved[name] || name.Obj != nil && file.Scope.Lookup(name.Name) == name.Obj
	}
}

// literalKeys returns the keys of a composite literal that are bare names.
func literalKeys(literal *ast.CompositeLit) (keys []*ast.Ident) {
	for _, element := range literal.Elts {
		pair, isPair := element.(*ast.KeyValueExpr)
		if !isPair {
			continue
		}
		if key, isName := pair.Key.(*ast.Ident); isName {
			keys = append(keys, key)
		}
	}
	return keys
}

// findMentions fills in what the declaration mentions. Its node starts at the given offset into its text.
func (d *declaration) findMentions(node ast.Node, offset int, isGlobal func(*ast.Ident) bool) {
	selected := map[*ast.Ident]string{}
	written := map[*ast.Ident]bool{}
	ast.Inspect(node, func(n ast.Node) bool { // it visits an identifier after all that holds it
		switch n := n.(type) {
		case *ast.SelectorExpr:
			d.selectors = append(d.selectors, n.Sel.Name)
			if x, isName := n.X.(*ast.Ident); isName {
				selected[x] = n.Sel.Name
			}
		case *ast.CompositeLit:
			for _, key := range literalKeys(n) {
				d.keys = append(d.keys, key.Name)
			}
		case *ast.Ident:
			if isGlobal(n) {
				at := offset + int(n.Pos()-node.Pos())
				m := mention{name: n.Name, offset: at, selected: selected[n], written: written[n]}
				d.mentions = append(d.mentions, m)
			}
		}
		for _, target := range targets(n) {
			written[rootName(target)] = true
		}
		return true
	})
	slices.SortFunc(d.mentions, func(a, b mention) int { return a.offset - b.offset })
}

// targets returns what a node assigns to, or takes the address of.
func targets(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return []ast.Expr{n.X}
		}
	}
	return nil
}

// rootName returns the x of an expression such as *x.field[i], or nil.
func rootName(e ast.Expr) *ast.Ident {
	switch e := e.(type) {
	case *ast.Ident:
		return e
	case *ast.ParenExpr:
		return rootName(e.X)
	case *ast.StarExpr:
		return rootName(e.X)
	case *ast.SelectorExpr:
		return rootName(e.X)
	case *ast.IndexExpr:
		return rootName(e.X)
	case *ast.IndexListExpr:
		return rootName(e.X)
	case *ast.SliceExpr:
		return rootName(e.X)
	}
	return nil
}
