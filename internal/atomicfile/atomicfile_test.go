//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// holds checks the file's content, and the number of files in its folder.
func holds(t *testing.T, path, want string, files int) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	if string(got) != want || len(entries) != files {
		t.Errorf("content %q among %v, want %q among %d files", got, entries, want, files)
	}
}

func TestWriteKeepsModeAndLink(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	must(t, os.Symlink("file", link))
	must(t, Write(link, []byte("first")))
	must(t, os.Chmod(file, 0o600))
	must(t, Write(link, []byte("second")))
	holds(t, file, "second", 2)
	if info, _ := os.Stat(file); info.Mode() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
}

func TestCreateNeverOverwrites(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	must(t, Create(file, []byte("first")))
	if err := Create(file, []byte("second")); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
	holds(t, file, "first", 1)
}

func TestAFailedWriteLosesNothing(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	must(t, Write(file, []byte("old")))
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	small := limit
	small.Cur = 1 << 20
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &small))
	err := Write(file, make([]byte, 2<<20))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	if !errors.Is(err, syscall.EFBIG) || !strings.Contains(err.Error(), file) {
		t.Errorf("got %v", err)
	}
	holds(t, file, "old", 1)
}

func TestOldLitterIsSwept(t *testing.T) {
	dir := t.TempDir()
	stale, file := filepath.Join(dir, stagedPrefix+"stale"), filepath.Join(dir, "file")
	must(t, os.WriteFile(stale, nil, 0o600))
	must(t, os.WriteFile(filepath.Join(dir, stagedPrefix+"busy"), nil, 0o600))
	must(t, os.Chtimes(stale, time.Time{}, time.Now().Add(-2*time.Hour)))
	for _, name := range []string{".file5577006791947779410", ".file2"} { // renameio's, and the user's
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
		must(t, os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-2*time.Hour)))
	}
	must(t, Write(file, []byte("new")))
	holds(t, file, "new", 3)
}

func TestTheLongestNameIsWritten(t *testing.T) {
	file := filepath.Join(t.TempDir(), strings.Repeat("n", 255))
	must(t, Write(file, []byte("long")))
	holds(t, file, "long", 1)
}
