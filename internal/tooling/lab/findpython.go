package lab

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
)

// These are minor versions of Python 3.
const (
	oldestPython = 11 // the oldest that the pinned packages support
	newestPython = 30 // the last that is looked for by name; it is far beyond any release
)

// findPython returns an interpreter that can make the venv. If there is none, it returns ""
// and a sentence for each Python on the PATH that says why it does not suit.
//
// It tries python3, and then python3.11, python3.12 and so on. The older come first because
// the pinned packages may have no wheels for a Python that is newer than they are.
func findPython(ctx context.Context) (python string, rejections []string) {
	names := []string{"python3"}
	for minor := oldestPython; minor <= newestPython; minor++ {
		names = append(names, fmt.Sprintf("python3.%d", minor))
	}
	for _, name := range names {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		python, fault := checkPython(ctx, path)
		if fault == "" {
			return python, nil
		}
		rejections = append(rejections, path+" "+fault+".")
	}
	return "", rejections
}

// checkPython returns the interpreter that the program at path starts, or else its fault.
//
// The two paths differ for a version manager's shim, such as pyenv's. A shim chooses its version
// by the current folder, so it might start another one in the folder where the venv is made.
func checkPython(ctx context.Context, path string) (python, fault string) {
	const describe = "import sys; print('%d.%d' % sys.version_info[:2]); print(sys.executable)"
	out, err := run(ctx, "", nil, path, "-I", "-c", describe) // -I: no module comes from the user's folder
	if err != nil {
		return "", "does not run"
	}
	version, python, _ := strings.Cut(out, "\n")
	var minor int
	_, err = fmt.Sscanf(version, "3.%d", &minor)
	if err != nil {
		return "", "is not Python 3"
	}
	if minor < oldestPython {
		return "", fmt.Sprintf("is Python %s, which is too old", version)
	}
	_, err = run(ctx, "", nil, python, "-I", "-c", "import venv, ensurepip")
	if err != nil {
		return "", fmt.Sprintf("is Python %s, but lacks venv or ensurepip "+
			"(on Debian and Ubuntu, the package python%s-venv)", version, version)
	}
	return python, ""
}
