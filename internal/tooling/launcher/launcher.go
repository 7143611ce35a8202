//go:build unix

// Package launcher is the kernel that Jupyter starts. It starts GoNB, and stands between the two:
//
//	Jupyter ⇄ launcher ⇄ GoNB → go, goimports and gopls (package tools) → the cell's program
//
// Most messages pass through unchanged. The launcher sends GoNB one cell at a time, and replaces
// the error of a cell that fails by a short report (package report).
package launcher

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/kernelbook/kernelbook/internal/tooling/batch"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/wire"
)

// Run is the kernel. Its argument is the connection file that Jupyter wrote.
func Run(args []string) error {
	if len(args) != 1 {
		return errors.New("usage: kernel CONNECTION-FILE")
	}
	connection, err := wire.ReadConnection(args[0])
	if err != nil {
		return err
	}
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	go exitWithJupyter()

	ctx := context.Background()
	jupyter, err := connection.Listen(ctx)
	if err != nil {
		return err
	}
	gonb, err := startGoNB(ctx, args[0])
	if err != nil {
		// Were the kernel to exit, Jupyter would say only that it died.
		explain(jupyter, fmt.Sprintf("The kernel cannot start: %v", err))
		return nil
	}
	defer gonb.stop()

	r := newRelay(jupyter, gonb.sockets, gonb.session)
	r.setMode(batch.On(), os.Getenv(StackVariable) != "")
	r.run(interrupts)
	return nil
}

// exitWithJupyter ends the launcher if Jupyter is killed. The supervisor then clears up.
func exitWithJupyter() {
	pid, err := strconv.Atoi(os.Getenv("JPY_PARENT_PID"))
	if err != nil || pid <= 0 {
		return
	}
	for !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
		time.Sleep(300 * time.Millisecond)
	}
	os.Exit(1)
}
