//go:build unix

package launcher

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher/session"
)

// Supervise runs a program, GoNB, until it exits or standard input ends. The launcher holds the
// other end of that pipe, so it ends however the launcher does. Supervise then kills all that
// GoNB started, and removes the session's folder.
func Supervise(args []string) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)

	gonb := exec.Command(args[0], args[1:]...)
	gonb.Stderr = os.Stderr
	gonb.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := gonb.Start(); err != nil {
		return errors.Join(err, removeSession())
	}
	over := make(chan struct{}, 2)
	go func() {
		_ = gonb.Wait() // GoNB logs its own faults
		over <- struct{}{}
	}()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // an error is an end too
		over <- struct{}{}
	}()
	select {
	case <-over:
	case <-signals:
	}
	_ = syscall.Kill(-gonb.Process.Pid, syscall.SIGKILL) // the group may be empty
	return removeSession()
}

// removeSession tries several times, since a program that has just been killed may finish a write.
func removeSession() error {
	var err error
	for range 20 {
		err = os.RemoveAll(string(session.Current()))
		if err == nil {
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	return err
}
