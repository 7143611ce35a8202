package launcher

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher/session"
)

const reinstallAdvice = `In a terminal, run "kernelbook install", or start "kernelbook lab" again. ` +
	"Then restart the kernel."

// foundGo is what "go env" says of a go command that works.
type foundGo struct{ GOROOT, GOFLAGS string }

func (g foundGo) path() string { return filepath.Join(g.GOROOT, "bin", "go") }

// findGo returns the Go of the set-up. Homebrew and snap remove that one when they upgrade it,
// so it then tries the link that was on the PATH, and last the present PATH.
func findGo(settings session.Settings) (foundGo, error) {
	if _, err := os.Stat(settings.Library); err != nil {
		return foundGo{}, errors.New("the library's folder " + settings.Library + " is gone.\n" + reinstallAdvice)
	}
	for _, candidate := range append(slices.Clone(settings.Go), "go") {
		// In the library's folder, a Go that is too old switches to a newer toolchain or fails.
		cmd := exec.Command(candidate, "env", "-json", "GOROOT", "GOFLAGS")
		cmd.Dir = settings.Library
		cmd.Env = append(os.Environ(), session.GoEnvironment()...)
		output, err := cmd.Output()
		var found foundGo
		if err == nil && json.Unmarshal(output, &found) == nil {
			return found, nil
		}
	}
	const lost = "Go has moved or is gone, and no Go 1.26 or later is on Jupyter's PATH."
	return foundGo{}, fmt.Errorf("%s\n%s", lost, reinstallAdvice)
}
