//go:build unix

package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/kernelbook/kernelbook/internal/launcher/program"
)

// importsResolve reports whether the go command finds every package of the cell's program.
func (b builder) importsResolve(ctx context.Context) bool {
	_, err := b.run(ctx, "list", "-deps", "-test", ".")
	return err == nil
}

// fetch makes the cell's module require the modules that provide its imports. It returns false
// if there are none to require.
//
// It names the packages, because a bare "go get" would look for the library on the network too.
func (b builder) fetch(ctx context.Context, imports []string) (fetched bool, err error) {
	if len(imports) == 0 {
		return false, nil
	}
	listing, err := b.run(ctx, append([]string{"list", "-e", "-json=ImportPath,Standard,Module", "--"}, imports...)...)
	if err != nil {
		return false, err
	}
	wanted, err := packagesToGet(listing)
	if err != nil || wanted == nil {
		return false, err
	}
	_, err = b.run(ctx, append([]string{"get", "--"}, wanted...)...)
	if err != nil {
		const advice = "Check the import's spelling. A module's first import needs the network."
		return false, fmt.Errorf("%s\n%s", withoutProgress(err.Error()), advice)
	}
	return true, nil
}

// packagesToGet reads the output of "go list -json", and returns the arguments of "go get".
func packagesToGet(listing string) ([]string, error) {
	var wanted []string
	for decoder := json.NewDecoder(strings.NewReader(listing)); decoder.More(); {
		var p struct {
			ImportPath string
			Standard   bool
			Module     *struct {
				Main    bool // it is in the workspace
				Version string
			}
		}
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		host, _, _ := strings.Cut(p.ImportPath, "/")
		switch {
		case p.Standard, p.Module != nil && p.Module.Main:
		case p.Module != nil: // keep its version, or the library would be compiled again
			wanted = append(wanted, p.ImportPath+"@"+p.Module.Version)
		case strings.Contains(host, ".") && !strings.HasPrefix(p.ImportPath, program.Module):
			wanted = append(wanted, p.ImportPath)
		}
	}
	return wanted, nil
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
