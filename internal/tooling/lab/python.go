package lab

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The pinned Jupyter. files/constraints.txt pins all that PyPI's packages need;
// conda-forge may be a patch release behind.
var (
	pipPackages   = []string{"jupyterlab", "nbclient"}
	condaPackages = []string{"python=3.12", "jupyterlab=4.6", "nbclient=0.11", "nbconvert-core=7.17"}
)

// setUpPython installs Jupyter in a venv if it can, and otherwise with micromamba, mamba or conda.
func (e *Env) setUpPython(ctx context.Context) error {
	venvDir := e.dir("venv", file("constraints.txt"))
	condaDir := e.dir("conda", condaPackages...)
	for _, dir := range []string{venvDir, condaDir} {
		if ready(dir) && exists(pythonIn(dir)) {
			e.python = pythonIn(dir)
			return nil
		}
		// A venv links to the Python that made it. If that is gone, the venv must be made again.
		_ = os.Remove(filepath.Join(dir, readyMark))
	}

	python, rejections := findPython(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if python != "" {
		e.python = pythonIn(venvDir)
		return e.ensure(venvDir, "Installing JupyterLab from PyPI", func() error {
			return installWithPip(ctx, python, venvDir)
		})
	}
	conda := findConda()
	if conda != "" {
		e.python = pythonIn(condaDir)
		return e.ensure(condaDir, "Installing JupyterLab from conda-forge", func() error {
			return installWithConda(ctx, conda, condaDir)
		})
	}

	found := "No python3 is on the PATH."
	if len(rejections) > 0 {
		found = strings.Join(rejections, "\n")
	}
	return fmt.Errorf("JupyterLab needs Python. Install Python 3.%d or later with its venv module "+
		"(on Debian and Ubuntu, the package python3-venv), or else micromamba, mamba or conda, "+
		"and start again.\n%s", oldestPython, found)
}

// pythonIn returns the interpreter of the environment that was installed in dir.
func pythonIn(dir string) string {
	return filepath.Join(dir, "env", "bin", "python")
}

// installWithPip has python make a venv in dir, and installs the pinned Jupyter in that.
func installWithPip(ctx context.Context, python, dir string) error {
	err := writeFiles(dir, map[string]string{"constraints.txt": file("constraints.txt")})
	if err != nil {
		return err
	}
	_, err = run(ctx, dir, nil, python, "-m", "venv", "env")
	if err != nil {
		return err
	}
	args := []string{
		"-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-input",
		"-c", "constraints.txt",
	}
	args = append(args, pipPackages...)
	_, err = run(ctx, dir, nil, pythonIn(dir), args...)
	return err
}

// findConda returns the name of a program on the PATH that installs conda packages, or "".
func findConda() string {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		_, err := exec.LookPath(name)
		if err == nil {
			return name
		}
	}
	return ""
}

// installWithConda has conda install Python and Jupyter in dir.
func installWithConda(ctx context.Context, conda, dir string) error {
	args := []string{
		"create", "--yes", "--prefix", filepath.Join(dir, "env"),
		"--override-channels", "--channel", "conda-forge",
	}
	args = append(args, condaPackages...)
	_, err := run(ctx, dir, nil, conda, args...)
	return err
}
