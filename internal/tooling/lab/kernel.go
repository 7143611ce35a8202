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
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/session"
	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
	"github.com/kernelbook/kernelbook/internal/tooling/source"
)

// goEnv keeps the user's settings from changing what the set-up builds.
var goEnv = append(session.GoEnvironment(), "GOWORK=off", "GOFLAGS=-buildvcs=false")

// setUpKernel lays the library out, and builds GoNB and the launcher that starts it.
func (e *Env) setUpKernel(ctx context.Context) error {
	if err := e.layOutLibrary(); err != nil {
		return err
	}
	goOnPath, err := exec.LookPath("go")
	if err != nil {
		return errors.New("cells are compiled by Go, which is not on the PATH; " +
			"install Go 1.26 or later from https://go.dev/dl")
	}
	facts, err := run(ctx, e.library, goEnv, goOnPath, "env", "GOVERSION", "GOROOT", "GOCACHE", "GOMODCACHE")
	if err != nil {
		return err
	}
	lines := strings.Split(facts, "\n")
	e.goVersion = lines[0]
	e.goBinary = filepath.Join(lines[1], "bin", "go")

	e.gonb = e.toolsDir("gonb")
	err = e.ensure(e.gonb, "Building GoNB and goimports", func() error { return e.buildTools(ctx, "gonb", e.gonb) })
	if err != nil {
		return err
	}

	settings, err := json.MarshalIndent(session.Settings{
		Go:        []string{e.goBinary, goOnPath},
		Library:   e.library,
		GoNB:      filepath.Join(e.gonb, "gonb"),
		Goimports: filepath.Join(e.gonb, "goimports"),
		Gopls:     e.goplsPath(),
	}, "", " ")
	if err != nil {
		return err
	}
	contents := map[string]string{
		"execute.py":                  file("execute.py"),
		"warm/main.go":                file("warm.go.txt"),
		"bin/" + session.SettingsName: string(settings),
	}
	e.kernel = e.dir("kernel", fmt.Sprint(contents), facts)
	contents["kernels/"+notebook.KernelName+"/kernel.json"] = string(e.specification())
	return e.ensure(e.kernel, "Compiling the library", func() error {
		if err := writeFiles(e.kernel, contents); err != nil {
			return err
		}
		if err := e.buildLauncher(ctx); err != nil {
			return err
		}
		return e.warmUp(ctx)
	})
}

// Launcher returns the program that Jupyter starts as the kernel.
func (e *Env) Launcher() string { return filepath.Join(e.kernel, "bin", session.KernelName) }

func (e *Env) buildLauncher(ctx context.Context) error {
	_, err := run(ctx, e.library, goEnv, e.goBinary,
		"build", "-tags="+session.Tags, "-ldflags=-s", "-o", e.Launcher(), "./internal/tooling/launcher/cmd")
	if err != nil {
		return err
	}
	for _, name := range session.LinkNames {
		if err := os.Symlink(session.KernelName, filepath.Join(e.kernel, "bin", name)); err != nil {
			return err
		}
	}
	return nil
}

// warmUp builds a program just as GoNB builds a cell, in a workspace. Go then has fetched and
// compiled all that the first cell needs.
func (e *Env) warmUp(ctx context.Context) error {
	dir := filepath.Join(e.kernel, "warm")
	env := append(session.GoEnvironment(), "GOFLAGS="+session.CellFlags(""), "GOWORK="+filepath.Join(dir, "go.work"))
	for _, args := range [][]string{
		{"mod", "init", "warm"},
		{"work", "init", ".", e.library},
		{"build", "-o", os.DevNull},
	} {
		if _, err := run(ctx, dir, env, e.goBinary, args...); err != nil {
			return err
		}
	}
	return nil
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
var commandOnly = []string{
	"notebooks", "internal/tooling/book", "internal/tooling/lab", "internal/tooling/handouts", "internal/tooling/starter", "internal/tooling/source",
	"internal/tooling/grade", "internal/tooling/dataflags",
}

// toolsModule returns the files of the module that pins some tools.
func toolsModule(name string) map[string]string {
	return map[string]string{"go.mod": file(name + ".mod"), "go.sum": file(name + ".sum")}
}

func (e *Env) toolsDir(name string) string {
	return e.dir(name, fmt.Sprint(toolsModule(name)), e.goVersion)
}

// buildTools builds the tools of the named module in dir.
func (e *Env) buildTools(ctx context.Context, name, dir string) error {
	if err := writeFiles(dir, toolsModule(name)); err != nil {
		return err
	}
	_, err := run(ctx, dir, goEnv, e.goBinary, "build", "-o", "./", "tool")
	return err
}

func (e *Env) specification() []byte {
	data, _ := json.MarshalIndent(map[string]any{ // strings always encode
		"argv":         []string{e.Launcher(), "{connection_file}"},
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
