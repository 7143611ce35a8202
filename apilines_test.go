package kernelbook_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/kml"
)

// This file writes a package's API as the lines of docs/api.txt. A line holds what a
// caller can depend on. So parameters and results have no names, type parameters are
// numbered, and an alias is replaced by the type that it stands for.

// packageLines returns a line for each exported name, field and method.
func packageLines(pkg *types.Package) []string {
	var lines []string
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		prefix := pkg.Name() + "." + name
		lines = append(lines, prefix+" "+declaration(object))
		for _, member := range members(object) {
			lines = append(lines, prefix+"."+member)
		}
	}
	return lines
}

// declaration says what a package-level name is.
func declaration(object types.Object) string {
	switch o := object.(type) {
	case *types.Const:
		return "const " + typeText(o.Type()) + " = " + o.Val().ExactString()
	case *types.Var:
		return "var " + typeText(o.Type())
	case *types.TypeName:
		alias, isAlias := o.Type().(*types.Alias)
		if isAlias {
			return "type" + typeParameters(alias.TypeParams()) + " = " + typeText(alias)
		}
		named := o.Type().(*types.Named)
		return "type" + typeParameters(named.TypeParams()) + " " + underlying(named)
	}
	return typeText(object.Type())
}

// underlying leaves out fields and methods, which have lines of their own.
func underlying(named *types.Named) string {
	switch named.Underlying().(type) {
	case *types.Struct:
		return "struct"
	case *types.Interface:
		return "interface"
	}
	return typeText(named.Underlying())
}

// members returns the exported fields and methods of a type, with their types.
func members(object types.Object) []string {
	_, isType := object.(*types.TypeName)
	if !isType {
		return nil
	}
	var lines []string
	receiver := object.Type()
	structure, isStruct := receiver.Underlying().(*types.Struct)
	if isStruct {
		for field := range structure.Fields() {
			if field.Exported() {
				lines = append(lines, field.Name()+" "+typeText(field.Type()))
			}
		}
	}
	if !types.IsInterface(receiver) {
		receiver = types.NewPointer(receiver)
	}
	for method := range types.NewMethodSet(receiver).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, method.Obj().Name()+" "+typeText(method.Type()))
		}
	}
	return lines
}

func typeText(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].Name() // int32 for rune, and uint8 for byte
	case *types.TypeParam:
		return fmt.Sprintf("T%d", t.Index()+1)
	case *types.Pointer:
		return "*" + typeText(t.Elem())
	case *types.Slice:
		return "[]" + typeText(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), typeText(t.Elem()))
	case *types.Map:
		return "map[" + typeText(t.Key()) + "]" + typeText(t.Elem())
	case *types.Named:
		return namedText(t)
	case *types.Signature:
		return "func" + signatureText(t)
	case *types.Interface:
		return interfaceText(t)
	case *types.Union:
		return unionText(t)
	default:
		return types.TypeString(t, (*types.Package).Name)
	}
}

func namedText(t *types.Named) string {
	text := t.Obj().Name()
	if t.Obj().Pkg() != nil {
		text = t.Obj().Pkg().Name() + "." + text
	}
	var arguments []string
	for argument := range t.TypeArgs().Types() {
		arguments = append(arguments, typeText(argument))
	}
	return text + inBrackets(arguments)
}

func typeParameters(list *types.TypeParamList) string {
	var texts []string
	for p := range list.TypeParams() {
		texts = append(texts, typeText(p)+" "+typeText(p.Constraint()))
	}
	return inBrackets(texts)
}

func inBrackets(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

func signatureText(s *types.Signature) string {
	parameters := tupleTexts(s.Params())
	if s.Variadic() {
		last := len(parameters) - 1
		parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
	}
	text := typeParameters(s.TypeParams()) + "(" + strings.Join(parameters, ", ") + ")"
	results := tupleTexts(s.Results())
	switch len(results) {
	case 0:
		return text
	case 1:
		return text + " " + results[0]
	}
	return text + " (" + strings.Join(results, ", ") + ")"
}

func tupleTexts(tuple *types.Tuple) []string {
	var texts []string
	for v := range tuple.Variables() {
		texts = append(texts, typeText(v.Type()))
	}
	return texts
}

func interfaceText(t *types.Interface) string {
	if t.Empty() {
		return "any"
	}
	var elements []string
	for method := range t.ExplicitMethods() {
		elements = append(elements, method.Name()+signatureText(method.Signature()))
	}
	for embedded := range t.EmbeddedTypes() {
		elements = append(elements, typeText(embedded))
	}
	return "interface{" + strings.Join(elements, "; ") + "}"
}

func unionText(t *types.Union) string {
	var terms []string
	for term := range t.Terms() {
		text := typeText(term.Type())
		if term.Tilde() {
			text = "~" + text
		}
		terms = append(terms, text)
	}
	return strings.Join(terms, " | ")
}

func TestAPILinesChangeOnlyWithTheAPI(t *testing.T) {
	linesOf := func(source string) []string {
		file := kml.Must(parser.ParseFile(files, "p.go", "package p; "+source, 0))
		pkg := kml.Must(new(types.Config).Check("p", files, []*ast.File{file}, nil))
		return packageLines(pkg)
	}
	for _, c := range []struct {
		before, after string
		same          bool
	}{
		{before: "func F(a int) (n int)", after: "func F(b int) int", same: true},
		{before: "func F([]func(x int))", after: "func F([]func(y int))", same: true},
		{before: "func F(interface{ M(x int) })", after: "func F(interface{ M(y int) })", same: true},
		{before: "type S[T any] []T; func (S[T]) M(T)", after: "type S[U any] []U; func (S[V]) M(V)", same: true},
		{before: "type v = []int; func F(v)", after: "func F([]int)", same: true},
		{before: "func F(int)", after: "func F(int64)"},
		{before: "func F() int", after: "func F() (int, error)"},
		{before: "func F(...int)", after: "func F([]int)"},
		{before: "func F(map[int]*[2]int)", after: "func F(map[int]*[3]int)"},
		{before: "func F[T any](T) {}", after: "func F[T comparable](T) {}"},
		{before: "func F[T ~int | bool](T) {}", after: "func F[T int | bool](T) {}"},
		{before: "func F[A, B any](A, B) {}", after: "func F[A, B any](B, A) {}"},
		{before: "type S[T any] []T", after: "type S[T comparable] []T"},
		{before: "type s[T any] []T; func F(s[int])", after: "type s[T any] []T; func F(s[bool])"},
		{before: "type S struct{ X int }", after: "type S struct{ X bool }"},
		{before: "type I int", after: "type I int64"},
		{before: "type V = []int", after: "type V []int"},
		{before: "const C = 1", after: "const C = 2"},
		{before: "var F func()", after: "func F()"},
	} {
		before := linesOf(c.before)
		after := linesOf(c.after)
		if slices.Equal(before, after) != c.same {
			t.Errorf("%q gives %q, and %q gives %q; want same = %v", c.before, before, c.after, after, c.same)
		}
	}
}
