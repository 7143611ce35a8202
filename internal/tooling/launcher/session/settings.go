package session

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// SettingsName is the file beside the launcher in which the set-up leaves its [Settings].
const SettingsName = "settings.json"

// KernelName is the launcher's name as the kernel.
const KernelName = "kernel"

// LinkNames are the launcher's other names. Each is a link beside it.
var LinkNames = []string{"supervisor", "go", "goimports", "gopls"}

// Tags keep C out of a cell. With no C and no debugging tables, it links faster.
const Tags = "netgo,osusergo"

// Settings are the paths that the set-up found or made.
type Settings struct {
	Go        []string // where the go command was: its true place, and then its link on the PATH
	Library   string   // the module that cells import
	GoNB      string
	Goimports string
	Gopls     string // it does not exist while it is being built

	Bin string `json:"-"` // the launcher's folder
}

// LoadSettings reads the settings that stand beside the running program.
func LoadSettings() (Settings, error) {
	var s Settings
	self, err := os.Executable()
	if err != nil {
		return s, err
	}
	s.Bin = filepath.Dir(self)
	err = readJSON(filepath.Join(s.Bin, SettingsName), &s)
	return s, err
}

// GoEnvironment overrides those of the user's settings under which the library cannot be built,
// or would be built for another machine.
func GoEnvironment() []string {
	return []string{"GO111MODULE=on", "GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH, "GOROOT=", "GOWORK="}
}

// CellFlags returns the GOFLAGS under which cells are built, given the user's own.
func CellFlags(own string) string {
	// Go refuses these two in a workspace, and a cell is built in one.
	flags := slices.DeleteFunc(strings.Fields(own), func(flag string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		return name == "mod" || name == "modfile"
	})
	flags = slices.Insert(flags, 0, "-tags="+Tags)
	flags = append(flags, "-buildvcs=false", "-ldflags=-s", "-gcflags=-dwarf=false")
	return strings.Join(flags, " ")
}
