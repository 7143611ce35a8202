package lab

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/atomicfile"
	"github.com/kernelbook/kernelbook/internal/notebook"
	"github.com/kernelbook/kernelbook/internal/source"
)

// goEnv keeps the user's settings from changing what the set-up builds.
var goEnv = []string{"GOWORK=off", "GOFLAGS=-buildvcs=false", "GOOS=", "GOARCH=", "GOROOT="}

// cellTags keeps C out of a cell, which then links faster.
const cellTags = "netgo,osusergo"

// setUpKernel lays the library out, builds the tools, and writes the scripts that start them.
func (e *Env) setUpKernel(ctx context.Context) error {
	if err := e.layOutLibrary(); err != nil {
		return err
	}
	if _, err := exec.LookPath("go"); err != nil {
		return errors.New("cells are compiled by Go, which is not on the PATH; install Go 1.26 or later from https://go.dev/dl")
	}
	facts, err := run(ctx, e.library, goEnv, "go", "env", "GOVERSION", "GOROOT", "GOCACHE", "GOMODCACHE")
	if err != nil {
		return err
	}
	lines := strings.Split(facts, "\n")
	e.goVersion, e.goBinary = lines[0], filepath.Join(lines[1], "bin", "go")
	if e.gonb, err = e.buildTools(ctx, "gonb", "Building GoNB and goimports"); err != nil {
		return err
	}
	if e.gopls, err = e.buildTools(ctx, "gopls", "Building gopls"); err != nil {
		return err
	}
	scripts := map[string]string{"execute.py": file("execute.py")}
	for _, name := range []string{"kernel", "go", "goimports", "gopls"} {
		scripts["bin/"+name] = file(name + ".sh")
	}
	for _, setting := range [][2]string{
		{"GO", e.goBinary}, {"TAGS", cellTags}, {"LIBRARY", e.library}, {"GONB", filepath.Join(e.gonb, "gonb")},
		{"GOIMPORTS", filepath.Join(e.gonb, "goimports")}, {"GOPLS", filepath.Join(e.gopls, "gopls")},
	} {
		scripts["bin/settings"] += "KERNELBOOK_" + setting[0] + "=" + Quote(setting[1]) + "\n"
	}
	e.kernel = e.dir("kernel", fmt.Sprint(scripts), facts)
	scripts["kernels/"+notebook.KernelName+"/kernel.json"], scripts["warm/main.go"] = string(e.specification()), file("warm.go.txt")
	return e.ensure(e.kernel, "Compiling the library", func() error {
		if err := writeFiles(e.kernel, scripts); err != nil {
			return err
		}
		_, err := run(ctx, e.library, goEnv, e.goBinary, "build", "-tags", cellTags, "-o", os.DevNull, filepath.Join(e.kernel, "warm", "main.go"))
		return err
	})
}

// Quote writes text as one word for a shell.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// layOutLibrary writes the module that cells import, as it was when the command was built.
func (e *Env) layOutLibrary() error {
	contents := map[string]string{}
	err := fs.WalkDir(source.Files, ".", func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && (d.Name() == "testdata" || slices.Contains(commandOnly, path)):
			return fs.SkipDir
		case d.IsDir() || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		data, err := source.Files.ReadFile(path)
		contents[path] = string(data)
		return err
	})
	if err != nil {
		return err
	}
	e.library = e.dir("library", fmt.Sprint(contents))
	return e.ensure(e.library, "", func() error { return writeFiles(e.library, contents) })
}

// commandOnly lists the folders that no cell needs.
var commandOnly = []string{"notebooks", "internal/lab", "internal/handouts", "internal/starter", "internal/source"}

func (e *Env) buildTools(ctx context.Context, name, what string) (string, error) {
	module := map[string]string{"go.mod": file(name + ".mod"), "go.sum": file(name + ".sum")}
	dir := e.dir(name, fmt.Sprint(module), e.goVersion)
	return dir, e.ensure(dir, what, func() error {
		if err := writeFiles(dir, module); err != nil {
			return err
		}
		_, err := run(ctx, dir, goEnv, e.goBinary, "build", "-o", "./", "tool")
		return err
	})
}

func (e *Env) specification() []byte {
	data, _ := json.MarshalIndent(map[string]any{ // strings always encode
		"argv":         []string{filepath.Join(e.kernel, "bin", "kernel"), "{connection_file}"},
		"display_name": notebook.KernelTitle, "language": "go", "interrupt_mode": "message",
	}, "", " ")
	return data
}

// Install registers the kernel where the user's own Jupyter and VS Code look for
// kernels, and returns the file that it wrote.
func (e *Env) Install() (string, error) {
	dir := os.Getenv("JUPYTER_DATA_DIR")
	if dir == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w; set JUPYTER_DATA_DIR", err)
		}
		if dir = filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "jupyter"); runtime.GOOS == "darwin" {
			dir = filepath.Join(home, "Library", "Jupyter")
		}
	}
	path := filepath.Join(dir, "kernels", notebook.KernelName, "kernel.json")
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	return path, atomicfile.Write(path, e.specification())
}
