//go:build unix

// Package tools stands in for the three programs that GoNB runs: go, goimports and gopls.
// Each function takes the program's arguments, and calls the real one in the end.
package tools

import (
	"fmt"
	"os"
	"syscall"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher/program"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/session"
)

// become replaces this process by a program. It returns only if that fails.
func become(path string, args []string) error {
	err := syscall.Exec(path, append([]string{path}, args...), os.Environ())
	return fmt.Errorf("cannot run %s: %w; restart the kernel", path, err)
}

// Goimports adds the usual imports to a cell's file, and leaves the rest to goimports.
func Goimports(args []string) error {
	settings, err := session.LoadSettings()
	if err != nil {
		return err
	}
	if len(args) == 2 && args[0] == "-w" && isInCellDir(args[1]) {
		if err := addUsualImports(args[1]); err != nil {
			return err
		}
	}
	return become(settings.Goimports, args)
}

func addUsualImports(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := program.Parse(string(text))
	if err != nil {
		return nil // goimports reports the syntax error
	}
	return os.WriteFile(path, []byte(file.WithUsualImports()), 0o600)
}
