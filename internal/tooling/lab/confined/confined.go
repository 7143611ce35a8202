// Package confined recognises programs that run as a snap or a flatpak. Such a program has
// a /tmp of its own, so files cannot be passed to it through the temporary folder.
package confined

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// Program reports whether the program, given by its name or its path, starts a snap or a flatpak.
func Program(name string) bool {
	path, err := exec.LookPath(name)
	if err != nil {
		return false
	}
	// A snap's command, such as /snap/bin/firefox, is a link to the program "snap".
	path, err = filepath.EvalSymlinks(path)
	if err != nil {
		return false
	}
	base := filepath.Base(path)
	if base == "snap" || base == "flatpak" {
		return true
	}
	// Ubuntu's /usr/bin/firefox and /usr/bin/chromium-browser are scripts that start the snap.
	// The commands that flatpak exports are scripts too.
	return Commands(readScript(path))
}

// launch matches a line that starts a snap or a flatpak, outside a comment.
var launch = regexp.MustCompile(`(?m)^[^#\n]*(/snap/bin/\w|\b(snap|flatpak) run\b)`)

// Commands reports whether any of the lines of a shell script starts a snap or a flatpak.
func Commands(lines string) bool {
	return launch.MatchString(lines)
}

// readScript returns the first 64 KiB of a script, or "" for any other file.
func readScript(path string) string {
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = f.Close() }() // nothing was written
	start, err := io.ReadAll(io.LimitReader(f, 64<<10))
	if err != nil || !bytes.HasPrefix(start, []byte("#!")) {
		return ""
	}
	return string(start)
}
