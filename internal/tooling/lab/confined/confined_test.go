//go:build unix

package confined

import (
	"os"
	"path/filepath"
	"testing"
)

func TestProgram(t *testing.T) {
	for _, test := range []struct {
		name     string
		file     string // the name of the file that the command "browser" links to
		contents string
		want     bool
	}{
		{"a snap's command", "snap", "\x7fELF", true},
		{"flatpak itself", "flatpak", "\x7fELF", true},
		{"Ubuntu's wrapper", "firefox", "#!/bin/sh\nexec /snap/bin/firefox \"$@\"\n", true},
		{"snap run", "firefox", "#!/bin/sh\nexec snap run firefox \"$@\"\n", true},
		{"flatpak's export", "firefox", "#!/bin/sh\nexec /usr/bin/flatpak run org.mozilla.firefox\n", true},
		{"Debian's wrapper", "chromium", "#!/bin/sh\nexec /usr/lib/chromium/chromium \"$@\"\n", false},
		{"a comment", "firefox", "#!/bin/sh\n# unlike /snap/bin/firefox\nexec /opt/firefox\n", false},
		{"a PATH", "firefox", "#!/bin/sh\nPATH=/usr/bin:/snap/bin\nexec /opt/firefox\n", false},
		{"a binary that knows of snaps", "firefox", "\x7fELF\n/snap/bin/firefox", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			t.Setenv("PATH", dir)
			err := os.WriteFile(filepath.Join(dir, test.file), []byte(test.contents), 0o700)
			if err != nil {
				t.Fatal(err)
			}
			err = os.Symlink(test.file, filepath.Join(dir, "browser"))
			if err != nil {
				t.Fatal(err)
			}
			got := Program("browser")
			if got != test.want {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}
