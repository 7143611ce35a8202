package grade

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher/program"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/session"
)

const (
	// buildTime is long because a build may have to compile parts of the library.
	buildTime = 3 * time.Minute

	// limitedBuild runs its arguments with at most 4 GiB of data, where the system can see to that.
	limitedBuild = `ulimit -d 4194304 2>/dev/null; exec "$@"`
)

// A builder builds programs in a temporary workspace that holds the library.
type builder struct {
	goCommand string
	dir       string
	packages  packageIndex
}

func newBuilder(ctx context.Context, goCommand, library string) (*builder, error) {
	dir, err := os.MkdirTemp("", "kernelbook-grade-")
	if err != nil {
		return nil, err
	}
	b := &builder{goCommand: goCommand, dir: dir}
	var output string
	for _, args := range [][]string{
		{"mod", "init", program.Module + "marked"}, // under this path it may import internal/tooling/marking
		{"work", "init", ".", library},
		{"list", "-e", "-find", "std", "gonum.org/v1/gonum/...", "gonum.org/v1/plot/..."},
	} {
		output, err = b.goTool(ctx, args...)
		if err != nil {
			b.close()
			return nil, fmt.Errorf("go %s: %w\n%s", args[0], err, output)
		}
	}
	b.packages = newPackageIndex(strings.Fields(output))
	return b, nil
}

func (b *builder) close() { _ = os.RemoveAll(b.dir) }

// goTool runs the go command, and returns all that it printed. It never fetches a module.
func (b *builder) goTool(ctx context.Context, args ...string) (string, error) {
	cmd := command(ctx, "/bin/sh", append([]string{"-c", limitedBuild, "sh", b.goCommand}, args...)...)
	cmd.Dir = b.dir
	cmd.Env = append(os.Environ(), session.GoEnvironment()...)
	cmd.Env = append(cmd.Env,
		"GOFLAGS="+session.CellFlags(""), // as for cells, whose compiled library is then reused
		"GOWORK="+filepath.Join(b.dir, "go.work"),
		"GOTMPDIR="+b.dir,
		"GOPROXY=off",
		"GOGC=400",
	)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// binaryName is the name of a built program in its folder.
const binaryName = "answer"

// build writes the program into dir, and builds it. It returns the compiler's objections, if
// there are any. An error means that the machine is at fault, and not the program.
func (b *builder) build(ctx context.Context, dir string, s source) (objections []string, err error) {
	err = errors.Join(
		os.WriteFile(filepath.Join(dir, "main.go"), []byte(strings.ReplaceAll(mainFile, "SECRET", secret)), 0o600),
		os.WriteFile(filepath.Join(dir, "checker.go"), []byte(s.checker), 0o600),
		os.WriteFile(filepath.Join(dir, "answer.go"), []byte(s.answer), 0o600),
	)
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, buildTime)
	defer cancel()
	output, err := b.goTool(limited, "build", "-o", filepath.Join(dir, binaryName), "./"+filepath.Base(dir))
	var exit *exec.ExitError
	switch {
	case err == nil:
		return nil, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		return []string{fmt.Sprintf("The compiler did not finish in %v.", buildTime)}, nil
	case !errors.As(err, &exit) || diskIsFull.MatchString(output):
		return nil, fmt.Errorf("go build: %w\n%s", err, output)
	}
	return compilerMessages(output), nil
}

var (
	diskIsFull   = regexp.MustCompile(`(?m)^[^"\n]*: (no space left on device|disk quota exceeded)$`)
	compilerLine = regexp.MustCompile(`^\S*/(cell|checker)/(\d+):(\d+)(?::\d+)?: (.*)`)
	missingLine  = regexp.MustCompile(`(?:provides package|providing package|: package) ([^\s;:]+)`)
)

// compilerMessages returns the first few errors, in terms of the notebook's cells.
func compilerMessages(output string) []string {
	var inAnswer, inChecker []string
	for line := range strings.Lines(madeUp.ReplaceAllString(output, "")) {
		match := compilerLine.FindStringSubmatch(line)
		missing := missingLine.FindStringSubmatch(line)
		switch {
		case match != nil && match[1] == "cell":
			inAnswer = append(inAnswer, fmt.Sprintf("cell %s, line %s: %s", match[2], match[3], clip(match[4], 400)))
		case match != nil:
			inChecker = append(inChecker, "The checker cannot use it: "+clip(match[4], 400))
		case missing != nil:
			inAnswer = append(inAnswer, "The package "+missing[1]+" is not available in marking.")
		}
	}
	messages := append(inAnswer, inChecker...)
	if messages == nil {
		return []string{clip(strings.TrimSpace(output), 400)}
	}
	return messages[:min(len(messages), 3)]
}
