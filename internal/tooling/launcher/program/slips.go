package program

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
)

// Unclosed returns the last bracket in some Go text that is never closed, and its line counted
// from 1. The line is 0 if there is none.
func Unclosed(text string) (bracket token.Token, line int) {
	type opener struct {
		bracket token.Token
		line    int
	}
	var open []opener
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, []byte(text), nil, 0)
	for {
		pos, t, _ := s.Scan()
		switch t {
		case token.LBRACE, token.LPAREN, token.LBRACK:
			open = append(open, opener{bracket: t, line: file.PositionFor(pos, false).Line})
		case token.RBRACE, token.RPAREN, token.RBRACK:
			open = open[:max(len(open)-1, 0)]
		case token.EOF:
			if len(open) == 0 {
				return token.ILLEGAL, 0
			}
			return open[len(open)-1].bracket, open[len(open)-1].line
		}
	}
}

// IsTaken reports whether a name is that of one of Go's built-ins, or of a usual package.
// A notebook may declare it, and then loses the original.
func IsTaken(name string) bool {
	return types.Universe.Lookup(name) != nil || usualPackages[name] != ""
}

// UnshownFigures returns the lines of the statements that make a figure and do nothing with it.
func (f *File) UnshownFigures() []int {
	var lines []int
	eachStatement(f.syntax, func(statement ast.Stmt) {
		expression, isExpression := statement.(*ast.ExprStmt)
		if !isExpression {
			return
		}
		// Walk back along a chain such as display.Matrix(K).Title("K").
		var called []string
		receiver := expression.X
		for {
			call, isCall := receiver.(*ast.CallExpr)
			if !isCall {
				break
			}
			selector, isSelector := call.Fun.(*ast.SelectorExpr)
			if !isSelector {
				return
			}
			called = append(called, selector.Sel.Name)
			receiver = selector.X
		}
		root, isName := receiver.(*ast.Ident)
		if isName && root.Name == "display" && !slices.Contains(called, "Show") && !slices.Contains(called, "Save") {
			lines = append(lines, f.line(statement.Pos()))
		}
	})
	return lines
}
