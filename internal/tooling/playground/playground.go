// Package playground builds the script that brings playgrounds to life: kml compiled to
// WebAssembly, with the page that shows its answers. A notebook holds only a playground's starting
// state, and loads this script from JupyterLab, from the handouts' folder, or from a saved page.
package playground

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// ScriptName is the script's file name, wherever it is served.
const ScriptName = "playground.js"

// These paths are relative to the module's root.
const (
	program   = "./display/internal/play/wasm"
	ownFiles  = "display/internal/play/web/"
	chartFile = "display/internal/chart/script/"
)

// pageFiles are the modules that run in the page. The first three are shared with other figures.
var pageFiles = []string{
	chartFile + "util.js", chartFile + "host.js", chartFile + "ticks.js",
	ownFiles + "engine.js", ownFiles + "svg.js", ownFiles + "controls.js", ownFiles + "plot.js",
	ownFiles + "editing.js", ownFiles + "matrix.js", ownFiles + "spectrum.js", ownFiles + "code.js",
	ownFiles + "playground.js",
}

// moduleSyntax matches what must go, so that modules can share one function's body.
var moduleSyntax = regexp.MustCompile(`(?m)^import .*;$|^export `)

// Build returns the script. goCommand compiles it from the library's source in the folder root.
func Build(ctx context.Context, goCommand, root string) ([]byte, error) {
	wasm, err := compile(ctx, goCommand, root)
	if err != nil {
		return nil, err
	}
	goRoot, err := runGo(ctx, goCommand, root, "env", "GOROOT")
	if err != nil {
		return nil, err
	}

	var failures []error
	read := func(folder, name string) string {
		text, err := os.ReadFile(filepath.Join(folder, name))
		failures = append(failures, err)
		return string(text)
	}
	// A program for WebAssembly needs the support code of the very Go that compiled it.
	worker := read(goRoot, "lib/wasm/wasm_exec.js") + read(root, ownFiles+"worker.js")
	parts, err := json.Marshal(map[string]any{
		"wasm":   wasm,
		"worker": worker,
		"style":  read(root, ownFiles+"playground.css"),
	})
	failures = append(failures, err)

	var script bytes.Buffer
	script.WriteString("(() => {\n'use strict';\n")
	for _, name := range pageFiles {
		script.WriteString(moduleSyntax.ReplaceAllString(read(root, name), ""))
	}
	script.WriteString("window.kernelbookPlayground = installPlayground(" + string(parts) + ");\n})();\n")
	return script.Bytes(), errors.Join(failures...)
}

// compile returns the WebAssembly, compressed with gzip.
func compile(ctx context.Context, goCommand, root string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "kernelbook-wasm")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "playground.wasm")
	_, err = runGo(ctx, goCommand, root, "build", "-trimpath", "-ldflags=-s", "-o", path, program)
	if err != nil {
		return nil, err
	}
	wasm, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(wasm) // Close reports any error
	err = writer.Close()
	return packed.Bytes(), err
}

func runGo(ctx context.Context, goCommand, root string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, goCommand, args...)
	cmd.Dir = root
	cmd.Env = append(os.Environ(),
		"GOOS=js", "GOARCH=wasm", "GO111MODULE=on", "GOROOT=", "GOWORK=off", "GOFLAGS=-buildvcs=false")
	var messages strings.Builder
	cmd.Stderr = &messages
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, messages.String())
	}
	return strings.TrimSpace(string(output)), nil
}
