//go:build unix

package launcher

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/kernelbook/kernelbook/internal/origin"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/session"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/wire"
)

// A gonbProcess is a running GoNB, under its supervisor.
type gonbProcess struct {
	sockets wire.Sockets
	session session.Session

	lifeline io.Closer     // the supervisor's standard input
	ended    chan struct{} // closed once the supervisor has cleared up
}

// longestSocketDir leaves room for the sockets' names within the 104 bytes that macOS allows.
const longestSocketDir = 70

// startGoNB starts GoNB in a new session, and connects to it.
func startGoNB(ctx context.Context, connectionFile string) (*gonbProcess, error) {
	settings, err := session.LoadSettings()
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, reinstallAdvice)
	}
	goCommand, err := findGo(settings)
	if err != nil {
		return nil, err
	}
	dir, err := newSessionDir()
	if err != nil {
		return nil, fmt.Errorf("%w\nFree some space, or set TMPDIR to another folder.", err) //nolint:staticcheck // prose
	}
	g := &gonbProcess{session: session.Session(dir), ended: make(chan struct{})}

	// GoNB reads the kernel's id, which its widgets need, from the file's name.
	ownFile := filepath.Join(dir, filepath.Base(connectionFile))
	connection := wire.Local(filepath.Join(dir, "socket"))
	supervisor := exec.Command(filepath.Join(settings.Bin, "supervisor"), settings.GoNB,
		"-kernel", ownFile, "-go_work", settings.Library, "-raw_error",
		"-stderrthreshold", "FATAL", "-logtostderr=false")
	supervisor.Env = append(os.Environ(), gonbEnvironment(settings, goCommand, g.session)...)
	// Jupyter kills the launcher's whole process group, and the supervisor must outlive that.
	supervisor.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	var log strings.Builder
	supervisor.Stderr = io.MultiWriter(os.Stderr, &log)
	supervisor.WaitDelay = time.Second // a program that a cell detached may hold that pipe
	g.lifeline, err = supervisor.StdinPipe()
	err = errors.Join(err, connection.Write(ownFile))
	if err == nil {
		err = supervisor.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}

	ctx, disconnect := context.WithCancel(ctx)
	go func() {
		_ = supervisor.Wait() // the log says more than the exit status
		close(g.ended)
		// GoNB's last reply may still be on its way through the relay.
		time.AfterFunc(time.Second, disconnect)
	}()
	g.sockets, err = connection.Dial(ctx)
	if err != nil {
		g.stop()
		cause, _, _ := strings.Cut(log.String(), "\ngoroutine ")
		return nil, fmt.Errorf("GoNB stopped.\n%s\n%s", strings.TrimSpace(cause), reinstallAdvice)
	}
	return g, nil
}

// newSessionDir makes a private temporary folder whose path is short enough for Unix sockets.
func newSessionDir() (string, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil || len(filepath.Join(parent, "kb.0123456789")) > longestSocketDir {
		parent = "/tmp"
	}
	return os.MkdirTemp(parent, "kb.")
}

// gonbEnvironment returns the variables that GoNB gets on top of the user's own.
func gonbEnvironment(settings session.Settings, goCommand foundGo, s session.Session) []string {
	return append(session.GoEnvironment(),
		"PATH="+settings.Bin+string(os.PathListSeparator)+os.Getenv("PATH"),
		"TMPDIR="+string(s),
		"GOFLAGS="+session.CellFlags(goCommand.GOFLAGS),
		session.DirVariable+"="+string(s),
		session.GoVariable+"="+goCommand.path(),
		session.KernelVariable+"="+strconv.Itoa(os.Getpid()),
		origin.Variable+"="+s.ErrorPath(),
	)
}

// stop ends GoNB and all that it started, and waits until the session's folder is gone.
func (g *gonbProcess) stop() {
	_ = g.lifeline.Close() // it is closed already if the supervisor has ended
	<-g.ended
}
