package lab

import (
	"path/filepath"
	"testing"
)

func TestFindClone(t *testing.T) {
	const module = "module github.com/kernelbook/kernelbook"
	for _, test := range []struct {
		name, goMod string
		isClone     bool
	}{
		{"LF", module + "\n\ngo 1.26\n", true},
		{"CRLF", module + "\r\n\r\ngo 1.26\r\n", true},
		{"no line end", module, true},
		{"a longer name", module + "-notes\n", false},
		{"a module that uses ours", "module mine\n\nrequire github.com/kernelbook/kernelbook v0.0.0\n", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			must(t, writeFiles(dir, map[string]string{"go.mod": test.goMod, "docs/page.md": ""}))
			t.Chdir(filepath.Join(dir, "docs"))

			want := "."
			if test.isClone {
				want = ".."
			}
			got, found := findClone()
			if got != want || found != test.isClone {
				t.Errorf("got %q and %v, want %q and %v", got, found, want, test.isClone)
			}
		})
	}
}
