package lab

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/kernelbook/kernelbook/internal/tooling/lab/confined"
)

// browserLaunch is how Jupyter opens the browser.
type browserLaunch struct {
	// command starts the browser, with %s for the address. If it is "", Jupyter chooses.
	command string

	// direct gives the browser the address itself, token and all, on a command line that the
	// machine's other users can read. Otherwise the browser gets a file that redirects to the
	// address. That file is in the temporary folder, which not every browser can see.
	direct bool
}

// chooseBrowserLaunch keeps the token off the command line, unless the browser could then not open.
func (e *Env) chooseBrowserLaunch(ctx context.Context) browserLaunch {
	if runtime.GOOS != "linux" {
		return browserLaunch{}
	}
	if os.Getenv("WSL_DISTRO_NAME") != "" {
		// The browser is on Windows, where a Linux path means nothing.
		return browserLaunch{command: windowsBrowser(), direct: true}
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second) // a desktop's tools may hang
	defer cancel()
	return browserLaunch{direct: e.browserIsConfined(ctx)}
}

// windowsBrowser returns the command that opens Windows' default browser from WSL, which Python
// does not find by itself. It returns "" if the user has chosen a browser, or if Windows'
// programs are not on the PATH.
func windowsBrowser() string {
	_, err := exec.LookPath("rundll32.exe")
	if err != nil || os.Getenv("BROWSER") != "" {
		return ""
	}
	return "rundll32.exe url.dll,FileProtocolHandler %s"
}

// openers are the programs that pass a file on to the desktop's default browser.
var openers = []string{
	"xdg-open", "gio", "gvfs-open", "gtk-launch", "exo-open", "kfmclient", "kioclient", "sensible-browser",
}

// browserIsConfined reports whether the browser that Jupyter will start is a snap or a flatpak.
func (e *Env) browserIsConfined(ctx context.Context) bool {
	// Jupyter leaves the choice to Python's webbrowser module, which also reads BROWSER.
	const printBrowser = "import webbrowser; print(webbrowser.get().name)"
	program, err := run(ctx, "", nil, e.python, "-I", "-c", printBrowser)
	if err != nil {
		return false // there is no browser
	}
	if !slices.Contains(openers, filepath.Base(program)) {
		return confined.Program(program)
	}

	command := defaultBrowserCommand(ctx)
	if command == "" {
		return confined.Program("x-www-browser") // the first that xdg-open then tries
	}
	program = strings.Trim(strings.Fields(command)[0], `"`)
	return confined.Commands(command) || confined.Program(program)
}

// defaultBrowserCommand returns the command with which the desktop opens an HTML file, or "".
func defaultBrowserCommand(ctx context.Context) string {
	entryName, err := run(ctx, "", nil, "xdg-mime", "query", "default", "text/html")
	if err != nil {
		return ""
	}
	for _, dir := range dataDirs() {
		entry, err := os.ReadFile(filepath.Join(dir, "applications", entryName))
		if err != nil {
			continue
		}
		for line := range strings.Lines(string(entry)) {
			command, found := strings.CutPrefix(line, "Exec=")
			if found {
				return strings.TrimSpace(command)
			}
		}
	}
	return ""
}

// dataDirs returns the folders in which a Linux desktop looks for its applications, in order.
// Snap and flatpak add theirs to XDG_DATA_DIRS.
func dataDirs() []string {
	user := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(os.Getenv("HOME"), ".local", "share"))
	system := cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share")
	return append([]string{user}, filepath.SplitList(system)...)
}
