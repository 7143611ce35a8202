//go:build unix

// This program is the kernel that Jupyter starts, and also each of the tools that the kernel
// runs. The set-up links it under several names, and the name says which it is.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/tools"
)

// roles has an entry for session.KernelName, and for each of session.LinkNames.
var roles = map[string]func(args []string) error{
	"kernel":     launcher.Run,
	"supervisor": launcher.Supervise,
	"go":         tools.Go,
	"goimports":  tools.Goimports,
	"gopls":      tools.Gopls,
}

func main() {
	name := filepath.Base(os.Args[0])
	role, known := roles[name]
	if !known {
		fmt.Fprintln(os.Stderr, "This program is started by Jupyter. Run: kernelbook lab")
		os.Exit(2)
	}
	err := role(os.Args[1:])
	if err == nil {
		return
	}
	var exit *exec.ExitError
	if !errors.As(err, &exit) { // a program that exits has given its own reason
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(1)
}
