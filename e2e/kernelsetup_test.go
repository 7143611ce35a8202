package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/kml"
)

// libraryCell needs the library, gonum, the standard library and all their imports.
const libraryCell = "%%\nset := datasets.Iris()\ndisplay.Matrix(kml.Linear().Gram(set.X)).Show()\n" +
	"fmt.Print(len(set.X), floats.Sum([]float64{1, 2}))"

func TestTheUsersGoSettingsDoNoHarm(t *testing.T) {
	settings := []string{"GOFLAGS=-mod=mod", "GO111MODULE=off", "GOOS=plan9", "GOWORK=off"}
	startKernel(t, install(t, command, settings...), settings...).prints(libraryCell, "150 3")
}

func TestTheFirstCellNeedsNoNetwork(t *testing.T) {
	// The modules that this machine has stand for the network, during the set-up alone.
	install(t, command)
	downloads := filepath.Join(strings.TrimSpace(goTool(t, "..", "env", "GOMODCACHE")), "cache", "download")
	cache := t.TempDir()
	t.Cleanup(func() { outputOf(t, cache, "chmod", "-R", "u+w", ".") })
	program := install(t, command, "GOMODCACHE="+cache, "GOPROXY=file://"+downloads, "GOSUMDB=off")
	t.Cleanup(func() { must(t, os.RemoveAll(filepath.Dir(filepath.Dir(program)))) })

	startKernel(t, program, "GOMODCACHE="+cache, "GOPROXY=off").prints(libraryCell, "150 3")
}

// Homebrew and snap keep a link on the PATH, and remove the old version's folder.
func TestGoIsUpgradedAfterInstall(t *testing.T) {
	installed := install(t, command)
	bin := filepath.Join(t.TempDir(), "bin")
	outputOf(t, ".", "cp", "-R", filepath.Dir(installed), bin)
	goRoot := strings.TrimSpace(goTool(t, "..", "env", "GOROOT"))
	settings := strings.ReplaceAll(read(bin, "settings.json"), filepath.Join(goRoot, "bin"), "/Cellar/go/old/bin")
	settings = strings.ReplaceAll(settings, kml.Must(exec.LookPath("go")), "/Cellar/go/link")
	must(t, os.WriteFile(filepath.Join(bin, "settings.json"), []byte(settings), 0o600))
	program := filepath.Join(bin, "kernel")

	startKernel(t, program).prints("%%\nfmt.Print(6 * 7)", "42")
	lost := startKernel(t, program, "PATH="+t.TempDir())
	holds(t, lost.run("error", "%%\nfmt.Print(6 * 7)"), "Go has moved", `run "kernelbook install"`)
}

// releasedCommand builds the command as it was released, and returns its path.
func releasedCommand(t *testing.T) string {
	t.Helper()
	const release = "4242b3d"
	dir := folder(t, nil)
	if exec.Command("git", "-C", "..", "archive", "-o", filepath.Join(dir, "source.tar"), release).Run() != nil {
		t.Skip("needs Git, and a clone with its history")
	}
	outputOf(t, dir, "tar", "-xf", "source.tar")
	goTool(t, dir, "build", "-buildvcs=false", "-o", "released", "./cmd/kernelbook")
	return filepath.Join(dir, "released")
}

func TestAKernelOfTheReleasedInstallKeepsWorking(t *testing.T) {
	released := install(t, releasedCommand(t))
	install(t, command)
	startKernel(t, released).prints(libraryCell, "150 3")
}
