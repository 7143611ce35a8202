//go:build unix

package playground

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const moduleRoot = "../../.."

// workingGo stands in for the go command, since a real build is slow. The program that it
// writes is the name of the target, and its GOROOT is its own folder.
const workingGo = `
if [ "$1" = env ]; then dirname "$0"; exit; fi
while [ $# -gt 0 ] && [ "$1" != -o ]; do shift; done
printf %s "$GOOS/$GOARCH" > "$2"
`

const supportCode = "// Go's support code\n"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fakeGo writes a shell script into a folder that is laid out as a GOROOT, and returns its path.
func fakeGo(t *testing.T, script string) string {
	root := t.TempDir()
	check(t, os.MkdirAll(filepath.Join(root, "lib/wasm"), 0o700))
	check(t, os.WriteFile(filepath.Join(root, "lib/wasm/wasm_exec.js"), []byte(supportCode), 0o600))
	path := filepath.Join(root, "go")
	check(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700))
	return path
}

func TestTheScriptCarriesTheProgramAndItsWorker(t *testing.T) {
	script, err := Build(t.Context(), fakeGo(t, workingGo), moduleRoot)
	check(t, err)
	_, argument, _ := bytes.Cut(script, []byte("window.kernelbookPlayground = installPlayground("))
	var parts struct {
		Wasm          []byte
		Worker, Style string
	}
	check(t, json.NewDecoder(bytes.NewReader(argument)).Decode(&parts))

	unzipped, err := gzip.NewReader(bytes.NewReader(parts.Wasm))
	check(t, err)
	wasm, err := io.ReadAll(unzipped)
	check(t, err)
	if string(wasm) != "js/wasm" {
		t.Errorf("the program was built for %q, want js/wasm", wasm)
	}
	ownCode, found := strings.CutPrefix(parts.Worker, supportCode)
	if !found || ownCode == "" {
		t.Errorf("the worker is %.60q, want Go's support code and then our own", parts.Worker)
	}
	if parts.Style == "" {
		t.Error("the style sheet is empty")
	}
}

func TestTheScriptHasNoModuleSyntax(t *testing.T) {
	script, err := Build(t.Context(), fakeGo(t, workingGo), moduleRoot)
	check(t, err)
	if line := regexp.MustCompile(`(?m)^\s*(import|export)\b.*`).Find(script); line != nil {
		t.Errorf("a function's body cannot hold the line %q", line)
	}
}

func TestAFailedBuildGivesTheCompilersMessage(t *testing.T) {
	_, err := Build(t.Context(), fakeGo(t, "echo 'undefined: x' >&2; exit 1"), moduleRoot)
	if err == nil || !strings.Contains(err.Error(), "undefined: x") {
		t.Errorf("got %v, want the compiler's message", err)
	}
}

func TestAMissingSourceFileIsAnError(t *testing.T) {
	_, err := Build(t.Context(), fakeGo(t, workingGo), t.TempDir())
	if !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want an error for the missing files", err)
	}
}
