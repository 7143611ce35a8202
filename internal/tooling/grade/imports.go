package grade

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher/program"
)

// A packageIndex gives the path of each package that a cell can name without importing it.
// It does the work of goimports, which would take longer than the rest of a build.
type packageIndex map[string]string

// newPackageIndex indexes paths by their names. Of two namesakes it keeps the shorter path.
func newPackageIndex(paths []string) packageIndex {
	index := packageIndex{}
	for _, p := range paths {
		parts := strings.Split(p, "/")
		if slices.Contains(parts, "internal") || parts[0] == "vendor" {
			continue
		}
		name := packageName(p)
		if index[name] == "" || len(p) < len(index[name]) {
			index[name] = p
		}
	}
	return index
}

var majorVersion = regexp.MustCompile(`[/.]v\d+$`)

func packageName(importPath string) string {
	return strings.TrimPrefix(path.Base(majorVersion.ReplaceAllString(importPath, "")), "go-")
}

// path returns the package that a name means in a notebook, or "".
func (index packageIndex) path(name string, in *code) string {
	for _, spec := range slices.Backward(in.imports) {
		if spec.name == name || spec.name == "" && packageName(spec.path) == name {
			return spec.path
		}
	}
	if usual := usualPath(name, nil); usual != "" {
		return usual
	}
	return index[name]
}

// pathFor is path for a name from which the given names are selected. They tell math/rand from
// math/rand/v2.
func (index packageIndex) pathFor(name string, selected []string, in *code) string {
	found := index.path(name, in)
	isImported := slices.ContainsFunc(in.imports, func(spec importSpec) bool { return spec.path == found })
	if usual := usualPath(name, selected); usual != "" && !isImported {
		return usual
	}
	return found
}

// usualPath returns the package that the kernel would import for a name, or "" if it leaves the
// choice to goimports.
func usualPath(name string, selected []string) string {
	probe := fmt.Sprintf("package main; var _ = %s.X", name)
	for _, selector := range selected {
		probe += fmt.Sprintf("; var _ = %s.%s", name, selector)
	}
	file, err := program.Parse(probe)
	if err != nil {
		return ""
	}
	file, err = program.Parse(file.WithUsualImports())
	if err != nil || file.Imports() == nil {
		return ""
	}
	return file.Imports()[0]
}
