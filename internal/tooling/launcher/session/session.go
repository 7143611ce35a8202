// Package session is the files through which the parts of a kernel talk to each other: the
// set-up, the launcher, the tools that GoNB calls, and the cell's program.
package session

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/kernelbook/kernelbook/internal/origin"
)

// The environment variables that the launcher sets for GoNB and all that it runs.
const (
	DirVariable    = "KERNELBOOK_SESSION" // the session's folder
	GoVariable     = "KERNELBOOK_GO"      // the real go command
	KernelVariable = "KERNELBOOK_KERNEL"  // the launcher's process id
)

// A Session is the folder of one running kernel.
type Session string

// Current returns the session of the kernel that started this process.
func Current() Session { return Session(os.Getenv(DirVariable)) }

// A Request is what the launcher tells the build about the cell that is about to run.
// Both lists hold the keys of declarations; see package program.
type Request struct {
	Declared []string // by the cell
	Failed   []string // variables that failed or were interrupted
}

// A Build is what the build tells the launcher.
type Build struct {
	Source string // the main.go that GoNB wrote
	Order  []int  // see program.Instrumented
	Errors string // the go command's output, if it failed
}

// An Outcome is all that was recorded of a cell. Its parts are zero if it did not get that far.
type Outcome struct {
	Build Build
	Notes string // see program.Notes
	Error origin.Record
}

// Path returns the path of a file in the session's folder.
func (s Session) Path(name string) string { return filepath.Join(string(s), name) }

func (s Session) requestPath() string   { return s.Path("request.json") }
func (s Session) buildPath() string     { return s.Path("build.json") }
func (s Session) interruptPath() string { return s.Path("interrupted") }

// NotesPath is the file in which the cell's program notes how far it has come.
func (s Session) NotesPath() string { return s.Path("notes.txt") }

// ErrorPath is the file in which the library records an error; see package origin.
func (s Session) ErrorPath() string { return s.Path("error.json") }

// Begin forgets the last cell's outcome, and stores the request for the next.
func (s Session) Begin(r Request) error {
	for _, path := range []string{s.buildPath(), s.interruptPath(), s.NotesPath(), s.ErrorPath()} {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return writeJSON(s.requestPath(), r)
}

// Request returns what Begin stored.
func (s Session) Request() (Request, error) {
	var r Request
	err := readJSON(s.requestPath(), &r)
	return r, err
}

// Interrupt asks the running cell's build to stop. If that cannot be written, the build goes on.
func (s Session) Interrupt() { _ = os.WriteFile(s.interruptPath(), nil, 0o600) }

// Interrupted reports whether Interrupt has been called since Begin.
func (s Session) Interrupted() bool {
	_, err := os.Stat(s.interruptPath())
	return err == nil
}

// UntilInterrupted returns a context that ends soon after Interrupt is called.
func (s Session) UntilInterrupted() (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		for ctx.Err() == nil && !s.Interrupted() {
			time.Sleep(50 * time.Millisecond)
		}
		cancel()
	}()
	return ctx, cancel
}

// RecordBuild stores b for Outcome.
func (s Session) RecordBuild(b Build) error { return writeJSON(s.buildPath(), b) }

// Outcome returns what has been recorded since Begin. A file that is missing, or that a killed
// program left unfinished, counts as empty.
func (s Session) Outcome() Outcome {
	var o Outcome
	_ = readJSON(s.buildPath(), &o.Build)
	_ = readJSON(s.ErrorPath(), &o.Error)
	notes, _ := os.ReadFile(s.NotesPath())
	o.Notes = string(notes)
	return o
}

func writeJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

func readJSON(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}
