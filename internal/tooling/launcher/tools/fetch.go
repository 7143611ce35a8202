//go:build unix

package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher/program"
)

// importsResolve reports whether the go command finds every package of the cell's program.
func (b builder) importsResolve(ctx context.Context) bool {
	_, err := b.run(ctx, "list", "-deps", "-test", ".")
	return err == nil
}

// fetch makes the cell's module require the modules that provide its imports. It returns false
// if there are none to require.
//
// It names the packages, because a bare "go get" would also raise the versions that the library pins.
func (b builder) fetch(ctx context.Context, imports []string) (fetched bool, err error) {
	if len(imports) == 0 {
		return false, nil
	}
	args := []string{"list", "-e", "-json=ImportPath,Standard,Module", "--"}
	packages, err := b.list(ctx, append(args, imports...)...)
	if err != nil {
		return false, err
	}
	wanted := packagesToGet(packages)
	if wanted == nil {
		return false, nil
	}
	_, err = b.run(ctx, append([]string{"get", "--"}, wanted...)...)
	if err != nil {
		const advice = "Check the import's spelling. A module's first import needs the network."
		return false, fmt.Errorf("%s\n%s", withoutProgress(err.Error()), advice)
	}
	return true, nil
}

// A listedPackage is what "go list -json" says of a package.
type listedPackage struct {
	ImportPath string
	Standard   bool
	Export     string // the file of its compiled form
	CgoFiles   []string
	Module     *listedModule // nil for the standard library, and for a package that was not found
}

type listedModule struct {
	Main         bool // it is in the workspace
	Version, Dir string
	Replace      *listedModule
}

// list runs "go list -json".
func (b builder) list(ctx context.Context, args ...string) ([]listedPackage, error) {
	output, err := b.run(ctx, args...)
	if err != nil {
		return nil, err
	}
	var packages []listedPackage
	for decoder := json.NewDecoder(strings.NewReader(output)); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// packagesToGet returns the arguments of "go get" for a cell's imports.
func packagesToGet(imports []listedPackage) []string {
	var wanted []string
	for _, p := range imports {
		host, _, _ := strings.Cut(p.ImportPath, "/")
		switch {
		case p.Standard, p.Module != nil && p.Module.Main:
		case p.Module != nil: // keep its version, or the library would be compiled again
			wanted = append(wanted, p.ImportPath+"@"+p.Module.Version)
		case strings.Contains(host, ".") && !strings.HasPrefix(p.ImportPath, program.Module):
			wanted = append(wanted, p.ImportPath)
		}
	}
	return wanted
}

// withoutProgress leaves out the lines in which the go command says what it is downloading.
func withoutProgress(output string) string {
	var kept strings.Builder
	for line := range strings.Lines(output) {
		if !strings.HasPrefix(line, "go: downloading ") {
			kept.WriteString(line)
		}
	}
	return strings.TrimSpace(kept.String())
}
