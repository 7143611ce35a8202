//go:build unix

package tools

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/kernelbook/kernelbook/internal/tooling/batch"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/program"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/session"
)

// cellDirVariable is where GoNB names the folder of main.go.
const cellDirVariable = "GONB_TMP_DIR"

func isInCellDir(path string) bool { return filepath.Dir(path) == os.Getenv(cellDirVariable) }

// Go builds a cell, or hands any other call to the go command.
func Go(args []string) error {
	// GoNB runs a bare "go get" before every cell. That takes up to seconds and wants the
	// network, so it is put off until a build lacks a module.
	if slices.Equal(args, []string{"get"}) || slices.Equal(args, []string{"get", "-t"}) {
		return nil
	}
	settings, err := session.LoadSettings()
	if err != nil {
		return err
	}
	b := builder{
		goCommand: os.Getenv(session.GoVariable),
		library:   settings.Library,
		dir:       os.Getenv(cellDirVariable),
		session:   session.Current(),
		args:      args,
	}
	switch {
	case startsWith(args, "build", "-o", b.binary()):
		return b.buildCell("main.go")
	case startsWith(args, "test", "-c", "-o", b.binary()):
		return b.buildCell("main_test.go")
	}
	return become(b.goCommand, args)
}

func startsWith(args []string, start ...string) bool {
	return len(args) >= len(start) && slices.Equal(args[:len(start)], start)
}

// A builder builds one cell.
type builder struct {
	goCommand string
	library   string
	dir       string // of the cell's module
	session   session.Session
	args      []string // for the go command, as GoNB gave them
}

// binary is where GoNB wants the cell's program.
func (b builder) binary() string { return filepath.Join(b.dir, filepath.Base(b.dir)) }

// buildCell builds the instrumented form of the named file, and records the build for the launcher.
func (b builder) buildCell(name string) error {
	mainPath, preludePath := filepath.Join(b.dir, name), filepath.Join(b.dir, program.PreludeName)
	source, err := os.ReadFile(mainPath)
	if err != nil {
		return err
	}
	record := session.Build{Source: string(source)}
	record.Order, err = b.instrumentAndBuild(record.Source, mainPath, preludePath)
	if err != nil {
		record.Errors = err.Error()
	}
	// GoNB and gopls go on to read their own file, and must not see the prelude.
	restored := errors.Join(os.WriteFile(mainPath, source, 0o600), os.RemoveAll(preludePath))
	return errors.Join(err, restored, b.session.RecordBuild(record))
}

func (b builder) instrumentAndBuild(source, mainPath, preludePath string) (order []int, err error) {
	request, err := b.session.Request()
	if err != nil {
		return nil, err
	}
	file, err := program.Parse(source)
	if err != nil {
		return nil, err
	}
	instrumented, err := file.Instrument(program.Options{
		Declared:  request.Declared,
		Failed:    request.Failed,
		NotesPath: b.session.NotesPath(),
		Batch:     batch.On(),
	})
	if err != nil {
		return nil, err
	}
	err = errors.Join(
		os.WriteFile(mainPath, []byte(instrumented.Main), 0o600),
		os.WriteFile(preludePath, []byte(instrumented.Prelude), 0o600),
	)
	if err != nil {
		return nil, err
	}

	ctx, stop := b.session.UntilInterrupted()
	defer stop()
	if b.buildDirectly(ctx, instrumented) != nil {
		err = b.build(ctx, file.Imports())
	}
	if b.session.Interrupted() {
		return nil, errors.New("Interrupted.") //nolint:staticcheck // it is the report
	}
	return instrumented.Order, err
}

// build runs the go command. If that cannot find the imports, it fetches them and tries again.
func (b builder) build(ctx context.Context, imports []string) error {
	_, err := b.run(ctx, b.args...)
	if err == nil || b.importsResolve(ctx) {
		return err
	}
	fetched, fetchErr := b.fetch(ctx, imports)
	if fetchErr != nil {
		return fetchErr
	}
	if fetched {
		_, err = b.run(ctx, b.args...)
	}
	return err
}

// run runs the go command, and returns its standard output. An error is its standard error.
func (b builder) run(ctx context.Context, args ...string) (string, error) {
	return b.runProgram(ctx, b.goCommand, args...)
}

func (b builder) runProgram(ctx context.Context, path string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir = b.dir
	// The tools are short-lived, and collecting their garbage only slows them.
	cmd.Env = append(os.Environ(), "GOGC=800", "GOROOT="+b.goRoot())
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = time.Second
	output, err := cmd.Output()
	var exit *exec.ExitError
	if errors.As(err, &exit) && len(exit.Stderr) > 0 {
		return "", errors.New(string(exit.Stderr))
	}
	return string(output), err
}
