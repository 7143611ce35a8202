package lab

import (
	"cmp"
	"context"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/kernelbook/kernelbook/internal/assets"
	"github.com/kernelbook/kernelbook/internal/simd"
	"github.com/kernelbook/kernelbook/internal/source"
)

// The pinned Jupyter. files/constraints.txt pins all that PyPI's packages need;
// conda-forge may be a patch release behind.
var (
	pipPackages   = []string{"jupyterlab", "nbclient"}
	condaPackages = []string{"python=3.12", "jupyterlab=4.6", "nbclient=0.11", "nbconvert-core=7.17"}
)

// setUpPython installs Jupyter in a venv if it can, and otherwise with conda or its kin.
func (e *Env) setUpPython(ctx context.Context) error {
	venv, conda := e.dir("venv", file("constraints.txt")), e.dir("conda", condaPackages...)
	for _, dir := range []string{venv, conda} {
		if e.python = filepath.Join(dir, "env", "bin", "python"); ready(dir) && exists(e.python) {
			return nil
		}
		_ = os.Remove(filepath.Join(dir, readyMark)) // the Python that it was made from may be gone
	}
	const usable = "import sys, venv, ensurepip; sys.exit(sys.version_info < (3, 11))"
	if _, err := run(ctx, "", nil, "python3", "-c", usable); err == nil {
		e.python = filepath.Join(venv, "env", "bin", "python")
		return e.ensure(venv, "Installing JupyterLab from PyPI", func() error {
			if err := writeFiles(venv, map[string]string{"constraints.txt": file("constraints.txt")}); err != nil {
				return err
			}
			if _, err := run(ctx, venv, nil, "python3", "-m", "venv", "env"); err != nil {
				return err
			}
			_, err := run(ctx, venv, nil, e.python, append([]string{"-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-input", "-c", "constraints.txt"}, pipPackages...)...)
			return err
		})
	}
	for _, program := range []string{"micromamba", "mamba", "conda"} {
		if _, err := exec.LookPath(program); err == nil {
			return e.ensure(conda, "Installing JupyterLab from conda-forge", func() error {
				args := []string{"create", "--yes", "--prefix", filepath.Join(conda, "env"), "--override-channels", "--channel", "conda-forge"}
				_, err := run(ctx, conda, nil, program, append(args, condaPackages...)...)
				return err
			})
		}
	}
	return cmp.Or(ctx.Err(), errors.New("JupyterLab needs Python. Install Python 3.11 or later with its venv module "+
		"(on Debian and Ubuntu, the package python3-venv), or else micromamba, mamba or conda, and start again"))
}

// setUpAssets installs ECharts and KaTeX. If that cannot be done, pages use a CDN.
func (e *Env) setUpAssets(ctx context.Context) error {
	packages := []string{"echarts@" + assets.EChartsVersion, "katex@" + assets.KaTeXVersion}
	dir := e.dir("assets", packages...)
	if _, err := exec.LookPath("npm"); err != nil && !ready(dir) {
		return nil
	}
	err := e.ensure(dir, "Installing ECharts and KaTeX", func() error {
		args := []string{"install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", "--fetch-retries=0"}
		if _, err := run(ctx, dir, nil, "npm", append(args, packages...)...); err != nil {
			return err
		}
		public, katex := filepath.Join(dir, "kernelbook"), filepath.Join(dir, "node_modules", "katex", "dist")
		if err := os.CopyFS(filepath.Join(public, "fonts"), os.DirFS(filepath.Join(katex, "fonts"))); err != nil {
			return err
		}
		for f, from := range map[assets.File]string{assets.ECharts: filepath.Join(dir, "node_modules", "echarts", "dist"), assets.KaTeX: katex, assets.KaTeXStyle: katex} {
			data, err := os.ReadFile(filepath.Join(from, f.Name))
			if sum := sha512.Sum384(data); err != nil || "sha384-"+base64.StdEncoding.EncodeToString(sum[:]) != f.Integrity {
				return cmp.Or(err, fmt.Errorf("%s is not the file that was pinned", f.Name))
			}
			if err := os.WriteFile(filepath.Join(public, f.Name), data, 0o644); err != nil {
				return err
			}
		}
		return os.RemoveAll(filepath.Join(dir, "node_modules"))
	})
	if err != nil && ctx.Err() == nil {
		e.say("Live charts will load ECharts from a CDN, because %v", err)
	} else {
		e.Assets = filepath.Join(dir, "kernelbook")
	}
	return ctx.Err()
}

// Versions names the programs that execute a notebook.
func (e *Env) Versions(ctx context.Context) (string, error) {
	nbclient, err := run(ctx, "", nil, e.python, "-c", "import importlib.metadata as m; print(m.version('nbclient'))")
	pinned := func(module, in string) string {
		return regexp.MustCompile(regexp.QuoteMeta(module) + ` (v\S+)`).FindStringSubmatch(in)[1]
	}
	mod, _ := source.Files.ReadFile("go.mod") // it is embedded
	return fmt.Sprintf("Kernelbook source %s, %s on %s/%s (%v), GoNB %s, gonum %s, nbclient %s, ECharts %s, KaTeX %s",
		strings.TrimPrefix(filepath.Base(e.library), "library-"), e.goVersion, runtime.GOOS, runtime.GOARCH, simd.Current(),
		pinned("janpfeifer/gonb", file("gonb.mod")), pinned("gonum.org/v1/gonum", string(mod)), nbclient, assets.EChartsVersion, assets.KaTeXVersion), err
}
