package program

import (
	"go/ast"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Module is the library's import path.
const Module = "github.com/kernelbook/kernelbook/"

// usualPackages are the packages that a cell most often means by their names.
var usualPackages = map[string]string{
	"course":   Module + "course",
	"datasets": Module + "datasets",
	"fasta":    Module + "datasets/fasta",
	"npy":      Module + "datasets/npy",
	"display":  Module + "display",
	"kml":      Module + "kml",
	"matrix":   Module + "matrix",
	"vec":      Module + "vec",
	"proof":    Module + "proof",
	"floats":   "gonum.org/v1/gonum/floats",
	"mat":      "gonum.org/v1/gonum/mat",
	"stat":     "gonum.org/v1/gonum/stat",
	"rand":     "math/rand/v2",
}

// The names that only one of math/rand and math/rand/v2 has.
var (
	onlyInRandV1 = strings.Fields("Int31 Int31n Int63 Int63n Intn NewSource Read Seed Source64")
	onlyInRandV2 = strings.Fields("ChaCha8 Int32 Int32N Int64 Int64N IntN N NewChaCha8 NewPCG PCG " +
		"Uint Uint32N Uint64N UintN")
)

// WithUsualImports returns the file's text, with an import for each of the usual packages that
// it names but does not import. goimports then need not search the module cache, where it might
// pick a namesake. No line moves.
func (f *File) WithUsualImports() string {
	selected := f.unknownQualifiers()
	var imports strings.Builder
	for _, name := range slices.Sorted(maps.Keys(selected)) {
		importPath, isUsual := usualPackages[name]
		if name == "rand" && firstOf(selected[name], onlyInRandV1) != "" {
			importPath = "math/rand"
			// Read alone may mean crypto/rand, which goimports prefers.
			isUsual = slices.ContainsFunc(selected[name], func(s string) bool {
				return !slices.Contains([]string{"Int", "Prime", "Read", "Reader", "Text"}, s)
			})
		}
		if isUsual {
			imports.WriteString("; import " + strconv.Quote(importPath))
		}
	}
	at := f.offset(f.syntax.Name.End())
	return f.text[:at] + imports.String() + f.text[at:]
}

// formatOfExtension gives the package below datasets that reads each kind of file.
var formatOfExtension = map[string]string{
	".xlsx": "xlsx", ".xlsm": "xlsx", ".parquet": "parquet", ".pq": "parquet", ".npy": "npy", ".npz": "npy",
	".fasta": "fasta", ".fa": "fasta", ".fna": "fasta", ".faa": "fasta",
}

// formatPackages returns the packages that read the files which a program of datasets' names in its strings.
// Each takes time to link, so no other cell gets them.
func (f *File) formatPackages() []string {
	if !slices.Contains(f.Imports(), Module+"datasets") {
		return nil
	}
	wanted := map[string]bool{}
	used := f.selections(func(x *ast.Ident) bool { return x.Name == "datasets" })["datasets"]
	if slices.Contains(used, "Encoding") {
		wanted[Module+"datasets/charset"] = true
	}
	ast.Inspect(f.syntax, func(n ast.Node) bool {
		literal, isLiteral := n.(*ast.BasicLit)
		if isLiteral && literal.Kind == token.STRING {
			name := strings.ToLower(strings.Trim(literal.Value, "\"`"))
			name = strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".bz2")
			if format := formatOfExtension[path.Ext(name)]; format != "" {
				wanted[Module+"datasets/"+format] = true
			}
		}
		return true
	})
	return slices.Sorted(maps.Keys(wanted))
}

// unknownQualifiers returns each x in an x.Name that the file does not declare, with the Names.
func (f *File) unknownQualifiers() map[string][]string {
	u := f.resolve()
	return f.selections(func(x *ast.Ident) bool { return u.info.Uses[x] == nil })
}

// selections returns the Names in each x.Name for which keep(x) is true, by the name of x.
func (f *File) selections(keep func(x *ast.Ident) bool) map[string][]string {
	selected := map[string][]string{}
	ast.Inspect(f.syntax, func(n ast.Node) bool {
		if selector, isSelector := n.(*ast.SelectorExpr); isSelector {
			if x, isName := selector.X.(*ast.Ident); isName && keep(x) {
				selected[x.Name] = append(selected[x.Name], selector.Sel.Name)
			}
		}
		return true
	})
	return selected
}

// MixedRand returns a name that only math/rand has and one that only math/rand/v2 has, if the
// file selects both from "rand".
func (f *File) MixedRand() (v1, v2 string, mixed bool) {
	selected := f.selections(func(x *ast.Ident) bool { return x.Name == "rand" })["rand"]
	v1, v2 = firstOf(selected, onlyInRandV1), firstOf(selected, onlyInRandV2)
	return v1, v2, v1 != "" && v2 != ""
}

// firstOf returns the first of names that is among the wanted, or "".
func firstOf(names, wanted []string) string {
	for _, name := range names {
		if slices.Contains(wanted, name) {
			return name
		}
	}
	return ""
}

// Imports returns the paths that the file imports.
func (f *File) Imports() []string {
	var paths []string
	for _, spec := range f.syntax.Imports {
		paths = append(paths, importPath(spec))
	}
	return paths
}

func importPath(spec *ast.ImportSpec) string {
	text, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return text
}

func importName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	return packageName(importPath(spec))
}

var majorVersion = regexp.MustCompile(`[/.]v\d+$`)

// packageName returns the name that a package with this path has by custom. Where it has
// another, goimports writes that name into the import.
func packageName(importPath string) string {
	name := path.Base(majorVersion.ReplaceAllString(importPath, ""))
	name = strings.TrimPrefix(name, "go-")
	if end := strings.IndexAny(name, "-."); end >= 0 {
		name = name[:end]
	}
	if !token.IsIdentifier(name) {
		return "_"
	}
	return name
}
