//go:build unix

package tools

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher/program"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/session"
)

// Before it compiles a line, the go command checks some 300 packages for changes, and afterwards
// it hashes and stores what it built. That is a fifth of a cell's time. An ordinary cell imports
// only packages that cannot change. So it is enough to ask once where their compiled forms are,
// and then to run the compiler and the linker directly.
//
// All else, and every cell that fails on this path, is left to the go command.

var errNotOrdinary = errors.New("the cell needs the go command")

// isOrdinary reports whether the compiler and the linker alone would build the cell as the go
// command does. Only on Linux do they need no further flags.
func (b builder) isOrdinary(source string, imports []string) bool {
	needsGoCommand := func(path string) bool {
		return path == "C" || path == "runtime/debug" || slices.Contains(strings.Split(path, "/"), "internal")
	}
	isUsersFlag := func(flag string) bool {
		return !slices.Contains(strings.Fields(session.CellFlags("-modcacherw")), flag)
	}
	return runtime.GOOS == "linux" &&
		slices.Equal(b.args, []string{"build", "-o", b.binary()}) &&
		!slices.ContainsFunc(strings.Fields(os.Getenv("GOFLAGS")), isUsersFlag) &&
		!strings.Contains(source, "//go:") &&
		!slices.ContainsFunc(imports, needsGoCommand)
}

// buildDirectly compiles and links main.go and the prelude, which are on disk.
func (b builder) buildDirectly(ctx context.Context, cell program.Instrumented) error {
	imports, err := cell.Imports()
	if err != nil {
		return err
	}
	if !b.isOrdinary(cell.Main, imports) {
		return errNotOrdinary
	}
	config, err := b.importConfig(ctx, imports)
	if err != nil {
		return err
	}

	tools := filepath.Join(b.goRoot(), "pkg", "tool", runtime.GOOS+"_"+runtime.GOARCH)
	archive := b.session.Path("main.a")
	stampPath := b.session.Path("main.stamp")
	stamp := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{config, cell.Main, cell.Prelude})))
	if last, _ := os.ReadFile(stampPath); string(last) != stamp { // a cell is often run twice
		_ = os.Remove(stampPath) // there may be none
		_, err = b.runProgram(ctx, filepath.Join(tools, "compile"),
			"-o", archive, "-importcfg", config, "-p", "main", "-complete", "-nolocalimports", "-pack",
			"-dwarf=false", fmt.Sprint("-c=", runtime.GOMAXPROCS(0)),
			filepath.Join(b.dir, program.PreludeName), filepath.Join(b.dir, "main.go"))
		if err != nil {
			return err
		}
		if err := os.WriteFile(stampPath, []byte(stamp), 0o600); err != nil {
			return err
		}
	}
	_, err = b.runProgram(ctx, filepath.Join(tools, "link"),
		"-o", b.binary(), "-importcfg", config, "-buildmode=exe", "-s", archive)
	return err
}

func (b builder) goRoot() string { return filepath.Dir(filepath.Dir(b.goCommand)) }

// importConfig returns the file that tells the tools where the imports and all their
// dependencies are. It makes one for each set of imports and state of the module.
func (b builder) importConfig(ctx context.Context, imports []string) (path string, err error) {
	state, err := b.moduleState()
	if err != nil {
		return "", err
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", imports, state, os.Environ()))
	path = b.session.Path(fmt.Sprintf("%.8x.importcfg", key))
	config, err := os.ReadFile(path)
	if err != nil {
		args := []string{"list", "-deps", "-export", "-json=ImportPath,Export,CgoFiles,Module", "--", "runtime"}
		packages, err := b.list(ctx, append(args, imports...)...)
		if err != nil {
			return "", err
		}
		config = packageFiles(packages, b.library)
		if err := os.WriteFile(path, config, 0o600); err != nil {
			return "", err
		}
	}
	if len(config) == 0 {
		return "", errNotOrdinary
	}
	return path, nil
}

// moduleState returns the texts that decide what the imports mean. It fails if the cell's folder
// holds source files of the user's own.
func (b builder) moduleState() ([]string, error) {
	entries, err := os.ReadDir(b.dir)
	if err != nil {
		return nil, err
	}
	var state []string
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case name == "go.mod" || name == "go.work":
			text, err := os.ReadFile(filepath.Join(b.dir, name))
			if err != nil {
				return nil, err
			}
			state = append(state, string(text))
		case slices.Contains([]string{"main.go", program.PreludeName, completionName}, name):
		case filepath.Ext(name) != "" && filepath.Ext(name) != ".sum":
			return nil, errNotOrdinary
		}
	}
	return state, nil
}

// packageFiles returns the lines of an import configuration. It returns none if a package needs
// a C compiler, or lies in a folder that the user may edit.
func packageFiles(packages []listedPackage, library string) []byte {
	var config []byte
	for _, p := range packages {
		m := p.Module
		isFixed := m == nil || m.Dir == library || !m.Main && m.Replace == nil
		if !isFixed || p.CgoFiles != nil {
			return nil
		}
		if p.Export != "" { // "unsafe" has none
			config = fmt.Appendf(config, "packagefile %s=%s\n", p.ImportPath, p.Export)
		}
	}
	return config
}
