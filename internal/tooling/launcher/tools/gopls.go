//go:build unix

package tools

import (
	_ "embed"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/kernelbook/kernelbook/internal/tooling/batch"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/session"
)

const completionName = "kernelbook.go"

//go:embed completion.go.txt
var completionFile []byte

// Gopls starts the language server, which completes names and shows their help.
func Gopls(args []string) error {
	settings, err := session.LoadSettings()
	if err != nil {
		return err
	}
	if len(args) != 2 || args[0] != "-listen" { // a user's own call
		return become(settings.Gopls, args)
	}
	if batch.On() {
		return nil
	}
	// GoNB gives gopls a process group of its own, where the supervisor would miss it.
	group, err := syscall.Getpgid(os.Getppid())
	if err != nil {
		return err
	}
	err = errors.Join(
		syscall.Setpgid(0, group),
		os.WriteFile(completionName, completionFile, 0o600),
		os.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -tags=completion"),
	)
	if err != nil {
		return err
	}
	isBuilt := func() bool {
		_, err := os.Stat(settings.Gopls)
		return err == nil
	}
	if isBuilt() {
		return become(settings.Gopls, args)
	}

	listener, err := net.Listen("unix", strings.TrimPrefix(args[1], "unix;"))
	if err != nil {
		return err
	}
	gonb, err := listener.Accept()
	if err != nil {
		return err
	}
	return standIn(gonb, isBuilt, func(in io.Reader, out io.Writer) error {
		gopls := exec.Command(settings.Gopls)
		gopls.Stdin = in
		gopls.Stdout = out
		return gopls.Run()
	})
}
