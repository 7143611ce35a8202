package lab

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// setPath makes the given scripts the only programs on the PATH, and returns their folder.
func setPath(t *testing.T, scripts map[string]string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	dir := t.TempDir()
	must(t, writeFiles(dir, scripts))
	for name := range scripts {
		must(t, os.Chmod(filepath.Join(dir, name), 0o700))
	}
	t.Setenv("PATH", dir)
	return dir
}

// fakePython returns a script that answers like a Python of the given version. The venv that
// it makes has a "python" which holds that version in a comment, and does nothing.
func fakePython(version string, hasVenv bool) string {
	importStatus := "1"
	if hasVenv {
		importStatus = "0"
	}
	return `#!/bin/sh
PATH=/usr/bin:/bin
case "$*" in
*ensurepip*) exit ` + importStatus + ` ;;
*version_info*) printf '%s\n' ` + version + ` "$0" ;;
"-m venv env")
	mkdir -p env/bin
	printf '#!/bin/sh\n# ` + version + `\n' >env/bin/python
	chmod +x env/bin/python ;;
*) exit 2 ;;
esac
`
}

// brokenPython behaves like pyenv's shim for a version that is not selected.
const brokenPython = "#!/bin/sh\necho 'pyenv: command not found' >&2\nexit 127\n"

func TestTheVenvIsMadeByAPythonThatSuits(t *testing.T) {
	for _, test := range []struct {
		name     string
		programs map[string]string
		want     string
	}{
		{"python3 suits", map[string]string{
			"python3":    fakePython("3.13", true),
			"python3.12": fakePython("3.12", true),
		}, "3.13"},
		{"python3 is too old", map[string]string{
			"python3":    fakePython("3.10", true),
			"python3.12": fakePython("3.12", true),
		}, "3.12"},
		{"3.9 is older than 3.11", map[string]string{
			"python3":    fakePython("3.9", true),
			"python3.11": fakePython("3.11", true),
		}, "3.11"},
		{"only the last works", map[string]string{
			"python3.11": fakePython("3.11", false),
			"python3.12": brokenPython,
			"python3.14": fakePython("3.14", true),
		}, "3.14"},
	} {
		t.Run(test.name, func(t *testing.T) {
			setPath(t, test.programs)
			e := &Env{Home: t.TempDir(), log: io.Discard}
			must(t, e.setUpPython(t.Context()))

			made, err := os.ReadFile(e.python)
			must(t, err)
			if !strings.Contains(string(made), "# "+test.want+"\n") {
				t.Errorf("the venv holds %q, want Python %s", made, test.want)
			}
		})
	}
}

func TestTheErrorSaysWhichPythonsWereFound(t *testing.T) {
	dir := setPath(t, map[string]string{
		"python3":    fakePython("3.10", true),
		"python3.12": fakePython("3.12", false),
		"python3.13": brokenPython,
	})
	e := &Env{Home: t.TempDir(), log: io.Discard}
	err := e.setUpPython(t.Context())
	if err == nil {
		t.Fatal("the set-up succeeded")
	}
	for _, want := range []string{
		filepath.Join(dir, "python3") + " is Python 3.10, which is too old",
		filepath.Join(dir, "python3.12") + " is Python 3.12, but lacks",
		"python3.12-venv",
		filepath.Join(dir, "python3.13") + " does not run",
		"micromamba",
	} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("%q is not in:\n%v", want, err)
		}
	}
}

func TestCondaIsUsedWhenNoPythonSuits(t *testing.T) {
	dir := setPath(t, map[string]string{
		"python3": fakePython("3.10", true),
		"mamba":   "#!/bin/sh\necho \"$@\" >\"$0.args\"\n",
	})
	e := &Env{Home: t.TempDir(), log: io.Discard}
	must(t, e.setUpPython(t.Context()))

	args, err := os.ReadFile(filepath.Join(dir, "mamba.args"))
	must(t, err)
	prefix := strings.TrimSuffix(e.python, "/bin/python")
	if !strings.Contains(string(args), "--prefix "+prefix+" ") {
		t.Errorf("mamba got %q, which does not make %s", args, e.python)
	}
}
