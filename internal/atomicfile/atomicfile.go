// Package atomicfile writes files so that a crash or a full disk leaves either
// the old content or the new, and never a part.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Write replaces the file at path, or makes it. It keeps the file's
// permissions, follows a symbolic link, and refuses a read-only file. A device
// or a pipe is written to in place.
func Write(path string, data []byte) error { return named(path, write(path, bytesOf(data))) }

// Stream is Write for content that is made as it is written. If fill fails, the file stays as it was,
// and Stream returns that error.
func Stream(path string, fill func(w io.Writer) error) error {
	var failure error
	err := write(path, func(w io.Writer) error {
		failure = fill(namedWriter{w: w, path: path})
		return failure
	})
	return cmp.Or(failure, named(path, err))
}

// namedWriter makes its errors speak of the user's file.
type namedWriter struct {
	w    io.Writer
	path string
}

func (n namedWriter) Write(p []byte) (int, error) {
	count, err := n.w.Write(p)
	return count, named(n.path, err)
}

// content writes a file's bytes.
type content func(w io.Writer) error

func bytesOf(data []byte) content {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

func write(path string, data content) error {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(data(f), f.Close())
	default:
		// A rename would replace even a read-only file, so ask for leave to write.
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		_ = f.Close() // nothing was written
	}
	path = resolve(path)
	defer removeLeftovers(path)
	return replace(path, data)
}

// Create makes a new file at path. If anything is there already, the error
// is fs.ErrExist.
func Create(path string, data []byte) error {
	return named(path, stage(path, bytesOf(data), func(staged string) error {
		err := os.Link(staged, path)
		if err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
		// The file system has no hard links: claim the name, then fill it.
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return err
		}
		return errors.Join(f.Close(), os.Rename(staged, path))
	}))
}

// stagedPrefix starts the name of a file that stage writes.
const stagedPrefix = ".kernelbook-tmp-"

// stage writes data to a new file beside path, with path's permissions if it exists,
// and calls publish with that file's name. It serves where renameio does not.
func stage(path string, data content, publish func(staged string) error) error {
	dir, _ := filepath.Split(path)
	f, err := os.OpenFile(dir+stagedPrefix+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(f.Name()) }() // gone already after a rename
	old, err := os.Stat(path)
	if err == nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	err = cmp.Or(data(f), f.Sync(), f.Close())
	if err != nil {
		return err
	}
	return publish(f.Name())
}

// stageAndRename is replace without renameio.
func stageAndRename(path string, data content) error {
	return stage(path, data, func(staged string) error { return os.Rename(staged, path) })
}

// removeLeftovers removes the temporary files that killed writers left beside path
// more than an hour ago.
func removeLeftovers(path string) {
	dir, name := filepath.Split(path)
	folder, err := os.Open(dir + ".")
	if err != nil {
		return
	}
	defer func() { _ = folder.Close() }()
	entries, _ := folder.ReadDir(1000) // a huge folder is not worth a full search
	for _, entry := range entries {
		if !isTemporary(entry.Name(), name) {
			continue
		}
		info, err := entry.Info()
		if err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(dir + entry.Name())
		}
	}
}

// isTemporary reports whether a name is one that stage chooses, or that renameio
// chooses for the file target: a dot, that name, and a random 63-bit number.
func isTemporary(name, target string) bool {
	digits, found := strings.CutPrefix(name, "."+target)
	fromRenameio := found && len(digits) >= 15 && strings.Trim(digits, "0123456789") == ""
	return fromRenameio || strings.HasPrefix(name, stagedPrefix)
}

// resolve follows symbolic links, even to a file that does not exist yet.
// The caller has ruled out a loop.
func resolve(path string) string {
	for {
		target, err := os.Readlink(path)
		if err != nil {
			return path
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.Split(path) // not Join: ".." after a linked folder must stay
			target = dir + target
		}
		path = target
	}
}

// named makes an error speak of the user's file, not of the temporary one.
func named(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}
