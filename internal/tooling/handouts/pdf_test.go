//go:build unix

package handouts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// readFlags starts every fake browser. It sets $pdf and $profile from the command line.
const readFlags = `#!/bin/sh
for arg; do
	case $arg in
	--print-to-pdf=*) pdf=${arg#*=} ;;
	--user-data-dir=*) profile=${arg#*=} ;;
	esac
done
`

// ordinaryBrowser prints its own arguments in place of a PDF.
const ordinaryBrowser = readFlags + `
touch "$profile/Local State"
echo "$@" >"$pdf"
`

// snapBrowser can write only below $VISIBLE, and not in a hidden folder. Like Chromium, it exits
// with 0 when it cannot print. Its last line, never reached, is that of Ubuntu's wrapper.
const snapBrowser = readFlags + `
for path in "$profile" "$pdf"; do
	case $path in
	"$VISIBLE"/.* | "$VISIBLE"/*/.*) exit ;;
	"$VISIBLE"/*) ;;
	*) exit ;;
	esac
done
touch "$profile/Local State"
echo "$@" >"$pdf"
exit
exec /snap/bin/chromium "$@"
`

// printWith prints dir/page.html with a fake browser, and returns the PDF.
// It checks that nothing else is left there, or in the temporary folder.
func printWith(t *testing.T, script, dir string) (string, error) {
	t.Helper()
	browser := filepath.Join(t.TempDir(), "chromium")
	err := os.WriteFile(browser, []byte(script), 0o700)
	if err != nil {
		t.Fatal(err)
	}
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)

	printErr := printPDF(t.Context(), browser, filepath.Join(dir, "page"))

	pdf := filepath.Join(dir, "page.pdf")
	for _, folder := range []string{dir, temp} {
		left, _ := filepath.Glob(filepath.Join(folder, "*")) // the pattern is valid
		left = slices.DeleteFunc(left, func(path string) bool { return path == pdf })
		if len(left) > 0 {
			t.Errorf("printing left %q", left)
		}
	}
	if printErr != nil {
		return "", printErr
	}
	data, err := os.ReadFile(pdf)
	return string(data), err
}

func TestASnapPrints(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("VISIBLE", dir)
	_, err := printWith(t, snapBrowser, dir)
	if err != nil {
		t.Error(err)
	}
}

func TestAFolderThatASnapCannotSeeIsExplained(t *testing.T) {
	t.Setenv("VISIBLE", t.TempDir())
	_, err := printWith(t, snapBrowser, t.TempDir())
	if err == nil || !strings.Contains(err.Error(), "inside your home folder") {
		t.Errorf("got the error %v, want one that says which folder to use", err)
	}
}

func TestAMissingSandboxIsExplained(t *testing.T) {
	for _, complaint := range []string{
		"No usable sandbox! If this is a Debian system, please install the chromium-sandbox package",
		"The SUID sandbox helper binary was found, but is not configured correctly.",
		"Failed to move to new namespace: PID namespaces supported",
	} {
		_, err := printWith(t, "#!/bin/sh\necho '"+complaint+"' >&2\nexit 1\n", t.TempDir())
		if err == nil || !strings.Contains(err.Error(), "KERNELBOOK_NO_SANDBOX=1") {
			t.Errorf("got the error %v, want one that names the variable", err)
		}
	}
}

func TestOtherFailuresDoNotBlameTheSandbox(t *testing.T) {
	_, err := printWith(t, "#!/bin/sh\necho 'out of memory' >&2\nexit 1\n", t.TempDir())
	if err == nil || !strings.Contains(err.Error(), "out of memory") || strings.Contains(err.Error(), "SANDBOX") {
		t.Errorf("got the error %v, want just the browser's complaint", err)
	}
}

func TestTheSandboxIsOnUnlessItIsTurnedOff(t *testing.T) {
	t.Cleanup(func() { geteuid = os.Geteuid })
	for _, test := range []struct {
		user        int
		variable    string
		wantSandbox bool
	}{
		{user: 1000, variable: "", wantSandbox: true},
		{user: 1000, variable: "0", wantSandbox: true},
		{user: 1000, variable: "1", wantSandbox: false},
		{user: 0, variable: "", wantSandbox: false},
	} {
		geteuid = func() int { return test.user }
		t.Setenv("KERNELBOOK_NO_SANDBOX", test.variable)
		args, err := printWith(t, ordinaryBrowser, t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		hasSandbox := !strings.Contains(args, "--no-sandbox")
		if hasSandbox != test.wantSandbox {
			t.Errorf("%+v: the browser got %s", test, args)
		}
	}
}
