// Package lab builds the private environment in which notebooks run, and starts
// JupyterLab and GoNB in it.
package lab

import (
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	_ "github.com/kernelbook/kernelbook" // fills source.Files
)

//go:embed files
var files embed.FS

func file(name string) string {
	data, err := files.ReadFile("files/" + name)
	if err != nil {
		panic(err) // the names are fixed
	}
	return string(data)
}

// Env is an environment that is ready for use. Each of its parts is a folder named
// by a hash of what it is made from, so releases and clones never disturb each other.
type Env struct {
	Home string // the folder that holds the parts
	log  io.Writer

	goBinary  string
	goVersion string
	gonb      string // the folder of GoNB and goimports
	library   string
	kernel    string // its launcher and its specification
	python    string // the interpreter; "" if only the kernel was set up
	Assets    string // the folder of ECharts; "" if npm could not install it
}

// Prepare sets up whatever is missing, telling log of each slow step. Without
// jupyter, it sets up only the kernel.
func Prepare(ctx context.Context, jupyter bool, log io.Writer) (*Env, error) {
	if runtime.GOOS == "windows" {
		return nil, errors.New("GoNB does not run on Windows; use WSL, or the image in docker/")
	}
	e := &Env{log: log}
	if err := e.findHome(); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(e.Home, "lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		if locked, err = tryFor(ctx, lock, time.Second); !locked && ctx.Err() == nil {
			e.say("Waiting for another start to finish setting up…")
			_, err = lock.TryLockContext(ctx, 200*time.Millisecond)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", e.Home, err)
	}
	defer func() { _ = lock.Unlock() }() // exiting unlocks it too
	steps := []func(context.Context) error{e.setUpKernel}
	if jupyter {
		steps = []func(context.Context) error{e.setUpPython, e.setUpAssets, e.setUpKernel}
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return e, nil
}

func tryFor(ctx context.Context, lock *flock.Flock, patience time.Duration) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return lock.TryLockContext(ctx, 20*time.Millisecond)
}

func (e *Env) findHome() (err error) {
	if e.Home = os.Getenv("KERNELBOOK_HOME"); e.Home == "" {
		if e.Home, err = os.UserCacheDir(); err != nil {
			return fmt.Errorf("%w; set KERNELBOOK_HOME to a folder for the environment", err)
		}
		e.Home = filepath.Join(e.Home, "kernelbook")
	}
	if e.Home, err = filepath.Abs(e.Home); err != nil {
		return err
	}
	if strings.ContainsAny(e.Home, ",:") {
		return fmt.Errorf("GoNB cannot work in %s, because of its comma or colon; set KERNELBOOK_HOME to another folder", e.Home)
	}
	if err = os.MkdirAll(e.Home, 0o755); err != nil {
		return fmt.Errorf("%w; set KERNELBOOK_HOME to a folder that you can write to", err)
	}
	return nil
}

func (e *Env) say(format string, args ...any) { _, _ = fmt.Fprintf(e.log, format+"\n", args...) }

func (e *Env) dir(name string, recipe ...string) string {
	return filepath.Join(e.Home, fmt.Sprintf("%s-%.6x", name, sha256.Sum256(fmt.Appendf(nil, "%q", recipe))))
}

const readyMark = ".ready"

func ready(dir string) bool { return exists(filepath.Join(dir, readyMark)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// ensure makes a part afresh unless it was finished before. Its mark is written
// last, so what an interrupted set-up left is never used. what is "" for a quick part.
func (e *Env) ensure(dir, what string, build func() error) error {
	if ready(dir) {
		return nil
	}
	start := time.Now()
	if what != "" {
		e.say("%s…", what)
	}
	err := os.RemoveAll(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o755)
	}
	if err == nil {
		err = build()
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, readyMark), nil, 0o644)
	}
	if err != nil {
		_ = os.RemoveAll(dir) // gives a full disk its space back
		return fmt.Errorf("setting up failed; mend the cause and start again.\n%w", err)
	}
	if what != "" {
		e.say("  done in %v", time.Since(start).Round(time.Second))
	}
	return nil
}

// ensureAlone is ensure for a part that is made after Prepare, and so needs a lock of its own.
func (e *Env) ensureAlone(ctx context.Context, dir, what string, build func() error) error {
	if ready(dir) {
		return nil
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }() // exiting unlocks it too
	return e.ensure(dir, what, build)
}

// run runs a step of the set-up, and returns its output. An error holds the end of that.
func run(ctx context.Context, dir string, env []string, program string, args ...string) (string, error) {
	cmd := command(ctx, program, args...)
	cmd.Dir, cmd.Env = dir, append(cleanEnviron(), env...)
	var errs strings.Builder
	cmd.Stderr = &errs
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", filepath.Base(program), strings.Join(args, " "), errors.Join(ctx.Err(), err), tail(string(out)+errs.String()))
	}
	return strings.TrimSpace(string(out)), nil
}

func tail(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-15):], "\n")
}

// command returns a program in a process group of its own, which is asked to end
// when ctx does, and is killed if it has not done so in time.
func command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	isolate(cmd)
	cmd.WaitDelay = 15 * time.Second
	return cmd
}

// cleanEnviron leaves out what would let the user's own Python or Jupyter in.
func cleanEnviron() (env []string) {
	for _, v := range os.Environ() {
		name, value, _ := strings.Cut(v, "=")
		if name == "JUPYTER_TOKEN" && value != "" || !strings.HasPrefix(name, "JUPYTER") && !strings.HasPrefix(name, "PYTHON") && name != "PIP_USER" {
			env = append(env, v)
		}
	}
	return append(env, "PYTHONNOUSERSITE=1", "PYTHONUTF8=1")
}

func writeFiles(dir string, contents map[string]string) error {
	for name, text := range contents {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			return err
		}
	}
	return nil
}
